#!/bin/sh -e
# The division of an int is described on the whole register, whose upper half is not its sign.
#
# Right: = -6
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(int x)
{
	int q = x / 7;
	use(1);
	use(2); /* here */
	use(x);
}
int main(void) { f(-42); }
END
${CC:-gcc} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:6' -ex run -ex 'print q' a.out
