#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

#if __has_include(<bits/c++config.h>)
#include <array>
#include <vector>
#define ARRAY(type, name, length) std::array<type, length> name
#define VECTOR(type, name, length) std::vector<type> name
#else
#define ARRAY(type, name, length) type name[length]
#define VECTOR ARRAY
#endif

static volatile int two = 2;

struct record3 {
	int16_t m0;
	uint16_t m1;
};

struct record3 global6 = { (int16_t)(31), (uint16_t)((uint16_t)0x7fffu) };

struct record9 {
	uint8_t m0;
	bool m1;
};

static struct record9 global12 = { (uint8_t)((uint8_t)0x80u), (bool)((bool)0x1u) };

struct record15 {
	int8_t m0;
	struct record3 *m1;
	int32_t m2 : 3;
	int32_t m3 : 19;
	int64_t m4;
	struct record9 *m5;
};

static struct record15 global18 = { (int8_t)(14), &global6, (int32_t)((int32_t)0x2563b116u), (int32_t)((int32_t)0xfba06322u), (int64_t)((int64_t)0x4d2505b0f73c7697u), &global12 };

static __thread uint64_t per_thread30 = (uint64_t)0x3815a3a8a5b33342u;

static NOINLINE int8_t function300(struct record3 p0, int32_t p1, int32_t p2, int16_t passes)
{
	for (uint32_t i0 = 0; i0 < 3; i0++) {
		p2 = (uint32_t)p1 ^ (uint32_t)p0.m0; /* @line327 */
		per_thread30 = (uint64_t)p1 << 22;
		consume(329); /* @line331 */
	}
	consume(p0.m0);
	consume(p1);
	consume(p2);
	return 0;
}

static NOINLINE bool function435(int8_t p0, const char *p1, int32_t p2, struct record15 &p3, int32_t p4, int16_t p5, int64_t p6, struct record15 p7, int32_t p8, struct record9 *p9, uint8_t p10, uint32_t p11, uint16_t p12)
{
	{
		try {
			int8_t v16 = function300((struct record3){ (int16_t)(p6), (uint16_t)((uint32_t)p2 - (uint32_t)p5) }, (int16_t)p5 / 11, (uint32_t)p5 - (uint32_t)(int32_t)0x5540977du, two);
		}
		catch (...) {
		}
	}
	return 0;
}

static INLINE uint64_t function535(int32_t p0, struct record3 *p1, int32_t p2, uint16_t p3, struct record15 *p4, struct record3 &p5, int8_t p6, int16_t p7)
{
	bool v8 = function435((int8_t)p6 >> 7, "literal", (int32_t)0x20000000u, global18, (int32_t)p2 >> 29, (int16_t)0x8000u, (int32_t)p2 % 51, global18, (int32_t)p2 >> 25, &global12, (uint32_t)p5.m0 * 78, p2, ~(uint32_t)p0);
	return 0;
}

OPAQUE uint64_t group621(void)
{
	uint8_t v1 = seeded();
	int8_t v8 = seeded();
	uint32_t v9 = seeded();
	{
		try {
			uint64_t v10 = function535((uint32_t)v8 ^ (uint32_t)v9, &global6, (int32_t)0x100000u, (uint8_t)v1 / 78, &global18, global6, (int8_t)0xe7u, v1);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "2232729316", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	poison(&per_thread30, 0);
	while (next_round() <= 2) {
		total = total * 31 + group621();
	}
	EXPECT("end", total);
}
