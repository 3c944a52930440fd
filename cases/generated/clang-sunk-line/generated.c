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
	uint32_t v13 = seeded();
	int8_t v14 = function1349("literal", (uint32_t)0xa577u, (uint8_t)0xbbu);
	int8_t v15 = function1349("literal", (uint32_t)0xa577u, (uint8_t)0xbbu);
	return 0;
}

static INLINE int32_t function1490(uint16_t p0, const char *p1, struct record1312 *p2, int16_t p3, int8_t p4, int32_t p5)
{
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
	int64_t v6 = function1399(&global1321, p2, (uint32_t)p2->m1 - (uint32_t)(int16_t)0x7fffu, &global1327, p4, p4, ~(uint32_t)p5, (uint32_t)p4 - (uint32_t)(int16_t)0xffb0u, p5, p5, p2->m0, (uint64_t)p5 | (uint64_t)p0, (uint32_t)p0 ^ (uint32_t)(int32_t)0x80000000u);
	return 0;
}

static INLINE int64_t function1576(struct record1318 p0, double p1, struct record1324 *p2, uint32_t p3, uint64_t p4, struct record1318 *p5, struct record1324 p6, struct record1318 *p7, const char *p8, const char *p9, int64_t p10, uint8_t p11, struct record1318 p12)
{
	uint8_t v13 = (uint8_t)0xfbu; /* @line1583 */
	uint64_t v14 = (uint64_t)0x8000000000000000u;
	struct record1312 v15 = { (uint32_t)v14 ^ (uint32_t)v14, (uint32_t)p10 << 12 };
	int32_t v16 = function1490(4, p9, &global1315, p10, (uint32_t)p4 ^ (uint32_t)(int8_t)0x80u, -(uint32_t)p2->m5);
	int32_t v17 = function1490(4, p8, &global1315, (uint32_t)p0.m1 & (uint32_t)v14, -(uint32_t)p7->m3, (uint32_t)v13 ^ 81);
	return 0;
}

OPAQUE uint64_t group1639(void)
{
	const char *v0 = seeded_text();
	uint64_t v1 = seeded();
	int16_t v2 = seeded();
	int64_t v3 = seeded();
	int32_t v4 = seeded();
	uint32_t v5 = seeded();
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
	return 0;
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

	/* The only call that is not inlined. */
	__typeof__(function1349) *volatile out_of_line = function1349;

	out_of_line("literal", 1, 2);
}
