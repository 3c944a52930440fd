#!/bin/sh -e
# A value is computed from the address of a spill slot, in place of its contents.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 14
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) void f(unsigned long wide)
{
	short narrow = wide;
	__asm__ volatile("" ::: "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8", "r9", "r10",
			 "r11", "r12", "r13", "r14", "r15");
	use(1); /* here */
	use(wide);
}
int main(void) { f(42); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:7' -ex run -ex 'print narrow' a.out
