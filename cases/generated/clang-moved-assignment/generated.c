#include <stdbool.h>

#include "subject.h"

struct record1312 {
	uint16_t m0 : 5;
	uint16_t m1;
} __attribute__((packed));

static struct record1312 global1315 = { 32, (uint16_t)0x7fffu };

struct record1318 {
	int32_t m0;
	int64_t m1;
	uint32_t m2 : 25;
	uint32_t m3;
};

static struct record1318 global1321 = { (int32_t)0x7fffffffu, (int64_t)0x8000000000000000u, (uint32_t)0x80000000u, (uint32_t)0xffffffc8u };

struct record1324 {
	uint32_t m0 : 28;
	struct record1312 m1[2];
	int32_t m2;
	int8_t m3[3];
	uint64_t m4[2];
	int8_t m5;
};

struct record1324 global1327 = { 18, { { (uint16_t)0x8000u, (uint16_t)0x8000u }, { (uint16_t)0x8000u, 207 } }, (int32_t)0x7fffffffu, { 91, 58, 32 }, { (uint64_t)0x8000000000000000u, 156 }, 64 };

extern int8_t function1349(const char *p0, uint32_t p1, uint8_t p2)
{
	consume(1352); /* @line1354 */
	int32_t v3 = p2;
	int32_t v4 = (uint32_t)p2 - (uint32_t)(int32_t)0xfffffffbu; /* @line1358 */
	if (p2 & 16) {
		v3 = (uint32_t)p1 << 31;
		consume(1363); /* @line1365 */
	}
	int8_t v5 = seeded();
	uint16_t v6 = (uint32_t)p1 ^ (uint32_t)p2; /* @line1371 */
	consume(1374); /* @line1376 */
	consume(p2);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6);
	return (uint32_t)v3 * (uint32_t)v5;
}

static int64_t function1399(struct record1318 *p0, struct record1312 *p1, int16_t p2, struct record1324 *p3, int32_t p4, uint16_t p5, int8_t p6, int16_t p7, uint16_t p8, int64_t p9, int64_t p10, uint64_t p11, int32_t p12)
{
	consume(1402); /* @line1404 */
	uint32_t v13 = seeded();
	consume(1408); /* @line1410 */
	if ((p2 & 8) && (p5 & 4)) {
		consume(1411); /* @line1413 */
		return (int64_t)p2 < (int64_t)p1->m0 ? (uint64_t)p2 : 99;
	}
	{
		{
			if (p11 & 32) {
				consume(1422); /* @line1424 */
				goto end1417;
			}
			{
				int8_t p5 = seeded();
				p3->m1[1].m1 = (int32_t)p4 % 103;
				if (p7 & 4) {
					goto end1417;
				}
				consume(1435); /* @line1437 */
			}
			consume(1439); /* @line1441 */
		}
		end1417:;
	}
	p9 = (uint64_t)p11 - (uint64_t)(int64_t)0x7fffffffffffffffu; /* @line1449 */
	int8_t v14 = function1349("literal", (uint32_t)0xa577u, (uint8_t)0xbbu);
	consume(1452); /* @line1454 */
	int8_t v15 = function1349("literal", (uint32_t)0xa577u, (uint8_t)0xbbu);
	consume(1457); /* @line1459 */
	consume(p0->m2);
	consume(p0->m1 ^ (uint64_t)p0->m1 >> 32);
	consume(p0->m0);
	consume(p0->m3);
	consume(p1->m0);
	consume(p1->m1);
	consume(p3->m4[1] ^ (uint64_t)p3->m4[1] >> 32);
	consume(p3->m1[1].m0);
	consume(p3->m0);
	consume(p3->m3[1]);
	consume(p4);
	consume(p5);
	consume(p7);
	consume(p8);
	consume(p9 ^ (uint64_t)p9 >> 32);
	consume(p10 ^ (uint64_t)p10 >> 32);
	consume(p12);
	consume(v13);
	consume(v14);
	consume(v15);
	return (uint16_t)p1->m1 % 83;
}

static INLINE int32_t function1490(uint16_t p0, const char *p1, struct record1312 *p2, int16_t p3, int8_t p4, int32_t p5)
{
	consume(1493); /* @line1495 */
	for (int16_t i0 = 0; i0 < 2; i0++) {
		if (i0 & 32) {
			consume(1499); /* @line1501 */
			continue;
		}
		consume(1504); /* @line1506 */
		p4 = (uint32_t)p2->m0 << 3;
		consume(1508); /* @line1510 */
		consume(i0);
	}
	consume(1512); /* @line1514 */
	if (p4 & 8) { /* @line1515 */
		int16_t v6 = (uint32_t)p5 ^ (uint32_t)p4; /* @line1517 */
		consume(1520); /* @line1522 */
		consume(v6);
	}
	if (p5 & 64) {
		int16_t v6 = (uint32_t)p5 - (uint32_t)p3;
		int8_t v7 = (uint32_t)p3 ^ (uint32_t)p4;
		consume(1529); /* @line1531 */
		bool v8 = v6 & 16; /* @line1532 */
		uint32_t v9 = (uint32_t)p3 << 10; /* @line1535 */
		consume(1538); /* @line1540 */
		consume(v6);
		consume(v7);
		consume(v8);
	}
	consume(1544); /* @line1546 */
	int64_t v6 = function1399(&global1321, p2, (uint32_t)p2->m1 - (uint32_t)(int16_t)0x7fffu, &global1327, p4, p4, ~(uint32_t)p5, (uint32_t)p4 - (uint32_t)(int16_t)0xffb0u, p5, p5, p2->m0, (uint64_t)p5 | (uint64_t)p0, (uint32_t)p0 ^ (uint32_t)(int32_t)0x80000000u);
	consume(1549); /* @line1551 */
	consume(p0);
	consume(p2->m0);
	consume(p2->m1);
	consume(p3);
	consume(p4);
	consume(p5);
	consume(v6 ^ (uint64_t)v6 >> 32);
	return (uint32_t)p5 ^ (uint32_t)204;
}

