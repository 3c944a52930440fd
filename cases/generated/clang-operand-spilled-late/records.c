/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1218\tp5.m0\t12");
	puts("@line1218\tp5.m0\t8");
}
