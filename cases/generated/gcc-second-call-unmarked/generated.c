#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record457 {
	bool m0;
	bool m1;
	int32_t m2;
} __attribute__((packed));

static struct record457 global460 = { (bool)0x1u, (bool)0x1u, 14 };

struct record463 {
	uint32_t m0;
	uint8_t m1;
	int32_t m2 : 21;
	uint8_t m3;
};

static struct record463 global466 = { 18, 42, (int32_t)0x25bb4bddu, 51 };

struct record469 {
	uint8_t m0 : 7;
	uint8_t m1 : 2;
	uint16_t m2;
	struct record457 *m3;
	int16_t m4[2][2];
	int8_t m5 : 5;
};

struct record469 global472 = { 127, (uint8_t)0xbdu, (uint16_t)0x86ddu, &global460, { { 23, 16 }, { (int16_t)0x7fffu, (int16_t)0x7fffu } }, 32 };

static NOINLINE uint32_t function553(int32_t p0, struct record469 *p1, double p2, int32_t p3, uint32_t p4)
{
	consume(556); /* @line558 */
	if (p4 & 8) {
		return 0; /* @line564 */
	}
	if (p0 & 64) {
		return 0; /* @line570 */
	}
	consume(572); /* @line574 */
	p0 = (uint32_t)p4 >> 22; /* @line576 */
	consume(577); /* @line579 */
	uint64_t v5 = (int64_t)p0 < (int64_t)p1->m4[0][1] ? (uint64_t)p0 : 72;
	int16_t v6 = (int16_t)0x7fffu; /* @line582 */
	int8_t v7 = 49; /* @line585 */
	consume(v7);
	return p3;
}

static NOINLINE uint32_t function615(uint64_t p0, struct record463 *p1, uint16_t p2, uint8_t p3, uint64_t p4, struct record469 *p5, int8_t p6, double p7)
{
	consume(618); /* @line620 */
	if ((p0 & 16) && (p5->m3->m2 & 2)) {
		return 0;
	}
	uint32_t v10 = function553(-(uint32_t)p4, p5, 45.5, (uint32_t)p5->m1 - 112, (uint32_t)p3 - 38);
	consume(653); /* @line655 */
	return (int8_t)p6 / 110;
}

static INLINE int64_t function674(int64_t p0, struct record457 p1, int16_t p2, int64_t p3, int32_t p4)
{
	consume(677); /* @line679 */
	uint16_t v5 = seeded();
	uint32_t v6 = seeded();
	consume(685); /* @line687 */
	uint8_t v7 = (int32_t)p3 < (int32_t)p2 ? (uint32_t)p3 : 91; /* @line688 */
	consume(691); /* @line693 */
	int16_t v8 = seeded();
	consume(696); /* @line698 */
	function615((uint16_t)v5 >> 12, &global466, (uint16_t)0x46e7u, (int32_t)v8 < (int32_t)p3 ? (uint32_t)v8 : 15, (uint64_t)p3 ^ 38, &global472, p2, 61.5);
	consume(700); /* @line702 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1.m0);
	consume(p1.m2);
	consume(p1.m1);
	consume(p2);
	consume(p3 ^ (uint64_t)p3 >> 32);
	consume(p4);
	consume(v5);
	consume(v6);
	consume(v7);
	return (uint64_t)v6 ^ 53;
}

OPAQUE uint64_t group716(void)
{
	consume(719); /* @line721 */
	const char *v0 = seeded_text();
	int64_t v1 = seeded();
	uint16_t v2 = seeded();
	uint8_t v3 = seeded();
	uint64_t v4 = seeded();
	int8_t v5 = seeded();
	consume(735); /* @line737 */
	int32_t v6 = seeded();
	{
		int64_t v3 = seeded();
		int8_t v7 = 95; /* @line742 */
		consume(745); /* @line747 */
		consume(v3 ^ (uint64_t)v3 >> 32);
		consume(v7);
	}
	if (v3 & 4) { /* @line754 */
		if (v3 & 4) {
			struct record463 v7 = { (int32_t)v4 < (int32_t)v1 ? (uint32_t)v4 : 90, v6, (int32_t)v1 < (int32_t)v4 ? (uint32_t)v1 : 63, v3 };
			poison(&v7, 0);
			consume(760); /* @line762 */
			v4 = (uint8_t)v3 / 23;
			consume(764); /* @line766 */
		}
		consume(767); /* @line769 */
	}
	v5 = v6; /* @line771 */
	{
		int32_t v5 = seeded();
		uint64_t v7 = (uint64_t)0x8000000000000000u; /* @line774 */
		int8_t v8 = -(uint32_t)v5;
		int16_t v9 = (uint32_t)v3 + (uint32_t)(int16_t)0x7fffu; /* @line779 */
		consume(782); /* @line784 */
		{
			int8_t v1 = seeded();
			struct record457 v10 = { v6 & 8, v1 & 2, (uint32_t)v5 + (uint32_t)v5 };
			poison(&v10, 0);
		}
	}
	consume(815); /* @line817 */
	function674((uint64_t)v3 << 18, global460, (uint8_t)v3 % 67, (uint64_t)v3 & (uint64_t)v5, (uint32_t)v6 - (uint32_t)v6);
	consume(819); /* @line821 */
	int64_t v7 = function674((uint64_t)v1 << 47, global460, ~(uint32_t)v6, v6, (uint32_t)v2 << 26);
	consume(824); /* @line826 */
	consume(v1 ^ (uint64_t)v1 >> 32);
	consume(v2);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5);
	consume(v6);
	consume(v7 ^ (uint64_t)v7 >> 32);
	return -(uint64_t)v7;
}

void run_generated(void)
{
	char seed[] = "1278697069", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global460, 0);
	poison(&global466, 0);
	poison(&global472, 0);
	while (next_round() <= 2) {
		total = total * 31 + group716();
	}
	EXPECT("end", total);
}
