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

struct record1381 {
	uint8_t m0 : 6;
	int16_t m1;
};

static struct record1381 global1384 = { (uint8_t)((uint8_t)0xa2u), (int16_t)((int16_t)0x7caau) };

struct record1387 {
	uint8_t m0;
	uint16_t m1;
	uint64_t m2 : 17;
};

static struct record1387 global1390 = { (uint8_t)((uint8_t)0x80u), (uint16_t)((uint16_t)0x270fu), (uint64_t)((uint64_t)0xa7eee3f5ce2246b9u) };

struct record1393 {
	int64_t m0;
	int64_t m1;
	uint32_t m2 : 27;
	int8_t m3;
	int32_t m4 : 24;
	int32_t m5 : 16;
};

struct record1393 global1396 = { (int64_t)((int64_t)0xeb1907b60893e052u), (int64_t)((int64_t)0xffffffffffffff3eu), (uint32_t)((uint32_t)0xffffff86u), (int8_t)(127), (int32_t)((int32_t)0xffffff40u), (int32_t)((int32_t)0x80000000u) };

OPAQUE int64_t function1744(struct record1381 &p0, struct record1381 *p1, uint16_t p2, uint64_t passes)
{
	auto closure1768 = [passes, &p2](int16_t q0, int64_t q1) -> bool {
		p2 = (uint32_t)q0 ^ (uint32_t)2;
		consume(q1 ^ (uint64_t)q1 >> 32);
		consume(p2);
		return 0;
	};
	bool v4 = closure1768((uint32_t)p1->m1 << 11, p2);
	consume(1791); /* @line1793 */
	return 0;
}

template <typename T> OPAQUE int16_t function1911(T t, struct record1381 &p0, uint64_t p1, struct record1393 &p2, struct record1387 p3, struct record1381 *p4, int16_t p5, int16_t p6, int64_t p7, int8_t p8, uint8_t p9, uint32_t p10, uint16_t p11, uint64_t p12)
{
	{
		try {
			int64_t v15 = function1744(global1384, p4, (uint32_t)p0.m0 * (uint32_t)p1, two);
		}
		catch (...) {
		}
	}
	return 0;
}

OPAQUE uint64_t group2026(void)
{
	int16_t v1 = seeded();
	int64_t v2 = seeded();
	int32_t v3 = seeded();
	uint8_t v5 = seeded();
	ARRAY(uint8_t, v6, 3) = { (uint8_t)((uint32_t)v3 + 66), (uint8_t)((uint32_t)v5 * 53), (uint8_t)((int32_t)v2 < (int32_t)v2 ? (uint32_t)v2 : 102) };
	poison(&v6, 0);
	uint32_t v7 = (uint32_t)v3 ^ 87; /* @line2073 */
	{
		try {
			int16_t v10 = function1911<int8_t>((uint32_t)v7 >> 9, global1384, (uint64_t)v5 << 19, global1396, global1390, &global1384, (uint32_t)v6[1] << 13, (int32_t)v3 / 57, (uint64_t)v1 ^ (uint64_t)v5, (int16_t)v1 >> 10, (uint32_t)v7 ^ (uint32_t)127, (uint8_t)v6[1] % 14, 20, (uint8_t)v6[1] % 109);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "4104577227", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1384, 0);
	poison(&global1390, 0);
	poison(&global1396, 0);
	while (next_round() <= 2) {
		total = total * 31 + group2026();
	}
	EXPECT("end", total);
}
