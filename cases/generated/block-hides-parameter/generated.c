#include "subject.h"

struct record1258 {
	uint8_t m0 : 4;
	int8_t m1;
};

struct record1258 global1261 = { (uint8_t)0x80u, 127 };

struct record1264 {
	int16_t m0;
	int64_t m1;
	uint16_t m2 : 5;
	uint16_t m3;
};

static struct record1264 global1267 = { 26, (int64_t)0xffffffffffffffd0u, (uint16_t)0x7fffu, (uint16_t)0x7fffu };

struct record1270 {
	struct record1264 m0[2];
	uint16_t m1 : 14;
	uint16_t m2;
	int32_t m3 : 18;
	struct record1258 *m4;
	int8_t m5[3];
};

static struct record1270 global1273 = { { { 64, (int64_t)0x1000000000000000u, 31, (uint16_t)0x2babu }, { (int16_t)0x7fffu, (int64_t)0x10a0u, (uint16_t)0xb5afu, (uint16_t)0x8000u } }, (uint16_t)0x7fffu, (uint16_t)0x3de2u, (int32_t)0x80000000u, &global1261, { 9, 1, (int8_t)0xfbu } };

static INLINE int16_t function1297(uint64_t p0, const char *p1, struct record1270 p2, int32_t p3, struct record1264 p4, uint16_t p5)
{
	return 0;
}

static NOINLINE _Bool function1372(int16_t p0, uint64_t p1, uint64_t p2)
{
	int16_t v5 = function1297((uint64_t)p1 + 35, "literal", global1273, (int32_t)0x1415beeu, global1267, (uint64_t)p2 >> 28);
	return 0;
}

OPAQUE uint64_t function1424(uint64_t p0, uint16_t p1)
{
	_Bool v5 = seeded();
	_Bool v6 = function1372(25, (uint64_t)p1 ^ (uint64_t)p0, (uint64_t)p1 << 45);
	return 0;
}

static INLINE int64_t function1523(struct record1258 p0, uint32_t p1, uint16_t p2, uint8_t p3, struct record1258 p4, int64_t p5, int8_t p6, int64_t p7)
{
	consume(1527); /* @line1529 */
	p7 = (int64_t)p3 < (int64_t)p6 ? (uint64_t)p3 : 113;
	consume(1531); /* @line1533 */
	{
		int64_t p1 = seeded();
		if (p5 & 1) {
			uint16_t v8 = (int64_t)p7 >> 4;
			consume(1539); /* @line1541 */
			consume(v8);
		}
		consume(1543); /* @line1545 */
		consume(p1 ^ (uint64_t)p1 >> 32);
	}
	{
		int8_t p3 = seeded();
		uint64_t v8 = p5;
		uint64_t v9 = p0.m0;
		consume(1557); /* @line1559 */
		p7 = (int64_t)p3 < (int64_t)p3 ? (uint64_t)p3 : 84;
		consume(1561); /* @line1563 */
		consume(p3);
		consume(v9 ^ (uint64_t)v9 >> 32);
	}
	uint64_t v8 = function1424((uint64_t)0x4000000u, p0.m0);
	consume(1572); /* @line1574 */
	uint64_t v9 = function1424((uint64_t)0x4000000u, (uint32_t)v8 ^ 86);
	consume(1577); /* @line1579 */
	consume(p0.m0);
	consume(p0.m1);
	consume(p1);
	consume(p3);
	consume(p4.m0);
	consume(p4.m1);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(v8 ^ (uint64_t)v8 >> 32);
	consume(v9 ^ (uint64_t)v9 >> 32);
	return (uint8_t)p3 / 77;
}

OPAQUE uint64_t group1592(void)
{
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	uint32_t v2 = seeded();
	int32_t v3 = seeded();
	uint8_t v4 = seeded();
	int64_t v5 = seeded();
	consume(1608); /* @line1610 */
	int32_t v6 = (int32_t)0xa592u;
	uint16_t v7 = (uint32_t)v6 ^ (uint32_t)0;
	consume(1615); /* @line1617 */
	v1 = (uint32_t)v3 - (uint32_t)127;
	v1 = (uint32_t)v2 - (uint32_t)v1;
	consume(1620); /* @line1622 */
	int64_t v8 = function1523(global1261, (uint32_t)v2 + (uint32_t)v3, (uint32_t)v7 | (uint32_t)v1, v7, global1261, (int64_t)v7 < (int64_t)v2 ? (uint64_t)v7 : 32, (int32_t)v3 < (int32_t)v2 ? (uint32_t)v3 : 20, 23);
	consume(1625); /* @line1627 */
	consume(v1);
	consume(v2);
	consume(v4);
	consume(v5 ^ (uint64_t)v5 >> 32);
	consume(v6);
	consume(v7);
	consume(v8 ^ (uint64_t)v8 >> 32);
	return (uint64_t)v5 + (uint64_t)v4;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "2730094340" });
	poison(&global1261, 0);
	poison(&global1267, 0);
	poison(&global1273, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1592();
	}
	EXPECT("end", total);
}
