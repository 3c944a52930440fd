#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group361(void)
{
	consume(364); /* @line366 */
	const char *v0 = seeded_text();
	uint64_t v1 = seeded();
	return 0;
}

struct record436 {
	uint64_t m0;
	int32_t m1 : 6;
	uint8_t m2;
};

struct record436 global439 = { (uint64_t)0x1ddf8f67b5a4e24fu, (int32_t)0xb20a5f8eu, 40 };

struct record442 {
	int16_t m0;
	uint32_t m1;
	uint64_t m2;
	int32_t m3;
};

static struct record442 global445 = { 64, (uint32_t)0x87cau, (uint64_t)0xae99e50007d95e70u, (int32_t)0x4b294000u };

struct record448 {
	uint16_t m0;
	struct record442 m1[2];
	int64_t m2 : 59;
	int32_t m3[2];
	uint32_t m4;
	int32_t m5[3];
};

static struct record448 global451 = { (uint16_t)0x1b4fu, { { (int16_t)0x8000u, (uint32_t)0xdf59fa28u, (uint64_t)0xffffffffffffff9du, (int32_t)0x4000u }, { (int16_t)0x7fffu, (uint32_t)0x31678843u, (uint64_t)0xffffffffffffff7eu, (int32_t)0x40000000u } }, (int64_t)0x95ff9f27ca2162abu, { (int32_t)0xffffff7au, (int32_t)0x80000000u }, (uint32_t)0xffffff8cu, { (int32_t)0x589bu, (int32_t)0xc9b5deebu, (int32_t)0x7fffffffu } };

extern int8_t global460;

extern int32_t function639(uint16_t p0, bool p1, struct record442 *p2, struct record448 *p3)
{
	consume(642); /* @line644 */
	if (p0 & 64) {
		return 0; /* @line650 */
	}
	if (p0 & 4) {
		return 0; /* @line656 */
	}
	consume(658); /* @line660 */
	global460 = p1;
	consume(0);
	if (p3->m0 & 1) { /* @line663 */
		if (p2->m3 & 1) { /* @line665 */
			p2->m2 = (uint64_t)p0 | 66;
			consume(0);
			struct record448 v4 = { (uint32_t)p2->m2 + (uint32_t)25, { { p0, (uint32_t)p1 - (uint32_t)p0, p2->m2, (uint32_t)p1 | 75 }, { (int32_t)p1 < (int32_t)p0 ? (uint32_t)p1 : 76, (uint32_t)p0 * (uint32_t)p1, p1, (uint64_t)p3->m1[0].m2 % 49 } }, (uint64_t)p2->m3 ^ (uint64_t)p3->m1[1].m1, { (uint32_t)p1 + (uint32_t)p0, (uint16_t)p0 / 94 }, p1, { (uint32_t)p3->m1[0].m2 ^ (uint32_t)p2->m2, -(uint32_t)p2->m2, (uint32_t)p1 + (uint32_t)p1 } };
			poison(&v4, 0);
			consume(672); /* @line674 */
		}
		consume(675); /* @line677 */
		uint32_t v4 = (bool)p1 >> 1; /* @line678 */
		int8_t v5 = seeded();
		int32_t v6 = (int32_t)p0 < (int32_t)v5 ? (uint32_t)p0 : 15;
		consume(685); /* @line687 */
		consume(v4);
		consume(v5);
		consume(v6);
	}
	consume(694); /* @line696 */
	return 0;
}

static INLINE int64_t function727(uint8_t p0, uint64_t p1, int16_t p2, uint16_t p3, uint32_t p4, int64_t p5, int8_t p6, struct record436 p7, int64_t p8, uint32_t p9)
{
	int32_t v11 = function639((int32_t)p6 < (int32_t)p2 ? (uint32_t)p6 : 15, p7.m2 & 8, &global445, &global451);
	return 0;
}

OPAQUE uint64_t group799(void)
{
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	int64_t v2 = seeded();
	uint16_t v3 = seeded();
	int32_t v4 = seeded();
	uint8_t v5 = seeded();
	consume(818); /* @line820 */
	switch ((uint32_t)((uint32_t)v5 - (uint32_t)(uint32_t)0x7fffffffu) % 3) {
	}
	uint64_t v6 = v2;
	int32_t v7 = seeded(); /* @line843 */
	int16_t v8 = (int16_t)0x400u; /* @line846 */
	consume(880); /* @line882 */
	function727(1, (int64_t)v2 < (int64_t)v6 ? (uint64_t)v2 : 72, (uint16_t)v3 % 92, -(uint32_t)v8, (uint32_t)v7 - (uint32_t)v8, (uint64_t)v6 ^ (uint64_t)v8, (uint32_t)v4 << 2, global439, (uint64_t)v1 << 6, (uint32_t)0x7fffffffu);
	consume(884); /* @line886 */
	int64_t v9 = function727(1, (uint64_t)v2 + (uint64_t)(uint64_t)0xffffffffffffff52u, ~(uint32_t)v7, (int32_t)v3 < (int32_t)v7 ? (uint32_t)v3 : 105, (uint32_t)v8 + (uint32_t)(uint32_t)0x20000u, (uint8_t)v5 / 9, (uint32_t)v2 | (uint32_t)v5, (struct record436){ (uint64_t)v5 - 114, (uint64_t)v6 >> 43, (int32_t)v1 < (int32_t)v7 ? (uint32_t)v1 : 97 }, -(uint64_t)v2, (uint32_t)0x7fffffffu);
	consume(889); /* @line891 */
	consume(v1);
	consume(v2 ^ (uint64_t)v2 >> 32);
	return (uint64_t)v4 + (uint64_t)v3;
}

void run_generated(void)
{
	char seed[] = "1392287323", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global439, 0);
	poison(&global445, 0);
	poison(&global451, 0);
	poison(&global460, 0);
	while (next_round() <= 2) {
		total = total * 31 + group361();
		total = total * 31 + group799();
	}
	EXPECT("end", total);
}
