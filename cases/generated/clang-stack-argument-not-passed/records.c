/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry700\tp8\t-95");
	puts("@entry700\tp8\t-96");
}
