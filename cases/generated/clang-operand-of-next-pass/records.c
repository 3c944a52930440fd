/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1703\tv15\t-2147283420");
	puts("@line1703\tv15\t-2147283420");
	puts("@line1703\tv15\t-2147283420");
	puts("@line1703\tv15\t-2147283420");
}
