#!/bin/sh -e
# A value that was extended with zeros is placed in the register that it came from.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
__attribute__((weak)) long same(long v) { return v; }
__attribute__((weak)) void f(long x)
{
	unsigned narrow = same(x);
	unsigned long wide = same(1);
	use(1);
	wide = narrow;
	use(2); /* here */
	use(narrow * 2);
	use(3);
	use(wide);
}
int main(void) { f(0x10000002a); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:9' -ex run -ex 'print wide' a.out
