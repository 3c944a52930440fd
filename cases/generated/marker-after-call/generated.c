#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record3 {
	int64_t m0;
	int64_t m1;
	int16_t m2;
};

static struct record3 global6 = { (int64_t)0x12dbff96626d5561u, (int64_t)0x7fffffffffffffffu, (int16_t)0x2972u };

struct record9 {
	uint32_t m0;
	uint32_t m1 : 7;
};

static struct record9 global12 = { (uint32_t)0xffffff40u, (uint32_t)0x36f3u };

struct record15 {
	struct record9 *m0;
	uint32_t m1 : 26;
	int64_t m2 : 55;
	struct record9 m3;
	uint32_t m4 : 6;
	uint32_t m5;
};

static struct record15 global18 = { &global12, 85, 14, { 8, (uint32_t)0x88b84973u }, (uint32_t)0xe2967bddu, (uint32_t)0xcb8c4c99u };

uint8_t global21[3] = { 127, (uint8_t)0x80u, (uint8_t)0x82u };

static uint64_t function40(int8_t p0, int64_t p1, int16_t p2, int64_t p3)
{
	return 0;
}

OPAQUE uint8_t function85(int8_t p0, int16_t p1)
{
	consume(89); /* @line91 */
	for (int64_t i0 = 0, limit = two; i0 < limit; i0++) {
		global12.m0 = (int8_t)p0 % 31;
		consume(0);
		struct record3 v3 = { (uint64_t)p0 & (uint64_t)i0, -(uint64_t)p0, (int32_t)p1 < (int32_t)i0 ? (uint32_t)p1 : 54 };
		consume(98); /* @line100 */
		consume(i0 ^ (uint64_t)i0 >> 32);
		consume(v3.m0 ^ (uint64_t)v3.m0 >> 32);
		consume(v3.m1 ^ (uint64_t)v3.m1 >> 32);
		consume(v3.m2);
	}
	consume(108); /* @line110 */
	for (int8_t i0 = 0, limit = two; i0 < limit; i0++) {
		global21[2] = i0;
		consume(0);
		consume(115); /* @line117 */
		struct record9 v3 = { (uint32_t)p0 << 30, (uint32_t)p1 ^ (uint32_t)p0 };
		consume(120); /* @line122 */
		consume(i0);
		consume(v3.m1);
		consume(v3.m0);
	}
	for (uint16_t i0 = 0, limit = two; i0 < limit; i0++) {
		struct record9 v3 = { (int32_t)p1 < (int32_t)i0 ? (uint32_t)p1 : 9, i0 };
		poison(&v3, 0);
		consume(132); /* @line134 */
		consume(i0);
	}
	consume(136); /* @line138 */
	for (uint64_t i0 = 0, limit = two; i0 < limit; i0++) {
		{
			int8_t i0 = seeded();
			int16_t v3 = p0;
			int32_t v4 = (uint32_t)p0 | (uint32_t)i0;
			consume(148); /* @line150 */
			consume(v3);
			consume(v4);
		}
		consume(157); /* @line159 */
		uint32_t v3[2] = { (int8_t)p0 / 77, (uint32_t)p1 << 28 };
		poison(&v3, 0);
		consume(163); /* @line165 */
	}
	p1 = (uint32_t)p0 ^ (uint32_t)p0;
	uint64_t v2 = function40((int32_t)p1 < (int32_t)p1 ? (uint32_t)p1 : 21, (int64_t)0x8000000000000000u, p0, p1);
	consume(172); /* @line174 */
	uint64_t v3 = function40((uint32_t)v2 - 30, (int64_t)0x8000000000000000u, (int32_t)v2 < (int32_t)p1 ? (uint32_t)v2 : 88, (uint64_t)p0 - (uint64_t)(int64_t)0xdcee29f65d5317adu);
	consume(177); /* @line179 */
	consume(p0);
	consume(p1);
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3 ^ (uint64_t)v3 >> 32);
	return -(uint32_t)v2;
}

