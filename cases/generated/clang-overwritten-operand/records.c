/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1543\tp6.m0\t4294967217");
	puts("@line1543\tp6.m0\t4294967245");
}
