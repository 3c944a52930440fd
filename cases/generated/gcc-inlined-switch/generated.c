#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record3 {
	uint32_t m0 : 7;
};

struct record3 global6 = { (uint32_t)0x8000u };

struct record9 {
	uint8_t m0 : 5;
	uint32_t m1;
};

static struct record9 global12 = { 127, (uint32_t)0x7fffffffu };

struct record15 {
	struct record3 m0;
	uint16_t m1;
	int16_t m2[2];
	int16_t m3;
	uint8_t m4;
	uint32_t m5;
};

static struct record15 global18 = { { (uint32_t)0xbdf5939fu }, 12, { 178, (int16_t)0x400u }, (int16_t)0x8000u, 104, (uint32_t)0xffffffc1u };

extern uint64_t global21[3];

extern int64_t global24;

static NOINLINE int64_t function41(int64_t p0, const char *p1, struct record9 p2, int64_t p3)
{
	consume(44); /* @line46 */
	p0 = p2.m0;
	consume(49); /* @line51 */
	p3 = (uint8_t)p2.m0 / 73; /* @line53 */
	for (int8_t i0 = 0; i0 < two + two / 2; i0++) {
		if (p0 & 16) {
			p3 = (uint64_t)i0 - (uint64_t)(int64_t)0x8000000000000000u; /* @line58 */
			if (i0 & 2) {
				consume(59); /* @line61 */
				continue;
			}
			consume(64); /* @line66 */
		}
		consume(70); /* @line72 */
		consume(i0);
	}
	consume(74); /* @line76 */
	if (p2.m0 & 32) { /* @line77 */
		if (p2.m0 & 1) {
			global21[1] = (int64_t)p3 < (int64_t)p3 ? (uint64_t)p3 : 86;
			consume(81); /* @line83 */
		}
		int8_t v4 = (uint32_t)p3 - (uint32_t)32;
		int32_t v5 = (int32_t)0xffffffaeu;
		consume(91); /* @line93 */
		consume(v4);
	}
	p0 = (uint64_t)p2.m1 | 101;
	consume(96); /* @line98 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p2.m1);
	consume(p2.m0);
	consume(p3 ^ (uint64_t)p3 >> 32);
	return (uint64_t)p3 & (uint64_t)p2.m0;
}

OPAQUE int64_t function117(struct record15 p0, struct record9 *p1, int16_t p2, bool p3, struct record9 *p4, int64_t p5, int32_t p6, int16_t p7, const char *p8, uint32_t p9, int16_t passes)
{
	do {
		consume(120); /* @line122 */
		int32_t v11 = (uint32_t)p0.m5 ^ (uint32_t)p6;
		int64_t v12 = (uint64_t)p0.m5 ^ (uint64_t)p9;
		bool v13 = p6 & 1;
		struct record3 v14 = { (uint32_t)p1->m1 ^ (uint32_t)v12 };
		poison(&v14, 0);
		consume(133); /* @line135 */
		consume(v13);
	} while (--passes);
	switch ((uint32_t)((uint32_t)p5 << 30) % 2) {
		case 0: {
			p7 = -(uint32_t)p9;
			consume(139); /* @line141 */
			break;
		}
		default: {
			global21[2] = (int64_t)p0.m5 < (int64_t)p9 ? (uint64_t)p0.m5 : 30;
			consume(145); /* @line147 */
			break;
		}
	}
	consume(151); /* @line153 */
	int16_t v11 = (int16_t)0x5e33u;
	uint16_t v12 = seeded();
	int64_t v13 = p2; /* @line158 */
	consume(161); /* @line163 */
	p7 = p1->m0;
	consume(165); /* @line167 */
	uint16_t v14 = (uint32_t)v11 << 2;
	int32_t v15 = (uint32_t)p7 ^ 8;
	{
		uint16_t p1 = seeded();
		struct record3 v16 = { (uint32_t)p1 + (uint32_t)v14 };
		v14 = (int16_t)p7 % 54;
		consume(177); /* @line179 */
		consume(p1);
		consume(v16.m0);
	}
	int64_t v16 = function41((int16_t)v11 >> 14, p8, global12, (int64_t)v11 < (int64_t)v12 ? (uint64_t)v11 : 26);
	consume(188); /* @line190 */
	consume(p1->m0);
	consume(p1->m1);
	consume(p2);
	consume(p3);
	consume(p5 ^ (uint64_t)p5 >> 32);
	consume(p6);
	consume(p7);
	consume(p9);
	consume(passes);
	consume(v11);
	consume(v13 ^ (uint64_t)v13 >> 32);
	consume(v14);
	consume(v15);
	consume(v16 ^ (uint64_t)v16 >> 32);
	return (uint64_t)p2 << 22;
}

