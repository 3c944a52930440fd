#include "subject.h"

struct record871 {
	uint64_t m0;
	uint64_t m1 : 59;
};

struct record871 global874 = { (uint64_t)0x728bu, (uint64_t)0xffffffffffffff4eu };

struct record877 {
	int32_t m0;
	uint16_t m1;
	uint8_t m2;
};

static struct record877 global880 = { (int32_t)0x7fffffffu, (uint16_t)0xff4bu, 8 };

struct record883 {
	int8_t m0;
	int16_t m1;
	struct record871 m2[2];
	int16_t m3;
	uint64_t m4;
	uint64_t m5;
};

static struct record883 global886 = { (int8_t)0x80u, (int16_t)0x7fffu, { { (uint64_t)0x7fffffffffffffffu, (uint64_t)0x95dc5d089fe04013u }, { (uint64_t)0xffffffffffffffe0u, 27 } }, 17, (uint64_t)0x3d865d2fdf92dd95u, (uint64_t)0x2b86edd87c23a8f6u };

OPAQUE int32_t function959(uint64_t p0, uint8_t p1, uint64_t p2, uint64_t p3, int64_t p4, int16_t p5, int32_t p6, struct record883 p7, uint64_t p8, int64_t p9)
{
	return 0;
}

static INLINE uint64_t function1016(uint8_t p0, int8_t p1, int32_t p2, const char *p3, uint16_t p4, int32_t p5, struct record871 *p6, struct record871 *p7)
{
	int8_t v8 = (uint64_t)p6->m0 >> 13;
	{
		{
			int16_t v11 = -(uint32_t)p6->m1;
			consume(1044); /* @line1046 */
			consume(v11);
		}
	}
	int32_t v10 = function959(p7->m0, (uint32_t)p2 + (uint32_t)p5, (uint64_t)p0 + (uint64_t)(uint64_t)0x80000000000u, (uint64_t)p1 & (uint64_t)p1, (int64_t)0x3ab4c890u, (int16_t)0x8000u, v8, global886, p5, (int32_t)p5 % 99);
	consume(p2);
	return 0;
}

static uint16_t function1109(uint32_t p0, int16_t p1, _Bool p2, struct record877 *p3, uint8_t p4)
{
	uint64_t v5 = function1016((uint32_t)p4 - 56, -(uint32_t)p3->m2, p2, "literal", (uint32_t)p0 << 5, ~(uint32_t)p1, &global874, &global874);
	return 0;
}

OPAQUE uint64_t group1169(void)
{
	uint16_t v1 = seeded();
	int16_t v2 = seeded();
	uint8_t v3 = seeded();
	int8_t v5 = seeded();
	uint16_t v8 = function1109((uint32_t)v3 - (uint32_t)v5, 577, v1 & 16, &global880, (uint32_t)v2 + (uint32_t)v1);
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "1088611034" });
	poison(&global874, 0);
	poison(&global880, 0);
	poison(&global886, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1169();
	}
	EXPECT("end", total);
}
