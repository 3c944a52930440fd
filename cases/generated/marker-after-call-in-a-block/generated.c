#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record415 {
	int8_t m0 : 4;
};

static struct record415 global418 = { (int8_t)0x97u };

struct record421 {
	int16_t m0;
	uint64_t m1;
	uint64_t m2 : 10;
	_Bool m3;
} __attribute__((packed));

static struct record421 global424 = { (int16_t)0x8000u, (uint64_t)0x1000000000u, (uint64_t)0x800000000u, (_Bool)0x1u };

struct record427 {
	uint32_t m0 : 30;
	int16_t m1 : 14;
	uint16_t m2;
	uint8_t m3 : 5;
	int8_t m4;
	uint8_t m5 : 6;
};

struct record427 global430 = { (uint32_t)0x80000000u, 1, (uint16_t)0xeef8u, 127, 33, (uint8_t)0xf4u };

static uint64_t global436 = (uint64_t)0x8000000000000000u;

static uint16_t function456(int16_t p0, uint64_t p1, uint8_t p2, uint64_t p3, const char *p4, int32_t p5, int32_t p6, uint16_t p7)
{
	consume(460); /* @line462 */
	if (p3 & 16) {
		{
			int16_t p4 = seeded();
			p0 = (uint32_t)p2 << 4;
			consume(467); /* @line469 */
			p6 = (int32_t)p5 < (int32_t)p1 ? (uint32_t)p5 : 44;
			consume(471); /* @line473 */
		}
		consume(478); /* @line480 */
	}
	consume(484); /* @line486 */
	for (uint64_t i0 = 0, limit = two; i0 < limit; i0++) {
		p3 = (uint16_t)p7 % 78;
		consume(491); /* @line493 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	consume(498); /* @line500 */
	global430.m0 = (uint32_t)p1 ^ 98;
	consume(0);
	consume(p0);
	consume(p2);
	consume(p3 ^ (uint64_t)p3 >> 32);
	consume(p5);
	consume(p7);
	return p1;
}

static INLINE uint64_t function512(struct record421 p0, int16_t p1)
{
	consume(516); /* @line518 */
	p1 = (uint64_t)p0.m2 >> 6;
	consume(520); /* @line522 */
	{
		uint8_t p0 = seeded();
		p1 = (uint32_t)p1 << 4;
		struct record415 v2 = { (uint32_t)p0 ^ (uint32_t)29 };
		poison(&v2, 0);
		consume(529); /* @line531 */
		consume(p0);
	}
	consume(534); /* @line536 */
	int64_t v2 = (int64_t)0xeb61999aa468e359u;
	int32_t v3 = (_Bool)p0.m3 % 79;
	consume(541); /* @line543 */
	int16_t v4 = (int64_t)v2 >> 38;
	if ((p0.m2 & 16) && (v4 & 1)) {
		consume(546); /* @line548 */
		return v4;
	}
	uint16_t v5 = function456(v2, (uint64_t)0xffffffffffffff59u, (uint32_t)p0.m0 - (uint32_t)v3, (int16_t)p1 >> 10, "literal", (uint32_t)v4 ^ (uint32_t)p0.m2, (uint32_t)v3 * (uint32_t)p1, (uint32_t)p0.m2 ^ (uint32_t)p1);
	consume(554); /* @line556 */
	consume(p0.m2 ^ (uint64_t)p0.m2 >> 32);
	consume(p0.m3);
	consume(p0.m0);
	consume(p0.m1 ^ (uint64_t)p0.m1 >> 32);
	consume(p1);
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3);
	consume(v4);
	consume(v5);
	return (uint64_t)v5 ^ (uint64_t)(uint64_t)0x7fffffffffffffffu;
}

