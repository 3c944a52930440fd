/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1326\tp2.m0\t4294967216");
	puts("@line1326\tp2.m0\t8");
}
