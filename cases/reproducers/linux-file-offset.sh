#!/bin/sh -e
# A uprobe's @+OFFSET reads at twice that offset in the file.
#
# Right: v=42
# Faulty: v=-?\d+
# Last seen: Linux 6.1
cat >a.c <<'END'
#include <stdio.h>
extern char __executable_start[];
const int value = 42;
__attribute__((noipa)) void f(void) {}
int main(int argc, char **argv)
{
	if (argc > 1)
		printf("%#tx v=@+%td:s32\n", (char *)f - __executable_start,
		       (char *)&value - __executable_start);
	f();
	return *(volatile int *)&value - 42;
}
END
${CC:-x86_64-linux-gnu-gcc} -O2 -static a.c

# As root, on the kernel under test:
t=/sys/kernel/tracing
echo "p:fault $PWD/a.out:$(./a.out where)" >>$t/uprobe_events
echo 1 >$t/events/uprobes/fault/enable
./a.out
tail -n 1 $t/trace
echo 0 >$t/events/uprobes/fault/enable
echo -:fault >>$t/uprobe_events
