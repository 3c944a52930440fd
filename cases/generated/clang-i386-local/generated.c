#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record3 {
	int8_t m0;
	uint8_t m1 : 4;
};

static struct record3 global6 = { (int8_t)0xb0u, (uint8_t)0x80u };

struct record9 {
	uint8_t m0 : 7;
	uint32_t m1;
};

struct record9 global12 = { 127, (uint32_t)0xfc2be0f3u };

struct record15 {
	int32_t m0;
	int64_t m1[3];
	struct record3 *m2;
	int64_t m3;
	uint8_t m4[2];
	int16_t m5 : 5;
};

static struct record15 global18 = { (int32_t)0xff918fecu, { (int64_t)0xffffffffffffffccu, (int64_t)0xa46fc39517ea9359u, 8 }, &global6, (int64_t)0xb14386d043e1251du, { 127, 127 }, (int16_t)0x7fffu };

OPAQUE int64_t function40(struct record9 p0, int64_t p1, int8_t p2, struct record15 p3)
{
	consume(44); /* @line46 */
	if (p0.m0 & 1) {
		if (p1 & 16) {
			uint32_t v4 = seeded();
			consume(51); /* @line53 */
			int8_t v5 = (uint32_t)p1 << 6;
			uint64_t v6 = (int8_t)p2 >> 3;
			int16_t v7 = -(uint32_t)p3.m2->m0;
			consume(60); /* @line62 */
			consume(v4);
			consume(v5);
			consume(v6 ^ (uint64_t)v6 >> 32);
			consume(v7);
		}
		p1 = p2;
		consume(71); /* @line73 */
	}
	consume(74); /* @line76 */
	uint8_t v4 = (uint32_t)p3.m0 * 95;
	uint64_t v5 = (uint64_t)v4 << 37;
	consume(81); /* @line83 */
	for (int32_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		{
			int16_t v5 = seeded();
			int16_t v7[2] = { (uint32_t)v4 + (uint32_t)(int16_t)0xe0f8u, (int8_t)p2 >> 7 };
			poison(&v7, 0);
			struct record15 v8 = { (uint32_t)v5 + (uint32_t)(int32_t)0x80000000u, { (uint64_t)v4 - 76, (uint64_t)p2 << 10, (uint64_t)v7[0] - (uint64_t)p1 }, &global6, (uint64_t)p3.m4[0] ^ 97, { (uint32_t)p3.m3 * (uint32_t)p3.m3, (uint32_t)i0 + (uint32_t)p3.m4[0] }, (uint32_t)v4 | (uint32_t)v7[0] };
			poison(&v8, 0);
			consume(95); /* @line97 */
			consume(v5);
		}
		consume(103); /* @line105 */
		uint64_t v7 = (uint64_t)v4 ^ (uint64_t)v5;
		consume(108); /* @line110 */
		consume(i0);
		consume(v7 ^ (uint64_t)v7 >> 32);
	}
	consume(116); /* @line118 */
	consume(p0.m0);
	consume(p0.m1);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p3.m1[2] ^ (uint64_t)p3.m1[2] >> 32);
	consume(p3.m1[1] ^ (uint64_t)p3.m1[1] >> 32);
	consume(p3.m0);
	consume(p3.m3 ^ (uint64_t)p3.m3 >> 32);
	consume(v4);
	consume(v5 ^ (uint64_t)v5 >> 32);
	return ~(uint64_t)p0.m0;
}

