#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record477 {
	uint16_t m0 : 5;
	uint64_t m1;
	uint16_t m2;
};

static struct record477 global480 = { (uint16_t)0xffdau, (uint64_t)0x8000000000000000u, 4 };

struct record483 {
	uint64_t m0 : 33;
	uint32_t m1;
} __attribute__((packed));

struct record483 global486 = { (uint64_t)0xffffffffffffffa4u, (uint32_t)0xf520dc3du };

struct record489 {
	uint8_t m0[3];
	struct record483 *m1;
	uint32_t m2 : 29;
	int32_t m3[3];
	uint8_t m4 : 2;
	struct record483 m5[2];
};

struct record489 global492 = { { (uint8_t)0x93u, 127, (uint8_t)0xbbu }, &global486, (uint32_t)0x7fffffffu, { (int32_t)0xffffff49u, (int32_t)0xffffff9eu, (int32_t)0x7fffffffu }, (uint8_t)0x80u, { { (uint64_t)0x7fffffffffffffffu, (uint32_t)0xffffffabu }, { (uint64_t)0x3e1637b20ac1a9bcu, 51 } } };

extern int8_t function515(struct record477 *p0, int16_t p1, const char *p2, struct record477 *p3, int64_t passes)
{
	do {
		consume(518); /* @line520 */
		struct record483 v5 = { (uint64_t)passes << 1, (uint32_t)passes ^ 112 };
		poison(&v5, 0);
		consume(525); /* @line527 */
		if (v5.m1 & 16) {
			continue;
		}
		consume(533); /* @line535 */
	} while (--passes);
	for (int8_t i0 = 0; i0 < 2; i0++) {
		if (i0 & 2) { /* @line542 */
			p1 = (uint32_t)passes | (uint32_t)p0->m1;
			int64_t v6 = i0;
			int32_t v7 = (int32_t)0x2f60e343u;
			uint32_t v8 = p0->m2; /* @line549 */
			consume(552); /* @line554 */
			consume(v6 ^ (uint64_t)v6 >> 32);
			consume(v8);
		}
		consume(557); /* @line559 */
	}
	consume(560); /* @line562 */
	{
		uint32_t p2 = seeded();
		if (p3->m1 & 8) {
			p1 = (uint32_t)p2 << 14;
			consume(567); /* @line569 */
			int8_t v5 = (int8_t)0x80u;
			int32_t v6 = (uint64_t)p0->m1 / 86;
			consume(574); /* @line576 */
			consume(v5);
			consume(v6);
		}
		consume(582); /* @line584 */
	}
	p0->m0 = (uint16_t)p3->m2 >> 11;
	consume(587); /* @line589 */
	if (p0->m1 & 32) {
		int8_t v5 = (uint16_t)p0->m2 / 61;
		consume(593); /* @line595 */
		consume(v5);
	}
	consume(600); /* @line602 */
	consume(p0->m0);
	consume(p0->m2);
	consume(p0->m1 ^ (uint64_t)p0->m1 >> 32);
	consume(p1);
	consume(p3->m0);
	consume(p3->m2);
	consume(p3->m1 ^ (uint64_t)p3->m1 >> 32);
	consume(passes ^ (uint64_t)passes >> 32);
	return (uint32_t)passes + (uint32_t)p0->m1;
}

