#include "subject.h"

#ifdef __clang__
static volatile int two = 2;
#else
enum { two = 2 };
#endif

struct record3 {
	int32_t m0;
	int16_t m1 : 9;
	int16_t m2;
};

struct record3 global6 = { (int32_t)0x9c39b40eu, (int16_t)0x5959u, (int16_t)0x5f7du };

struct record9 {
	uint64_t m0 : 56;
	int64_t m1;
	uint64_t m2;
};

static struct record9 global12 = { (uint64_t)0x39a44087ff144c33u, 4, (uint64_t)0xb1ef5350ab6bf020u };

struct record15 {
	uint8_t m0;
	uint8_t m1 : 3;
	uint32_t m2;
	struct record3 *m3;
	struct record3 *m4;
	uint16_t m5 : 9;
};

struct record15 global18 = { (uint8_t)0x80u, 3, (uint32_t)0x10000000u, &global6, &global6, (uint16_t)0x7fffu };

static INLINE uint32_t function41(struct record15 *p0, int64_t p1, struct record15 p2, uint64_t p3, int32_t p4)
{
	for (int32_t i0 = 0, limit = two; i0 < limit; i0++) {
		if (p2.m5 & 8) {
			struct record15 v6 = { (uint32_t)i0 - (uint32_t)p2.m2, p2.m4->m1, (uint32_t)p2.m3->m2 << 22, &global6, &global6, -(uint32_t)p4 };
			poison(&v6, 0);
		}
		p4 = (uint32_t)p3 ^ (uint32_t)(int32_t)0x7fffffffu;
		consume(80); /* @line82 */
		consume(i0);
	}
	return 0;
}

extern int32_t function104(struct record9 *p0, int64_t p1, uint16_t p2)
{
	uint32_t v6 = function41(&global18, p2, global18, (uint64_t)p2 + 61, (uint64_t)p0->m0 >> 41);
	return 0;
}

static INLINE uint32_t function173(int16_t p0, const char *p1, _Bool p2)
{
	struct record9 v3 = { (int64_t)p0 < (int64_t)p2 ? (uint64_t)p0 : 70, (_Bool)p2 / 5, (uint64_t)p0 - (uint64_t)(uint64_t)0xe1d1a43au };
	poison(&v3, 0);
	int32_t v4 = function104(&global12, (uint64_t)v3.m1 ^ (uint64_t)(int64_t)0x8000000000000000u, -(uint32_t)p2);
	return 0;
}

static INLINE int16_t function229(int32_t p0, int32_t p1)
{
	uint32_t v4 = function173((uint32_t)p0 << 4, "literal", p1 & 2);
	return 0;
}

OPAQUE uint64_t group304(void)
{
	uint16_t v5 = seeded();
	int16_t v7 = function229((uint32_t)v5 << 6, v5);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "3846397480" });
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group304();
	}
	EXPECT("end", total);
}
