#!/bin/sh -e
# A struct that is passed by address is placed in the stack slot that holds the address.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 16
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct large { long a, b, c, d; };
__attribute__((weak)) void f(long a, long b, long c, long d, long e, long f, long g, long h, struct large s)
{
	use(a ^ b ^ c ^ d ^ e ^ f ^ g ^ h); /* here */
	use(s.b);
}
int main(void) { f(1, 2, 3, 4, 5, 6, 7, 8, (struct large){ 1, 42, 3, 4 }); }
END
${CC:-clang} --target=riscv64-linux-gnu -O2 -mno-relax -g -static a.c
qemu-riscv64 -g socket a.out &
until [ -S socket ]; do sleep 0.1; done
gdb-multiarch -nx -batch -ex 'target remote socket' \
	-ex 'break a.c:5' -ex continue -ex 'print s.b' a.out