static INLINE int64_t function1576(struct record1318 p0, double p1, struct record1324 *p2, uint32_t p3, uint64_t p4, struct record1318 *p5, struct record1324 p6, struct record1318 *p7, const char *p8, const char *p9, int64_t p10, uint8_t p11, struct record1318 p12)
{
	consume(1579); /* @line1581 */
	uint8_t v13 = (uint8_t)0xfbu; /* @line1583 */
	uint64_t v14 = (uint64_t)0x8000000000000000u;
	if (p10 & 16) {
		p10 = ~(uint64_t)v13;
		int16_t v15 = (uint32_t)p7->m2 ^ (uint32_t)p2->m3[2];
		uint32_t v16 = (int32_t)p6.m4[0] < (int32_t)v15 ? (uint32_t)p6.m4[0] : 34;
		consume(1594); /* @line1596 */
		consume(v15);
		consume(v16);
	}
	struct record1312 v15 = { (uint32_t)v14 ^ (uint32_t)v14, (uint32_t)p10 << 12 };
	consume(1601); /* @line1603 */
	int32_t v16 = function1490(4, p9, &global1315, p10, (uint32_t)p4 ^ (uint32_t)(int8_t)0x80u, -(uint32_t)p2->m5);
	consume(1606); /* @line1608 */
	int32_t v17 = function1490(4, p8, &global1315, (uint32_t)p0.m1 & (uint32_t)v14, -(uint32_t)p7->m3, (uint32_t)v13 ^ 81);
	consume(1611); /* @line1613 */
	consume(p2->m1[1].m0);
	consume(p2->m2);
	consume(p2->m3[1]);
	consume(p2->m0);
	consume(p3);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5->m2);
	consume(p5->m0);
	consume(p5->m1 ^ (uint64_t)p5->m1 >> 32);
	consume(p5->m3);
	consume(p6.m1[1].m1);
	consume(p6.m1[0].m1);
	consume(p6.m1[1].m0);
	consume(p6.m5);
	consume(p7->m3);
	consume(p7->m2);
	consume(p7->m1 ^ (uint64_t)p7->m1 >> 32);
	consume(p7->m0);
	consume(p11);
	consume(v14 ^ (uint64_t)v14 >> 32);
	consume(v16);
	consume(v17);
	return (uint64_t)p0.m2 << 32;
}

OPAQUE uint64_t group1639(void)
{
	consume(1642); /* @line1644 */
	const char *v0 = seeded_text();
	uint64_t v1 = seeded();
	int16_t v2 = seeded();
	int64_t v3 = seeded();
	int32_t v4 = seeded();
	uint32_t v5 = seeded();
	consume(1658); /* @line1660 */
	v2 = (uint32_t)v3 << 4;
	v2 = (uint32_t)v2 << 14;
	consume(1663); /* @line1665 */
	v2 = (int32_t)v4 / 90;
	consume(1667); /* @line1669 */
	{
		{
			if (v1 & 2) {
				consume(1675); /* @line1677 */
				goto end1670;
			}
			uint64_t v6 = (uint64_t)0xa769b84b9264fe58u;
			consume(1682); /* @line1684 */
			if (v6 & 1) {
				goto end1670;
			}
			consume(1690); /* @line1692 */
			consume(v6 ^ (uint64_t)v6 >> 32);
		}
		end1670:;
	}
	consume(1697); /* @line1699 */
	for (int16_t i0 = 0; i0 < 2; i0++) {
		uint16_t v7 = (uint32_t)v4 << 5;
		int32_t v8 = v7;
		uint16_t v9 = seeded();
		consume(1708); /* @line1710 */
		consume(i0);
		consume(v7);
		consume(v8);
	}
	int64_t v6 = function1576(global1321, 87.5, &global1327, (int32_t)v3 < (int32_t)v5 ? (uint32_t)v3 : 61, (int16_t)v2 % 98, &global1321, global1327, &global1321, v0, v0, (uint64_t)v2 + 24, (int32_t)v4 < (int32_t)v5 ? (uint32_t)v4 : 28, global1321);
	consume(1719); /* @line1721 */
	consume(v2);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v4);
	consume(v5);
	return (uint32_t)v5 >> 7;
}

void run_generated(void)
{
	char seed[] = "3719860551", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global1315, 0);
	poison(&global1321, 0);
	poison(&global1327, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1639();
	}
	EXPECT("end", total);
}
