#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record3 {
	int16_t m0;
	int64_t m1;
};

static struct record3 global6 = { (int16_t)0xff70u, 23 };

struct record9 {
	int8_t m0 : 1;
	uint64_t m1;
	int32_t m2 : 21;
};

static struct record9 global12 = { 24, (uint64_t)0xda1b51e02ddcce6cu, (int32_t)0x7fffffffu };

struct record15 {
	uint64_t m0 : 26;
	uint16_t m1;
	uint32_t m2 : 17;
	uint8_t m3 : 7;
	uint16_t m4[2][2];
	struct record3 *m5;
};

struct record15 global18 = { (uint64_t)0x9e3b319du, (uint16_t)0x7165u, (uint32_t)0xffffffdeu, (uint8_t)0xe5u, { { 172, (uint16_t)0x8000u }, { (uint16_t)0xff49u, (uint16_t)0x2dedu } }, &global6 };

static int16_t function44(uint8_t p0, struct record15 *p1, int32_t p2)
{
	return 0;
}

static NOINLINE uint8_t function104(struct record3 p0, uint64_t p1, uint64_t p2, bool p3)
{
	for (uint64_t i0 = 0; i0 < two + two / 2; i0++) {
		consume(130); /* @line132 */
	}
	int16_t v5 = function44((int32_t)p3 < (int32_t)p0.m0 ? (uint32_t)p3 : 118, &global18, (int64_t)p0.m1 % 39);
	consume(p0.m1 ^ (uint64_t)p0.m1 >> 32);
	consume(p0.m0);
	return 0;
}

static INLINE uint16_t function203(int64_t p0, const char *p1, uint8_t p2, uint32_t p3, const char *p4, int16_t p5, int16_t p6, struct record9 *p7)
{
	uint8_t v9 = function104(global6, (int16_t)p5 / 119, p6, p3 & 8);
	return 0;
}

OPAQUE uint8_t function258(uint16_t p0, int16_t p1, const char *p2)
{
	struct record3 v3 = { (uint32_t)p0 - (uint32_t)(int16_t)0x8000u, ~(uint64_t)p0 };
	uint16_t v4 = function203((int64_t)0x800u, p2, (uint32_t)p0 + 14, (uint32_t)p0 - 57, p2, v3.m1, (int32_t)p1 < (int32_t)p0 ? (uint32_t)p1 : 99, &global12);
	return 0;
}

OPAQUE uint64_t group324(void)
{
	const char *v0 = seeded_text();
	int8_t v4 = seeded();
	int16_t v5 = seeded();
	int32_t v6 = (int16_t)v5 >> 6;
	function258((int32_t)v4 < (int32_t)v6 ? (uint32_t)v4 : 19, (int16_t)v5 >> 12, v0);
	return 0;
}

void run_generated(void)
{
	char seed[] = "3653233049", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group324();
	}
	EXPECT("end", total);
}
