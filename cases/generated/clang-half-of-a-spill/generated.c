#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record850 {
	uint32_t m0;
	int16_t m1;
	int32_t m2;
} __attribute__((packed));

static struct record850 global853 = { (uint32_t)0x7fffffffu, (int16_t)0xfab5u, (int32_t)0x944a37ccu };

struct record862 {
	struct record850 *m0;
	int32_t m1[2][2];
	uint32_t m2;
	int64_t m3;
	int16_t m4;
	int32_t m5;
};

static struct record862 global865 = { &global853, { { (int32_t)0xddf9d708u, (int32_t)0x80000u }, { (int32_t)0x1000u, (int32_t)0xc3fb9fdfu } }, (uint32_t)0x80000000u, (int64_t)0x8000000000000000u, 10, (int32_t)0x80000u };

static INLINE int16_t function1053(uint64_t p0, struct record862 p1, uint8_t p2)
{
	if (p0 & 64) {
		return 0; /* @line1064 */
	}
	if (p0 & 64) {
		return 0; /* @line1070 */
	}
	for (int8_t i0 = 0; i0 < 2; i0++) {
		int64_t v4[2] = { (uint8_t)p2 >> 5, ~(uint64_t)i0 };
		poison(&v4, 0);
		if (i0 & 8) {
		}
	}
	consume(1094); /* @line1096 */
	switch ((uint32_t)((uint32_t)p2 << 15) % 6) {
		case 0: {
			p0 = (uint64_t)p0 >> 7;
			consume(1098); /* @line1100 */
		}
		case 2: {
		}
	}
	consume(p1.m0->m1);
	consume(p1.m1[1][1]);
	consume(p1.m1[0][1]);
	consume(p1.m1[1][0]);
	consume(p2);
	return 0;
}

static NOINLINE int64_t function1159(uint64_t p0, int16_t p1, struct record862 p2, uint32_t p3, const char *p4)
{
	consume(1162); /* @line1164 */
	int64_t v6 = (uint64_t)p3 - (uint64_t)(int64_t)0x8000000000000000u;
	consume(1219); /* @line1221 */
	int16_t v7 = function1053((uint64_t)p1 << 11, global865, (uint32_t)p0 ^ 92);
	consume(1224); /* @line1226 */
	consume(p1);
	consume(v6 ^ (uint64_t)v6 >> 32);
	return (uint64_t)v7 << 4;
}

OPAQUE uint64_t group1238(void)
{
	consume(1241); /* @line1243 */
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	uint8_t v2 = seeded();
	uint16_t v4 = seeded();
	int64_t v5 = seeded();
	uint16_t v6 = seeded(); /* @line1260 */
	uint8_t v7 = ~(uint32_t)v2; /* @line1308 */
	int64_t v8 = function1159((int64_t)v7 < (int64_t)v5 ? (uint64_t)v7 : 11, ~(uint32_t)v2, (struct record862){ &global853, { { (uint32_t)v5 ^ 39, v7 }, { (uint8_t)v7 >> 7, (int64_t)v5 >> 52 } }, (uint32_t)v6 << 16, (uint64_t)v7 << 37, (uint32_t)v5 | 67, (int64_t)v5 / 32 }, (uint32_t)v4 ^ (uint32_t)v1, v0);
	return 0;
}

void run_generated(void)
{
	char seed[] = "1340637888", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global853, 0);
	poison(&global865, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1238();
	}
	EXPECT("end", total);
}
