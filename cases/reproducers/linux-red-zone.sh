#!/bin/sh -e
# On x86_64, a uprobe on a 5-byte NOP becomes a call, which overwrites data below the stack pointer.
#
# Right: = 42
# Faulty: = -?\d+
# Last seen: Linux 6.1
cat >a.c <<'END'
#include <stdio.h>
extern char __executable_start[], here[];
long f(void);
__asm__(".text; .balign 16; f: movq $42, -8(%rsp); here: .byte 0x0f, 0x1f, 0x44, 0, 0;"
	"movq -8(%rsp), %rax; ret");
int main(int argc, char **argv)
{
	f(), f();
	printf(argc > 1 ? "%#lx\n" : "kept = %ld\n", argc > 1 ? here - __executable_start : f());
}
END
${CC:-x86_64-linux-gnu-gcc} -O2 -static a.c

# As root, on the kernel under test:
t=/sys/kernel/tracing
echo "p:fault $PWD/a.out:$(./a.out where)" >>$t/uprobe_events
echo 1 >$t/events/uprobes/fault/enable
./a.out
echo 0 >$t/events/uprobes/fault/enable
echo -:fault >>$t/uprobe_events
