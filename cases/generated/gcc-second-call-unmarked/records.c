/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line693\tv7\t91");
	puts("@line693\tv7\t221");
	puts("@line693\tv7\t91");
	puts("@line693\tv7\t91");
}
