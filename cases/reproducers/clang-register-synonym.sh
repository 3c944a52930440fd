#!/bin/sh -e
# A 32-bit value in a general register has the number of a register that the ABI lacks.
#
# Right: = 42
# Faulty: = -?\d+|register
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(int x)
{
	int doubled = x * 2;
	use(1); /* here */
	use(doubled);
}
int main(void) { f(21); }
END
${CC:-clang} --target=powerpc64le-linux-gnu -O2 -g -static a.c
qemu-ppc64le -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:5' -ex continue -ex 'print doubled' a.out
