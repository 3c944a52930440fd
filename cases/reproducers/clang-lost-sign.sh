#!/bin/sh -e
# A signed division of an int is described as a division of its 32 bits, extended with zeros.
#
# Right: = -6
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(int x)
{
	int q = x / 7;
	use(1);
	use(2); /* here */
	use((unsigned)x);
}
int main(void) { f(-42); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:6' -ex run -ex 'print q' a.out
