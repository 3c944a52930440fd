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

struct record3 {
	uint32_t m0;
	int8_t m1 : 2;
	int32_t m2;
};

struct record3 global6 = { (uint32_t)(28), (int8_t)(127), (int32_t)((int32_t)0x7fffffffu) };

struct record9 {
	int32_t m0;
	int64_t m1;
	int32_t m2;
	int16_t m3;
};

struct record9 global12 = { (int32_t)((int32_t)0x7fffffffu), (int64_t)(9), (int32_t)((int32_t)0xffffffb6u), (int16_t)((int16_t)0x372cu) };

struct record15 {
	int64_t m0;
	uint64_t m1;
	struct record3 m2[2];
	int32_t m3;
	uint64_t m4[2];
	int32_t m5;
} __attribute__((packed));

static struct record15 global18 = { (int64_t)(0), (uint64_t)((uint64_t)0x7fffffffffffffffu), { { (uint32_t)((uint32_t)0x7fffffffu), (int8_t)(30), (int32_t)((int32_t)0x80000000u) }, { (uint32_t)((uint32_t)0x8000u), (int8_t)(44), (int32_t)((int32_t)0x8000000u) } }, (int32_t)((int32_t)0x9c93e2eeu), { (uint64_t)((uint64_t)0x7fffffffffffffffu), (uint64_t)((uint64_t)0x3c8220cau) }, (int32_t)((int32_t)0xffffff7fu) };

struct base38 {
	int8_t b0;
	int32_t b1;
	NOINLINE base38(int32_t p0, int8_t p1) : b0(p0), b1(p1)
	{
	}
	virtual ~base38()
	{
	}
};

struct padding40 {
	int64_t unused = 0;
	virtual void nothing() {}
};

struct derived42 : padding40, base38 {
	int16_t d0;
	int8_t d1;
	NOINLINE derived42(uint8_t p0, int32_t p1) : base38(p1, p0), d0(p0), d1(p1)
	{
	}
	virtual ~derived42()
	{
		consume(this->d0);
	}
};

extern int16_t function213(int64_t p0, int8_t p1, uint32_t p2, int16_t p3, uint32_t p4, struct record3 p5)
{
	consume(216); /* @line218 */
	consume(246); /* @line248 */
	p2 = (uint32_t)p2 + 46; /* @line250 */
	consume(251); /* @line253 */
	auto closure256 = [&p2, p4, &p0](uint16_t q0, int32_t q1) NOINLINE -> int32_t {
		consume(q1);
		consume(p2);
		consume(p4);
		return 0;
	};
	int32_t v6 = closure256(p2, (uint32_t)p5.m0 - 87);
	consume(276); /* @line278 */
	for (uint32_t i0 = 0; i0 < 3; i0++) {
		struct record3 v8 = { (uint32_t)(v6), (int8_t)((uint32_t)p2 << 1), (int32_t)((uint32_t)p3 | (uint32_t)p3) };
		consume(283); /* @line285 */
		consume(i0);
		consume(v8.m0);
		consume(v8.m2);
		consume(v8.m1);
	}
	consume(290); /* @line292 */
	{
	}
	return 0;
}

OPAQUE uint16_t function318(struct record9 p0, struct record9 &p1)
{
	int16_t v2 = function213((int32_t)p1.m0 >> 22, (uint32_t)p1.m2 - (uint32_t)p0.m1, 16, (uint32_t)p0.m3 << 8, (int32_t)p0.m3 < (int32_t)p1.m0 ? (uint32_t)p0.m3 : 103, (struct record3){ (uint32_t)((int32_t)p1.m2 >> 12), (int8_t)((int16_t)p0.m3 >> 13), (int32_t)(p1.m2) });
	return 0;
}

template <typename T> static INLINE uint8_t function401(T t, uint32_t p0, int32_t p1, struct record3 *p2, int64_t p3)
{
	uint32_t v8 = seeded();
	uint32_t v9 = seeded();
	consume(479); /* @line481 */
	uint16_t v11 = function318(global12, global12);
	return 0;
}

template <typename T> static INLINE int8_t function518(T t, uint16_t p0, struct record15 &p1, struct record3 *p2, uint32_t p3)
{
	derived42 v5 = derived42((uint32_t)t + (uint32_t)76, (uint32_t)p1.m2[0].m1 | (uint32_t)p0);
	consume(544); /* @line546 */
	uint8_t v8 = function401<int16_t>((uint16_t)p0 >> 10, v5.b0, p0, &global6, (int64_t)0x9e8cu);
	return 0;
}

OPAQUE uint64_t group571(void)
{
	uint8_t v2 = seeded();
	int32_t v3 = seeded();
	int8_t v7 = seeded();
	{
		try {
			int8_t v9 = function518<int32_t>(~(uint32_t)v2, (uint32_t)v7 + (uint32_t)(uint16_t)0x7fffu, global18, &global6, v3);
		}
		catch (...) {
		}
	}
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "1756248523", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group571();
	}
	EXPECT("end", total);
}
