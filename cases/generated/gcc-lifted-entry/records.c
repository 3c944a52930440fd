/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry53\tglobal21[1]\t21");
	puts("@entry53\tglobal21[1]\t21");
}
