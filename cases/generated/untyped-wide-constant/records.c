/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line412\tglobal6.m0\t-15828\tv3\t16469244712232738548\tv7\t-24\tv6.m0\t18456\tv8\t18446744070206717951\tv0:string\t\"text 94cd96c094b1e2de\"\tv5\t-105\tv1\t-1852452663\tv2\t-3037812189479332116\tv4\t153");
	puts("@line412\tglobal6.m0\t-15864\tv3\t1038449627351630716\tv7\t-125\tv6.m0\t30077\tv8\t18446744072495693823\tv0:string\t\"text 1f5f0465752e622f\"\tv5\t114\tv1\t436881498\tv2\t1762707771787851265\tv4\t2");
}
