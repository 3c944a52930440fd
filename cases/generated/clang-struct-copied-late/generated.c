#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	int32_t m0;
	uint32_t m1;
	uint32_t m2 : 6;
};

struct record3 global6 = { (int32_t)0xffffff53u, (uint32_t)0x54b95883u, (uint32_t)0x10000000u };

struct record9 {
	uint8_t m0;
	uint8_t m1;
	uint16_t m2;
	int16_t m3;
};

static struct record9 global12 = { 40, 127, (uint16_t)0xff3eu, 11 };

struct record15 {
	uint16_t m0 : 3;
	int16_t m1[2];
	uint16_t m2;
	struct record3 *m3;
	int32_t m4;
	int8_t m5;
};

static struct record15 global18 = { 29, { (int16_t)0x22ddu, (int16_t)0x26aau }, 273, &global6, 31, 88 };

static NOINLINE int64_t function49(uint16_t p0, struct record15 p1, uint16_t p2, struct record9 *p3, int32_t p4, struct record9 *p5, int8_t p6, struct record9 p7)
{
	consume(52); /* @line54 */
	{
		uint8_t p4 = seeded();
		int32_t v8 = (uint16_t)p3->m2 / 117;
		int8_t v9 = (uint32_t)p1.m0 - (uint32_t)p5->m1; /* @line60 */
		int16_t v10 = (uint8_t)p4 >> 6;
		consume(65); /* @line67 */
		consume(v8);
		consume(v9);
	}
	uint32_t v8 = (uint32_t)0x2f0ee748u;
	uint8_t v9 = (uint8_t)0x80u;
	return 0;
}

static INLINE int32_t function136(int64_t p0, struct record9 *p1, struct record15 p2, uint8_t p3, const char *p4, uint32_t p5)
{
	consume(139); /* @line141 */
	consume(154); /* @line156 */
	int64_t v6 = function49((uint16_t)0x8000u, p2, (uint8_t)p3 >> 2, &global12, ~(uint32_t)p3, p1, 127, global12);
	consume(159); /* @line161 */
	consume(p1->m1);
	consume(p1->m0);
	return 0;
}

static INLINE int16_t function186(struct record3 p0, int8_t p1)
{
	int32_t v2 = function136((uint64_t)p1 - (uint64_t)(int64_t)0x6f05bd9041ee549fu, &global12, global18, (int32_t)p0.m0 >> 27, "literal", (uint32_t)p0.m2 - 41);
	return 0;
}

static NOINLINE uint32_t function267(double p0, const char *p1, struct record9 *p2, struct record9 p3, uint64_t p4, uint32_t p5)
{
	for (uint16_t i0 = 0; i0 < 3; i0++) {
		struct record15 v7 = { (uint16_t)p3.m2 >> 8, { p5, (uint8_t)p3.m1 >> 3 }, (uint32_t)p3.m2 * 87, &global6, (uint32_t)p5 * 7, (uint32_t)i0 ^ 116 };
		poison(&v7, 0);
		consume(332); /* @line334 */
		consume(i0);
	}
	p4 = ~(uint64_t)p5;
	consume(337); /* @line339 */
	int16_t v6 = function186((struct record3){ (uint32_t)p5 ^ 52, ~(uint32_t)p5, p3.m2 }, p2->m3);
	consume(342); /* @line344 */
	consume(p3.m2);
	consume(p3.m0);
	consume(p3.m3);
	consume(p3.m1);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(v6);
	return -(uint32_t)p3.m0;
}

OPAQUE uint64_t group354(void)
{
	const char *v0 = seeded_text();
	consume(418); /* @line420 */
	uint16_t v6 = seeded();
	int16_t v7 = seeded(); /* @line423 */
	uint8_t v8 = seeded(); /* @line426 */
	uint32_t v9 = function267(57.5, v0, &global12, global12, (uint64_t)v8 * (uint64_t)v8, (uint16_t)v6 / 92);
	consume(v8);
	consume(v9);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2586113646", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group354();
	}
	EXPECT("end", total);
}
