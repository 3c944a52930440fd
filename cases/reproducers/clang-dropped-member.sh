#!/bin/sh -e
# An unused member is cut from an integer that no longer holds it.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct halves { long long aligned; unsigned short dropped, used; };
static inline __attribute__((always_inline)) void take(struct halves h)
{
	use(1);
	use(h.used); /* here */
}
__attribute__((weak)) void f(unsigned long long a, unsigned b)
{
	take((struct halves){ 1, a / 54, b * 23 });
	use(b);
}
int main(void) { f(42 * 54, 1); }
END
${CC:-clang} --target=arm-linux-gnueabihf -O2 -gdwarf-4 -g -static a.c
qemu-arm -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print h.dropped' a.out
