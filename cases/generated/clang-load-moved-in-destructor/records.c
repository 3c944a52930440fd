/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line889\tthis->b0\t0\tglobal706.m0\t25898\tthis->d0\t0\tthis->b1\t0");
	puts("@line889\tthis->b0\t0\tglobal706.m0\t25898\tthis->d0\t0\tthis->b1\t0");
}
