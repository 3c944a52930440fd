#!/bin/sh -e
# A location list's frame offset is too low by twice the distance from the argument pointer to the
# CFA.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(int x)
{
	__asm__ volatile("" ::: "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10",
			 "r11", "r12", "lr");
	use(1); /* here */
	use(x);
}
int main(void) { f(42); }
END
${CC:-arm-linux-gnueabihf-gcc} -O2 -marm -mgeneral-regs-only -g -static a.c
qemu-arm -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print x' a.out
