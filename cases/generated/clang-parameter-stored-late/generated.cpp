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

struct record1332 {
	uint8_t m0 : 6;
};

struct record1338 {
	int64_t m0 : 41;
	int32_t m1 : 17;
	int64_t m2;
	uint16_t m3 : 14;
};

struct record1338 global1341 = { (int64_t)(15), (int32_t)((int32_t)0x80000000u), (int64_t)((int64_t)0xffffffffffffff84u), (uint16_t)((uint16_t)0x20f7u) };

struct record1344 {
	struct record1338 *m0;
	int32_t m1;
	struct record1338 *m2;
	int64_t m3 : 44;
	struct record1332 m4;
	int32_t m5 : 5;
};

static struct record1344 global1347 = { &global1341, (int32_t)((int32_t)0xffffff3fu), &global1341, (int64_t)((int64_t)0x8000000000000000u), { (uint8_t)(94) }, (int32_t)(4) };

template <typename T> static INLINE uint16_t function1531(T t, int8_t p0, uint16_t p1, uint32_t p2)
{
	consume(1535); /* @line1537 */
	auto closure1541 = [&p1, &t, p0](uint64_t q0, int8_t q1) NOINLINE -> int8_t {
		consume(q1);
		consume(p1);
		return 0;
	};
	int8_t v4 = closure1541((int64_t)p1 < (int64_t)t ? (uint64_t)p1 : 59, p1);
	return 0;
}

template <typename T> static NOINLINE uint32_t function1636(T t, const char *p0, int32_t p1)
{
	VECTOR(uint64_t, v3, 2) = { (uint64_t)(p1), (uint64_t)((uint64_t)p1 << 8) };
	poison(&v3, 0);
	uint16_t v4 = (uint32_t)p1 - (uint32_t)(uint16_t)0xffa7u; /* @line1675 */
	uint16_t v6 = function1531<int64_t>(~(uint64_t)t, (uint32_t)t ^ 5, (uint32_t)t | (uint32_t)v3[1], (uint32_t)v4 - (uint32_t)v3[1]);
	return 0;
}

template <typename T> OPAQUE uint8_t function1713(T t, int32_t p0, uint32_t p1, int32_t p2)
{
	uint16_t v8 = seeded();
	{
		try {
			uint32_t v12 = function1636<int64_t>((uint16_t)v8 / 5, "literal", (uint32_t)p2 ^ (uint32_t)(int32_t)0xb83ab47au);
		}
		catch (...) {
		}
	}
	return 0;
}

template <typename T> extern int8_t function1776(T t, int16_t p0, struct record1344 &p1, struct record1344 p2, struct record1338 &p3)
{
	int8_t v5 = seeded();
	{
		try {
			uint8_t v8 = function1713<uint8_t>((uint32_t)p0 ^ (uint32_t)p1.m5, -(uint32_t)t, (uint32_t)v5 + 61, (int32_t)0xf822u);
		}
		catch (...) {
		}
	}
	return 0;
}

OPAQUE uint64_t group1901(void)
{
	uint64_t v2 = seeded();
	int64_t v3 = seeded();
	uint16_t v4 = seeded();
	int8_t v8 = seeded();
	uint32_t v12 = (uint32_t)0xcb54d965u;
	uint32_t v14 = seeded();
	{
		try {
			int8_t v15 = function1776<int16_t>((uint32_t)v8 << 10, ~(uint32_t)v14, global1347, (struct record1344){ &global1341, (int32_t)((uint32_t)v2 + (uint32_t)23), &global1341, (int64_t)((uint16_t)v4 / 51), { (uint8_t)((int32_t)v3 < (int32_t)v4 ? (uint32_t)v3 : 39) }, (int32_t)((int32_t)v12 < (int32_t)v12 ? (uint32_t)v12 : 73) }, global1341);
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
	poison(&global1341, 0);
	poison(&global1347, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1901();
	}
	EXPECT("end", total);
}
