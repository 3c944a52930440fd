#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record851 {
	int32_t m0;
	int32_t m1;
	uint16_t m2;
};

static struct record851 global854 = { (int32_t)0xe80eedcau, 30, (uint16_t)0x8000u };

struct record857 {
	uint16_t m0;
	int32_t m1;
};

struct record857 global860 = { (uint16_t)0x8502u, (int32_t)0x7d0u };

struct record863 {
	struct record851 m0[2];
	uint64_t m1[2][2];
	int16_t m2 : 3;
	int16_t m3 : 6;
	uint16_t m4;
	int8_t m5;
};

static struct record863 global866 = { { { (int32_t)0xffffff78u, 11, 217 }, { (int32_t)0x7fffffffu, (int32_t)0xe5edf5f3u, (uint16_t)0xf499u } }, { { (uint64_t)0x4ca13710c4d0aa14u, (uint64_t)0xb58710b321c88a40u }, { (uint64_t)0xffffffffffffff91u, (uint64_t)0x94bd6702d08b51edu } }, (int16_t)0x8000u, 16, (uint16_t)0xff62u, (int8_t)0xbau };

static uint16_t global869[3] = { (uint16_t)0x7fffu, (uint16_t)0xffd9u, (uint16_t)0xb450u };

static bool global872 = (bool)0x1u;

static int16_t function891(uint64_t p0, uint16_t p1, struct record863 *p2, int16_t p3, bool p4, uint8_t p5)
{
	consume(894); /* @line896 */
	switch ((uint32_t)(p5) % 2) { /* @line898 */
		case 0: {
			global866.m1[0][0] = (int16_t)p3 / 83;
			consume(900); /* @line902 */
		}
		default: {
			p5 = (uint32_t)p0 | 42;
			break;
		}
	}
	uint8_t v6 = 20;
	int32_t v7 = (int32_t)p1 < (int32_t)p5 ? (uint32_t)p1 : 107;
	consume(916); /* @line918 */
	int64_t v8 = seeded();
	int64_t v9 = seeded();
	consume(923); /* @line925 */
	struct record851 v10 = { (int32_t)v9 < (int32_t)v7 ? (uint32_t)v9 : 34, (uint32_t)v9 << 25, (uint32_t)p3 - (uint32_t)(uint16_t)0x8000u };
	struct record851 v11 = { (int32_t)v10.m0 >> 9, (uint32_t)v10.m0 | 77, (uint32_t)v8 + (uint32_t)p0 };
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p2->m0[0].m1);
	consume(p2->m1[0][1] ^ (uint64_t)p2->m1[0][1] >> 32);
	consume(p2->m3);
	consume(p2->m0[0].m2);
	consume(p3);
	consume(p4);
	consume(v6);
	consume(v7);
	consume(v8 ^ (uint64_t)v8 >> 32);
	consume(v9 ^ (uint64_t)v9 >> 32);
	consume(v10.m0);
	consume(v10.m2);
	consume(v10.m1);
	consume(v11.m1);
	consume(v11.m0);
	consume(v11.m2);
	return (uint32_t)v8 - (uint32_t)v8;
}

OPAQUE uint32_t function953(struct record857 *p0, int16_t p1)
{
	consume(956); /* @line958 */
	if ((p1 & 64) && (p0->m0 & 2)) {
		consume(960); /* @line962 */
		return (uint32_t)p0->m1 << 27;
	}
	for (int32_t i0 = 0; i0 < two; i0++) {
		global869[0] = (uint32_t)p1 - (uint32_t)29;
		consume(0);
		consume(970); /* @line972 */
		if (p1 & 4) {
			struct record857 v3 = { (int32_t)i0 >> 9, p0->m1 };
			poison(&v3, 0);
			uint16_t v4 = i0;
			int32_t v5 = 15; /* @line979 */
			consume(982); /* @line984 */
			consume(v5);
		}
		consume(989); /* @line991 */
		consume(i0);
	}
	consume(993); /* @line995 */
	switch ((uint32_t)((int32_t)p0->m0 < (int32_t)p1 ? (uint32_t)p0->m0 : 44) % 3) {
		case 0: {
			p1 = (uint32_t)p0->m1 << 11;
			consume(997); /* @line999 */
		}
		case 1: {
			p0->m1 = (int32_t)p0->m1 / 68;
			consume(0);
			consume(1004); /* @line1006 */
			break;
		}
		default: {
			p1 = -(uint32_t)p1;
			consume(1010); /* @line1012 */
			break;
		}
	}
	consume(1016); /* @line1018 */
	p1 = (uint32_t)p0->m1 + (uint32_t)p0->m1;
	int64_t v2 = (int64_t)0xe776u; /* @line1020 */
	int16_t v3 = function891((uint64_t)0x7fffffffffffffffu, (uint32_t)p1 << 7, &global866, (uint32_t)p1 + 34, p1 & 4, (uint32_t)v2 + 18);
	consume(1025); /* @line1027 */
	int16_t v4 = function891((uint64_t)0x7fffffffffffffffu, (int32_t)v2 < (int32_t)p1 ? (uint32_t)v2 : 83, &global866, (uint32_t)v3 ^ 40, v3 & 32, p0->m1);
	consume(1030); /* @line1032 */
	consume(p0->m1);
	consume(p0->m0);
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3);
	return (int32_t)v2 < (int32_t)v2 ? (uint32_t)v2 : 119;
}