static INLINE uint64_t function618(uint64_t p0, uint64_t p1, struct record489 p2, int32_t passes)
{
	do {
		consume(621); /* @line623 */
		global480.m1 = (uint64_t)p0 >> 41;
		consume(0);
		consume(627); /* @line629 */
		if (p2.m0[0] & 1) { /* @line630 */
			if (p1 & 64) {
				consume(632); /* @line634 */
				continue;
			}
			consume(637); /* @line639 */
		}
		consume(643); /* @line645 */
	} while (--passes);
	{
		int8_t p1 = seeded();
		{
			int16_t p2 = seeded();
			bool v4 = seeded();
			int8_t v5 = (uint32_t)v4 * 65;
			consume(655); /* @line657 */
			uint32_t v6[3] = { (int16_t)p2 >> 6, v4, (int32_t)passes < (int32_t)v4 ? (uint32_t)passes : 54 };
			poison(&v6, 0);
			consume(661); /* @line663 */
			consume(v4);
		}
		consume(669); /* @line671 */
		consume(p1);
	}
	if (p1 & 1) {
		p1 = p2.m3[1];
		consume(676); /* @line678 */
	}
	consume(679); /* @line681 */
	uint32_t v4 = seeded();
	int16_t v5 = p2.m0[2];
	{
		uint8_t again = 0;
		start686:;
		{
			if (p2.m5[1].m0 & 1) {
				goto end686;
			}
			if (v5 & 8) {
				goto end686;
			}
			consume(701); /* @line703 */
			consume(again);
		}
		if (!again++)
			goto start686;
		end686:;
	}
	consume(711); /* @line713 */
	int8_t v6 = function515(&global480, (int16_t)0x9319u, "literal", &global480, two);
	consume(716); /* @line718 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2.m5[1].m1);
	consume(p2.m4);
	consume(p2.m3[1]);
	consume(p2.m0[2]);
	consume(passes);
	consume(v5);
	consume(v6);
	return passes;
}

extern uint16_t function745(uint32_t p0, int16_t p1, int16_t p2, int32_t p3, uint64_t p4, uint64_t p5, struct record477 p6, uint8_t p7, uint32_t p8, int8_t p9, int64_t p10, const char *p11, int8_t p12)
{
	consume(748); /* @line750 */
	{
		uint8_t again = 0;
		start752:;
		{
			if (p4 & 32) {
				goto end752;
			}
			struct record483 v14 = { (uint64_t)p7 - (uint64_t)p6.m2, (int8_t)p12 / 111 };
			consume(764); /* @line766 */
			consume(v14.m0 ^ (uint64_t)v14.m0 >> 32);
			consume(v14.m1);
		}
		if (!again++)
			goto start752;
		end752:;
	}
	if ((p8 & 16) && (p12 & 2)) {
		consume(772); /* @line774 */
		return (uint32_t)p0 ^ (uint32_t)p5;
	}
	for (int64_t i0 = 0; i0 < two; i0++) {
		uint8_t v14 = 113;
		consume(782); /* @line784 */
		consume(i0 ^ (uint64_t)i0 >> 32);
		consume(v14);
	}
	consume(787); /* @line789 */
	uint64_t v13 = function618((int16_t)p1 >> 3, (uint64_t)p0 + (uint64_t)p1, global492, two);
	consume(792); /* @line794 */
	consume(p1);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(p7);
	consume(p8);
	consume(p9);
	consume(p10 ^ (uint64_t)p10 >> 32);
	consume(p12);
	consume(v13 ^ (uint64_t)v13 >> 32);
	return (int32_t)p2 < (int32_t)p12 ? (uint32_t)p2 : 9;
}

