#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record1321 {
	uint32_t m0;
	uint32_t m1;
};

struct record1327 {
	uint8_t m0 : 7;
	int32_t m1;
	int32_t m2;
	int32_t m3;
};

struct record1327 global1330 = { 51, (int32_t)0x4fa4a830u, 128, (int32_t)0x7fffffffu };

struct record1333 {
	uint8_t m0;
	struct record1327 *m1;
	uint32_t m2[3];
	uint64_t m3;
	uint8_t m4[2];
	uint8_t m5;
};

static struct record1333 global1336 = { 127, &global1330, { (uint32_t)0xffffffa3u, (uint32_t)0x7fffffffu, (uint32_t)0x20000000u }, (uint64_t)0x8000000000000000u, { 32, (uint8_t)0xd1u }, 18 };

static uint64_t function1514(struct record1327 *p0, int32_t p1, uint16_t p2, int8_t p3, uint32_t p4, uint8_t p5, struct record1321 p6, int16_t p7, struct record1321 p8, int16_t p9, int32_t passes)
{
	do {
		consume(1517); /* @line1519 */
	} while (--passes);
	consume(1541); /* @line1543 */
	consume(1568); /* @line1570 */
	for (uint8_t i0 = 0; i0 < 2; i0++) {
		uint16_t v15 = seeded();
	}
	consume(p4);
	consume(p5);
	consume(p6.m0);
	consume(p6.m1);
	return 0;
}

static NOINLINE uint64_t function1620(int16_t p0, uint8_t p1, struct record1321 p2, uint64_t p3, const char *p4, struct record1333 p5)
{
	struct record1321 v6 = { p2.m1, (uint32_t)p2.m0 % 5 };
	int8_t v7 = 32;
	if (p0 & 8) {
		{
			consume(1641); /* @line1643 */
			p1 = v6.m1;
		}
	}
	uint64_t v8 = function1514(&global1330, (uint32_t)p1 + (uint32_t)p0, (uint32_t)v7 + (uint32_t)p5.m1->m0, (uint32_t)v6.m0 % 27, (int32_t)p1 < (int32_t)v6.m1 ? (uint32_t)p1 : 89, (uint32_t)p2.m0 | (uint32_t)v7, (struct record1321){ (uint32_t)p1 - 81, (uint32_t)p2.m1 | 27 }, p3, v6, (int16_t)p0 >> 3, two);
	return 0;
}

OPAQUE uint64_t group1681(void)
{
	const char *v0 = seeded_text();
	int16_t v1 = seeded();
	uint32_t v3 = seeded();
	uint64_t v5 = seeded();
	uint32_t v8 = seeded();
	uint8_t v9 = (uint32_t)v3 - (uint32_t)v5;
	int8_t v13 = seeded();
	uint64_t v14 = function1620((uint32_t)v8 * 34, -(uint32_t)v9, (struct record1321){ (uint32_t)v5 + (uint32_t)(uint32_t)0x7fffffffu, (uint32_t)v1 - (uint32_t)28 }, (uint64_t)v13 + (uint64_t)v3, v0, global1336);
	return 0;
}

void run_generated(void)
{
	char seed[] = "185584095", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1330, 0);
	poison(&global1336, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1681();
	}
	EXPECT("end", total);
}
