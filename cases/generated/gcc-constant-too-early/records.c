/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1061\tv1\t16041195013306357429");
	puts("@line1061\tv1\t8288930326573289478");
}
