/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line417\tv7\t-19583\tv10.m0\t112\ti0\t0");
	puts("@line417\tv7\t28522\tv10.m0\t112\ti0\t0");
	puts("@line417\tv7\t28522\tv10.m0\t112\ti0\t1");
}
