/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line395\tv6\t228\tv3\t9782642739184913076\tv5\t-100");
	puts("@line395\tv6\t70\tv3\t1900561048035616784\tv5\t20");
}
