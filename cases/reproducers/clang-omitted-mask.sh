#!/bin/sh -e
# An operand is cut to the bits that the code uses, in the location of the whole variable too.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
static inline __attribute__((always_inline)) void take(int x)
{
	use(1); /* here */
	use(x >> 7);
}
__attribute__((weak)) void f(int a)
{
	take(a & 0xffff);
	use(a);
}
int main(void) { f(42); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:4' -ex run -ex 'print x' a.out