static NOINLINE int16_t function575(int8_t p0, uint8_t p1, struct record415 p2, struct record415 p3, struct record415 p4, int8_t p5)
{
	consume(579); /* @line581 */
	for (int16_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		p5 = (uint32_t)p5 + (uint32_t)p0;
		consume(586); /* @line588 */
		consume(i0);
	}
	struct record415 v6 = { ~(uint32_t)p2.m0 };
	poison(&v6, 0);
	{
		uint16_t p5 = seeded();
		int64_t v7 = p5;
		consume(597); /* @line599 */
		consume(p5);
		consume(v7 ^ (uint64_t)v7 >> 32);
	}
	consume(603); /* @line605 */
	if (p2.m0 & 16) {
		p1 = (uint32_t)p3.m0 & (uint32_t)p0;
		consume(608); /* @line610 */
	}
	consume(614); /* @line616 */
	struct record421 v7 = { (uint32_t)p5 - (uint32_t)v6.m0, ~(uint64_t)p5, (uint64_t)p0 & (uint64_t)p3.m0, p1 & 64 };
	consume(619); /* @line621 */
	uint64_t v8 = function512((struct record421){ (uint32_t)p4.m0 & (uint32_t)p4.m0, (uint64_t)p2.m0 << 20, (uint64_t)p3.m0 << 44, v6.m0 & 1 }, (uint32_t)p5 ^ (uint32_t)p3.m0);
	consume(624); /* @line626 */
	uint64_t v9 = function512((struct record421){ (uint32_t)v7.m0 & (uint32_t)p1, (uint64_t)p3.m0 - (uint64_t)(uint64_t)0x80000000000u, -(uint64_t)v7.m0, v7.m3 & 64 }, (uint32_t)p4.m0 * 119);
	consume(629); /* @line631 */
	consume(p0);
	consume(p2.m0);
	consume(p3.m0);
	consume(p4.m0);
	consume(v8 ^ (uint64_t)v8 >> 32);
	consume(v9 ^ (uint64_t)v9 >> 32);
	return (uint32_t)p1 + (uint32_t)v9;
}

static NOINLINE int8_t function654(int32_t p0, struct record421 p1, const char *p2, _Bool p3, int16_t p4, uint64_t p5, struct record415 p6, struct record421 *p7, int16_t p8, int16_t p9, uint8_t p10, uint16_t p11, const char *p12)
{
	consume(658); /* @line660 */
	if ((p11 & 32) && (p6.m0 & 32)) {
		consume(661); /* @line663 */
		return (uint32_t)p3 + (uint32_t)32;
	}
	struct record415 v13 = { (uint32_t)p1.m2 - 15 };
	global436 = (uint64_t)p1.m2 >> 14;
	consume(0);
	for (uint32_t i0 = 0, limit = two; i0 < limit; i0++) {
		uint64_t v15 = (uint64_t)p9 + (uint64_t)(uint64_t)0x8000000000000000u;
		uint8_t v16 = (uint32_t)p10 | 76;
		consume(677); /* @line679 */
		consume(i0);
		consume(v15 ^ (uint64_t)v15 >> 32);
		consume(v16);
	}
	consume(683); /* @line685 */
	int16_t v14 = function575(p0, p8, (struct record415){ (uint32_t)p1.m0 ^ (uint32_t)65 }, p6, (struct record415){ (uint32_t)p4 << 1 }, 32);
	consume(688); /* @line690 */
	int16_t v15 = function575((uint32_t)p0 + (uint32_t)p9, (uint32_t)p0 ^ (uint32_t)p8, (struct record415){ (uint32_t)p4 | 4 }, v13, global418, 32);
	consume(693); /* @line695 */
	consume(p1.m1 ^ (uint64_t)p1.m1 >> 32);
	consume(p1.m2 ^ (uint64_t)p1.m2 >> 32);
	consume(p1.m3);
	consume(p1.m0);
	consume(p4);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(p6.m0);
	consume(p7->m3);
	consume(p7->m2 ^ (uint64_t)p7->m2 >> 32);
	consume(p7->m0);
	consume(p7->m1 ^ (uint64_t)p7->m1 >> 32);
	consume(p9);
	consume(p10);
	consume(p11);
	consume(v13.m0);
	consume(v14);
	consume(v15);
	return (uint32_t)p8 ^ 73;
}

OPAQUE uint64_t group716(void)
{
	const char *v0 = seeded_text();
	uint8_t v1 = seeded();
	int64_t v2 = seeded();
	int32_t v3 = seeded();
	uint64_t v4 = seeded();
	uint16_t v7 = seeded();
	struct record415 v8 = { (int32_t)v1 < (int32_t)v7 ? (uint32_t)v1 : 9 };
	poison(&v8, 0);
	struct record421 v9 = { v7, (uint64_t)v7 | (uint64_t)v4, (int64_t)v3 < (int64_t)v4 ? (uint64_t)v3 : 90, v4 & 1 };
	poison(&v9, 0);
	struct record415 v10 = { v1 };
	int8_t v11 = function654((uint8_t)v1 % 62, global424, v0, 0, (uint32_t)v7 & (uint32_t)v3, (uint64_t)v4 - (uint64_t)v10.m0, v8, &v9, ~(uint32_t)v4, (int64_t)v2 >> 22, v2, -(uint32_t)v9.m2, v0);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "1341194729" });
	poison(&global418, 0);
	poison(&global424, 0);
	poison(&global430, 0);
	poison(&global436, 0);
	while (next_round() <= 2) {
		total = total * 31 + group716();
	}
	EXPECT("end", total);
}
