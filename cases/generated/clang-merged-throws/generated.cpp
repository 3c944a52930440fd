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

struct record1218 {
	uint16_t m0 : 15;
	uint16_t m1 : 13;
	int64_t m2 : 35;
};

static struct record1218 global1221 = { (uint16_t)((uint16_t)0xff5au), (uint16_t)((uint16_t)0xad11u), (int64_t)((int64_t)0x100000u) };

struct record1224 {
	int8_t m0 : 3;
	int64_t m1;
	uint64_t m2;
} __attribute__((packed));

struct record1224 global1227 = { (int8_t)((int8_t)0xcau), (int64_t)(226), (uint64_t)((uint64_t)0xdcb4e84cde65715au) };

struct record1230 {
	struct record1218 m0;
	struct record1224 *m1;
	int16_t m2 : 10;
	int32_t m3;
	int64_t m4[3];
	uint8_t m5[2][3];
};

struct record1230 global1233 = { { (uint16_t)((uint16_t)0x7fffu), (uint16_t)((uint16_t)0xcc0cu), (int64_t)((int64_t)0xfffffffffffffff8u) }, &global1227, (int16_t)((int16_t)0x7fffu), (int32_t)((int32_t)0xb20a9422u), { (int64_t)((int64_t)0x7fffffffffffffffu), (int64_t)((int64_t)0x8000000000000000u), (int64_t)((int64_t)0x3b69373fae08062u) }, { { (uint8_t)((uint8_t)0x80u), (uint8_t)((uint8_t)0xdfu), (uint8_t)((uint8_t)0x80u) }, { (uint8_t)((uint8_t)0xaeu), (uint8_t)(51), (uint8_t)(43) } } };

static INLINE uint64_t function1537(struct record1224 &p0, int32_t p1, int64_t p2, uint16_t p3, int32_t p4, uint8_t p5, struct record1224 &p6, int16_t p7)
{
	int64_t v8 = seeded();
	int64_t v9 = seeded();
	if (v9 & 2) {
		throw (struct record1218){ (uint16_t)((int64_t)v8 / 41), (uint16_t)((uint8_t)p5 >> 1), (int64_t)((uint64_t)p3 | (uint64_t)v9) }; /* @line1625 */
	}
	return 0;
}

static NOINLINE uint8_t function1653(struct record1230 *p0, uint32_t p1, struct record1218 &p2, uint8_t p3, const char *p4, struct record1224 &p5, struct record1218 &p6, uint64_t p7)
{
	uint32_t v8 = seeded();
	uint64_t v12 = function1537(global1227, (uint64_t)p7 >> 51, -(uint64_t)p2.m0, (uint16_t)0xff95u, (int64_t)p5.m1 >> 30, (uint8_t)p3 % 73, global1227, (uint32_t)p5.m0 + (uint32_t)p7);
	uint64_t v13 = function1537(global1227, (uint32_t)p6.m2 + (uint32_t)v12, ~(uint64_t)p6.m1, (uint16_t)0xff95u, (uint16_t)p6.m0 / 33, p2.m1, global1227, (uint32_t)v8 - (uint32_t)13);
	return (int32_t)p5.m1 < (int32_t)p1 ? (uint32_t)p5.m1 : 32;
}

static INLINE int8_t function1755(uint16_t p0, struct record1230 p1, int64_t p2, uint32_t p3, uint64_t p4)
{
	bool v5 = seeded();
	uint8_t v6 = function1653(&global1233, (uint32_t)0x9ae18524u, global1221, (uint32_t)p2 + (uint32_t)26, "literal", global1227, global1221, (int64_t)p1.m4[2] >> 11);
	return 0;
}

OPAQUE uint64_t group1877(void)
{
	int32_t v5 = seeded();
	{
		try {
			int8_t v8 = function1755((uint16_t)0xb060u, global1233, (int64_t)0xa61897232beef57du, (uint32_t)0xffffffdbu, (uint64_t)v5 + 114);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "3531939292", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1221, 0);
	poison(&global1227, 0);
	poison(&global1233, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1877();
	}
	EXPECT("end", total);
}
