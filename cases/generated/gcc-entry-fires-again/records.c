/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@entry903\tp1->m0\t3978789821566650935\tp3\t1\tp0.m1[1].m0\t9197592646085796347\tp2\t4294965376\tp0.m5\t20\tp0.m3\t4\tglobal816.m0\t3978789821566650935");
	puts("@entry903\tp1->m0\t3978789821566650935\tp3\t1\tp0.m1[1].m0\t9197592646085796347\tp2\t4294966912\tp0.m5\t20\tp0.m3\t4\tglobal816.m0\t3978789821566650935");
	puts("@entry903\tp1->m0\t3978789821566650935\tp3\t1\tp0.m1[1].m0\t9197592646085796347\tp2\t4294965760\tp0.m5\t20\tp0.m3\t4\tglobal816.m0\t3978789821566650935");
	puts("@entry903\tp1->m0\t3978789821566650935\tp3\t1\tp0.m1[1].m0\t9197592646085796347\tp2\t384\tp0.m5\t20\tp0.m3\t4\tglobal816.m0\t3978789821566650935");
}
