#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record433 {
	uint32_t m0 : 1;
	uint64_t m1 : 33;
	uint64_t m2;
};

static struct record433 global436 = { (uint32_t)0xffffffaau, (uint64_t)0x7fffffffffffffffu, (uint64_t)0x63c6u };

struct record439 {
	int16_t m0;
	int8_t m1;
};

static struct record439 global442 = { 94, (int8_t)0x80u };

struct record445 {
	uint32_t m0[3];
	int64_t m1 : 3;
	uint32_t m2[3];
	uint16_t m3 : 10;
	int64_t m4;
	uint64_t m5 : 2;
};

static struct record445 global448 = { { (uint32_t)0x6aadc698u, (uint32_t)0x9a8d35c4u, (uint32_t)0xffffffe2u }, (int64_t)0x20697a66e5643962u, { 19, (uint32_t)0x6f763814u, 9 }, 64, (int64_t)0xde577f39b08ebfe5u, (uint64_t)0x7fffffffffffffffu };

static INLINE uint64_t function477(int16_t p0, uint64_t p1, uint16_t p2, int32_t p3, const char *p4, int16_t p5, int64_t p6, int32_t p7, uint8_t p8, int32_t p9)
{
	consume(480); /* @line482 */
	p9 = (uint32_t)p0 - (uint32_t)p1;
	consume(485); /* @line487 */
	switch ((uint32_t)((uint32_t)p8 << 14) % 3) {
		case 0: {
			p0 = (uint32_t)p8 + 69;
			consume(489); /* @line491 */
			break;
		}
		case 1: {
			p2 = (uint32_t)p0 + 93;
			consume(495); /* @line497 */
			break;
		}
		default: {
			p0 = (uint32_t)p5 ^ (uint32_t)p0;
			consume(501); /* @line503 */
			break;
		}
	}
	consume(507); /* @line509 */
	if ((p6 & 16) && (p9 & 1)) {
		consume(510); /* @line512 */
		return (uint64_t)p6 << 43;
	}
	consume(516); /* @line518 */
	int32_t v10 = (uint32_t)p6 ^ (uint32_t)(int32_t)0x746eb419u;
	consume(521); /* @line523 */
	consume(p0);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2);
	consume(p3);
	consume(p7);
	consume(p8);
	consume(p9);
	consume(v10);
	return (uint64_t)p6 - 111;
}

static INLINE uint8_t function542(bool p0, struct record433 p1, uint64_t p2, uint16_t p3, struct record445 p4, int64_t p5)
{
	consume(545); /* @line547 */
	p2 = (uint64_t)p2 * (uint64_t)p5;
	consume(550); /* @line552 */
	struct record433 v6 = { (uint32_t)p3 - (uint32_t)p0, (int64_t)p0 < (int64_t)p0 ? (uint64_t)p0 : 13, (uint64_t)p1.m2 ^ (uint64_t)(uint64_t)0x20000u };
	uint32_t v7 = 256;
	consume(557); /* @line559 */
	function477((bool)p0 % 37, (uint64_t)v6.m0 - (uint64_t)(uint64_t)0xffffffffffffff45u, (uint64_t)p1.m1 >> 15, (int32_t)0x80000000u, "literal", (uint32_t)p2 << 6, (uint64_t)p3 << 63, -(uint32_t)v6.m0, (uint32_t)p0 ^ 15, (int64_t)p5 >> 3);
	consume(561); /* @line563 */
	consume(p0);
	consume(p2 ^ (uint64_t)p2 >> 32);
	consume(p3);
	consume(p4.m4 ^ (uint64_t)p4.m4 >> 32);
	consume(p4.m0[2]);
	consume(p4.m2[2]);
	consume(p4.m0[1]);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(v6.m0);
	consume(v6.m1 ^ (uint64_t)v6.m1 >> 32);
	consume(v6.m2 ^ (uint64_t)v6.m2 >> 32);
	consume(v7);
	return v6.m1;
}

static INLINE uint16_t function583(int8_t p0, struct record439 *p1, uint32_t p2)
{
	consume(586); /* @line588 */
	int32_t v3 = (int32_t)0x1000u;
	int64_t v4 = (uint64_t)p1->m0 | 66;
	uint8_t v5 = (uint32_t)v4 - 66;
	consume(596); /* @line598 */
	if ((v5 & 16) && (p0 & 2)) {
		consume(599); /* @line601 */
		return (uint32_t)p1->m0 + (uint32_t)v4;
	}
	consume(605); /* @line607 */
	global436.m2 = (uint64_t)p0 ^ 62;
	consume(609); /* @line611 */
	uint8_t v6 = function542(v3 & 4, global436, (uint32_t)p2 >> 28, (uint32_t)v4 << 13, global448, p0);
	consume(614); /* @line616 */
	uint8_t v7 = function542(p0 & 64, global436, (int64_t)v5 < (int64_t)v6 ? (uint64_t)v5 : 115, (uint32_t)v6 + 82, global448, (uint64_t)v3 + (uint64_t)p1->m0);
	consume(619); /* @line621 */
	consume(p0);
	consume(p1->m0);
	consume(p1->m1);
	consume(p2);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5);
	consume(v6);
	return -(uint32_t)v6;
}

