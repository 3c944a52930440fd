/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line2019\tv10\t32700");
	puts("@line2019\tv10\t-21243");
	puts("@line2019\tv10\t-32767");
	puts("@line2019\tv10\t-9344");
	puts("@line2019\tv10\t32700");
	puts("@line2019\tv10\t-21243");
	puts("@line2019\tv10\t-32767");
	puts("@line2019\tv10\t-9344");
}
