#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record3 {
	uint32_t m0;
};

struct record9 {
	uint32_t m0;
	int8_t m1;
	int16_t m2 : 8;
	uint64_t m3;
};

struct record15 {
	uint16_t m0;
	uint32_t m1;
	int16_t m2 : 11;
	struct record9 m3[2];
	int16_t m4 : 2;
	uint64_t m5[2];
};

struct record15 global18 = { (uint16_t)0xff58u, (uint32_t)0xc8b8ef8du, 8, { { 2, 126, 156, 8 }, { 31, 23, (int16_t)0x2b6bu, (uint64_t)0x7957c4b10cd52ae3u } }, (int16_t)0x7c90u, { 20, (uint64_t)0x7fffffffffffffffu } };

extern int16_t global21[3];

static INLINE uint8_t function51(int32_t p0, int32_t p1, uint32_t p2, int32_t p3, struct record15 *p4, int64_t p5, struct record15 *p6, int16_t p7, uint32_t p8, int32_t p9)
{
	struct record15 v10 = { p9, (int32_t)p1 >> 9, (uint32_t)p1 + (uint32_t)p1, { { p9, (int32_t)p1 / 99, (uint32_t)p6->m2 - (uint32_t)p9, (uint64_t)p7 | 57 }, { (uint32_t)p4->m3[0].m0 << 10, (uint32_t)p0 + (uint32_t)p0, (int32_t)p1 >> 4, -(uint64_t)p0 } }, (uint32_t)p6->m3[1].m0 - 117, { (uint64_t)p2 ^ 28, -(uint64_t)p0 } };
	poison(&v10, 0);
	return 0;
}

static INLINE int64_t function135(int64_t p0, int16_t p1, int16_t p2, uint16_t p3, int64_t p4, struct record3 p5, struct record9 p6, int16_t p7, uint32_t p8, int32_t p9, int32_t passes)
{
	uint64_t v11 = passes; /* @line196 */
	uint8_t v12 = function51((uint32_t)p0 + (uint32_t)(int32_t)0x1000u, (uint32_t)p7 - (uint32_t)p9, (int32_t)p4 < (int32_t)passes ? (uint32_t)p4 : 47, (uint32_t)p9 & (uint32_t)p2, &global18, (uint64_t)p1 + (uint64_t)p6.m0, &global18, (uint32_t)p4 ^ (uint32_t)(int16_t)0x7fffu, (uint64_t)v11 % 2, (uint32_t)p0 - (uint32_t)p2);
	return 0;
}

static uint16_t function242(int16_t p0, struct record15 *p1, int8_t p2, double p3, int8_t p4, int16_t p5)
{
	struct record9 v6 = { p2, (uint32_t)p5 + 71, (int16_t)p0 >> 7, p0 };
	uint8_t v7 = 75;
	int8_t v8 = (int8_t)0xeau; /* @line274 */
	global21[1] = ~(uint32_t)v8;
	int64_t v9 = function135((uint64_t)v7 - (uint64_t)(int64_t)0xd9362abc756e5018u, (uint32_t)p1->m5[1] ^ (uint32_t)p2, v8, (uint32_t)p1->m3[0].m1 & (uint32_t)p5, p4, (struct record3){ (uint32_t)p2 | (uint32_t)p5 }, v6, (int16_t)0xff53u, 104, (uint32_t)v8 ^ (uint32_t)(int32_t)0x80000000u, two);
	return 0;
}

OPAQUE uint64_t function330(uint64_t p0, int64_t p1, struct record9 p2, int8_t p3, uint32_t p4, uint64_t passes)
{
	uint32_t v8 = p4;
	uint16_t v10 = function242(512, &global18, (int32_t)p4 < (int32_t)v8 ? (uint32_t)p4 : 115, 90.5, (int8_t)0xa5u, (int32_t)p4 < (int32_t)p2.m1 ? (uint32_t)p4 : 104);
	return 0;
}

OPAQUE uint64_t group415(void)
{
	int8_t v1 = seeded();
	int64_t v2 = seeded();
	int16_t v3 = seeded();
	uint32_t v4 = seeded();
	uint64_t v5 = seeded();
	uint64_t v6 = function330((uint64_t)v5 ^ (uint64_t)v2, v3, (struct record9){ (uint32_t)v3 ^ (uint32_t)28, v4, (uint32_t)v3 - (uint32_t)v1, (int64_t)v2 >> 9 }, (uint32_t)v5 + (uint32_t)106, v2, two);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2587590720", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global18, 0);
	poison(&global21, 0);
	while (next_round() <= 2) {
		total = total * 31 + group415();
	}
	EXPECT("end", total);
}
