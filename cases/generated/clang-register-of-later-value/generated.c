#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record448 {
	uint8_t m0;
};

struct record448 global451 = { (uint8_t)0xebu };

struct record454 {
	int32_t m0;
	uint8_t m1;
};

struct record454 global457 = { 31, 114 };

struct record460 {
	struct record448 m0;
	int64_t m1;
	uint16_t m2 : 13;
	bool m3;
	struct record448 m4[2];
	uint32_t m5;
};

struct record460 global463 = { { (uint8_t)0xd1u }, (int64_t)0x800000000000u, (uint16_t)0x7fffu, 0, { { 54 }, { 126 } }, (uint32_t)0xffffff81u };

static INLINE uint16_t function665(int8_t p0, uint8_t p1, int64_t p2, struct record460 *p3, bool p4, uint64_t p5, int8_t p6, uint16_t p7)
{
	consume(668); /* @line670 */
	int32_t v8 = (uint16_t)p7 >> 2; /* @line672 */
	{
		uint8_t again = 0;
		start682:;
		{
			if (p0 & 64) {
				goto end682;
			}
			global451.m0 = (uint32_t)v8 - 115;
			consume(0);
			bool v10 = p5 & 4;
		}
		end682:;
	}
	return 0;
}

OPAQUE uint64_t group724(void)
{
	int32_t v1 = seeded();
	uint64_t v2 = seeded();
	int8_t v3 = seeded();
	uint16_t v4 = seeded();
	int16_t v5 = seeded();
	consume(743); /* @line745 */
	v2 = (uint64_t)v4 << 31;
	consume(747); /* @line749 */
	global457.m0 = (uint32_t)v3 + (uint32_t)(int32_t)0x7fffffffu;
	consume(0);
	struct record448 v6 = { (int16_t)v5 / 12 };
	consume(754); /* @line756 */
	for (int64_t i0 = 0; i0 < 2; i0++) {
		v3 = v6.m0;
		consume(781); /* @line783 */
	}
	uint16_t v7 = function665(v6.m0, v1, v3, &global463, v2 & 32, (int64_t)v6.m0 < (int64_t)v4 ? (uint64_t)v6.m0 : 19, (uint64_t)v2 / 103, v3);
	return 0;
}

void run_generated(void)
{
	char seed[] = "864352189", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global451, 0);
	poison(&global457, 0);
	poison(&global463, 0);
	while (next_round() <= 2) {
		total = total * 31 + group724();
	}
	EXPECT("end", total);
}