extern int32_t function643(int32_t p0, int8_t p1, bool p2, uint64_t p3, struct record445 p4, struct record433 *p5, struct record445 p6, int64_t p7, int8_t p8, uint32_t p9)
{
	consume(646); /* @line648 */
	if (p5->m2 & 1) {
		p1 = (uint32_t)p0 << 3; /* @line652 */
		consume(653); /* @line655 */
		struct record433 v10 = { (uint32_t)p3 << 29, (uint64_t)p1 - (uint64_t)p9, (int64_t)p6.m0[0] < (int64_t)p2 ? (uint64_t)p6.m0[0] : 9 };
		consume(658); /* @line660 */
		consume(v10.m2 ^ (uint64_t)v10.m2 >> 32);
		consume(v10.m1 ^ (uint64_t)v10.m1 >> 32);
		consume(v10.m0);
	}
	consume(667); /* @line669 */
	for (uint64_t i0 = 0; i0 < two; i0++) {
		if (p8 & 64) {
			continue;
		}
		consume(677); /* @line679 */
		if (i0 & 64) {
			continue;
		}
		consume(685); /* @line687 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	consume(689); /* @line691 */
	if (p3 & 4) {
		struct record439 v10 = { (uint32_t)p6.m2[0] | 49, (uint32_t)p0 ^ (uint32_t)p0 };
		consume(695); /* @line697 */
		p7 = (int64_t)p3 < (int64_t)p9 ? (uint64_t)p3 : 44;
		consume(699); /* @line701 */
		consume(v10.m0);
		consume(v10.m1);
	}
	consume(707); /* @line709 */
	{
		{
			if (p8 & 16) {
				goto end710;
			}
			{
				uint32_t p0 = seeded();
				p8 = p4.m2[1];
				consume(723); /* @line725 */
				consume(p0);
			}
			consume(731); /* @line733 */
		}
		end710:;
	}
	consume(740); /* @line742 */
	struct record439 v10 = { (uint32_t)p8 ^ (uint32_t)(int16_t)0x8000u, (uint32_t)p3 + (uint32_t)p5->m2 };
	poison(&v10, 0);
	uint16_t v11 = function583((int8_t)p1 / 21, &global442, (int64_t)p7 >> 54);
	consume(748); /* @line750 */
	uint16_t v12 = function583(~(uint32_t)p4.m2[0], &global442, p8);
	consume(753); /* @line755 */
	consume(p0);
	consume(p1);
	consume(p4.m2[1]);
	consume(p4.m5 ^ (uint64_t)p4.m5 >> 32);
	consume(p4.m4 ^ (uint64_t)p4.m4 >> 32);
	consume(p4.m2[0]);
	consume(p5->m0);
	consume(p5->m1 ^ (uint64_t)p5->m1 >> 32);
	consume(p5->m2 ^ (uint64_t)p5->m2 >> 32);
	consume(p6.m0[1]);
	consume(p6.m2[2]);
	consume(p6.m3);
	consume(p6.m1 ^ (uint64_t)p6.m1 >> 32);
	consume(p7 ^ (uint64_t)p7 >> 32);
	consume(p9);
	consume(v11);
	return (uint32_t)v11 & (uint32_t)p2;
}

OPAQUE uint64_t group775(void)
{
	consume(778); /* @line780 */
	const char *v0 = seeded_text();
	int64_t v1 = seeded();
	int16_t v2 = seeded();
	uint32_t v3 = seeded();
	int32_t v4 = seeded();
	uint16_t v5 = seeded();
	consume(794); /* @line796 */
	uint16_t v6 = (uint32_t)v1 + (uint32_t)v4; /* @line797 */
	consume(800); /* @line802 */
	{
		int16_t v0 = seeded();
		uint16_t v7 = seeded();
		v0 = (uint32_t)v5 - (uint32_t)v5;
		consume(808); /* @line810 */
		consume(v0);
		consume(v7);
	}
	uint8_t v7 = (uint8_t)0xa5u;
	uint32_t v8 = (uint32_t)v4 & (uint32_t)v4;
	int64_t v9 = (uint64_t)v4 << 1;
	{
		int64_t v7 = seeded();
		v3 = (uint32_t)v9 + (uint32_t)(uint32_t)0x800000u;
		consume(823); /* @line825 */
		consume(v7 ^ (uint64_t)v7 >> 32);
	}
	consume(831); /* @line833 */
	int32_t v10 = function643((uint32_t)v6 & (uint32_t)v2, (uint32_t)v8 ^ (uint32_t)v3, v9 & 64, (uint64_t)v7 - (uint64_t)(uint64_t)0x400000000u, global448, &global436, global448, (uint64_t)v9 - (uint64_t)v6, (uint32_t)v4 ^ (uint32_t)v2, v7);
	consume(836); /* @line838 */
	consume(v2);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6);
	consume(v7);
	consume(v8);
	consume(v10);
	return (int64_t)v9 / 46;
}

void run_generated(void)
{
	char seed[] = "1807821595", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global436, 0);
	poison(&global442, 0);
	poison(&global448, 0);
	while (next_round() <= 2) {
		total = total * 31 + group775();
	}
	EXPECT("end", total);
}
