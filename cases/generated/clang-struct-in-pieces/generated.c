#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record1345 {
	uint64_t m0;
};

struct record1345 global1348 = { 30 };

struct record1351 {
	uint16_t m0 : 2;
	uint16_t m1;
};

static NOINLINE bool function1488(double p0, int16_t p1, int64_t p2, uint32_t p3, uint64_t p4)
{
	struct record1351 v7 = { (uint32_t)p4 - (uint32_t)(uint16_t)0xe937u, (int64_t)p2 >> 22 };
	poison(&v7, 0);
	consume(1525); /* @line1527 */
	return 0;
}

OPAQUE uint8_t function1549(int32_t p0, uint64_t p1, int64_t p2, uint16_t p3, uint16_t p4, int32_t p5, struct record1345 p6, uint64_t p7, struct record1345 p8, struct record1345 p9)
{
	function1488(37.5, -(uint32_t)p2, (uint16_t)p3 / 63, (int32_t)p2 < (int32_t)p1 ? (uint32_t)p2 : 31, (uint64_t)0x8000000000000000u);
	return 0;
}

OPAQUE uint64_t group1634(void)
{
	int64_t v1 = seeded();
	int16_t v3 = seeded();
	uint16_t v4 = seeded();
	uint64_t v5 = seeded();
	uint8_t v6 = function1549((uint32_t)v3 << 21, (uint64_t)0x782223a7ee293209u, (int64_t)0x64fbb326ac8819d3u, (uint32_t)v1 + 82, (uint16_t)v4 >> 15, v5, global1348, (uint64_t)v1 - (uint64_t)(uint64_t)0x8000000000000000u, (struct record1345){ (uint64_t)v1 - (uint64_t)(uint64_t)0x82b5eed8u }, global1348);
	return 0;
}

void run_generated(void)
{
	char seed[] = "1340637888", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1348, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1634();
	}
	EXPECT("end", total);
}
