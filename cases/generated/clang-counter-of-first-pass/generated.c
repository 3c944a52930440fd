#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	uint32_t m0 : 31;
};

struct record3 global6 = { (uint32_t)0x7fffffffu };

struct record9 {
	int16_t m0;
	int64_t m1;
	int32_t m2;
	int64_t m3;
};

struct record9 global12 = { (int16_t)0x8000u, (int64_t)0xa3b72e78ca97d079u, (int32_t)0xffffff61u, 13 };

static NOINLINE int8_t function43(const char *p0, int32_t p1)
{
	for (uint64_t i0 = 0; i0 < 2; i0++) {
		consume(145); /* @line147 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	return 0;
}

static INLINE uint32_t function173(uint64_t p0, uint64_t p1, struct record9 *p2, int16_t p3, uint8_t p4, int16_t p5, int16_t p6, uint8_t p7, struct record3 p8, uint32_t p9)
{
	int8_t v14 = function43("literal", (uint32_t)p2->m0 << 16);
	return 0;
}

static INLINE int16_t function230(uint16_t p0, bool p1, uint64_t p2, int32_t p3)
{
	uint32_t v4 = function173((uint64_t)p3 ^ (uint64_t)(uint64_t)0xfc1au, ~(uint64_t)p3, &global12, (uint16_t)p0 >> 13, p3, (uint32_t)p3 ^ (uint32_t)p2, ~(uint32_t)p0, (uint32_t)p2 + (uint32_t)p1, global6, (bool)p1 >> 1);
	return 0;
}

OPAQUE uint8_t function302(uint32_t p0, uint8_t p1)
{
	struct record9 v2 = { (uint8_t)p1 % 24, (uint64_t)p0 | 58, p0, (uint64_t)p1 << 20 };
	int16_t v3 = function230((uint32_t)p0 | 24, 0, (uint64_t)p0 - (uint64_t)v2.m3, (uint8_t)p1 >> 6);
	return 0;
}

OPAQUE uint64_t group363(void)
{
	int64_t v6 = seeded(); /* @line444 */
	uint32_t v8 = v6;
	uint8_t v9 = function302(-(uint32_t)v6, (uint32_t)v8 ^ 63);
	return 0;
}

void run_generated(void)
{
	char seed[] = "556314061", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	while (next_round() <= 2) {
		total = total * 31 + group363();
	}
	EXPECT("end", total);
}
