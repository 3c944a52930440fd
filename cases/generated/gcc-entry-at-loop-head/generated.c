#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record360 {
	uint8_t m0 : 6;
};

struct record360 global363 = { 73 };

struct record366 {
	int32_t m0 : 4;
	uint8_t m1;
	int16_t m2;
};

static struct record366 global369 = { (int32_t)0x7fffffffu, (uint8_t)0xc5u, (int16_t)0x8b97u };

struct record372 {
	uint16_t m0;
	uint64_t m1;
	int32_t m2 : 4;
	uint16_t m3 : 4;
	struct record360 *m4;
	uint16_t m5 : 7;
};

static struct record372 global375 = { (uint16_t)0xde43u, 3, (int32_t)0x93375d83u, (uint16_t)0x7fffu, &global363, (uint16_t)0xff8du };

int32_t global384 = 4;

OPAQUE uint16_t function403(struct record360 p0, _Bool p1, struct record372 p2, uint64_t p3, int16_t p4, struct record372 *p5, _Bool p6, uint32_t p7, int8_t p8, uint8_t p9)
{
	return 0;
}

static uint16_t function568(int32_t p0, uint8_t p1, struct record366 *p2, int8_t p3, uint32_t p4, int32_t p5, uint16_t p6, uint16_t p7, int16_t p8, int32_t p9, uint16_t p10, uint32_t p11, int8_t p12)
{
	consume(572); /* @line574 */
	for (uint16_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		p0 = (uint32_t)p5 - (uint32_t)i0;
		consume(579); /* @line581 */
		consume(i0);
	}
	struct record360 v13 = { (uint32_t)p3 * 67 };
	poison(&v13, 0);
	consume(586); /* @line588 */
	int8_t v14 = (uint32_t)p0 << 6;
	consume(591); /* @line593 */
	{
		uint8_t p8 = seeded();
		uint16_t v15 = seeded();
		consume(598); /* @line600 */
		consume(p8);
		consume(v15);
	}
	consume(604); /* @line606 */
	{
		uint32_t p1 = seeded();
		int16_t v15 = ~(uint32_t)p10;
		int64_t v16 = (int32_t)p0 % 107;
		consume(613); /* @line615 */
		consume(p1);
	}
	uint16_t v15 = function403(global363, 0, global375, (uint64_t)p11 - (uint64_t)p1, (int32_t)p11 < (int32_t)p6 ? (uint32_t)p11 : 37, &global375, (_Bool)0x1u, ~(uint32_t)p10, (uint32_t)p5 + (uint32_t)p3, (uint32_t)p7 << 4);
	consume(620); /* @line622 */
	consume(p0);
	consume(p1);
	consume(p2->m0);
	consume(p2->m2);
	consume(p2->m1);
	consume(p3);
	consume(p4);
	consume(p6);
	consume(p7);
	consume(p10);
	consume(p11);
	consume(p12);
	consume(v14);
	return (uint32_t)p2->m0 + (uint32_t)v15;
}

