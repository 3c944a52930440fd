/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry119\tp2\t18446744073709524048");
	puts("@entry119\tp2\t18446744073709524031");
}
