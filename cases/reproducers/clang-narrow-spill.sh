#!/bin/sh -e
# On a big-endian target, a narrow value is placed at the start of its spill slot, and is at the
# end.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(short x)
{
	__asm__ volatile("" ::: "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10",
			 "r11", "r12", "r13", "r14");
	use(1); /* here */
	use(x);
}
int main(void) { f(42); }
END
${CC:-clang} --target=s390x-linux-gnu -O2 -g -static a.c
qemu-s390x -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:6' -ex continue -ex 'print x' a.out
