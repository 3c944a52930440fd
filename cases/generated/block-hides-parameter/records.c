/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry1526\tp4.m0\t0\tp0.m1\t127\tp3\t146\tp7\t23\tp2\t65439\tp1\t3181531940\tp0.m0\t0\tp4.m1\t127\tglobal1267.m0\t26\tglobal1267.m2\t31\tp6\t20\tglobal1267.m1\t-48\tp5\t42386");
	puts("@entry1526\tp4.m0\t0\tp0.m1\t127\tp3\t146\tp7\t23\tp2\t65490\tp1\t1730398351\tp0.m0\t0\tp4.m1\t127\tglobal1267.m0\t26\tglobal1267.m2\t31\tp6\t30\tglobal1267.m1\t-48\tp5\t42386");
}
