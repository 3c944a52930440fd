/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line607");
	puts("@line607");
	puts("@line607");
	puts("@line607");
}
