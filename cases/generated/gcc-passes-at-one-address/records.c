/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line327\tp2\t-1430329213");
	puts("@line327\tp2\t-2994");
	puts("@line327\tp2\t-2994");
	puts("@line327\tp2\t-1430329213");
	puts("@line327\tp2\t-2994");
	puts("@line327\tp2\t-2994");
}
