#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	uint8_t m0;
	uint64_t m1;
	int8_t m2;
};

struct record3 global6 = { (uint8_t)0x80u, 64, 127 };

struct record9 {
	uint8_t m0 : 2;
	int32_t m1;
} __attribute__((packed));

struct record9 global12 = { 26, (int32_t)0xd1f21fe6u };

struct record15 {
	int8_t m0 : 5;
	uint8_t m1;
	uint16_t m2 : 13;
	bool m3;
	int64_t m4 : 36;
	int8_t m5 : 1;
};

struct record15 global18 = { (int8_t)0x80u, (uint8_t)0xfeu, (uint16_t)0x57c6u, 0, (int64_t)0x7fffffffffffffffu, 100 };

static uint32_t function288(struct record9 *p0, struct record3 *p1, int16_t p2, uint64_t p3, int64_t p4, struct record15 *p5, struct record9 *p6, struct record9 *p7, uint32_t p8, struct record9 *p9)
{
	for (int32_t i0 = 0; i0 < 2; i0++) {
		consume(336); /* @line338 */
		if (p8 & 8) {
			consume(339); /* @line341 */
			break;
		}
		consume(344); /* @line346 */
	}
	consume(393); /* @line395 */
	consume(p2);
	consume(p3 ^ (uint64_t)p3 >> 32);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p6->m1);
	consume(p6->m0);
	consume(p7->m1);
	consume(p7->m0);
	consume(p9->m1);
	return 0;
}

OPAQUE uint64_t group415(void)
{
	uint8_t v1 = seeded();
	uint32_t v2 = seeded();
	uint16_t v3 = seeded();
	int32_t v4 = seeded();
	int8_t v5 = seeded();
	struct record3 v6 = { (uint32_t)v1 << 4, (uint64_t)v5 ^ (uint64_t)(uint64_t)0xed45u, (uint32_t)v4 - (uint32_t)v2 };
	consume(0);
	uint32_t v7 = (uint32_t)0xffffffbcu;
	uint32_t v8 = function288(&global12, &global6, (uint32_t)v6.m0 + (uint32_t)v3, (uint8_t)v1 >> 7, -(uint64_t)v2, &global18, &global12, &global12, (uint32_t)v7 << 15, &global12);
	consume(447); /* @line449 */
	uint32_t v9 = function288(&global12, &global6, v3, (uint64_t)v4 ^ (uint64_t)(uint64_t)0x70e6e6e45ec78879u, (int8_t)v6.m2 >> 1, &global18, &global12, &global12, (uint32_t)v1 << 3, &global12);
	return 0;
}

void run_generated(void)
{
	char seed[] = "3846580754", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group415();
	}
	EXPECT("end", total);
}
