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

struct record703 {
	int16_t m0;
};

struct record703 global706 = { (int16_t)((int16_t)0x652au) };

struct record709 {
	int16_t m0 : 4;
	uint8_t m1;
	int32_t m2;
};

struct record715 {
	struct record703 *m0;
	int8_t m1;
	int16_t m2 : 9;
	int32_t m3 : 15;
	struct record709 m4[2];
	int16_t m5 : 11;
};

struct record715 global718 = { &global706, (int8_t)(60), (int16_t)(137), (int32_t)((int32_t)0x7fffffffu), { { (int16_t)((int16_t)0x94f8u), (uint8_t)(16), (int32_t)((int32_t)0x7fffffffu) }, { (int16_t)(5), (uint8_t)(76), (int32_t)(7) } }, (int16_t)((int16_t)0x2848u) };

struct base735 {
	int16_t b0;
	int16_t b1;
	OPAQUE base735(uint64_t p0, int64_t p1) : b0(p0), b1(p1)
	{
	}
	NOINLINE virtual ~base735()
	{
	}
	OPAQUE virtual uint64_t method730(int16_t p0, int8_t p1, uint32_t p2)
	{
		return 0;
	}
};

struct padding737 {
	int64_t unused = 0;
	virtual void nothing() {}
};

struct derived739 : padding737, base735 {
	uint32_t d0;
	int16_t d1;
	OPAQUE derived739(int16_t p0, int8_t p1) : base735(p1, p0), d0(p0), d1(p1)
	{
	}
	virtual ~derived739()
	{
		if (this->b0 & 32) { /* @line873 */
			consume(882); /* @line884 */
		}
		int32_t v1 = 31;
		uint16_t v2 = (uint32_t)v1 + (uint32_t)this->b0; /* @line889 */
		int8_t v3 = v1;
		consume(this->b0);
	}
};

static uint8_t function1181(int8_t p0, struct record715 *p1, struct record715 *p2, uint16_t p3, uint64_t p4, struct record715 &p5, uint8_t p6, struct record715 &p7, struct record715 &p8, int8_t p9)
{
	consume(1184); /* @line1186 */
	base735 v10 = base735((int64_t)p6 < (int64_t)p3 ? (uint64_t)p6 : 87, (int8_t)p0 >> 6);
	uint64_t v11 = v10.method730((uint32_t)p5.m4[1].m2 << 11, (uint32_t)v10.b0 ^ 8, (uint32_t)p3 & (uint32_t)p2->m3);
	derived739 v12 = derived739((uint32_t)p6 << 13, (uint32_t)v11 << 1);
	return 0;
}

OPAQUE uint64_t group1242(void)
{
	uint32_t v1 = seeded();
	uint8_t v4 = seeded();
	int32_t v5 = seeded();
	uint32_t v8 = v1;
	uint32_t v9 = seeded(); /* @line1341 */
	int32_t v10 = seeded(); /* @line1344 */
	{
		try {
			uint8_t v12 = function1181(-(uint32_t)v1, &global718, &global718, (uint16_t)0x8000u, (uint64_t)v10 + (uint64_t)v5, global718, (uint32_t)v8 << 3, global718, global718, (uint32_t)v9 * (uint32_t)v4);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "1156204738", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global706, 0);
	poison(&global718, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1242();
	}
	EXPECT("end", total);
}
