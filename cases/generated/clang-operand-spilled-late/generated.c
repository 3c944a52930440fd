#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record887 {
	uint32_t m0;
	uint32_t m1 : 16;
	uint8_t m2;
};

struct record887 global890 = { (uint32_t)0xbca221d7u, 0, (uint8_t)0x80u };

struct record893 {
	uint8_t m0 : 4;
	uint32_t m1;
};

static struct record893 global896 = { (uint8_t)0xd8u, (uint32_t)0x98c1c780u };

struct record899 {
	int32_t m0;
	uint64_t m1 : 43;
	struct record893 m2;
	struct record887 m3[2];
	int64_t m4 : 11;
	uint32_t m5 : 22;
};

struct record899 global902 = { (int32_t)0xc3beb65fu, (uint64_t)0x40000u, { (uint8_t)0x80u, (uint32_t)0xad8d8805u }, { { (uint32_t)0x100000u, (uint32_t)0xead14061u, 1 }, { 4, (uint32_t)0xe46b4bc1u, 2 } }, (int64_t)0x8000000000000000u, (uint32_t)0x72a4a6b6u };

static INLINE uint8_t function1114(int64_t p0, int16_t p1)
{
	consume(1117); /* @line1119 */
	struct record887 v2 = { ~(uint32_t)p0, (uint32_t)p1 + (uint32_t)p0, (int32_t)p0 < (int32_t)p1 ? (uint32_t)p0 : 73 };
	global896.m0 = -(uint32_t)v2.m1; /* @line1124 */
	{
		int8_t p1 = seeded();
		uint8_t v3 = (int64_t)p0 % 28;
		consume(1129); /* @line1131 */
		{
			uint64_t v2 = seeded();
			uint32_t v4 = v2;
			int64_t v5 = (uint64_t)v2 / 95; /* @line1136 */
			int64_t v6 = v3;
			consume(1141); /* @line1143 */
			consume(v2 ^ (uint64_t)v2 >> 32);
			consume(v4);
			consume(v5 ^ (uint64_t)v5 >> 32);
			consume(v6 ^ (uint64_t)v6 >> 32);
		}
		consume(1152); /* @line1154 */
		consume(p1);
		consume(v3);
	}
	uint8_t v3 = seeded();
	consume(1160); /* @line1162 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(v2.m0);
	consume(v2.m1);
	consume(v2.m2);
	consume(v3);
	return p1;
}

static INLINE int32_t function1179(struct record887 *p0, struct record893 *p1, struct record899 p2, struct record899 *p3, int16_t p4, struct record893 p5)
{
	consume(1182); /* @line1184 */
	{
		{
			if (p0->m0 & 1) {
				consume(1191); /* @line1193 */
				goto end1186;
			}
		}
		end1186:;
	}
	consume(1216); /* @line1218 */
	uint8_t v7 = function1114((uint64_t)p4 ^ (uint64_t)(int64_t)0x7fffffffffffffffu, p2.m1);
	consume(1234); /* @line1236 */
	uint8_t v8 = seeded();
	consume(p3->m3[0].m1);
	consume(p3->m3[1].m2);
	consume(p3->m2.m0);
	consume(p3->m3[1].m1);
	consume(p4);
	consume(v7);
	consume(v8);
	return (int32_t)p5.m0 < (int32_t)p0->m0 ? (uint32_t)p5.m0 : 41;
}

OPAQUE uint64_t group1261(void)
{
	consume(1264); /* @line1266 */
	const char *v0 = seeded_text();
	uint8_t v1 = seeded();
	int16_t v2 = seeded();
	uint64_t v3 = seeded();
	int64_t v4 = seeded();
	int8_t v5 = seeded();
	v5 = (uint32_t)v4 << 1;
	consume(1305); /* @line1307 */
	int64_t v6 = (uint64_t)v4 + (uint64_t)27;
	int32_t v7 = seeded();
	uint32_t v8 = (int32_t)v7 % 2; /* @line1312 */
	consume(1315); /* @line1317 */
	int32_t v9 = (int32_t)v6 < (int32_t)v3 ? (uint32_t)v6 : 79;
	{
		uint8_t again = 0;
		start1320:;
		{
			if (v8 & 4) {
				goto end1320;
			}
			int32_t v11 = v7;
			v3 = (uint64_t)v11 ^ (uint64_t)v4;
			consume(1333); /* @line1335 */
			consume(again);
			consume(v11);
		}
		if (!again++)
			goto start1320;
		end1320:;
	}
	int32_t v10 = function1179(&global890, &global896, global902, &global902, (uint32_t)v1 << 5, (struct record893){ (int32_t)v9 % 37, (uint32_t)v6 ^ 74 });
	consume(1343); /* @line1345 */
	consume(v1);
	consume(v2);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5);
	consume(v6 ^ (uint64_t)v6 >> 32);
	consume(v8);
	consume(v9);
	return (uint64_t)v10 << 23;
}

void run_generated(void)
{
	char seed[] = "2021580958", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global890, 0);
	poison(&global896, 0);
	poison(&global902, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1261();
	}
	EXPECT("end", total);
}
