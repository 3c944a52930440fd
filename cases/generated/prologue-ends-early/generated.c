#include "subject.h"

struct record853 {
	uint16_t m0 : 8;
} __attribute__((packed));

struct record853 global856 = { 806 };

struct record859 {
	uint64_t m0;
	int64_t m1 : 13;
	int64_t m2 : 17;
	uint64_t m3;
};

struct record859 global862 = { (uint64_t)0x1e5edf1d22a95b50u, (int64_t)0x7fffffffffffffffu, 420, (uint64_t)0x7fffffffffffffffu };

struct record865 {
	struct record853 *m0;
	int8_t m1;
	uint8_t m2;
	int8_t m3;
	int32_t m4 : 8;
	int64_t m5 : 62;
} __attribute__((packed));

static struct record865 global868 = { &global856, (int8_t)0x80u, (uint8_t)0x80u, 98, (int32_t)0x7a8cu, (int64_t)0xffffffffffffffdcu };

static int32_t global877 = 2;

static int32_t function896(int64_t p0, int64_t p1, int16_t p2, struct record865 *p3, struct record853 p4, uint32_t p5, int16_t p6, struct record865 *p7, int32_t p8, const char *p9)
{
	return 0;
}

static INLINE int32_t function960(int32_t p0, struct record859 p1, struct record859 *p2, struct record853 p3, _Bool p4)
{
	consume(964); /* @line966 */
	if (p0 & 64) {
		global877 = (_Bool)p4 >> 1;
		consume(0);
		consume(969); /* @line971 */
	}
	consume(975); /* @line977 */
	int8_t v5 = (int32_t)p2->m1 < (int32_t)p1.m2 ? (uint32_t)p2->m1 : 113;
	int16_t v6 = (uint32_t)p0 - (uint32_t)p1.m1;
	uint8_t v7 = seeded();
	int16_t v8 = (int8_t)v5 % 78;
	int32_t v9 = v5;
	{
		uint16_t p3 = seeded();
		uint64_t v10 = v7;
		consume(992); /* @line994 */
		consume(p3);
	}
	consume(1000); /* @line1002 */
	int32_t v10 = function896((int64_t)v5 < (int64_t)p2->m3 ? (uint64_t)v5 : 79, (int64_t)p0 < (int64_t)p2->m1 ? (uint64_t)p0 : 29, (int32_t)v8 < (int32_t)v8 ? (uint32_t)v8 : 90, &global868, global856, (uint32_t)0xd1e825cau, (uint32_t)v8 * (uint32_t)p2->m1, &global868, (int32_t)p4 < (int32_t)p0 ? (uint32_t)p4 : 101, "literal");
	consume(1005); /* @line1007 */
	consume(p0);
	consume(p1.m0 ^ (uint64_t)p1.m0 >> 32);
	consume(p1.m2 ^ (uint64_t)p1.m2 >> 32);
	consume(p1.m3 ^ (uint64_t)p1.m3 >> 32);
	consume(p1.m1 ^ (uint64_t)p1.m1 >> 32);
	consume(p2->m1 ^ (uint64_t)p2->m1 >> 32);
	consume(p2->m0 ^ (uint64_t)p2->m0 >> 32);
	consume(p2->m3 ^ (uint64_t)p2->m3 >> 32);
	consume(p2->m2 ^ (uint64_t)p2->m2 >> 32);
	consume(p3.m0);
	consume(p4);
	consume(v5);
	consume(v7);
	consume(v8);
	consume(v9);
	consume(v10);
	return v9;
}

static INLINE uint64_t function1031(_Bool p0, struct record853 *p1, struct record859 p2, uint64_t p3)
{
	consume(1035); /* @line1037 */
	if (p1->m0 & 32) {
		{
			uint64_t p1 = seeded();
			uint8_t v4 = p2.m0;
			uint64_t v5 = seeded();
			consume(1045); /* @line1047 */
			consume(v4);
			consume(v5 ^ (uint64_t)v5 >> 32);
		}
		consume(1051); /* @line1053 */
		struct record853 v4 = { ~(uint32_t)p3 };
		poison(&v4, 0);
		consume(1057); /* @line1059 */
	}
	p3 = p0;
	consume(1061); /* @line1063 */
	p3 = p2.m2;
	consume(1065); /* @line1067 */
	int32_t v4 = function960(-(uint32_t)p2.m0, global862, &global862, global856, p3 & 2);
	consume(1070); /* @line1072 */
	int32_t v5 = function960((uint32_t)p1->m0 ^ (uint32_t)p2.m2, p2, &global862, global856, v4 & 32);
	consume(1075); /* @line1077 */
	consume(p1->m0);
	consume(p2.m0 ^ (uint64_t)p2.m0 >> 32);
	consume(p2.m1 ^ (uint64_t)p2.m1 >> 32);
	consume(p2.m3 ^ (uint64_t)p2.m3 >> 32);
	consume(p2.m2 ^ (uint64_t)p2.m2 >> 32);
	consume(v4);
	consume(v5);
	return -(uint64_t)v5;
}

