#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record3 {
	int16_t m0;
};

struct record3 global6 = { (int16_t)0xb63bu };

struct record9 {
	uint16_t m0 : 10;
	int32_t m1;
	uint8_t m2;
	uint32_t m3;
} __attribute__((packed));

struct record15 {
	uint32_t m0 : 27;
	uint64_t m1;
	int16_t m2 : 6;
	int8_t m3[2][2];
	uint8_t m4;
	struct record3 m5;
} __attribute__((packed));

static struct record15 global18 = { (uint32_t)0x2667bc51u, (uint64_t)0xd19e768024ec9bf2u, 12, { { (int8_t)0x80u, 127 }, { (int8_t)0x80u, 16 } }, 3, { (int16_t)0xda89u } };

static NOINLINE uint64_t function42(int16_t p0, struct record15 p1, uint32_t p2, int64_t p3, int64_t p4, uint64_t p5)
{
	return 0;
}

static INLINE uint64_t function96(int8_t p0, _Bool p1, double p2, double p3, int32_t p4, uint16_t p5, int16_t p6, uint64_t p7, double p8, int32_t p9, int16_t p10, int32_t p11, struct record3 p12)
{
	uint64_t v13 = function42((uint32_t)p12.m0 << 11, global18, (int32_t)p12.m0 < (int32_t)p1 ? (uint32_t)p12.m0 : 61, (uint64_t)p5 | 47, (int64_t)0xfffffffffffffff6u, (uint64_t)p5 * (uint64_t)p7);
	return 0;
}

static NOINLINE int8_t function169(struct record3 *p0, double p1, uint32_t p2, struct record3 *p3, uint32_t p4)
{
	consume(173); /* @line175 */
	{
		int8_t p3 = seeded();
		int16_t v5 = (uint32_t)p2 * (uint32_t)p4;
		int16_t v6 = -(uint32_t)p2;
		int64_t v7 = seeded();
		consume(184); /* @line186 */
		consume(p3);
		consume(v6);
		consume(v7 ^ (uint64_t)v7 >> 32);
	}
	consume(194); /* @line196 */
	p0->m0 = (int32_t)p4 < (int32_t)p3->m0 ? (uint32_t)p4 : 41;
	consume(0);
	struct record15 v5 = { (uint32_t)p0->m0 - (uint32_t)p2, (uint64_t)p0->m0 * 100, p3->m0, { { p0->m0, p3->m0 }, { (uint32_t)p3->m0 ^ (uint32_t)p0->m0, (int32_t)p3->m0 < (int32_t)p2 ? (uint32_t)p3->m0 : 117 } }, p4, { (uint32_t)p3->m0 << 4 } };
	poison(&v5, 0);
	consume(201); /* @line203 */
	for (uint16_t i0 = 0, limit = two; i0 < limit; i0++) {
		if (p4 & 4) {
			p0->m0 = p2;
			consume(0);
			consume(209); /* @line211 */
			p4 = ~(uint32_t)v5.m4;
			consume(213); /* @line215 */
		}
		{
			_Bool p1 = seeded();
			struct record9 v7 = { i0, v5.m4, (uint32_t)p3->m0 ^ (uint32_t)p4, -(uint32_t)p3->m0 };
			consume(223); /* @line225 */
			p3->m0 = (uint32_t)p2 / 29;
			consume(0);
			consume(227); /* @line229 */
			consume(p1);
			consume(v7.m3);
			consume(v7.m2);
			consume(v7.m0);
			consume(v7.m1);
		}
		consume(236); /* @line238 */
		consume(i0);
	}
	consume(240); /* @line242 */
	if (v5.m3[0][0] & 64) {
		if (p0->m0 & 8) {
			p4 = (uint32_t)p3->m0 & (uint32_t)p2;
			consume(246); /* @line248 */
		}
		{
			uint8_t p3 = seeded();
			uint8_t v6 = (uint32_t)p0->m0 + (uint32_t)p0->m0;
			uint16_t v7 = seeded();
			consume(258); /* @line260 */
			struct record9 v8 = { (uint64_t)v5.m1 / 52, (uint32_t)p3 ^ (uint32_t)p2, (uint32_t)v6 << 7, (uint8_t)v6 / 84 };
			consume(263); /* @line265 */
			consume(p3);
			consume(v6);
			consume(v7);
			consume(v8.m2);
			consume(v8.m1);
			consume(v8.m3);
			consume(v8.m0);
		}
		consume(274); /* @line276 */
	}
	consume(277); /* @line279 */
	uint64_t v6 = function96((int32_t)v5.m3[0][0] < (int32_t)p4 ? (uint32_t)v5.m3[0][0] : 35, (_Bool)0x1u, p1, p1, (int16_t)p0->m0 >> 9, (uint16_t)0xdbe0u, (uint32_t)p4 ^ 70, (uint64_t)p4 - (uint64_t)(uint64_t)0x7fffffffffffffffu, p1, p0->m0, (uint32_t)p3->m0 + (uint32_t)p4, (int32_t)v5.m2 < (int32_t)p4 ? (uint32_t)v5.m2 : 109, global6);
	consume(282); /* @line284 */
	uint64_t v7 = function96((int32_t)p0->m0 < (int32_t)p4 ? (uint32_t)p0->m0 : 14, (_Bool)0x1u, p1, 53.5, (uint32_t)p3->m0 << 29, (uint16_t)0xdbe0u, (uint32_t)p3->m0 | 29, (int64_t)v6 < (int64_t)v6 ? (uint64_t)v6 : 32, p1, (uint32_t)p4 + 32, (uint32_t)v6 << 11, (int16_t)v5.m5.m0 >> 5, global6);
	consume(287); /* @line289 */
	consume(p0->m0);
	consume(p2);
	consume(p3->m0);
	consume(p4);
	consume(v6 ^ (uint64_t)v6 >> 32);
	consume(v7 ^ (uint64_t)v7 >> 32);
	return (uint32_t)v5.m4 - (uint32_t)82;
}