static INLINE int64_t function643(uint64_t p0, double p1, int8_t p2, struct record372 p3)
{
	consume(647); /* @line649 */
	if (p3.m2 & 4) {
		p0 = (uint64_t)p2 << 12;
		consume(652); /* @line654 */
	}
	consume(655); /* @line657 */
	if ((p2 & 8) && (p2 & 2)) {
		consume(658); /* @line660 */
		return -(uint64_t)p2;
	}
	consume(664); /* @line666 */
	global375.m3 = (uint32_t)p0 << 1;
	consume(0);
	int8_t v4 = (uint32_t)p0 << 2;
	uint32_t v5 = (uint32_t)p0 << 19;
	uint8_t v6 = (uint8_t)0x8au;
	consume(674); /* @line676 */
	if (p3.m2 & 2) {
		{
			uint32_t v5 = seeded();
			uint32_t v7 = (uint32_t)0x80000000u;
			uint8_t v8 = (uint32_t)p3.m3 << 1;
			int16_t v9 = (uint32_t)v8 - (uint32_t)v6;
			consume(686); /* @line688 */
			consume(v5);
			consume(v7);
			consume(v8);
			consume(v9);
		}
		consume(694); /* @line696 */
		struct record366 v7 = { (uint32_t)v5 + (uint32_t)p2, -(uint32_t)v5, (uint32_t)v5 ^ 78 };
		consume(699); /* @line701 */
	}
	uint16_t v7 = function568((int32_t)0x6a4837bdu, (uint32_t)v5 + (uint32_t)(uint8_t)0x80u, &global369, (uint32_t)v5 - (uint32_t)31, (uint8_t)v6 >> 6, (uint32_t)v5 - (uint32_t)v4, p2, (uint16_t)0x1c1du, (int16_t)0xef10u, (int32_t)p0 < (int32_t)v4 ? (uint32_t)p0 : 103, (int32_t)p2 < (int32_t)v5 ? (uint32_t)p2 : 99, (uint32_t)v4 + (uint32_t)8, (int32_t)p2 < (int32_t)v5 ? (uint32_t)p2 : 8);
	consume(707); /* @line709 */
	uint16_t v8 = function568((int32_t)0x6a4837bdu, (uint32_t)v6 ^ (uint32_t)v6, &global369, (uint32_t)v7 << 1, (uint32_t)v4 << 25, (uint8_t)v6 % 10, (uint32_t)p3.m4->m0 - (uint32_t)v5, (uint16_t)0x1c1du, (int16_t)0xef10u, v6, (uint32_t)v4 ^ (uint32_t)v6, v4, (uint32_t)v7 - (uint32_t)v7);
	consume(712); /* @line714 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p2);
	consume(v4);
	consume(v6);
	consume(v8);
	return (uint64_t)p3.m2 << 11;
}

static INLINE uint64_t function731(int64_t p0, int32_t p1, struct record372 *p2, struct record366 p3, uint8_t p4, struct record360 *p5, uint32_t p6, _Bool p7)
{
	consume(735); /* @line737 */
	for (int64_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		p5->m0 = (uint32_t)p3.m1 & (uint32_t)p6;
		consume(0);
		consume(742); /* @line744 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	int16_t v8 = (uint32_t)p1 ^ (uint32_t)(int16_t)0x7fffu;
	uint16_t v9 = (uint32_t)v8 ^ (uint32_t)p3.m1;
	consume(753); /* @line755 */
	struct record360 v10 = { (int32_t)v8 < (int32_t)p7 ? (uint32_t)v8 : 36 };
	poison(&v10, 0);
	consume(759); /* @line761 */
	int64_t v11 = function643((uint64_t)p6 + (uint64_t)v10.m0, 87.5, (int32_t)p4 < (int32_t)p3.m0 ? (uint32_t)p4 : 29, (struct record372){ (uint32_t)p6 << 3, (uint64_t)v9 - (uint64_t)(uint64_t)0xc42e12d9u, (uint64_t)p2->m1 >> 33, (uint32_t)v10.m0 << 15, &v10, p6 });
	consume(764); /* @line766 */
	int64_t v12 = function643(~(uint64_t)p3.m2, 78.5, (int32_t)p1 / 27, (struct record372){ ~(uint32_t)p0, (uint64_t)v10.m0 + (uint64_t)v9, (int32_t)p0 < (int32_t)p6 ? (uint32_t)p0 : 54, ~(uint32_t)p1, &global363, (uint32_t)v8 - (uint32_t)v9 });
	consume(769); /* @line771 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(p2->m1 ^ (uint64_t)p2->m1 >> 32);
	consume(p2->m0);
	consume(p2->m5);
	consume(p2->m2);
	consume(p5->m0);
	consume(p6);
	consume(p7);
	consume(v8);
	consume(v9);
	consume(v12 ^ (uint64_t)v12 >> 32);
	return (uint64_t)v10.m0 ^ (uint64_t)v9;
}

OPAQUE uint64_t group787(void)
{
	const char *v0 = seeded_text();
	uint8_t v1 = seeded();
	int64_t v2 = seeded();
	int16_t v3 = seeded();
	uint64_t v4 = seeded();
	uint16_t v5 = seeded();
	consume(803); /* @line805 */
	global363.m0 = (uint32_t)v5 | (uint32_t)v4;
	consume(0);
	consume(807); /* @line809 */
	global384 = (int32_t)v1 < (int32_t)v4 ? (uint32_t)v1 : 28;
	consume(0);
	consume(811); /* @line813 */
	struct record366 v6 = { (uint32_t)v1 ^ (uint32_t)(int32_t)0x80000000u, (uint32_t)v1 ^ (uint32_t)v5, (uint32_t)v1 << 4 };
	poison(&v6, 0);
	consume(817); /* @line819 */
	if (v4 & 1) {
		if (v1 & 16) {
			v4 = v4;
			consume(823); /* @line825 */
			v6.m1 = (uint32_t)v4 - (uint32_t)v6.m2;
			consume(0);
			consume(827); /* @line829 */
		}
		{
			int32_t v0 = seeded();
			uint8_t v7 = 25;
			int8_t v8 = (int32_t)v6.m0 / 9;
			struct record366 v9 = { (int32_t)v5 < (int32_t)v7 ? (uint32_t)v5 : 118, v4, (uint32_t)v0 * (uint32_t)v3 };
			poison(&v9, 0);
			consume(839); /* @line841 */
			consume(v0);
			consume(v7);
		}
		consume(848); /* @line850 */
	}
	consume(854); /* @line856 */
	uint64_t v7 = function731((uint64_t)v2 << 31, (uint32_t)v6.m1 ^ 109, &global375, global369, (uint8_t)0xf4u, &global363, (uint64_t)v4 >> 40, v5 & 16);
	consume(859); /* @line861 */
	consume(v1);
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5);
	return (int16_t)v3 >> 11;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "1088611034" });
	poison(&global363, 0);
	poison(&global369, 0);
	poison(&global375, 0);
	poison(&global384, 0);
	while (next_round() <= 2) {
		total = total * 31 + group787();
	}
	EXPECT("end", total);
}
