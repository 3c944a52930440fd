/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1239\tv4.m0\t0");
	puts("@line1239\tv4.m0\t-1");
	puts("@line1239\tv4.m0\t0");
	puts("@line1239\tv4.m0\t-1");
}
