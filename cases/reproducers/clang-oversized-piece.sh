#!/bin/sh -e
# A one-byte variable has the four-byte pieces of the value that it is computed from.
#
# Right: = 42
# Faulty: = -?\d+|access outside bounds
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(long long wide)
{
	signed char rest = wide % 101;
	use(1);
	use(wide >> 32); /* here */
	use(wide);
}
int main(void) { f(0x100000000LL * 101 + 42); }
END
${CC:-clang} --target=arm-linux-gnueabihf -O2 -g -static a.c
qemu-arm -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print +rest' a.out
