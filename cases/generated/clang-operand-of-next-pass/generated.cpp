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

struct record1330 {
	uint64_t m0;
	int32_t m1;
	uint8_t m2;
};

static struct record1330 global1333 = { (uint64_t)((uint64_t)0x7187u), (int32_t)(9), (uint8_t)(72) };

struct record1336 {
	int8_t m0;
	uint64_t m1 : 53;
};

struct record1336 global1339 = { (int8_t)(0), (uint64_t)((uint64_t)0x7fffffffffffffffu) };

struct record1342 {
	uint8_t m0 : 3;
	uint64_t m1 : 18;
	int32_t m2;
	uint64_t m3;
	uint32_t m4 : 17;
	int64_t m5 : 3;
};

static struct record1342 global1345 = { (uint8_t)(4), (uint64_t)((uint64_t)0xba39399b12b7aba4u), (int32_t)((int32_t)0x7fffffffu), (uint64_t)((uint64_t)0x42865cb599b17d74u), (uint32_t)(204), (int64_t)((int64_t)0xea808d2f4731a279u) };

template <typename T> OPAQUE uint16_t function1661(T t, uint64_t p0, uint16_t p1, uint64_t p2, uint8_t p3, struct record1342 &p4, uint64_t p5, uint64_t p6, double p7, const char *p8, int64_t p9, uint64_t p10, int32_t p11, struct record1330 p12)
{
	consume(1665); /* @line1667 */
	if (p2 & 8) {
		p11 = (uint32_t)p4.m1 - (uint32_t)t;
		consume(1671); /* @line1673 */
		consume(1681); /* @line1683 */
	}
	{
		uint8_t again = 0;
		start1686:;
		{
			if (p5 & 1) {
				goto end1686;
			}
			int64_t v15 = (uint64_t)p1 ^ (uint64_t)p11;
			int8_t v16 = (uint32_t)p5 ^ 13; /* @line1698 */
			consume(1701); /* @line1703 */
			consume(again);
			consume(v15 ^ (uint64_t)v15 >> 32);
		}
		if (!again++)
			goto start1686;
		end1686:;
	}
	return p3;
}

template <typename T> static INLINE int64_t function1751(T t, int64_t p0, struct record1336 &p1, uint32_t p2, struct record1330 &p3, int64_t p4, struct record1330 p5)
{
	consume(1755); /* @line1757 */
	{
		uint8_t again = 0;
		start1759:;
		{
			if (p1.m1 & 4) {
			}
		}
		end1759:;
	}
	uint64_t v7 = (uint64_t)0xefc1950f184aa14bu; /* @line1784 */
	uint16_t v9 = (uint32_t)p3.m2 + (uint32_t)p0;
	int8_t v11 = seeded();
	uint16_t v12 = function1661<int8_t>((int64_t)p4 / 101, (uint8_t)p3.m2 / 110, (int32_t)v11 < (int32_t)p2 ? (uint32_t)v11 : 118, (uint64_t)p1.m1 << 25, (uint32_t)p5.m0 ^ (uint32_t)v7, global1345, (uint16_t)v9 >> 8, (uint64_t)p4 << 54, 60.5, "literal", (int64_t)0x8000000000000000u, -(uint64_t)v11, (uint32_t)p0 ^ (uint32_t)p3.m0, global1333);
	consume(1821); /* @line1823 */
	{
		try {
			uint16_t v13 = function1661<int32_t>((uint32_t)p5.m2 << 28, v9, (uint32_t)v7 << 7, (uint16_t)v12 / 13, (int8_t)v11 / 27, global1345, (int64_t)p0 / 8, -(uint64_t)p3.m1, 95.5, "literal", (int64_t)0x8000000000000000u, -(uint64_t)v7, (int8_t)p1.m0 >> 7, (struct record1330){ (uint64_t)((int64_t)v12 < (int64_t)v12 ? (uint64_t)v12 : 37), (int32_t)(p1.m0), (uint8_t)((uint64_t)p5.m0 % 83) });
		}
		catch (...) {
		}
	}
	return 0;
}

template <typename T> OPAQUE int8_t function1869(T t, uint64_t p0, struct record1336 *p1, int16_t p2, struct record1336 *p3)
{
	int16_t v6 = (int16_t)0x58c4u;
	int64_t v7 = function1751<int8_t>(p3->m1, (uint64_t)p1->m0 ^ (uint64_t)(int64_t)0xe3e7787c3d199f8eu, global1339, (int16_t)v6 / 91, global1333, (int8_t)p1->m0 >> 4, global1333);
	return 0;
}

OPAQUE uint64_t group1943(void)
{
	uint16_t v1 = seeded();
	int64_t v4 = seeded();
	int16_t v5 = seeded();
	{
		try {
			int8_t v6 = function1869<uint32_t>((int32_t)v5 < (int32_t)v1 ? (uint32_t)v5 : 33, ~(uint64_t)v4, &global1339, v1, &global1339);
		}
		catch (...) {
		}
	}
	consume(v5);
	return v1;
}

extern "C" void run_generated(void)
{
	char seed[] = "1644164096", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1333, 0);
	poison(&global1339, 0);
	poison(&global1345, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1943();
	}
	EXPECT("end", total);
}
