/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line141\tp2.m2\t273");
	puts("@line141\tp2.m2\t273");
}
