#!/bin/sh -e
# An offset from the stack pointer ignores the arguments that were pushed.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void seven(long *a, long b, long c, long d, long e, long f, long g) {}
__attribute__((weak)) void f(long x)
{
	long kept[1] = { x };
	seven(kept, 2, 3, 4, 5, 6, 7);
	seven(0, 2, 3, 4, 5, 6, 7); /* here */
	use(kept[0]);
}
int main(void) { f(42); }
END
${CC:-clang} --target=i686-linux-gnu -Os -g -static a.c
qemu-i386 -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:7' -ex continue -ex 'print kept[0]' a.out
