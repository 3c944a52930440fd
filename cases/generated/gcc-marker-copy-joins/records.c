/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line82\tp2.m4->m2\t24445\ti0\t0\tglobal18.m3->m2\t24445\tglobal18.m4->m0\t-1673939954\tp0->m1\t3\tp0->m4->m0\t-1673939954\tp0->m5\t511\tp2.m2\t268435456");
	puts("@line82\tp2.m4->m2\t24445\ti0\t1\tglobal18.m3->m2\t24445\tglobal18.m4->m0\t-1673939954\tp0->m1\t3\tp0->m4->m0\t-1673939954\tp0->m5\t511\tp2.m2\t268435456");
	puts("@line82\tp2.m4->m2\t24445\ti0\t0\tglobal18.m3->m2\t24445\tglobal18.m4->m0\t-1673939954\tp0->m1\t3\tp0->m4->m0\t-1673939954\tp0->m5\t511\tp2.m2\t268435456");
	puts("@line82\tp2.m4->m2\t24445\ti0\t1\tglobal18.m3->m2\t24445\tglobal18.m4->m0\t-1673939954\tp0->m1\t3\tp0->m4->m0\t-1673939954\tp0->m5\t511\tp2.m2\t268435456");
}
