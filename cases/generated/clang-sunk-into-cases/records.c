/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line831\tv1\t-84542773\tv2\t223");
	puts("@line831\tv1\t627512956\tv2\t90");
}
