#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record447 {
	uint8_t m0;
	int64_t m1 : 24;
	int64_t m2;
};

struct record453 {
	int8_t m0 : 2;
	uint32_t m1 : 22;
};

struct record453 global456 = { (int8_t)0x99u, (uint32_t)0x500ac522u };

struct record459 {
	struct record453 m0;
	uint32_t m1[2];
	uint32_t m2;
	int32_t m3;
	uint16_t m4[2];
	uint8_t m5;
};

static NOINLINE int32_t function610(struct record453 p0, int16_t p1, int64_t p2, uint32_t p3, struct record453 *p4)
{
	switch ((uint32_t)(~(uint32_t)p0.m1) % 3) {
		case 0: {
		}
	}
	consume(p4->m1);
	consume(p4->m0);
	return 0;
}

OPAQUE uint64_t function698(uint8_t p0, struct record447 p1, uint16_t p2, uint32_t p3, uint8_t p4, uint8_t p5, int16_t p6, int8_t p7, int8_t p8, int8_t p9, int32_t p10, uint64_t p11, const char *p12)
{
	consume(701); /* @line703 */
	p8 = p0;
	uint8_t v14 = (uint32_t)p8 + (uint32_t)p4; /* @line712 */
	int16_t v15 = seeded();
	bool v16 = p1.m2 & 1;
	bool v17 = seeded(); /* @line719 */
	consume(722); /* @line724 */
	int32_t v18 = function610((struct record453){ (uint32_t)p10 - (uint32_t)v16, (uint32_t)v15 * 82 }, (uint32_t)v16 << 14, (uint64_t)p0 ^ (uint64_t)(int64_t)0x33bc6911bed7859au, (int64_t)p1.m2 / 17, &global456);
	consume(v14);
	consume(v17);
	return 0;
}

OPAQUE uint64_t group749(void)
{
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	int16_t v2 = seeded();
	uint64_t v3 = seeded();
	int32_t v4 = seeded();
	int64_t v5 = seeded();
	struct record459 v6 = { { ~(uint32_t)v3, v1 }, { (uint32_t)v4 << 1, (uint32_t)v3 - (uint32_t)v1 }, (int64_t)v5 % 60, (int64_t)v5 >> 40, { v5, (int16_t)v2 >> 12 }, (uint32_t)v1 ^ (uint32_t)(uint8_t)0xdau };
	poison(&v6, 0);
	bool v7 = v3 & 2;
	int8_t v8 = seeded(); /* @line790 */
	uint8_t v9 = seeded(); /* @line793 */
	uint64_t v10 = function698((uint32_t)v6.m4[1] << 6, (struct record447){ (uint32_t)v9 - 95, (uint64_t)v6.m0.m1 | (uint64_t)v5, v9 }, (uint16_t)0x848u, v5, (uint32_t)v1 ^ (uint32_t)v6.m4[0], (uint32_t)v8 << 6, v4, 8, (uint32_t)v7 ^ (uint32_t)(int8_t)0xa0u, (bool)v7 / 114, (uint32_t)v6.m4[0] - (uint32_t)v4, (int8_t)v8 >> 2, v0);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2535494148", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global456, 0);
	while (next_round() <= 2) {
		total = total * 31 + group749();
	}
	EXPECT("end", total);
}
