/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry293\tp1\t8188");
	puts("@entry293\tp1\t-26825");
}
