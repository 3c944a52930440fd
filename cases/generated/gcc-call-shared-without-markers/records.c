/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line346\tp1->m1\t64\tp1->m2\t127\tp6->m0\t2\tp9->m1\t-772661274\tp7->m0\t2\tp7->m1\t-772661274\tp9->m0\t2\tp0->m1\t-772661274\tglobal6.m0\t128\ti0\t0\tglobal6.m1\t64\tp5->m1\t254\tp6->m1\t-772661274\tglobal6.m2\t127\tp1->m0\t128\tp0->m0\t2");
	puts("@line346\tp1->m1\t64\tp1->m2\t127\tp6->m0\t2\tp9->m1\t-772661274\tp7->m0\t2\tp7->m1\t-772661274\tp9->m0\t2\tp0->m1\t-772661274\tglobal6.m0\t128\ti0\t1\tglobal6.m1\t64\tp5->m1\t254\tp6->m1\t-772661274\tglobal6.m2\t127\tp1->m0\t128\tp0->m0\t2");
	puts("@line346\tp1->m1\t64\tp1->m2\t127\tp6->m0\t2\tp9->m1\t-772661274\tp7->m0\t2\tp7->m1\t-772661274\tp9->m0\t2\tp0->m1\t-772661274\tglobal6.m0\t128\ti0\t0\tglobal6.m1\t64\tp5->m1\t254\tp6->m1\t-772661274\tglobal6.m2\t127\tp1->m0\t128\tp0->m0\t2");
	puts("@line346\tp1->m1\t64\tp1->m2\t127\tp6->m0\t2\tp9->m1\t-772661274\tp7->m0\t2\tp7->m1\t-772661274\tp9->m0\t2\tp0->m1\t-772661274\tglobal6.m0\t128\ti0\t1\tglobal6.m1\t64\tp5->m1\t254\tp6->m1\t-772661274\tglobal6.m2\t127\tp1->m0\t128\tp0->m0\t2");
}
