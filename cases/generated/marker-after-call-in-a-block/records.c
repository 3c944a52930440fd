/* What the recording build of generated.c printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{
	puts("@line536\tp0.m0\t0\tglobal430.m4\t33\tp0.m2\t0\tglobal430.m1\t1\tglobal418.m0\t7\tp0.m1\t1048576\tglobal430.m0\t0\tp1\t0");
	puts("@line536\tp0.m0\t32\tglobal430.m4\t33\tp0.m2\t984\tglobal430.m1\t1\tglobal418.m0\t7\tp0.m1\t18446735277616529409\tglobal430.m0\t1073741627\tp1\t240");
	puts("@line536\tp0.m0\t7\tglobal430.m4\t33\tp0.m2\t0\tglobal430.m1\t1\tglobal418.m0\t7\tp0.m1\t4194304\tglobal430.m0\t1073741627\tp1\t0");
	puts("@line536\tp0.m0\t0\tglobal430.m4\t33\tp0.m2\t998\tglobal430.m1\t1\tglobal418.m0\t7\tp0.m1\t18446735277616529409\tglobal430.m0\t1073741627\tp1\t240");
	puts("@entry515\tglobal424.m0\t-32768\tp0.m1\t1048576\tglobal430.m1\t1\tglobal430.m2\t61176\tglobal430.m0\t0\tglobal424.m1\t68719476736\tp1\t39\tp0.m0\t0\tglobal424.m3\t1\tp0.m3\t0");
	puts("@entry515\tglobal424.m0\t-32768\tp0.m1\t18446735277616529409\tglobal430.m1\t1\tglobal430.m2\t61176\tglobal430.m0\t1073741627\tglobal424.m1\t68719476736\tp1\t0\tp0.m0\t32\tglobal424.m3\t1\tp0.m3\t0");
	puts("@entry515\tglobal424.m0\t-32768\tp0.m1\t4194304\tglobal430.m1\t1\tglobal430.m2\t61176\tglobal430.m0\t1073741627\tglobal424.m1\t68719476736\tp1\t20\tp0.m0\t7\tglobal424.m3\t1\tp0.m3\t1");
	puts("@entry515\tglobal424.m0\t-32768\tp0.m1\t18446735277616529409\tglobal430.m1\t1\tglobal430.m2\t61176\tglobal430.m0\t1073741627\tglobal424.m1\t68719476736\tp1\t833\tp0.m0\t0\tglobal424.m3\t1\tp0.m3\t0");
}
