#include "subject.h"

struct record3 {
	int8_t m0;
	uint16_t m1 : 1;
	int32_t m2;
};

static struct record3 global6 = { (int8_t)0xdcu, (uint16_t)0x68f9u, (int32_t)0xd5fb0b2eu };

struct record15 {
	uint16_t m0;
	int64_t m1 : 19;
	struct record3 *m2;
	uint64_t m3[2];
	int16_t m4 : 13;
	int16_t m5[3];
};

static struct record15 global18 = { (uint16_t)0x7fffu, 32, &global6, { (uint64_t)0x8000000000000000u, (uint64_t)0xffffffffffffff96u }, (int16_t)0x8000u, { 11, 28, (int16_t)0x8000u } };

static int64_t function178(struct record3 *p0, int8_t p1, int64_t p2)
{
	uint8_t v4 = seeded();
	consume(189); /* @line191 */
	v4 = (uint8_t)v4 >> 7;
	consume(193); /* @line195 */
	consume(v4);
	return 0;
}

static NOINLINE uint8_t function225(uint32_t p0, int8_t p1, struct record15 p2, uint32_t p3, uint16_t p4, uint16_t p5, uint32_t p6, uint64_t p7)
{
	int64_t v12 = function178(&global6, -(uint32_t)p0, (uint64_t)p5 ^ (uint64_t)p3);
	return 0;
}

OPAQUE uint64_t group298(void)
{
	uint32_t v1 = seeded();
	uint8_t v3 = seeded();
	int8_t v4 = seeded();
	int64_t v5 = seeded();
	int64_t v6 = seeded();
	int32_t v7 = (int64_t)v5 >> 11;
	int8_t v8 = 26;
	uint8_t v9 = function225((uint32_t)v5 - (uint32_t)v7, v8, global18, v3, (int32_t)v4 < (int32_t)v7 ? (uint32_t)v4 : 76, (int32_t)v6 < (int32_t)v1 ? (uint32_t)v6 : 54, v4, ~(uint64_t)v7);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "1727103302" });
	poison(&global6, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group298();
	}
	EXPECT("end", total);
}
