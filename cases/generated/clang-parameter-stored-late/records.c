/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1537\tp1\t32760");
	puts("@line1537\tp1\t22644");
}
