#!/bin/sh -e
# A struct that is passed by address is placed by the argument register for the whole function.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: gcc 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct large { long a, b, c, d; };
__attribute__((weak)) void five(long a, long b, long c, long d, void *e) {}
__attribute__((weak)) void f(int a, int b, int c, int d, struct large s)
{
	static struct large other;
	five(s.b, 0, 0, 0, &other);
	use(1); /* here */
}
int main(void) { f(1, 2, 3, 4, (struct large){ 1, 42, 3, 4 }); }
END
${CC:-riscv64-linux-gnu-gcc} -O2 -g -static a.c
qemu-riscv64 -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:8' -ex continue -ex 'print s.b' a.out
