#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	int8_t m0;
	uint64_t m1;
	uint16_t m2 : 3;
};

static struct record3 global6 = { 84, (uint64_t)0xffffffffffffff95u, 23 };

struct record9 {
	uint16_t m0 : 2;
	uint64_t m1;
	int32_t m2;
	uint32_t m3;
};

static struct record9 global12 = { 30, (uint64_t)0xe4fc0c9c3d72adb9u, (int32_t)0x67f67c63u, (uint32_t)0x57ef203eu };

struct record15 {
	struct record3 *m0;
	uint16_t m1;
	int8_t m2 : 5;
	int8_t m3;
	struct record3 m4[2];
	struct record9 m5;
};

struct record15 global18 = { &global6, (uint16_t)0x8000u, 2, 19, { { 18, (uint64_t)0xc33d48875dccbe27u, (uint16_t)0x400u }, { 71, (uint64_t)0x8000000000000000u, (uint16_t)0x2e7du } }, { 23, 7, (int32_t)0x80000000u, (uint32_t)0x7fffffffu } };

extern bool function45(uint8_t p0, int8_t p1, uint32_t p2, bool p3)
{
	consume(48); /* @line50 */
	if (p0 & 8) {
		return 0; /* @line56 */
	}
	if (p1 & 2) {
		return 0; /* @line62 */
	}
	consume(71); /* @line73 */
	consume(p0);
	return 0;
}

static INLINE int16_t function88(struct record3 *p0, uint32_t p1, bool p2, uint64_t p3, uint64_t p4, uint16_t p5)
{
	struct record9 v6 = { (uint32_t)p1 ^ 17, (uint64_t)p5 - (uint64_t)p0->m2, (uint32_t)p0->m2 - (uint32_t)(int32_t)0x2337fde7u, p4 };
	int16_t v7 = 29; /* @line120 */
	struct record9 v8 = { p4, (uint64_t)v7 - 87, (uint16_t)p0->m2 / 68, (uint32_t)v6.m1 & (uint32_t)v7 };
	bool v9 = function45((uint32_t)v6.m3 | 27, (uint32_t)p3 & (uint32_t)v6.m3, (int32_t)v7 < (int32_t)p4 ? (uint32_t)v7 : 37, v8.m1 & 64);
	bool v10 = function45((bool)p2 >> 1, (uint32_t)v6.m1 - (uint32_t)28, (uint32_t)p1 >> 1, p3 & 1);
	return 0;
}

OPAQUE int64_t function188(int16_t p0, double p1, int32_t p2, uint8_t p3, struct record9 p4, struct record15 *p5, int32_t p6, int16_t p7, int64_t p8, int8_t p9, struct record9 p10, uint64_t p11, int64_t p12)
{
	int16_t v14 = function88(&global6, (uint32_t)p11 ^ (uint32_t)p9, p8 & 32, p8, p7, p4.m2);
	return 0;
}

static INLINE int32_t function292(struct record3 p0, struct record15 p1, struct record3 *p2, struct record15 p3, struct record9 *p4, int16_t p5, double p6, struct record3 *p7, bool p8, const char *p9, const char *p10, uint16_t p11, uint16_t p12)
{
	int64_t v13 = function188((uint32_t)p2->m0 + (uint32_t)(int16_t)0xbb90u, 64.5, 21, (int16_t)p5 >> 14, (struct record9){ (int32_t)p8 < (int32_t)p12 ? (uint32_t)p8 : 26, (uint16_t)p7->m2 >> 13, (int8_t)p0.m0 % 55, (int32_t)p3.m4[0].m2 < (int32_t)p3.m4[0].m2 ? (uint32_t)p3.m4[0].m2 : 67 }, &global18, (uint16_t)p11 >> 11, (uint32_t)p11 - (uint32_t)p4->m3, (uint16_t)p11 >> 14, p12, global12, (int64_t)p4->m2 < (int64_t)p5 ? (uint64_t)p4->m2 : 87, (uint64_t)p2->m2 << 1);
	return 0;
}

OPAQUE uint64_t group392(void)
{
	const char *v0 = seeded_text();
	uint32_t v1 = seeded();
	int16_t v2 = seeded();
	int64_t v3 = seeded();
	uint64_t v4 = seeded();
	int32_t v5 = seeded();
	struct record3 v6 = { v4, (int32_t)v5 >> 2, (uint32_t)v4 ^ (uint32_t)(uint16_t)0x7fffu };
	uint8_t v8 = v1;
	int16_t v9 = v8;
	int32_t v10 = function292(v6, (struct record15){ &global6, ~(uint32_t)v2, ~(uint32_t)v6.m0, -(uint32_t)v4, { { (uint32_t)v6.m2 - (uint32_t)v8, (uint64_t)v9 + (uint64_t)v2, v3 }, { (uint32_t)v6.m0 + (uint32_t)(int8_t)0x87u, (uint64_t)v6.m1 >> 57, (int32_t)v5 >> 22 } }, { (uint16_t)v6.m2 >> 1, (int16_t)v2 >> 4, v4, v5 } }, &global6, global18, &global12, (uint32_t)v9 + 4, 11.5, &global6, v1 & 1, v0, v0, (uint32_t)v4 * 100, (int64_t)v3 >> 34);
	return 0;
}

void run_generated(void)
{
	char seed[] = "610617614", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group392();
	}
	EXPECT("end", total);
}
