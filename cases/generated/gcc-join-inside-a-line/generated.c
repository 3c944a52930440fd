#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record9 {
	int64_t m0;
	uint8_t m1;
	uint64_t m2;
};

struct record9 global12 = { (int64_t)0x7fffffffffffffffu, 127, (uint64_t)0x7fffffffffffffffu };

struct record15 {
	struct record9 *m0;
	int64_t m1 : 33;
	struct record9 m2;
	int32_t m3 : 22;
	int64_t m4 : 62;
	int8_t m5;
};

struct record15 global18 = { &global12, (int64_t)0x8000u, { (int64_t)0x703888adu, 1, 131 }, (int32_t)0x6d58930au, (int64_t)0xffffffffffffffecu, 127 };

static INLINE uint8_t function47(struct record15 *p0, int64_t p1, int8_t p2, uint16_t p3, int64_t p4, int64_t p5)
{
	consume(50); /* @line52 */
	p1 = (uint64_t)p1 ^ (uint64_t)(int64_t)0x7fffffffffffffffu; /* @line55 */
	{
		uint64_t p2 = seeded();
		{
		}
		consume(90); /* @line92 */
	}
	if (p0->m4 & 16) {
		return 0; /* @line98 */
	}
	int8_t v6 = seeded();
	uint64_t v7 = seeded();
	consume(p2);
	consume(p3);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(v7 ^ (uint64_t)v7 >> 32);
	return (uint32_t)p5 | 5;
}

static INLINE uint64_t function125(int16_t p0, uint16_t p1, uint32_t p2, uint64_t p3, int16_t p4, struct record9 *p5, uint16_t p6, int8_t p7, uint16_t p8, int8_t p9, struct record9 *p10, double p11, int32_t p12, uint16_t passes)
{
	do {
		consume(128); /* @line130 */
	} while (--passes);
	consume(173); /* @line175 */
	for (uint16_t i0 = 0; i0 < two; i0++) {
		struct record9 v15 = { p6, -(uint32_t)p7, -(uint64_t)p8 };
		consume(180); /* @line182 */
		uint16_t v16 = seeded();
	}
	int16_t v14 = (int16_t)p0 >> 8;
	uint32_t v15 = (int16_t)p4 >> 7;
	consume(202); /* @line204 */
	uint8_t v16 = function47(&global18, (uint64_t)p5->m0 * 22, (int32_t)passes < (int32_t)p0 ? (uint32_t)passes : 25, p1, -(uint64_t)v15, 31);
	consume(207); /* @line209 */
	uint8_t v17 = function47(&global18, (uint64_t)passes << 22, v16, p6, (int16_t)v14 % 69, 31);
	return 0;
}

static INLINE int64_t function241(const char *p0, uint16_t p1, double p2, int8_t p3, int8_t p4, int8_t p5)
{
	consume(244); /* @line246 */
	{
		int8_t p5 = seeded();
		p1 = p5;
		consume(251); /* @line253 */
		uint64_t v6 = (uint64_t)p3 << 37;
	}
	switch ((uint32_t)((uint32_t)p4 - (uint32_t)p3) % 2) {
		case 0: {
			p5 = (uint32_t)p1 * (uint32_t)p1; /* @line271 */
		}
	}
	if (p4 & 2) {
		return 0; /* @line288 */
	}
	function125(p1, -(uint32_t)p5, (uint32_t)0xdd76c13fu, (uint64_t)p1 ^ (uint64_t)p4, -(uint32_t)p1, &global12, (uint32_t)p3 << 13, -(uint32_t)p4, p5, -(uint32_t)p3, &global12, p2, 1, two);
	consume(329); /* @line331 */
	consume(p1);
	consume(p3);
	consume(p4);
	consume(p5);
	return (uint64_t)p4 - (uint64_t)p5;
}

static uint8_t function343(double p0, const char *p1, int16_t p2)
{
	consume(346); /* @line348 */
	uint32_t v3 = seeded();
	int8_t v4 = v3;
	uint16_t v5 = (uint32_t)v3 % 76;
	consume(356); /* @line358 */
	if (v3 & 8) {
		uint64_t v6 = seeded();
	}
	int64_t v6 = function241(p1, (uint16_t)v5 / 108, p0, (int16_t)p2 >> 1, (uint32_t)v4 - 44, (int8_t)0xd5u);
	return 0;
}

OPAQUE uint64_t group435(void)
{
	const char *v0 = seeded_text();
	function343(85.5, v0, (int16_t)0x7fffu);
	consume(503); /* @line505 */
	uint8_t v7 = function343(26.5, v0, (int16_t)0x7fffu);
	consume(508); /* @line510 */
	consume(v7);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2297611520", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global12, 0);
	poison(&global18, 0);
	while (next_round() <= 2) {
		total = total * 31 + group435();
	}
	EXPECT("end", total);
}
