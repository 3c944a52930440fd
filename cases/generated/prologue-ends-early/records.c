/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry1104\tp7.m1\t-71\tp7.m5\t-591408899\tp12\t80\tp0\t127\tp5\t29952\tp10.m2\t420\tp4\t1646492734\tp6.m3\t98\tp7.m0->m0\t38\tp10.m1\t-1\tglobal856.m0\t38\tp6.m4\t-116\tp9\t318\tp3\t4294961015\tp2\t18446744073709551606\tp10.m0\t2188431785177209680\tp11\t53265\tp8\t32553\tp1\t18446744073118142718\tp6.m2\t128");
	puts("@entry1104\tp7.m1\t32\tp7.m5\t1265055282\tp12\t80\tp0\t65468\tp5\t44416\tp10.m2\t420\tp4\t118514183\tp6.m3\t98\tp7.m0->m0\t38\tp10.m1\t-1\tglobal856.m0\t38\tp6.m4\t-116\tp9\t82\tp3\t452\tp2\t12\tp10.m0\t2188431785177209680\tp11\t13851\tp8\t22872\tp1\t1265055283\tp6.m2\t128");
}