static INLINE uint64_t function309(int8_t p0, uint8_t p1, int8_t p2, uint32_t p3, int16_t p4, int8_t p5, int8_t p6, uint16_t p7, struct record3 p8, const char *p9)
{
	consume(313); /* @line315 */
	for (int8_t i0 = 0, limit = two; i0 < limit; i0++) {
		struct record3 v11 = { p7 };
		consume(321); /* @line323 */
		consume(i0);
		consume(v11.m0);
	}
	consume(329); /* @line331 */
	struct record15 v10 = { (uint8_t)p1 / 104, (uint64_t)p8.m0 * 29, (uint32_t)p7 - (uint32_t)p5, { { -(uint32_t)p5, -(uint32_t)p2 }, { (int16_t)p4 / 30, (uint32_t)p4 + (uint32_t)25 } }, (uint32_t)p7 | (uint32_t)p5, { (uint32_t)p2 * 105 } };
	poison(&v10, 0);
	consume(335); /* @line337 */
	int8_t v11 = 70;
	uint16_t v12 = seeded();
	consume(342); /* @line344 */
	struct record3 v13 = { (uint32_t)v11 + (uint32_t)v12 };
	p2 = (uint32_t)p4 - (uint32_t)(int8_t)0x8bu;
	int8_t v14 = function169(&global6, 85.5, p1, &global6, (uint32_t)p7 << 24);
	consume(350); /* @line352 */
	int8_t v15 = function169(&global6, 10.5, (uint32_t)p7 * 80, &global6, (uint32_t)p5 - 19);
	consume(355); /* @line357 */
	consume(p0);
	consume(p1);
	consume(p2);
	consume(p3);
	consume(p4);
	consume(p5);
	consume(p6);
	consume(p8.m0);
	consume(v12);
	consume(v13.m0);
	consume(v14);
	consume(v15);
	return ~(uint64_t)p3;
}

OPAQUE uint64_t group373(void)
{
	const char *v0 = seeded_text();
	int32_t v1 = seeded();
	int64_t v2 = seeded();
	uint64_t v3 = seeded();
	uint8_t v4 = seeded();
	int8_t v5 = seeded();
	consume(389); /* @line391 */
	struct record3 v6 = { (uint32_t)v3 ^ (uint32_t)v2 };
	poison(&v6, 0);
	if (v1 & 32) {
		int8_t v7 = seeded();
		uint64_t v8 = (uint64_t)v1 - (uint64_t)(uint64_t)0xffffffffffffff93u;
		uint8_t v9 = (uint8_t)0xe0u;
		consume(402); /* @line404 */
		consume(v8 ^ (uint64_t)v8 >> 32);
	}
	int8_t v7 = -(uint32_t)v6.m0;
	uint64_t v8 = function309((uint32_t)v1 | 102, 127, v7, (uint32_t)v1 << 16, v4, -(uint32_t)v4, v5, (int8_t)v7 >> 3, (struct record3){ (uint32_t)v6.m0 | 49 }, v0);
	consume(410); /* @line412 */
	consume(v1);
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v5);
	consume(v7);
	consume(v8 ^ (uint64_t)v8 >> 32);
	return (uint64_t)v6.m0 ^ (uint64_t)(uint64_t)0x54d9879632e1f601u;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "2035440755" });
	poison(&global6, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group373();
	}
	EXPECT("end", total);
}