static INLINE int64_t function1044(int8_t p0, uint8_t p1, uint64_t p2)
{
	consume(1047); /* @line1049 */
	global854.m0 = (uint8_t)p1 / 26;
	consume(1052); /* @line1054 */
	{
		uint8_t again = 0;
		start1055:;
		{
			if (again & 8) {
				goto end1055;
			}
			if (p0 & 32) {
				consume(1065); /* @line1067 */
				goto end1055;
			}
			consume(1070); /* @line1072 */
		}
		if (!again++)
			goto start1055;
		end1055:;
	}
	switch ((uint32_t)((uint32_t)p0 << 6) % 3) {
		case 0: {
			p0 = p0;
		}
		case 1: {
			global872 = p1 & 64;
			consume(1086); /* @line1088 */
			break;
		}
		default: {
			global860.m0 = (uint64_t)p2 >> 35;
			consume(0);
			consume(1093); /* @line1095 */
			break;
		}
	}
	p1 = (uint32_t)p1 | (uint32_t)p0;
	for (uint16_t i0 = 0; i0 < 2; i0++) {
		if (p0 & 32) {
			int8_t v4 = (uint32_t)p1 ^ (uint32_t)p2;
			uint16_t v5 = (uint16_t)0xff3au;
			if (p1 & 32) {
				consume(1107); /* @line1109 */
				continue;
			}
			consume(1112); /* @line1114 */
			consume(v4);
			consume(v5);
		}
		consume(1117); /* @line1119 */
		consume(i0);
	}
	uint32_t v3 = function953(&global860, (int16_t)0x7fffu);
	consume(1126); /* @line1128 */
	consume(p1);
	consume(p2 ^ (uint64_t)p2 >> 32);
	consume(v3);
	return ~(uint64_t)p2;
}

static int16_t function1138(const char *p0, uint16_t p1)
{
	consume(1141); /* @line1143 */
	{
		uint32_t p1 = seeded();
		p1 = -(uint32_t)p1;
		uint32_t v2 = (uint32_t)p1 / 92; /* @line1148 */
		consume(1151); /* @line1153 */
		consume(p1);
		consume(v2);
	}
	uint8_t v2 = (uint32_t)p1 + 2; /* @line1160 */
	uint32_t v3 = (uint32_t)v2 - (uint32_t)(uint32_t)0x7fffffffu;
	int32_t v4 = seeded();
	consume(1167); /* @line1169 */
	int64_t v5 = function1044(v2, p1, v3);
	consume(1172); /* @line1174 */
	consume(p1);
	consume(v2);
	consume(v3);
	return (uint32_t)p1 + (uint32_t)(int16_t)0xffa4u;
}

OPAQUE uint64_t group1181(void)
{
	consume(1184); /* @line1186 */
	const char *v0 = seeded_text();
	uint64_t v1 = seeded();
	uint32_t v2 = seeded();
	int64_t v3 = seeded();
	int8_t v4 = seeded();
	uint8_t v5 = seeded();
	consume(1200); /* @line1202 */
	int64_t v6 = (int64_t)v1 < (int64_t)v4 ? (uint64_t)v1 : 7;
	int16_t v7 = v1;
	consume(1207); /* @line1209 */
	for (uint32_t i0 = 0; i0 < 2; i0++) {
		{
			int64_t v5 = seeded();
			if (i0 & 4) {
				consume(1214); /* @line1216 */
				continue;
			}
			consume(1219); /* @line1221 */
			uint8_t v9[3] = { (int64_t)v6 / 101, (int16_t)v7 >> 7, (int64_t)v6 >> 32 };
			poison(&v9, 0);
			consume(1225); /* @line1227 */
			consume(v5 ^ (uint64_t)v5 >> 32);
		}
		struct record863 v9 = { { { (uint32_t)v5 * 70, ~(uint32_t)v5, (int64_t)v6 % 36 }, { (uint32_t)v5 + (uint32_t)(int32_t)0xb59451dfu, (int64_t)v6 % 109, (uint32_t)v2 + 38 } }, { { (uint64_t)v6 << 58, (int64_t)i0 < (int64_t)v4 ? (uint64_t)i0 : 37 }, { (int16_t)v7 >> 9, (uint64_t)v1 >> 46 } }, ~(uint32_t)i0, (uint32_t)i0 ^ (uint32_t)v5, ~(uint32_t)v1, (uint32_t)v4 - 118 };
		poison(&v9, 0);
		consume(1236); /* @line1238 */
		consume(i0);
	}
	consume(1240); /* @line1242 */
	uint64_t v8 = (uint64_t)v1 - (uint64_t)(uint64_t)0x8000000000000000u; /* @line1243 */
	bool v9 = v7 & 8;
	struct record857 v10 = { ~(uint32_t)v8, (uint32_t)v9 ^ (uint32_t)(int32_t)0x747du };
	int16_t v11 = function1138(v0, (uint16_t)0x9d43u);
	consume(1252); /* @line1254 */
	int16_t v12 = function1138(v0, (uint16_t)0x9d43u);
	consume(1257); /* @line1259 */
	consume(v1 ^ (uint64_t)v1 >> 32);
	consume(v2);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v4);
	consume(v6 ^ (uint64_t)v6 >> 32);
	consume(v7);
	consume(v9);
	consume(v10.m0);
	consume(v10.m1);
	consume(v11);
	consume(v12);
	return (int16_t)v7 / 43;
}

void run_generated(void)
{
	char seed[] = "1807821595", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global854, 0);
	poison(&global860, 0);
	poison(&global866, 0);
	poison(&global869, 0);
	poison(&global872, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1181();
	}
	EXPECT("end", total);
}
