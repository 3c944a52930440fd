/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1784\tv5\t-288248414");
	puts("@line1784\tv5\t436565010");
}
