/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1527\tv7.m0\t1");
	puts("@line1527\tv7.m0\t1");
}
