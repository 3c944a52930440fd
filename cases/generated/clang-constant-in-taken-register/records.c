/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line324\tp7->m1\t-1346909703");
	puts("@line324\tp7->m1\t-1346909703");
}