extern uint16_t function816(const char *p0, struct record483 *p1, uint32_t p2, int8_t p3, uint64_t p4, uint32_t p5, struct record483 p6, struct record489 p7)
{
	consume(819); /* @line821 */
	switch ((uint32_t)(-(uint32_t)p2) % 6) {
		case 0: {
			p3 = (int32_t)p2 < (int32_t)p6.m1 ? (uint32_t)p2 : 98; /* @line824 */
			break;
		}
		case 1: {
			p5 = p1->m1;
			break;
		}
		case 2: {
			p1->m0 = (uint64_t)p6.m0 ^ (uint64_t)p5; /* @line837 */
			consume(838); /* @line840 */
			break;
		}
		case 3: {
			p3 = (int32_t)p6.m0 < (int32_t)p2 ? (uint32_t)p6.m0 : 81;
			consume(844); /* @line846 */
		}
		case 4: {
			p5 = (uint32_t)p7.m5[0].m0 ^ (uint32_t)p4;
			consume(850); /* @line852 */
			break;
		}
		default: {
			p3 = (int32_t)p4 < (int32_t)p4 ? (uint32_t)p4 : 58;
			consume(856); /* @line858 */
			break;
		}
	}
	for (int8_t i0 = 0; i0 < two; i0++) {
		if (p7.m2 & 16) {
			break;
		}
		consume(869); /* @line871 */
		if (p3 & 2) {
			consume(872); /* @line874 */
			continue;
		}
		consume(877); /* @line879 */
		consume(i0);
	}
	consume(884); /* @line886 */
	{
		int64_t p6 = seeded();
		p2 = (uint32_t)p2 ^ (uint32_t)p3;
		consume(890); /* @line892 */
		p6 = -(uint64_t)p7.m5[0].m0;
		consume(894); /* @line896 */
	}
	uint8_t v8 = (uint64_t)p6.m0 % 62; /* @line898 */
	uint64_t v9 = (uint64_t)p3 << 4;
	function745((uint32_t)p7.m0[1] - 19, (uint32_t)p6.m1 - (uint32_t)p4, (uint8_t)p7.m0[2] >> 5, (uint32_t)p3 + (uint32_t)p3, (uint64_t)p5 ^ (uint64_t)v9, (int64_t)p2 < (int64_t)p6.m0 ? (uint64_t)p2 : 92, (struct record477){ (uint32_t)p1->m0 * 9, (uint64_t)p7.m1->m0 * 24, (uint32_t)p2 ^ (uint32_t)v8 }, (uint8_t)p7.m0[1] % 92, (uint32_t)0x7fffffffu, (int8_t)0xc4u, (uint64_t)p6.m1 ^ (uint64_t)(int64_t)0x165fb4a161dede8fu, p0, (uint32_t)p6.m1 ^ (uint32_t)p7.m5[0].m0);
	consume(904); /* @line906 */
	uint16_t v10 = function745(-(uint32_t)p4, (uint32_t)p3 ^ (uint32_t)v8, ~(uint32_t)p4, (uint32_t)p6.m0 << 20, (uint64_t)p2 + 23, (uint8_t)v8 >> 2, (struct record477){ (uint32_t)v8 + (uint32_t)(uint16_t)0xff9au, (uint64_t)p6.m0 - (uint64_t)(uint64_t)0xa765ec87662143f2u, (uint32_t)p1->m0 ^ (uint32_t)(uint16_t)0xdfd9u }, p4, (uint32_t)0x7fffffffu, (int8_t)0xc4u, p1->m0, p0, (uint64_t)p4 >> 8);
	consume(909); /* @line911 */
	consume(p2);
	consume(p3);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5);
	consume(p6.m0 ^ (uint64_t)p6.m0 >> 32);
	consume(p6.m1);
	consume(p7.m4);
	consume(p7.m3[1]);
	consume(p7.m5[0].m1);
	consume(p7.m0[1]);
	consume(v8);
	consume(v9 ^ (uint64_t)v9 >> 32);
	consume(v10);
	return (int32_t)p4 < (int32_t)v10 ? (uint32_t)p4 : 100;
}

OPAQUE uint64_t group928(void)
{
	consume(931); /* @line933 */
	const char *v0 = seeded_text();
	int64_t v1 = seeded();
	uint16_t v2 = seeded();
	int16_t v3 = seeded();
	uint64_t v4 = seeded();
	int8_t v5 = seeded();
	consume(947); /* @line949 */
	int16_t v6 = (uint16_t)v2 >> 4;
	consume(952); /* @line954 */
	{
		{
			if (v4 & 64) {
				consume(960); /* @line962 */
				goto end955;
			}
			if (v2 & 16) {
				consume(965); /* @line967 */
				goto end955;
			}
			uint32_t v7 = (uint32_t)0x80000000u;
			int64_t v8 = (int64_t)v3 < (int64_t)v1 ? (uint64_t)v3 : 44;
			uint16_t v9 = v7; /* @line974 */
			consume(977); /* @line979 */
			consume(v7);
			consume(v9);
		}
		end955:;
	}
	consume(988); /* @line990 */
	uint16_t v7 = ~(uint32_t)v1;
	switch ((uint32_t)((uint32_t)v3 + 49) % 2) { /* @line993 */
		case 0: {
			v1 = (int64_t)v4 < (int64_t)v1 ? (uint64_t)v4 : 33;
			break;
		}
		default: {
			v2 = (uint32_t)v4 ^ 42;
			consume(1001); /* @line1003 */
		}
	}
	uint16_t v8 = function816(v0, &global486, v7, v1, -(uint64_t)v1, (uint32_t)v6 - (uint32_t)(uint32_t)0x7e916b9bu, global486, global492);
	consume(1009); /* @line1011 */
	uint16_t v9 = function816(v0, &global486, (uint32_t)v1 ^ (uint32_t)(uint32_t)0x1000000u, v7, (int8_t)v5 % 59, v8, global486, global492);
	consume(1014); /* @line1016 */
	consume(v1 ^ (uint64_t)v1 >> 32);
	consume(v2);
	consume(v5);
	consume(v6);
	consume(v8);
	consume(v9);
	return ~(uint64_t)v5;
}

void run_generated(void)
{
	char seed[] = "1240057991", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global480, 0);
	poison(&global486, 0);
	poison(&global492, 0);
	while (next_round() <= 2) {
		total = total * 31 + group928();
	}
	EXPECT("end", total);
}
