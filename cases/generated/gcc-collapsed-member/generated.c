#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record963 {
	int16_t m0 : 1;
};

struct record969 {
	uint8_t m0 : 1;
	bool m1;
	uint16_t m2 : 14;
	int64_t m3;
} __attribute__((packed));

OPAQUE int64_t function1206(int16_t p0, uint16_t p1)
{
	struct record969 v2 = { (uint32_t)p0 * 96, p0 & 8, (uint32_t)p1 << 10, (uint64_t)p0 << 29 };
	for (uint16_t i0 = 0; i0 < 2; i0++) {
		struct record963 v4 = { (uint32_t)i0 | 96 };
		consume(1237); /* @line1239 */
	}
	consume(v2.m3 ^ (uint64_t)v2.m3 >> 32);
	return 0;
}

OPAQUE uint64_t group1267(void)
{
	uint32_t v3 = seeded();
	int64_t v6 = function1206((uint32_t)v3 * 52, (uint32_t)v3 << 8);
	return 0;
}

void run_generated(void)
{
	char seed[] = "1930436865", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1267();
	}
	EXPECT("end", total);
}
