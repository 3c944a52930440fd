/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line352\tp7->m0\t1358960733943846241\tglobal21[1]\t128\tp7->m2\t10610\tp2.m1\t126\tp3.m2\t10610\tp3.m0\t1358960733943846241\tp0\t9\tp2.m0\t2603835976\tglobal21[0]\t127\tglobal21[2]\t130\tp5\t-104\tp4\t126\tp3.m1\t9223372036854775807\tp1\t3991786789\tp7->m1\t9223372036854775807");
	puts("@line352\tp7->m0\t1358960733943846241\tglobal21[1]\t128\tp7->m2\t10610\tp2.m1\t20\tp3.m2\t10610\tp3.m0\t1358960733943846241\tp0\t61\tp2.m0\t900561008\tglobal21[0]\t127\tglobal21[2]\t1\tp5\t52\tp4\t20\tp3.m1\t9223372036854775807\tp1\t3629317704\tp7->m1\t9223372036854775807");
}
