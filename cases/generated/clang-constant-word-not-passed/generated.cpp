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

struct record1410 {
	int32_t m0;
	uint32_t m1;
};

struct record1416 {
	int32_t m0 : 18;
	int8_t m1;
	int32_t m2;
};

struct record1416 global1419 = { (int32_t)((int32_t)0xffffff49u), (int8_t)(118), (int32_t)(17) };

struct base1442 {
	int32_t b0;
	int8_t b1;
	NOINLINE base1442(int8_t p0, int8_t p1) : b0(p0), b1(p1)
	{
	}
	NOINLINE virtual ~base1442()
	{
	}
};

struct padding1444 {
	int64_t unused = 0;
	virtual void nothing() {}
};

struct derived1446 : padding1444, base1442 {
	int8_t d0;
	int64_t d1;
	OPAQUE derived1446(uint32_t p0, uint32_t p1) : base1442(p1, p0), d0(p0), d1(p1)
	{
	}
	virtual ~derived1446()
	{
	}
};

static NOINLINE uint32_t function1734(int32_t p0, int64_t p1, struct record1410 p2, uint16_t passes)
{
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2.m0);
	consume(p2.m1);
	return 0;
}

template <typename T> static INLINE uint16_t function1866(T t, uint8_t p0, struct record1416 *p1, int32_t p2, uint16_t p3, uint64_t p4, int64_t passes)
{
	do {
	} while (--passes);
	{
		try {
			uint32_t v12 = function1734(p1->m2, (uint16_t)p3 % 34, (struct record1410){ (int32_t)((int32_t)p2 >> 9), (uint32_t)((uint32_t)passes - 61) }, two);
		}
		catch (...) {
		}
	}
	return 0;
}

OPAQUE uint64_t group1974(void)
{
	int32_t v1 = seeded();
	int16_t v2 = seeded();
	ARRAY(uint16_t, v6, 2) = { (uint16_t)(v2), (uint16_t)((int16_t)v2 / 32) };
	poison(&v6, 0);
	derived1446 v7 = derived1446(-(uint32_t)v1, (int32_t)v2 < (int32_t)v2 ? (uint32_t)v2 : 77);
	uint64_t v8 = seeded();
	{
		try {
			uint16_t v9 = function1866<int32_t>((uint16_t)v6[1] >> 15, (uint32_t)v6[1] + (uint32_t)v7.d1, &global1419, (uint32_t)v1 ^ 21, v8, (int32_t)v7.b0 % 54, two);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "4292550327", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1419, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1974();
	}
	EXPECT("end", total);
}
