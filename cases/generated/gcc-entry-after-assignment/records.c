/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry479\tp9\t0\tp0\t0");
	puts("@entry479\tp9\t523\tp0\t0");
	puts("@entry479\tp9\t-3\tp0\t0");
	puts("@entry479\tp9\t523\tp0\t1");
	puts("@entry479\tp9\t0\tp0\t0");
	puts("@entry479\tp9\t523\tp0\t0");
	puts("@entry479\tp9\t-3\tp0\t0");
	puts("@entry479\tp9\t523\tp0\t1");
}