static INLINE uint8_t function200(int8_t p0, int16_t p1, uint32_t p2, struct record9 *p3, struct record9 *p4, const char *p5, struct record9 *p6, uint8_t p7, uint16_t p8, int8_t p9, struct record3 *p10, uint8_t p11, struct record15 p12)
{
	consume(204); /* @line206 */
	struct record9 v13 = { ~(uint32_t)p8, (uint32_t)p9 | (uint32_t)p11 };
	consume(209); /* @line211 */
	for (int64_t i0 = 0, limit = two; i0 < limit; i0++) {
		_Bool v15 = seeded();
		uint64_t v16 = seeded();
		consume(219); /* @line221 */
		consume(v16 ^ (uint64_t)v16 >> 32);
	}
	consume(223); /* @line225 */
	for (uint16_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		p0 = p10->m2;
		consume(230); /* @line232 */
		int32_t v15 = (int32_t)0xb5c68eecu;
		consume(235); /* @line237 */
		consume(v15);
	}
	consume(239); /* @line241 */
	int16_t v14 = seeded();
	uint16_t v15 = (uint32_t)p7 - 95;
	consume(246); /* @line248 */
	uint8_t v16 = function85(p7, (uint32_t)p12.m2 ^ (uint32_t)(int16_t)0x400u);
	consume(251); /* @line253 */
	consume(p0);
	consume(p1);
	consume(p2);
	consume(p3->m0);
	consume(p3->m1);
	consume(p4->m0);
	consume(p4->m1);
	consume(p6->m0);
	consume(p6->m1);
	consume(p7);
	consume(p8);
	consume(p9);
	consume(p11);
	consume(p12.m0->m0);
	consume(p12.m0->m1);
	consume(p12.m3.m1);
	consume(p12.m4);
	consume(v13.m0);
	consume(v13.m1);
	consume(v14);
	consume(v16);
	return p6->m1;
}

OPAQUE uint32_t function286(int8_t p0, uint32_t p1, struct record9 p2, struct record3 p3, int8_t p4, int8_t p5, double p6, struct record3 *p7)
{
	consume(290); /* @line292 */
	if ((p2.m0 & 4) && (p0 & 8)) {
		consume(293); /* @line295 */
		return (int8_t)p0 >> 7;
	}
	if (p1 & 2) {
		int16_t v8 = (int16_t)0x3b55u;
		consume(302); /* @line304 */
		if (p3.m2 & 32) {
			uint16_t v9 = (uint32_t)p5 << 5;
			consume(308); /* @line310 */
			int32_t v10 = (int16_t)v8 / 3;
			int16_t v11 = p7->m2;
			uint8_t v12 = seeded();
			consume(317); /* @line319 */
			consume(v9);
			consume(v10);
			consume(v11);
			consume(v12);
		}
		consume(327); /* @line329 */
		consume(v8);
	}
	consume(334); /* @line336 */
	{
		int64_t p2 = seeded();
		uint64_t v8 = 10;
		int8_t v9 = v8;
		consume(343); /* @line345 */
		consume(p2 ^ (uint64_t)p2 >> 32);
		consume(v8 ^ (uint64_t)v8 >> 32);
	}
	p4 = p2.m1;
	consume(350); /* @line352 */
	struct record15 v8 = { &global12, -(uint32_t)p3.m1, (uint64_t)p4 & (uint64_t)p2.m1, { (uint32_t)p5 & (uint32_t)p5, p5 }, (uint32_t)p5 ^ (uint32_t)p1, p5 };
	poison(&v8, 0);
	uint8_t v9 = function200((uint32_t)p3.m0 - (uint32_t)127, (int8_t)p4 >> 5, (uint32_t)p5 ^ (uint32_t)(uint32_t)0xeb7056d7u, &global12, &global12, "literal", &global12, (uint32_t)p0 - 114, (uint32_t)p2.m1 | (uint32_t)p7->m1, (int8_t)p0 >> 3, p7, (uint32_t)p5 * (uint32_t)p7->m1, global18);
	consume(358); /* @line360 */
	uint8_t v10 = function200((int32_t)p1 < (int32_t)v9 ? (uint32_t)p1 : 100, (int32_t)p3.m0 < (int32_t)v8.m2 ? (uint32_t)p3.m0 : 18, p3.m2, &global12, &global12, "literal", &global12, (int32_t)v9 < (int32_t)p2.m0 ? (uint32_t)v9 : 47, -(uint32_t)p4, (uint32_t)p7->m0 ^ 18, p7, (uint32_t)p5 << 3, (struct record15){ &global12, v8.m1, (uint64_t)p1 << 54, { (uint32_t)p1 & (uint32_t)p7->m0, p2.m1 }, (int8_t)p4 / 25, (uint32_t)p7->m2 + (uint32_t)p2.m0 });
	consume(363); /* @line365 */
	consume(p0);
	consume(p1);
	consume(p4);
	consume(p5);
	consume(v9);
	consume(v10);
	return (uint32_t)v10 - (uint32_t)v8.m2;
}

OPAQUE uint64_t group375(void)
{
	uint16_t v1 = seeded();
	uint8_t v2 = seeded();
	int16_t v3 = seeded();
	int64_t v4 = seeded();
	int32_t v5 = seeded();
	uint32_t v7 = function286((int32_t)v1 < (int32_t)v4 ? (uint32_t)v1 : 9, (int64_t)v4 >> 23, (struct record9){ (uint32_t)v5 << 2, (uint32_t)v2 ^ (uint32_t)(uint32_t)0x80000000u }, global6, (uint32_t)v5 | 58, (int16_t)v3 >> 4, 92.5, &global6);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "1341194729" });
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	poison(&global21, 0);
	while (next_round() <= 2) {
		total = total * 31 + group375();
	}
	EXPECT("end", total);
}
