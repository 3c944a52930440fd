#!/bin/sh -e
# One DWARF 5 operation gets a typed and an untyped operand, which the standard forbids.
#
# Right: = 42
# Faulty: Incompatible types on DWARF stack
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(long x)
{
	int y = (int)x * 3;
	use(1);
	use(2); /* here */
	use(x);
}
int main(void) { f(14); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:6' -ex run -ex 'print y' a.out