extern _Bool function133(int32_t p0, int64_t p1)
{
	consume(137); /* @line139 */
	struct record3 v2 = { (uint32_t)p0 ^ (uint32_t)p1, p1 };
	poison(&v2, 0);
	consume(143); /* @line145 */
	uint32_t v3 = (uint32_t)v2.m0 * (uint32_t)v2.m0;
	int16_t v4 = (int16_t)0x8000u;
	uint8_t v5 = (int32_t)p0 >> 25;
	int8_t v6 = seeded();
	for (uint16_t i0 = 0, limit = two; i0 < limit; i0++) {
		{
			uint16_t v2 = seeded();
			uint64_t v8 = (uint64_t)0x8000000000000000u;
			consume(161); /* @line163 */
			int64_t v9 = (int64_t)0x7fffffffffffffffu;
			consume(166); /* @line168 */
			consume(v2);
			consume(v9 ^ (uint64_t)v9 >> 32);
		}
		consume(175); /* @line177 */
		consume(i0);
	}
	consume(182); /* @line184 */
	if ((v3 & 4) && (v5 & 64)) {
		consume(185); /* @line187 */
		return v3 & 2;
	}
	int64_t v7 = function40(global12, -(uint64_t)v2.m0, ~(uint32_t)v2.m1, global18);
	consume(193); /* @line195 */
	consume(p0);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6);
	consume(v7 ^ (uint64_t)v7 >> 32);
	return v5 & 1;
}

static int32_t function216(int64_t p0, uint8_t p1, struct record15 p2, int64_t p3, struct record15 p4, int16_t p5, uint8_t p6, uint16_t p7, struct record3 p8, int32_t p9)
{
	consume(220); /* @line222 */
	int64_t v10 = p7;
	uint64_t v11 = seeded();
	uint64_t v12 = (uint64_t)p2.m4[1] + (uint64_t)(uint64_t)0x8000000000000000u;
	consume(229); /* @line231 */
	v11 = p1;
	p7 = (uint32_t)p1 - 79;
	for (int16_t i0 = 0, limit = two; i0 < limit; i0++) {
		{
			uint8_t p0 = seeded();
			p1 = (uint32_t)p4.m1[1] - 23;
			uint32_t v14 = p6;
			int32_t v15 = seeded();
			consume(244); /* @line246 */
			consume(p0);
			consume(v14);
			consume(v15);
		}
		consume(254); /* @line256 */
		consume(i0);
	}
	consume(261); /* @line263 */
	if ((p3 & 32) && (p7 & 4)) {
		consume(264); /* @line266 */
		return p3;
	}
	consume(270); /* @line272 */
	_Bool v13 = function133(v10, (int64_t)p8.m0 < (int64_t)p2.m1[1] ? (uint64_t)p8.m0 : 19);
	consume(275); /* @line277 */
	_Bool v14 = function133((uint32_t)v10 + 7, ~(uint64_t)p4.m2->m0);
	consume(280); /* @line282 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(p3 ^ (uint64_t)p3 >> 32);
	consume(p4.m1[0] ^ (uint64_t)p4.m1[0] >> 32);
	consume(p4.m4[1]);
	consume(p4.m0);
	consume(p4.m5);
	consume(p5);
	consume(p6);
	consume(p7);
	consume(p8.m1);
	consume(p8.m0);
	consume(p9);
	consume(v11 ^ (uint64_t)v11 >> 32);
	consume(v12 ^ (uint64_t)v12 >> 32);
	consume(v13);
	consume(v14);
	return (uint32_t)p5 | 76;
}

static NOINLINE uint64_t function307(int64_t p0, uint32_t p1, uint8_t p2, uint32_t p3)
{
	int32_t v4 = function216((int64_t)0x8000000000000000u, (uint32_t)p3 >> 15, global18, (uint32_t)p1 >> 17, global18, (uint32_t)p3 ^ 19, -(uint32_t)p3, p0, global6, p2);
	return 0;
}

OPAQUE uint64_t group363(void)
{
	int32_t v1 = seeded();
	uint16_t v2 = seeded();
	int8_t v4 = seeded();
	int64_t v5 = seeded();
	struct record3 v6 = { ~(uint32_t)v4, (uint32_t)v1 - (uint32_t)v5 };
	poison(&v6, 0);
	uint64_t v7 = function307(v2, (uint32_t)v4 + (uint32_t)v2, (uint32_t)v2 + (uint32_t)v1, (uint32_t)v4 - (uint32_t)v6.m1);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "20351251" });
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group363();
	}
	EXPECT("end", total);
}
