/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line1309\tv2[0][2]\t40\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t42292\tv6\t48\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t910\tp0->m5.m0\t20608\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t40\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t42292\tv6\t48\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t910\tp0->m5.m0\t20608\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t8\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-32768\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t8\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-32768\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t787\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-24832\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t787\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-24832\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t8\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-32768\tp1->m1\t64");
	puts("@line1309\tv2[0][2]\t0\tglobal961.m2\t2\tglobal961.m1\t64\tp1->m2\t2\tp0->m3\t8\tv6\t64\tv2[1][2]\t192\tglobal961.m0\t13873\tv2[1][0]\t71\tp1->m0\t13873\tv5\t0\tp0->m5.m1\t0\tp0->m5.m0\t-32768\tp1->m1\t64");
}
