#!/bin/sh -e
# A variable is described as one constant, which it is assigned only later.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) int other(void) { return 42; }
__attribute__((weak)) void f(void)
{
	int x = other();
	use(1); /* here */
	x = 43;
	use(x);
}
int main(void) { f(); }
END
${CC:-gcc} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:6' -ex run -ex 'print x' a.out
