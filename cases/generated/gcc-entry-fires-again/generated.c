#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record813 {
	uint64_t m0;
};

static struct record813 global816 = { (uint64_t)0x373780431e6b8a37u };

struct record819 {
	uint16_t m0;
	uint16_t m1;
};

struct record819 global822 = { 13, (uint16_t)0xff7bu };

struct record825 {
	int64_t m0 : 28;
	struct record813 m1[2];
	uint64_t m2;
	int8_t m3;
	struct record813 m4[2];
	uint64_t m5 : 33;
};

struct record825 global828 = { (int64_t)0xbcf9941c57ad9817u, { { 12 }, { (uint64_t)0x7fa469c7dab061fbu } }, (uint64_t)0x744e2486401a9e54u, 4, { { (uint64_t)0xbe3067739355163du }, { 124 } }, 20 };

static INLINE uint64_t function854(uint64_t p0, int16_t p1, int32_t p2, int32_t p3, int64_t p4, uint32_t p5, int32_t p6, int64_t p7)
{
	consume(858); /* @line860 */
	if (p5 & 32) {
		p4 = (uint64_t)p0 << 15;
		consume(863); /* @line865 */
	}
	if ((p7 & 1) && (p3 & 16)) {
		consume(866); /* @line868 */
		return (uint64_t)p3 - (uint64_t)p6;
	}
	p0 = (int64_t)p7 / 27;
	int32_t v8 = (int32_t)0xc3d92f0bu;
	int64_t v9 = 8;
	consume(877); /* @line879 */
	p7 = p0;
	consume(881); /* @line883 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(p3);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5);
	consume(p6);
	consume(p7 ^ (uint64_t)p7 >> 32);
	consume(v8);
	consume(v9 ^ (uint64_t)v9 >> 32);
	return (int16_t)p1 % 96;
}

static INLINE int16_t function900(struct record825 p0, struct record813 *p1, uint32_t p2, _Bool p3)
{
	consume(904); /* @line906 */
	for (int64_t i0 = 0, limit = two + seeded() % 2; i0 < limit; i0++) {
		if (p2 & 16) {
			int64_t v5 = (uint64_t)p2 - 3;
			uint16_t v6 = (uint16_t)0x400u;
			p1->m0 = ~(uint64_t)v5;
			consume(0);
			consume(916); /* @line918 */
			consume(v5 ^ (uint64_t)v5 >> 32);
			consume(v6);
		}
		consume(924); /* @line926 */
		global828.m4[1].m0 = (uint64_t)p0.m4[0].m0 ^ (uint64_t)(uint64_t)0x8000000000000000u;
		consume(0);
		consume(928); /* @line930 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	consume(935); /* @line937 */
	if (p0.m5 & 1) {
		{
			uint16_t p2 = seeded();
			p1->m0 = -(uint64_t)p1->m0;
			consume(0);
			consume(942); /* @line944 */
			consume(p2);
		}
		consume(947); /* @line949 */
	}
	consume(950); /* @line952 */
	p3 = p1->m0 & 4;
	consume(954); /* @line956 */
	p2 = (uint32_t)p2 - (uint32_t)p3;
	consume(958); /* @line960 */
	struct record813 v4 = { (uint64_t)p2 - 108 };
	poison(&v4, 0);
	uint64_t v5 = function854((uint64_t)p1->m0 >> 49, (int16_t)0xffb3u, (uint32_t)p2 ^ 38, (uint32_t)p2 << 17, (uint64_t)v4.m0 / 105, 3, (int32_t)0xe48bb5d2u, (uint64_t)p3 & (uint64_t)p2);
	consume(966); /* @line968 */
	consume(p2);
	consume(p3);
	return (uint32_t)p3 ^ (uint32_t)p3;
}

static INLINE _Bool function984(int64_t p0, uint8_t p1, uint16_t p2, int8_t p3, uint16_t p4, uint64_t p5, int16_t p6, _Bool p7, int32_t p8, int8_t p9)
{
	consume(988); /* @line990 */
	if ((p6 & 16) && (p4 & 32)) {
		consume(991); /* @line993 */
		return p4 & 1;
	}
	consume(997); /* @line999 */
	p6 = p6;
	consume(1001); /* @line1003 */
	int16_t v10 = (uint32_t)p9 << 1;
	uint16_t v11 = seeded();
	if (p0 & 64) {
		{
			_Bool p3 = seeded();
			v10 = (uint32_t)p9 << 1;
			consume(1012); /* @line1014 */
		}
		consume(1019); /* @line1021 */
	}
	for (int32_t i0 = 0, limit = two; i0 < limit; i0++) {
		uint32_t v13 = (uint32_t)v10 + 9;
		int64_t v14 = (int64_t)0x7fffffffffffffffu;
		consume(1029); /* @line1031 */
		consume(v14 ^ (uint64_t)v14 >> 32);
	}
	int16_t v12 = function900(global828, &global816, (uint32_t)v10 << 3, p6 & 32);
	consume(1035); /* @line1037 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(p3);
	consume(p4);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(p6);
	consume(p8);
	consume(p9);
	consume(v10);
	consume(v11);
	consume(v12);
	return v11 & 64;
}

static INLINE uint8_t function1065(uint16_t p0, struct record813 p1, int64_t p2, struct record813 p3, struct record819 p4, uint8_t p5, uint32_t p6, const char *p7, int64_t p8, uint64_t p9, uint32_t p10, int16_t p11, int16_t p12)
{
	consume(1069); /* @line1071 */
	if (p6 & 8) {
		int8_t v13 = (int8_t)0x97u;
		uint32_t v14 = (uint32_t)p0 | (uint32_t)v13;
		consume(1077); /* @line1079 */
		consume(v14);
	}
	consume(1081); /* @line1083 */
	{
		int32_t p9 = seeded();
		int8_t v13 = (uint32_t)p4.m1 ^ 25;
		consume(1088); /* @line1090 */
		consume(p9);
		consume(v13);
	}
	int32_t v13[2][3] = { { p1.m0, p10, p9 }, { ~(uint32_t)p6, (uint64_t)p1.m0 / 23, (uint16_t)p0 >> 3 } };
	poison(&v13, 0);
	consume(1097); /* @line1099 */
	p8 = (uint64_t)p10 | (uint64_t)p5;
	consume(1101); /* @line1103 */
	_Bool v14 = function984(-(uint64_t)p5, (uint32_t)p0 & (uint32_t)p4.m1, (uint32_t)p8 + (uint32_t)p0, 2, (uint32_t)p10 | 111, (int64_t)p2 % 86, (uint32_t)p10 | 38, p8 & 8, ~(uint32_t)p0, (uint32_t)p12 * 56);
	consume(1106); /* @line1108 */
	consume(p0);
	consume(p1.m0 ^ (uint64_t)p1.m0 >> 32);
	consume(p3.m0 ^ (uint64_t)p3.m0 >> 32);
	consume(p4.m0);
	consume(p4.m1);
	consume(p5);
	consume(p6);
	consume(p9 ^ (uint64_t)p9 >> 32);
	consume(p10);
	consume(p11);
	return (uint32_t)p3.m0 - (uint32_t)(uint8_t)0xe3u;
}

OPAQUE uint64_t group1122(void)
{
	const char *v0 = seeded_text();
	uint32_t v1 = seeded();
	uint8_t v2 = seeded();
	int8_t v3 = seeded();
	uint16_t v4 = seeded();
	int32_t v5 = seeded();
	consume(1138); /* @line1140 */
	v4 = (uint32_t)v4 ^ 63;
	consume(1142); /* @line1144 */
	struct record819 v6 = { v2, (int32_t)v4 < (int32_t)v3 ? (uint32_t)v4 : 44 };
	consume(1147); /* @line1149 */
	int64_t v7 = v2;
	uint8_t v8 = function1065(-(uint32_t)v5, global816, -(uint64_t)v2, global816, (struct record819){ (int32_t)v5 < (int32_t)v1 ? (uint32_t)v5 : 26, (uint32_t)v4 - (uint32_t)v7 }, (uint32_t)v7 + (uint32_t)v6.m0, (uint8_t)v2 >> 2, v0, (int64_t)0x7fffffffffffffffu, v7, (int64_t)v7 >> 21, (uint32_t)v7 + 100, (uint32_t)v4 + 49);
	consume(1154); /* @line1156 */
	uint8_t v9 = function1065((uint8_t)v2 >> 4, (struct record813){ (uint8_t)v2 / 4 }, (uint16_t)v6.m0 >> 12, (struct record813){ v6.m1 }, global822, v8, (uint16_t)v6.m1 / 39, v0, (int64_t)0x7fffffffffffffffu, (uint64_t)v4 | 18, (int32_t)v6.m0 < (int32_t)v3 ? (uint32_t)v6.m0 : 15, (uint32_t)v1 | (uint32_t)v8, (uint32_t)v3 - (uint32_t)v4);
	consume(1159); /* @line1161 */
	consume(v1);
	consume(v2);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6.m0);
	consume(v6.m1);
	consume(v7 ^ (uint64_t)v7 >> 32);
	consume(v8);
	consume(v9);
	return (int64_t)v6.m0 < (int64_t)v8 ? (uint64_t)v6.m0 : 81;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "2651444886" });
	poison(&global816, 0);
	poison(&global822, 0);
	poison(&global828, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1122();
	}
	EXPECT("end", total);
}
