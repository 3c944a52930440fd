/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1625\tglobal1221.m0\t32602\tv9\t-4123893200006573937\tp5\t5\tp3\t65429\tglobal1221.m1\t3345\tv8\t-2525774336405217052");
}
