#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record469 {
	uint8_t m0 : 4;
	int8_t m1;
	int32_t m2 : 15;
};

struct record469 global472 = { 16, 1, 8 };

struct record475 {
	uint8_t m0;
	uint64_t m1 : 57;
};

struct record475 global478 = { (uint8_t)0xa5u, (uint64_t)0x7fffffffffffffffu };

struct record481 {
	struct record475 *m0;
	uint16_t m1[2][2];
	uint16_t m2 : 7;
	int8_t m3[3];
	int16_t m4 : 2;
	struct record469 *m5;
};

uint8_t global487[2][2] = { { 25, 1 }, { (uint8_t)0x80u, (uint8_t)0xafu } };

static int64_t global490 = (int64_t)0x9d5aa0dec93ae04u;

static INLINE uint8_t function508(int32_t p0, int64_t p1, int32_t p2, bool p3, int64_t p4)
{
	consume(511); /* @line513 */
	if ((p0 & 1) && (p3 & 16)) {
		consume(515); /* @line517 */
		return (uint32_t)p2 * (uint32_t)p3;
	}
	consume(521); /* @line523 */
	uint16_t v5 = (uint16_t)0x4000u; /* @line524 */
	int32_t v6 = p3; /* @line527 */
	uint32_t v7 = (uint32_t)p0 * 105;
	int8_t v8 = 127;
	uint8_t v9 = (uint32_t)p1 | 12; /* @line534 */
	consume(537); /* @line539 */
	consume(p0);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2);
	consume(p3);
	consume(v5);
	consume(v6);
	consume(v7);
	consume(v8);
	consume(v9);
	return ~(uint32_t)v8;
}

static NOINLINE int8_t function558(uint64_t p0, const char *p1, int32_t p2, uint8_t p3, int8_t p4)
{
	consume(561); /* @line563 */
	switch ((uint32_t)((uint64_t)p0 >> 32) % 2) {
		case 0: {
			p2 = p2;
			consume(566); /* @line568 */
		}
		default: {
			p3 = (uint32_t)p4 << 3;
			consume(572); /* @line574 */
		}
	}
	if (p3 & 4) {
		global487[1][0] = (uint32_t)p4 << 2;
		consume(0);
		consume(581); /* @line583 */
		struct record469 v5 = { ~(uint32_t)p3, ~(uint32_t)p4, p4 };
		consume(586); /* @line588 */
		consume(v5.m0);
		consume(v5.m2);
		consume(v5.m1);
	}
	switch ((uint32_t)(p4) % 3) {
		case 0: {
			p2 = p2;
			consume(596); /* @line598 */
			break;
		}
		case 1: {
			global490 = ~(uint64_t)p3; /* @line602 */
			consume(603); /* @line605 */
			break;
		}
		default: {
			p0 = (uint64_t)p3 << 1;
			consume(609); /* @line611 */
		}
	}
	consume(615); /* @line617 */
	for (int16_t i0 = 0; i0 < 2; i0++) {
		if (p0 & 64) {
			consume(620); /* @line622 */
			break;
		}
		consume(625); /* @line627 */
		p3 = (uint64_t)p0 % 67;
		consume(629); /* @line631 */
		consume(i0);
	}
	consume(633); /* @line635 */
	function508((uint8_t)p3 >> 3, -(uint64_t)p4, (int8_t)p4 >> 4, (bool)0x1u, (uint64_t)p4 & (uint64_t)p4);
	consume(637); /* @line639 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p4);
	return (uint8_t)p3 / 80;
}

static INLINE bool function654(struct record469 p0, struct record481 p1, int32_t p2, uint8_t p3, struct record475 p4, uint64_t p5, int64_t p6, uint8_t p7, uint16_t passes)
{
	do {
		consume(657); /* @line659 */
		uint64_t v9 = p6;
		consume(663); /* @line665 */
	} while (--passes);
	p5 = (uint64_t)p6 << 39;
	p6 = (int64_t)p0.m1 < (int64_t)p1.m5->m2 ? (uint64_t)p0.m1 : 35;
	if ((p2 & 64) && (passes & 1)) {
		consume(669); /* @line671 */
		return p1.m3[1] & 4;
	}
	consume(675); /* @line677 */
	p6 = p2; /* @line679 */
	function558((uint64_t)0x8000000000000000u, "literal", (int32_t)0x80000000u, p6, (int8_t)0x80u);
	consume(681); /* @line683 */
	consume(p0.m0);
	consume(p0.m2);
	consume(p0.m1);
	consume(p4.m0);
	consume(p4.m1 ^ (uint64_t)p4.m1 >> 32);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(p7);
	consume(passes);
	return p1.m1[0][1] & 16;
}

