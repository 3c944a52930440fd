/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry1736\tp2.m1\t4294967235");
	puts("@entry1736\tp2.m1\t4294967235");
}
