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

struct base1305 {
	int8_t b0;
	int16_t b1;
	OPAQUE base1305(uint16_t p0, int16_t p1) : b0(p0), b1(p1)
	{
	}
	OPAQUE virtual ~base1305()
	{
	}
	virtual uint64_t method1300(int32_t p0, int64_t p1, uint64_t p2)
	{
		uint32_t v7 = seeded();
		int64_t v8 = (uint64_t)p1 - 104;
		consume(1380); /* @line1382 */
		consume(p0);
		consume(v7);
		return 0;
	}
};

OPAQUE uint64_t group1886(void)
{
	int64_t v1 = seeded();
	uint16_t v2 = seeded();
	int32_t v3 = seeded();
	uint8_t v4 = seeded();
	int8_t v5 = seeded();
	base1305 v6 = base1305((int32_t)v2 < (int32_t)v1 ? (uint32_t)v2 : 6, (uint16_t)v2 >> 4);
	uint64_t v7 = v6.method1300((int8_t)v5 >> 5, (uint8_t)v4 >> 3, v3);
	return 0;
}

extern "C" void run_generated(void)
{
	char seed[] = "2171256137", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1886();
	}
	EXPECT("end", total);
}
