#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record1455 {
	uint16_t m0;
	int8_t m1 : 4;
};

struct record1467 {
	uint16_t m0;
	int8_t m1[2];
	struct record1455 m2;
	uint16_t m3;
	int32_t m4;
	uint32_t m5[2];
} __attribute__((packed));

OPAQUE int32_t function1670(uint64_t p0, int64_t p1, double p2, struct record1455 p3)
{
	p1 = (uint64_t)p0 << 59;
	{
		if (p0 & 4) {
			consume(1692); /* @line1694 */
		}
	}
	return 0;
}

static int8_t function1749(uint16_t p0, uint64_t p1, int16_t p2, bool p3, struct record1467 p4, uint16_t passes)
{
	int8_t v7 = seeded();
	int32_t v8 = function1670((uint64_t)passes ^ (uint64_t)p1, (int16_t)p2 / 79, 4.5, (struct record1455){ passes, v7 });
	return 0;
}

OPAQUE uint64_t group1852(void)
{
	uint32_t v1 = seeded();
	int8_t v3 = seeded();
	uint64_t v4 = seeded();
	int64_t v5 = seeded();
	uint16_t v6 = (uint16_t)0x5f5eu;
	int8_t v7 = function1749((int32_t)v6 < (int32_t)v6 ? (uint32_t)v6 : 74, (int64_t)v1 < (int64_t)v1 ? (uint64_t)v1 : 68, (uint32_t)v6 - (uint32_t)v6, v4 & 4, (struct record1467){ v6, { ~(uint32_t)v3, ~(uint32_t)v3 }, { (uint32_t)v3 ^ (uint32_t)v1, (uint32_t)v3 + 111 }, (uint32_t)v3 << 7, -(uint32_t)v5, { (int32_t)v5 < (int32_t)v6 ? (uint32_t)v5 : 47, (uint32_t)v4 + (uint32_t)v4 } }, two);
	return 0;
}

void run_generated(void)
{
	char seed[] = "3280386027", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1852();
	}
	EXPECT("end", total);
}