OPAQUE uint16_t function700(uint8_t p0, int64_t p1, uint16_t p2, uint16_t p3)
{
	consume(703); /* @line705 */
	for (uint32_t i0 = 0; i0 < 2; i0++) {
		{
			int64_t p1 = seeded();
			int16_t v5 = seeded();
			uint64_t v6 = p0;
			consume(715); /* @line717 */
		}
		consume(719); /* @line721 */
		consume(i0);
	}
	consume(723); /* @line725 */
	{
		uint8_t again = 0;
		start726:;
		{
			if (p1 & 32) {
				goto end726;
			}
			if (p3 & 64) {
				consume(736); /* @line738 */
				goto end726;
			}
			consume(741); /* @line743 */
			consume(again);
		}
		if (!again++)
			goto start726;
		end726:;
	}
	consume(751); /* @line753 */
	for (uint8_t i0 = 0; i0 < 3; i0++) {
		if (p1 & 8) {
			continue;
		}
		consume(761); /* @line763 */
		if (p0 & 2) {
			continue;
		}
		consume(769); /* @line771 */
		consume(i0);
	}
	bool v4 = function654((struct record469){ (int32_t)p3 < (int32_t)p3 ? (uint32_t)p3 : 101, (uint8_t)p0 / 53, (uint32_t)p0 << 5 }, (struct record481){ &global478, { { (uint32_t)p3 - 6, p3 }, { p0, (int32_t)p3 < (int32_t)p2 ? (uint32_t)p3 : 56 } }, (uint32_t)p1 ^ (uint32_t)(uint16_t)0x8000u, { (int64_t)p1 >> 37, (uint32_t)p1 | (uint32_t)p1, (uint32_t)p0 + (uint32_t)p1 }, (uint32_t)p3 | (uint32_t)p0, &global472 }, (uint32_t)p0 ^ (uint32_t)(int32_t)0x2000u, p0, (struct record475){ (uint32_t)p0 & (uint32_t)p2, (uint64_t)p0 - (uint64_t)p3 }, (int64_t)p1 >> 38, (uint64_t)p3 + (uint64_t)(int64_t)0x7fffffffffffffffu, (uint32_t)p3 ^ (uint32_t)p1, two);
	consume(778); /* @line780 */
	bool v5 = function654(global472, (struct record481){ &global478, { { (int32_t)p1 < (int32_t)v4 ? (uint32_t)p1 : 92, (uint32_t)p2 ^ (uint32_t)p2 }, { (uint32_t)p2 ^ 113, (int32_t)p3 < (int32_t)p3 ? (uint32_t)p3 : 91 } }, (uint32_t)p1 + 5, { (uint16_t)p2 / 74, p1, (uint32_t)v4 ^ (uint32_t)v4 }, -(uint32_t)p0, &global472 }, (uint32_t)p1 + (uint32_t)v4, (int32_t)p0 < (int32_t)v4 ? (uint32_t)p0 : 94, (struct record475){ (uint32_t)p3 ^ (uint32_t)127, (uint64_t)p2 - (uint64_t)(uint64_t)0x87425cfd0240c47cu }, (uint16_t)p3 % 96, (uint64_t)p1 ^ (uint64_t)p2, p2, two);
	consume(783); /* @line785 */
	consume(p0);
	consume(p1 ^ (uint64_t)p1 >> 32);
	consume(p2);
	consume(p3);
	consume(v4);
	consume(v5);
	return p3;
}

OPAQUE uint64_t group795(void)
{
	consume(798); /* @line800 */
	const char *v0 = seeded_text();
	uint64_t v1 = seeded();
	int64_t v2 = seeded();
	int8_t v3 = seeded();
	int16_t v4 = seeded();
	uint32_t v5 = seeded();
	consume(814); /* @line816 */
	{
		uint8_t again = 0;
		start817:;
		{
			if (v3 & 4) {
				consume(822); /* @line824 */
				goto end817;
			}
			if (v1 & 4) { /* @line827 */
				v3 = (uint32_t)v5 + (uint32_t)v5;
				consume(830); /* @line832 */
			}
			v4 = v5; /* @line834 */
			consume(835); /* @line837 */
			consume(again);
		}
		if (!again++)
			goto start817;
		end817:;
	}
	consume(842); /* @line844 */
	uint64_t v6 = (uint64_t)v3 ^ (uint64_t)(uint64_t)0x4000000u;
	int16_t v7 = (int8_t)v3 >> 7;
	consume(849); /* @line851 */
	for (uint8_t i0 = 0; i0 < two; i0++) {
		if (v6 & 8) {
			break;
		}
		consume(859); /* @line861 */
		if (v1 & 16) {
			break;
		}
		consume(867); /* @line869 */
		consume(i0);
	}
	uint16_t v8 = function700((int8_t)v3 % 108, (uint64_t)v2 ^ 65, (uint32_t)v5 >> 28, (uint32_t)v5 << 13);
	consume(873); /* @line875 */
	uint16_t v9 = function700(~(uint32_t)v8, v3, (uint32_t)v3 ^ (uint32_t)v1, v1);
	consume(878); /* @line880 */
	consume(v1 ^ (uint64_t)v1 >> 32);
	consume(v3);
	consume(v6 ^ (uint64_t)v6 >> 32);
	consume(v8);
	consume(v9);
	return (uint64_t)v2 + (uint64_t)v3;
}

void run_generated(void)
{
	char seed[] = "3719860551", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global472, 0);
	poison(&global478, 0);
	poison(&global487, 0);
	poison(&global490, 0);
	while (next_round() <= 2) {
		total = total * 31 + group795();
	}
	EXPECT("end", total);
}
