#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record459 {
	uint16_t m0;
	int16_t m1;
	uint32_t m2;
} __attribute__((packed));

static struct record459 global462 = { 3, 45, (uint32_t)0xffffffd3u };

struct record465 {
	int16_t m0;
	int8_t m1;
};

struct record471 {
	uint16_t m0;
	struct record459 m1[2];
	uint32_t m2;
	struct record465 m3;
	uint8_t m4 : 7;
	struct record465 m5;
};

struct record471 global474 = { 24, { { (uint16_t)0xc03cu, (int16_t)0x8000u, 32 }, { (uint16_t)0x7fffu, (int16_t)0x8be1u, (uint32_t)0x80000000u } }, (uint32_t)0x80000000u, { 13, 79 }, (uint8_t)0xaeu, { 26, (int8_t)0x80u } };

OPAQUE int16_t function567(uint8_t p0, int16_t p1, int16_t p2, uint16_t p3)
{
	for (int16_t i0 = 0, limit = two; i0 < limit; i0++) {
		consume(592); /* @line594 */
		if (p3 & 16) {
			int32_t v10 = seeded();
			consume(600); /* @line602 */
			consume(v10);
		}
		consume(605); /* @line607 */
	}
	return 0;
}

OPAQUE uint8_t function657(int32_t p0, struct record459 p1, struct record459 p2, struct record471 *p3, uint32_t p4, uint8_t p5)
{
	int16_t v8 = function567((uint8_t)0x87u, (uint16_t)p3->m1[1].m0 >> 5, (uint32_t)p2.m2 << 3, (uint16_t)0x7abfu);
	return 0;
}

extern int8_t function746(int64_t p0, double p1, struct record471 *p2, uint8_t p3, uint32_t p4, int8_t p5)
{
	uint8_t v6 = function657((uint32_t)p3 * (uint32_t)p3, global462, global462, &global474, (uint32_t)p3 ^ (uint32_t)p5, (uint32_t)p2->m1[0].m2 * 37);
	return 0;
}

OPAQUE uint64_t group817(void)
{
	uint8_t v1 = seeded();
	uint64_t v5 = seeded();
	int8_t v6 = function746((uint64_t)v1 & (uint64_t)v5, 94.5, &global474, 8, ~(uint32_t)v1, (uint32_t)v5 - (uint32_t)(int8_t)0xfbu);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "2730094340" });
	poison(&global462, 0);
	poison(&global474, 0);
	while (next_round() <= 2) {
		total = total * 31 + group817();
	}
	EXPECT("end", total);
}
