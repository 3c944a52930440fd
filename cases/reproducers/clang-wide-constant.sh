#!/bin/sh -e
# On a 32-bit target, a 64-bit constant is pushed as an untyped value, which has only 32 bits.
#
# Right: = 4294967338
# Faulty: = -?\d+|access outside bounds
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) long long other(void) { return 1; }
__attribute__((weak)) void f(void)
{
	long long wide = 0x10000002a;
	use(1); /* here */
	wide = other();
	use(wide);
}
int main(void) { f(); }
END
${CC:-clang} --target=arm-linux-gnueabihf -O2 -g -static a.c
qemu-arm -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print wide' a.out
