/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1793\tp2\t20482");
	puts("@line1793\tp2\t20482");
}
