/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1382\tv8\t-76");
	puts("@line1382\tv8\t-92");
}
