/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry734\tp1\t51\tp6\t12354755\tp0\t-1013470135618371584\tp3.m1\t197\tp2->m2\t3\tp5->m0\t59\tp7\t1\tglobal375.m2\t3\tp2->m0\t56899\tp4\t244\tglobal375.m3\t15\tp3.m2\t-29801\tp3.m0\t-1\tp2->m1\t3\tglobal375.m4->m0\t59\tglobal384\t28");
	puts("@entry734\tp1\t77\tp6\t6034728\tp0\t-8234228636803137536\tp3.m1\t197\tp2->m2\t3\tp5->m0\t31\tp7\t0\tglobal375.m2\t3\tp2->m0\t56899\tp4\t244\tglobal375.m3\t0\tp3.m2\t-29801\tp3.m0\t-1\tp2->m1\t3\tglobal375.m4->m0\t31\tglobal384\t43");
}
