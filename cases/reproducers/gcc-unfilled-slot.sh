#!/bin/sh -e
# A struct parameter is placed in a stack slot, and the stores that would fill it are removed.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct large { long a, b, c, d; };
__attribute__((weak)) void f(int a, int b, int c, int d, struct large s)
{
	use(s.b);
	use(1); /* here */
}
int main(void) { f(1, 2, 3, 4, (struct large){ 1, 42, 3, 4 }); }
END
${CC:-powerpc64le-linux-gnu-gcc} -O2 -g -static a.c
qemu-ppc64le -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print s.b' a.out