static uint8_t function214(uint32_t p0, struct record15 *p1, uint16_t p2, struct record15 *p3, struct record15 p4)
{
	consume(217); /* @line219 */
	int8_t v5 = (uint32_t)p1->m5 ^ (uint32_t)p3->m5; /* @line221 */
	switch ((uint32_t)((uint32_t)p2 | 64) % 3) {
		case 0: {
			p0 = (uint32_t)p4.m2[0] ^ (uint32_t)p0;
			consume(225); /* @line227 */
			break;
		}
		case 1: {
			p3->m2[0] = (uint32_t)p0 + (uint32_t)p4.m4; /* @line231 */
			consume(0);
			consume(233); /* @line235 */
			break;
		}
		default: {
			global18.m5 = (uint32_t)p4.m0.m0 + (uint32_t)p1->m5;
			consume(239); /* @line241 */
		}
	}
	consume(245); /* @line247 */
	int64_t v6 = (uint64_t)p3->m2[0] - (uint64_t)p1->m4;
	int64_t v7 = (uint32_t)p3->m5 / 97;
	p3->m4 = p3->m3;
	consume(253); /* @line255 */
	p3->m2[0] = (uint32_t)p4.m2[0] - (uint32_t)24;
	consume(257); /* @line259 */
	function117(p4, &global12, (int8_t)v5 >> 1, p4.m4 & 16, &global12, (uint64_t)v7 - (uint64_t)v6, (uint32_t)p0 - (uint32_t)p3->m1, (uint16_t)p2 / 69, "literal", (uint32_t)p3->m0.m0 ^ (uint32_t)(uint32_t)0xffffff5eu, two);
	consume(261); /* @line263 */
	function117((struct record15){ { v5 }, (uint32_t)v6 * 15, { -(uint32_t)p0, p1->m1 }, (uint32_t)p2 ^ (uint32_t)p4.m5, p1->m3, (uint32_t)v6 << 9 }, &global12, (uint32_t)v5 | (uint32_t)p0, v6 & 16, &global12, p0, (uint32_t)p2 ^ (uint32_t)p2, p3->m5, "literal", (int32_t)p1->m2[0] < (int32_t)p4.m0.m0 ? (uint32_t)p1->m2[0] : 74, two);
	consume(265); /* @line267 */
	consume(p0);
	consume(p1->m1);
	consume(p1->m2[0]);
	consume(p1->m5);
	consume(p1->m0.m0);
	consume(p2);
	consume(p3->m2[0]);
	consume(p3->m5);
	consume(p3->m2[1]);
	consume(p3->m4);
	consume(p4.m2[1]);
	consume(p4.m4);
	consume(p4.m0.m0);
	consume(p4.m1);
	consume(v5);
	consume(v7 ^ (uint64_t)v7 >> 32);
	return p1->m1;
}

extern uint16_t function291(double p0, int16_t p1, double p2)
{
	consume(294); /* @line296 */
	switch ((uint32_t)(~(uint32_t)p1) % 6) {
		case 0: {
			global6.m0 = (uint32_t)p1 - (uint32_t)p1;
			consume(0);
			break;
		}
		case 1: {
			p1 = (uint32_t)p1 + 41; /* @line306 */
			consume(307); /* @line309 */
			break;
		}
		case 2: {
			global6.m0 = (uint32_t)p1 + 31;
			break;
		}
		case 3: {
			global24 = (uint64_t)p1 - (uint64_t)p1; /* @line319 */
			consume(320); /* @line322 */
			break;
		}
		case 4: {
			p1 = (int32_t)p1 < (int32_t)p1 ? (uint32_t)p1 : 119; /* @line326 */
			consume(327); /* @line329 */
			break;
		}
		default: {
			p1 = (uint32_t)p1 + (uint32_t)p1;
			break;
		}
	}
	consume(339); /* @line341 */
	{
		uint8_t p2 = seeded();
		{
			uint8_t p2 = seeded();
			p1 = (uint32_t)p2 << 11;
			consume(347); /* @line349 */
			p2 = (uint8_t)p2 % 119;
			consume(351); /* @line353 */
			consume(p2);
		}
		{
			uint64_t p1 = seeded();
			p1 = (uint8_t)p2 / 38; /* @line362 */
			uint16_t v3 = seeded();
			int32_t v4 = p2;
			consume(367); /* @line369 */
			consume(v3);
			consume(v4);
		}
		consume(373); /* @line375 */
		consume(p2);
	}
	consume(378); /* @line380 */
	{
		{
			if (p1 & 32) {
				goto end381;
			}
			p1 = (uint32_t)p1 - (uint32_t)p1;
			consume(392); /* @line394 */
		}
		end381:;
	}
	uint64_t v3 = seeded();
	uint32_t v4 = (uint32_t)v3 - (uint32_t)(uint32_t)0x7fffffffu;
	uint32_t v5 = (uint64_t)v3 >> 41; /* @line402 */
	function214((uint32_t)v3 << 30, &global18, (uint32_t)v3 - (uint32_t)p1, &global18, global18);
	consume(406); /* @line408 */
	function214((int16_t)p1 >> 6, &global18, (uint32_t)p1 + (uint32_t)v4, &global18, global18);
	consume(410); /* @line412 */
	consume(p1);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v4);
	consume(v5);
	return v4;
}

OPAQUE uint64_t group420(void)
{
	consume(423); /* @line425 */
	const char *v0 = seeded_text();
	uint16_t v1 = seeded();
	int64_t v2 = seeded();
	uint32_t v3 = seeded();
	int8_t v4 = seeded();
	int16_t v5 = seeded();
	consume(439); /* @line441 */
	v2 = v1; /* @line443 */
	consume(444); /* @line446 */
	int64_t v6 = ~(uint64_t)v5; /* @line447 */
	uint8_t v7 = 127;
	bool v8 = v2 & 2;
	for (uint32_t i0 = 0; i0 < two + two / 2; i0++) {
		uint32_t v10 = (uint32_t)v7 | 39;
		consume(458); /* @line460 */
		consume(v10);
	}
	uint16_t v9 = function291(42.5, (uint32_t)v3 + (uint32_t)(int16_t)0x7fffu, 8.5);
	consume(464); /* @line466 */
	consume(v2 ^ (uint64_t)v2 >> 32);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v8);
	consume(v9);
	return (uint64_t)v6 ^ (uint64_t)(uint64_t)0x1000000u;
}

void run_generated(void)
{
	char seed[] = "1240057991", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	poison(&global21, 0);
	poison(&global24, 0);
	while (next_round() <= 2) {
		total = total * 31 + group420();
	}
	EXPECT("end", total);
}
