#!/bin/sh -e
# At a function's first instruction, a parameter already has the result of the first statement.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(long x)
{
	x += 3;
	use(x - 3);
	use(1);
}
int main(void) { f(42); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break *f' -ex run -ex 'print x' a.out
