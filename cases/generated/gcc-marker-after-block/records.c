/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1046\tv11\t178");
	puts("@line1046\tv11\t178");
}
