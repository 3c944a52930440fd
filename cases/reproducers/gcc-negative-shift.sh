#!/bin/sh -e
# A bitfield is computed with a shift by a negative count.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct { unsigned long long word, low : 7; } shared = { 1, 42 };
__attribute__((weak)) void f(void)
{
	unsigned char low = shared.low;
	use(1); /* here */
	use(low);
}
int main(void) { f(); }
END
${CC:-arm-linux-gnueabihf-gcc} -O1 -marm -g -static a.c
qemu-arm -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print +low' a.out
