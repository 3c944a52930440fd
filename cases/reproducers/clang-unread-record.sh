#!/bin/sh -e
# Callers do not fill in a struct on the stack that is never read, and it keeps its location.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: clang 22
cat >a.c <<'END'
__attribute__((weak)) void use(long v) {}
struct large { long a, b, c, d; };
__attribute__((noinline)) void f(struct large s)
{
	use(1);
	use(2); /* here */
}
int main(int argc, char **argv) { f((struct large){ 1, 41 + argc, 3, 4 }); }
END
${CC:-clang} -O2 -g a.c
gdb -nx -batch -ex 'break a.c:6' -ex run -ex 'print s.b' a.out
