/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1226\tv6\t-9223372032559844534");
	puts("@line1226\tv6\t-9223372036854768069");
}
