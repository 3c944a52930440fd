/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line191\tv4\t158");
	puts("@line191\tv4\t124");
}