extern uint16_t function1101(uint16_t p0, uint64_t p1, uint64_t p2, uint32_t p3, uint64_t p4, uint16_t p5, struct record865 p6, struct record865 p7, uint16_t p8, int32_t p9, struct record859 p10, uint16_t p11, int32_t p12)
{
	consume(1105); /* @line1107 */
	if (p9 & 16) {
		if (p7.m2 & 32) {
			int32_t v13 = (uint32_t)p7.m2 ^ (uint32_t)115;
			consume(1112); /* @line1114 */
			p0 = (int32_t)p4 < (int32_t)v13 ? (uint32_t)p4 : 49;
			consume(1116); /* @line1118 */
			consume(v13);
		}
		consume(1123); /* @line1125 */
		int8_t v13 = p5;
		uint64_t v14 = (uint64_t)p10.m1 * (uint64_t)p4;
		consume(1130); /* @line1132 */
		consume(v13);
		consume(v14 ^ (uint64_t)v14 >> 32);
	}
	if ((p9 & 16) && (p5 & 16)) {
		consume(1138); /* @line1140 */
		return (uint32_t)p9 << 3;
	}
	p9 = (uint32_t)p9 ^ (uint32_t)p6.m0->m0;
	consume(1145); /* @line1147 */
	if (p4 & 1) {
		if (p4 & 8) {
			struct record853 v13 = { (uint16_t)p8 >> 14 };
			poison(&v13, 0);
			consume(1153); /* @line1155 */
		}
		p9 = (int32_t)p1 < (int32_t)p2 ? (uint32_t)p1 : 63;
		consume(1157); /* @line1159 */
	}
	uint64_t v13 = function1031(p9 & 1, &global856, (struct record859){ (uint64_t)p5 + (uint64_t)(uint64_t)0x548b48f35f4d1934u, ~(uint64_t)p7.m0->m0, (uint64_t)p2 % 57, (uint16_t)p5 >> 6 }, (uint64_t)0xffffffffffffffdbu);
	consume(1165); /* @line1167 */
	consume(p0);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2 ^ (uint64_t)p2 >> 32);
	consume(p3);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5);
	consume(p6.m3);
	consume(p6.m5 ^ (uint64_t)p6.m5 >> 32);
	consume(p6.m4);
	consume(p6.m1);
	consume(p7.m1);
	consume(p7.m5 ^ (uint64_t)p7.m5 >> 32);
	consume(p7.m2);
	consume(p7.m0->m0);
	consume(p8);
	consume(p9);
	consume(p10.m0 ^ (uint64_t)p10.m0 >> 32);
	consume(p10.m1 ^ (uint64_t)p10.m1 >> 32);
	consume(p10.m2 ^ (uint64_t)p10.m2 >> 32);
	consume(p10.m3 ^ (uint64_t)p10.m3 >> 32);
	consume(p12);
	return (uint64_t)p1 >> 39;
}

OPAQUE uint64_t group1192(void)
{
	int16_t v1 = seeded();
	uint32_t v2 = seeded();
	uint8_t v3 = seeded();
	int32_t v4 = seeded();
	int16_t v6 = seeded();
	int16_t v7 = v6;
	uint8_t v9 = (int32_t)v4 >> 9;
	int32_t v10 = seeded();
	uint16_t v11 = function1101((uint32_t)v3 - 109, (uint64_t)v10 + (uint64_t)1, (int16_t)v6 >> 10, (int32_t)v4 >> 18, (uint64_t)v4 ^ (uint64_t)v7, (uint32_t)v7 << 7, global868, (struct record865){ &global856, (int32_t)v4 >> 15, v4, (uint32_t)v1 << 2, v6, v10 }, (uint32_t)v7 ^ (uint32_t)v2, (uint32_t)v3 + (uint32_t)v9, global862, (uint32_t)v10 ^ (uint32_t)v3, (int32_t)v3 < (int32_t)v3 ? (uint32_t)v3 : 80);
	uint16_t v12 = seeded();
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "971541484" });
	poison(&global856, 0);
	poison(&global862, 0);
	poison(&global868, 0);
	poison(&global877, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1192();
	}
	EXPECT("end", total);
}
