/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line50\tp0\t59");
	puts("@line50\tp0\t0");
	puts("@line50\tp0\t91");
	puts("@line50\tp0\t0");
}
