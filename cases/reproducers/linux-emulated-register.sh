#!/bin/sh -e
# On ppc64, a uprobe on an instruction that sets one of r14 to r31 drops its result.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: Linux 6.1
cat >a.c <<'END'
#include <stdio.h>
extern char __executable_start[], here[];
int main(int argc, char **argv)
{
	long value;
	__asm__ volatile("li 14,1; here: li 14,42; mr %0,14" : "=r"(value) : : "r14");
	printf(argc > 1 ? "%#lx\n" : "r14 = %ld\n", argc > 1 ? here - __executable_start : value);
}
END
${CC:-powerpc64le-linux-gnu-gcc} -O2 -static a.c

# As root, on the kernel under test:
t=/sys/kernel/tracing
echo "p:fault $PWD/a.out:$(./a.out where)" >>$t/uprobe_events
echo 1 >$t/events/uprobes/fault/enable
./a.out
echo 0 >$t/events/uprobes/fault/enable
echo -:fault >>$t/uprobe_events
