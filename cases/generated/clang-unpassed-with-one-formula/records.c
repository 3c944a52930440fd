/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry1672\tp1\t0");
	puts("@entry1672\tp1\t0");
}
