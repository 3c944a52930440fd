/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line132\tp0.m0\t-144");
	puts("@line132\tp0.m0\t-144");
	puts("@line132\tp0.m0\t-144");
	puts("@line132\tp0.m0\t-144");
	puts("@line132\tp0.m0\t-144");
	puts("@line132\tp0.m0\t-144");
}
