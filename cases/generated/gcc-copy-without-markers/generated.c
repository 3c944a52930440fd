#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group401(void)
{
	return 0;
}

struct record488 {
	int8_t m0 : 2;
	int64_t m1 : 30;
	int8_t m2;
};

struct record488 global491 = { (int8_t)0x82u, (int64_t)0xffffffffffffff5eu, (int8_t)0xefu };

OPAQUE uint64_t group896(void)
{
	consume(899); /* @line901 */
	const char *v0 = seeded_text();
	int64_t v1 = seeded();
	int16_t v2 = seeded();
	uint8_t v3 = seeded();
	uint16_t v4 = seeded();
	uint64_t v5 = seeded();
	consume(915); /* @line917 */
	for (uint32_t i0 = 0; i0 < 3; i0++) {
		if (v5 & 16) {
			consume(920); /* @line922 */
			break;
		}
		consume(925); /* @line927 */
		int32_t v7 = (uint32_t)v4 - (uint32_t)(int32_t)0x3a0f67acu;
		uint16_t v8 = (uint32_t)v4 + (uint32_t)v2;
		consume(932); /* @line934 */
		consume(i0);
	}
	v5 = v1; /* @line937 */
	v5 = (int16_t)v2 / 34;
	consume(939); /* @line941 */
	global491.m2 = (uint32_t)v5 + (uint32_t)v5;
	int8_t v6 = seeded();
	consume(945); /* @line947 */
	consume(v1 ^ (uint64_t)v1 >> 32);
	consume(v2);
	consume(v3);
	consume(v4);
	consume(v5 ^ (uint64_t)v5 >> 32);
	consume(v6);
	return (int8_t)v6 % 99;
}

struct record958 {
	int16_t m0;
	uint32_t m1 : 20;
	int32_t m2;
};

struct record958 global961 = { (int16_t)0x3631u, 64, 2 };

struct record970 {
	uint32_t m0 : 27;
	uint64_t m1;
	struct record958 m2;
	uint16_t m3;
	int32_t m4[3];
	struct record958 m5;
};

static struct record970 global973 = { 75, (uint64_t)0x7fffffffffffffffu, { (int16_t)0x7fffu, (uint32_t)0x7fffffffu, (int32_t)0x7c1f784fu }, 8, { 4, (int32_t)0xffffffe0u, (int32_t)0x7fffffffu }, { (int16_t)0x8000u, (uint32_t)0x80000000u, (int32_t)0x7fffffffu } };

extern uint8_t global982;

static INLINE int64_t function1224(struct record970 *p0, struct record958 *p1)
{
	consume(1227); /* @line1229 */
	uint8_t v2[2][3] = { { (uint32_t)p0->m4[2] + 66, (uint32_t)p1->m1 ^ 56, (uint32_t)p0->m5.m1 % 87 }, { (uint32_t)p1->m2 + 69, (int32_t)p1->m1 < (int32_t)p0->m5.m2 ? (uint32_t)p1->m1 : 48, (uint32_t)p1->m1 - (uint32_t)(uint8_t)0x80u } };
	poison(&v2, 0);
	struct record958 v3 = { p1->m1, (uint32_t)v2[1][1] | 59, (uint32_t)v2[1][2] + (uint32_t)27 };
	{
		uint8_t again = 0;
		start1292:;
		{
			if (v3.m1 & 4) {
				goto end1292;
			}
			bool v5 = v2[1][2] & 4; /* @line1302 */
			int32_t v6 = v2[1][1];
			consume(1307); /* @line1309 */
			consume(again);
			consume(v5);
			consume(v6);
		}
		if (!again++)
			goto start1292;
		end1292:;
	}
	consume(1316); /* @line1318 */
	uint16_t v4 = seeded();
	consume(1321); /* @line1323 */
	consume(p0->m5.m1);
	consume(p0->m4[1]);
	consume(p0->m4[2]);
	consume(p0->m1 ^ (uint64_t)p0->m1 >> 32);
	consume(p1->m0);
	consume(p1->m1);
	consume(p1->m2);
	consume(v3.m2);
	consume(v3.m1);
	consume(v3.m0);
	consume(v4);
	return (uint32_t)p0->m5.m1 >> 7;
}

OPAQUE uint64_t group1338(void)
{
	consume(1341); /* @line1343 */
	const char *v0 = seeded_text();
	uint32_t v1 = seeded();
	int32_t v2 = seeded();
	int16_t v3 = seeded();
	uint8_t v4 = seeded();
	uint16_t v5 = seeded();
	consume(1357); /* @line1359 */
	for (int8_t i0 = 0; i0 < 2; i0++) {
		if (v2 & 1) {
			consume(1362); /* @line1364 */
			continue;
		}
		int64_t v7 = seeded();
		int64_t v8 = ~(uint64_t)v5; /* @line1369 */
		consume(1372); /* @line1374 */
		consume(i0);
		consume(v8 ^ (uint64_t)v8 >> 32);
	}
	int32_t v6 = seeded();
	uint16_t v7 = (int16_t)v3 >> 14;
	uint8_t v8 = seeded();
	consume(1386); /* @line1388 */
	struct record970 v9 = { (uint32_t)v3 - (uint32_t)(uint32_t)0x80000000u, v1, { (uint32_t)v4 - 46, v6, (uint32_t)v5 - (uint32_t)v3 }, (int32_t)v6 >> 5, { (uint32_t)v5 << 30, (uint32_t)v4 * 65, (int16_t)v3 % 97 }, { (uint32_t)v3 << 7, (uint16_t)v7 / 72, (int32_t)v5 < (int32_t)v1 ? (uint32_t)v5 : 26 } };
	poison(&v9, 0);
	for (uint64_t i0 = 0; i0 < 3; i0++) {
		global982 = (int32_t)v3 < (int32_t)v9.m0 ? (uint32_t)v3 : 17; /* @line1395 */
		consume(0);
		consume(1397); /* @line1399 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	consume(1404); /* @line1406 */
	int64_t v10 = function1224(&v9, &global961);
	consume(1409); /* @line1411 */
	function1224(&global973, &global961);
	consume(1413); /* @line1415 */
	consume(v1);
	consume(v2);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6);
	consume(v7);
	consume(v8);
	consume(v10 ^ (uint64_t)v10 >> 32);
	return (uint64_t)v8 - 61;
}

void run_generated(void)
{
	char seed[] = "1652263899", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global491, 0);
	poison(&global961, 0);
	poison(&global973, 0);
	poison(&global982, 0);
	while (next_round() <= 2) {
		total = total * 31 + group401();
		total = total * 31 + group896();
		total = total * 31 + group1338();
	}
	EXPECT("end", total);
}
