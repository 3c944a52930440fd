#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record1335 {
	uint8_t m0;
	uint32_t m1;
	int8_t m2;
};

static struct record1335 global1338 = { 79, 19, 78 };

struct record1347 {
	uint16_t m0 : 11;
	uint8_t m1[2][3];
	uint32_t m2 : 16;
	struct record1335 *m3;
	uint16_t m4;
	struct record1335 m5[2];
};

struct record1347 global1350 = { (uint16_t)0xb327u, { { 8, (uint8_t)0xa7u, 97 }, { (uint8_t)0xa0u, (uint8_t)0xf3u, 124 } }, (uint32_t)0x7fffffffu, &global1338, (uint16_t)0x8000u, { { (uint8_t)0xd4u, (uint32_t)0xffffff64u, 127 }, { 116, 22, 2 } } };

static int16_t function1459(int64_t p0, struct record1347 p1)
{
	{
		uint8_t again = 0;
		start1512:;
		{
			if (p0 & 32) {
				consume(1517); /* @line1519 */
				goto end1512;
			}
			if (p1.m0 & 8) {
				consume(1522); /* @line1524 */
				goto end1512;
			}
			consume(1527); /* @line1529 */
			uint32_t v3 = again;
			consume(1532); /* @line1534 */
			consume(again);
		}
		if (!again++)
			goto start1512;
		end1512:;
	}
	switch ((uint32_t)((int64_t)p0 / 59) % 2) {
		case 0: {
			global1338.m0 = p1.m1[1][0]; /* @line1543 */
			break;
		}
		default: {
		}
	}
	consume(1560); /* @line1562 */
	uint8_t v3 = seeded();
	consume(1565); /* @line1567 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1.m1[0][2]);
	consume(p1.m1[1][1]);
	consume(p1.m3->m1);
	consume(p1.m1[0][0]);
	consume(v3);
	return -(uint32_t)p0;
}

OPAQUE bool function1582(int64_t p0, struct record1347 *p1, bool p2)
{
	consume(1585); /* @line1587 */
	p2 = p2 & 4;
	consume(1607); /* @line1609 */
	int64_t v3 = (uint64_t)p2 << 52; /* @line1610 */
	int16_t v4 = (int16_t)0x7fffu;
	int32_t v5 = p2; /* @line1615 */
	consume(1618); /* @line1620 */
	int16_t v6 = function1459(~(uint64_t)v5, global1350);
	consume(1623); /* @line1625 */
	int16_t v7 = function1459((int64_t)v3 % 27, (struct record1347){ (int64_t)p0 % 57, { { (int16_t)v4 % 91, -(uint32_t)p2, (int64_t)v3 >> 14 }, { v3, (int16_t)v6 >> 14, ~(uint32_t)p0 } }, (int32_t)v5 >> 26, &global1338, (int32_t)v5 < (int32_t)p0 ? (uint32_t)v5 : 96, { { (uint32_t)v5 + (uint32_t)v4, (uint32_t)v4 & (uint32_t)p1->m3->m1, -(uint32_t)v6 }, { v6, (uint32_t)p2 << 21, v6 } } });
	return 0;
}

static INLINE int8_t function1655(uint8_t p0, int64_t p1, int32_t p2, struct record1335 *p3, struct record1335 p4, uint64_t p5, uint16_t p6, const char *p7, double p8, int32_t p9)
{
	bool v13 = function1582(-(uint64_t)p9, &global1350, p2 & 1);
	return 0;
}

OPAQUE uint64_t group1727(void)
{
	const char *v0 = seeded_text();
	int16_t v1 = seeded();
	uint32_t v2 = seeded();
	uint64_t v3 = seeded();
	int64_t v4 = seeded();
	int32_t v5 = seeded();
	int32_t v7 = seeded();
	int8_t v9 = function1655(25, (int64_t)v5 < (int64_t)v7 ? (uint64_t)v5 : 76, (uint32_t)v1 << 24, &global1338, (struct record1335){ (uint32_t)v1 << 6, v3, ~(uint32_t)v3 }, (uint64_t)v2 << 33, (int32_t)v5 < (int32_t)v4 ? (uint32_t)v5 : 5, v0, 28.5, (uint32_t)v2 >> 17);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2324863440", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1338, 0);
	poison(&global1350, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1727();
	}
	EXPECT("end", total);
}
