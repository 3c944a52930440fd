#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record3 {
	uint8_t m0;
} __attribute__((packed));

static struct record3 global6 = { (uint8_t)(113) };

struct record9 {
	int64_t m0;
	int16_t m1;
	int8_t m2;
};

struct record9 global12 = { (int64_t)((int64_t)0x8000000000000000u), (int16_t)((int16_t)0x2346u), (int8_t)(127) };

struct record15 {
	int32_t m0;
	uint16_t m1;
	int32_t m2;
	int32_t m3;
	uint16_t m4;
	uint16_t m5;
};

static struct record15 global18 = { (int32_t)((int32_t)0x800000u), (uint16_t)((uint16_t)0xff3fu), (int32_t)(24), (int32_t)((int32_t)0xffffff42u), (uint16_t)((uint16_t)0xffbdu), (uint16_t)((uint16_t)0x2000u) };

static uint16_t global24 = (uint16_t)0xb4fcu;

struct base35 {
	int16_t b0;
	int32_t b1;
	OPAQUE base35(uint16_t p0, int32_t p1) : b0(p0), b1(p1)
	{
		consume(46); /* @line48 */
		int32_t v3 = (uint32_t)p0 | (uint32_t)p1;
		v3 = -(uint32_t)this->b0; /* @line53 */
		consume(54); /* @line56 */
		consume(p0);
		consume(p1);
		consume(this->b0);
		consume(this->b1);
	}
	OPAQUE virtual ~base35()
	{
		consume(65); /* @line67 */
		int16_t v1 = (int32_t)this->b1 % 7;
		consume(71); /* @line73 */
		consume(v1);
	}
	OPAQUE virtual uint32_t method30(uint16_t p0, int16_t p1, int32_t p2)
	{
		consume(80); /* @line82 */
		this->b1 = p1;
		consume(85); /* @line87 */
		consume(this->b0);
		consume(this->b1);
		consume(p0);
		consume(p1);
		consume(p2);
		return (uint32_t)p0 << 28;
	}
};

struct padding37 {
	int64_t unused = 0;
	virtual void nothing() {}
};

struct derived39 : padding37, virtual base35 {
	uint32_t d0;
	int32_t d1;
	derived39(uint64_t p0, int64_t p1) : base35(p1, p0), d0(p0), d1(p1)
	{
		consume(102); /* @line104 */
		{
			uint16_t p1 = seeded();
			this->d1 = (uint32_t)p1 ^ 17; /* @line109 */
			consume(0);
			int32_t v3 = (int32_t)0x80000000u;
			int32_t v4 = seeded();
			consume(115); /* @line117 */
			consume(p1);
			consume(v3);
		}
		consume(124); /* @line126 */
		global6.m0 = p0;
		consume(128); /* @line130 */
		consume(p0 ^ (uint64_t)p0 >> 32);
		consume(this->b1);
		consume(this->d1);
		consume(this->d0);
		consume(this->b0);
	}
	virtual ~derived39()
	{
		consume(140); /* @line142 */
		this->d0 = (uint32_t)this->d1 - (uint32_t)(uint32_t)0xffffff78u;
		consume(145); /* @line147 */
		int8_t v1 = (uint32_t)this->b0 << 5;
		uint8_t v2 = seeded();
		consume(152); /* @line154 */
		consume(v1);
		consume(v2);
	}
	NOINLINE virtual uint32_t method30(uint16_t p0, int16_t p1, int32_t p2)
	{
		consume(162); /* @line164 */
		if (p2 & 32) {
			int64_t v4 = (int64_t)p2 < (int64_t)p0 ? (uint64_t)p2 : 78;
			consume(169); /* @line171 */
			consume(v4 ^ (uint64_t)v4 >> 32);
		}
		int64_t v4 = (int64_t)p1 < (int64_t)p2 ? (uint64_t)p1 : 46;
		int32_t v5 = (uint32_t)v4 - (uint32_t)(int32_t)0x80000000u;
		int64_t v6 = p1;
		consume(182); /* @line184 */
		consume(p0);
		consume(p1);
		consume(v4 ^ (uint64_t)v4 >> 32);
		consume(v5);
		consume(v6 ^ (uint64_t)v6 >> 32);
		return (uint32_t)p2 << 12;
	}
};

static int8_t function214(int64_t p0, uint32_t p1, uint32_t p2, int16_t p3, struct record15 *p4, int64_t p5, struct record15 &p6, struct record15 &p7, struct record9 &p8, struct record3 &p9, double p10, struct record15 p11, int32_t p12)
{
	consume(217); /* @line219 */
	for (int16_t i0 = 0; i0 < 2; i0++) {
		global24 = (uint32_t)p8.m2 | (uint32_t)p0;
		consume(224); /* @line226 */
		consume(i0);
	}
	{
		bool p7 = seeded();
		uint8_t v13 = (uint32_t)p12 - (uint32_t)2;
		consume(232); /* @line234 */
		consume(p7);
		consume(v13);
	}
	consume(241); /* @line243 */
	p0 = p7.m0;
	for (int8_t i0 = 0; i0 < 3; i0++) {
		p3 = (int32_t)p9.m0 < (int32_t)p0 ? (uint32_t)p9.m0 : 110;
		consume(248); /* @line250 */
	}
	consume(254); /* @line256 */
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p2);
	consume(p3);
	consume(p7.m0);
	consume(p7.m1);
	consume(p7.m4);
	consume(p7.m3);
	consume(p8.m2);
	consume(p8.m1);
	consume(p8.m0 ^ (uint64_t)p8.m0 >> 32);
	consume(p9.m0);
	consume(p11.m2);
	consume(p11.m1);
	consume(p11.m3);
	consume(p11.m0);
	consume(p12);
	return (uint32_t)p2 / 44;
}

OPAQUE int16_t function285(int64_t p0, uint32_t p1, uint8_t p2, struct record9 *p3, uint64_t p4, struct record9 &p5, struct record9 p6, struct record9 &p7)
{
	consume(288); /* @line290 */
	uint32_t v8 = (int64_t)p6.m0 % 24;
	uint16_t v9 = (int32_t)p2 < (int32_t)p6.m2 ? (uint32_t)p2 : 114;
	uint32_t v10 = seeded();
	consume(298); /* @line300 */
	{
		base35 *v11 = p7.m2 & 16 ? new base35(v9, (int64_t)p5.m0 >> 15) : new derived39((uint64_t)p4 ^ 42, (uint32_t)v10 / 83);
		uint32_t v12 = v11->method30((uint32_t)p3->m1 + (uint32_t)p3->m1, v8, v8);
		consume(305); /* @line307 */
		consume(v11->b1);
		consume(v11->b0);
		consume(v12);
		delete v11;
	}
	for (int8_t i0 = 0; i0 < two + two / 2; i0++) {
		uint64_t v12 = p2;
		uint8_t v13 = (uint32_t)p5.m0 << 3;
		consume(319); /* @line321 */
		consume(i0);
		consume(v12 ^ (uint64_t)v12 >> 32);
		consume(v13);
	}
	consume(328); /* @line330 */
	for (uint32_t i0 = 0; i0 < two + two / 2; i0++) {
		p0 = (uint64_t)p6.m1 << 61; /* @line334 */
		if (p2 & 16) {
			break;
		}
		consume(340); /* @line342 */
		consume(i0);
	}
	switch ((uint32_t)(p0) % 3) {
		case 0: {
			p4 = ~(uint64_t)p0;
			consume(345); /* @line347 */
		}
		case 1: {
			p4 = v9;
			consume(351); /* @line353 */
			break;
		}
		default: {
			p4 = p4; /* @line357 */
			consume(358); /* @line360 */
		}
	}
	consume(364); /* @line366 */
	int8_t v11 = function214(~(uint64_t)p5.m1, (uint32_t)v10 - (uint32_t)p7.m2, (uint32_t)p1 ^ (uint32_t)v9, (uint32_t)p6.m2 << 9, &global18, (uint64_t)p3->m2 | (uint64_t)v8, global18, global18, global12, global6, 77.5, global18, v10);
	consume(369); /* @line371 */
	int8_t v12 = function214(p4, p7.m2, (uint32_t)p4 << 30, (uint32_t)v9 + (uint32_t)p4, &global18, (uint64_t)p6.m0 | 11, global18, global18, global12, global6, 57.5, global18, p3->m0);
	consume(374); /* @line376 */
	if (v10 & 64) {
		throw (struct record3){ (uint8_t)((int32_t)v8 < (int32_t)v10 ? (uint32_t)v8 : 61) }; /* @line378 */
	}
	consume(p0 ^ (uint64_t)p0 >> 32);
	consume(p1);
	consume(p2);
	consume(p4 ^ (uint64_t)p4 >> 32);
	consume(p5.m1);
	consume(p5.m2);
	consume(p5.m0 ^ (uint64_t)p5.m0 >> 32);
	consume(p6.m1);
	consume(p6.m2);
	consume(p6.m0 ^ (uint64_t)p6.m0 >> 32);
	consume(p7.m2);
	consume(p7.m1);
	consume(p7.m0 ^ (uint64_t)p7.m0 >> 32);
	consume(v10);
	consume(v12);
	return p6.m2;
}

OPAQUE int16_t function402(uint8_t p0, int32_t p1, double p2)
{
	consume(405); /* @line407 */
	int32_t v3 = (uint32_t)p1 - (uint32_t)(int32_t)0x8449ebafu;
	int16_t v4 = seeded();
	int32_t v5 = (uint32_t)p1 + 21; /* @line413 */
	{
		int16_t v4 = seeded();
		v4 = (int32_t)p1 % 102;
		consume(419); /* @line421 */
		consume(v4);
	}
	auto closure429 = [&p1, &v3, v5](uint8_t q0, uint8_t q1) NOINLINE -> int32_t {
		consume(431); /* @line433 */
		uint64_t w5 = q1;
		uint32_t w6 = (int32_t)p1 < (int32_t)w5 ? (uint32_t)p1 : 105;
		consume(438); /* @line440 */
		consume(q0);
		consume(q1);
		consume(p1);
		consume(v3);
		consume(v5);
		consume(w5 ^ (uint64_t)w5 >> 32);
		consume(w6);
		return w6;
	};
	int32_t v6 = closure429((int32_t)v3 / 111, (uint32_t)v5 ^ (uint32_t)v5);
	int32_t v7 = closure429((uint32_t)p1 - (uint32_t)(uint8_t)0xc6u, ~(uint32_t)v3);
	consume(458); /* @line460 */
	v3 = (uint32_t)v5 + (uint32_t)p0;
	struct record15 v8 = { (int32_t)(p0), (uint16_t)((uint32_t)v7 | 23), (int32_t)((int32_t)v5 / 50), (int32_t)((int32_t)v3 >> 10), (uint16_t)((int32_t)v5 < (int32_t)v6 ? (uint32_t)v5 : 37), (uint16_t)((int32_t)p0 < (int32_t)v7 ? (uint32_t)p0 : 118) };
	poison(&v8, 0);
	int16_t v9 = function285((uint64_t)v3 * (uint64_t)v6, (int32_t)v8.m5 < (int32_t)v8.m5 ? (uint32_t)v8.m5 : 118, (uint32_t)p0 << 5, &global12, (uint64_t)0xffffffffffffff74u, global12, (struct record9){ (int64_t)((uint64_t)p1 ^ (uint64_t)p0), (int16_t)((uint32_t)v8.m4 - 94), (int8_t)((int16_t)v4 >> 15) }, global12);
	consume(467); /* @line469 */
	{
		try {
			int16_t v10 = function285((uint64_t)p1 - (uint64_t)(int64_t)0xd68c8a20d2d0e957u, (int32_t)p1 < (int32_t)v7 ? (uint32_t)p1 : 57, (uint32_t)v4 + (uint32_t)v5, &global12, (uint64_t)0xffffffffffffff74u, global12, global12, global12);
			consume(473); /* @line475 */
			consume(v10);
		}
		catch (struct record3 &caught) {
			consume(478); /* @line480 */
		}
	}
	if (p1 & 64) {
		throw (struct record3){ (uint8_t)(p0) }; /* @line485 */
	}
	consume(p1);
	consume(v3);
	consume(v4);
	consume(v5);
	consume(v6);
	consume(v7);
	consume(v9);
	return v8.m4;
}

OPAQUE uint64_t function508(const char *p0, uint8_t p1, struct record3 p2, uint16_t p3, int32_t p4, int16_t p5, uint16_t p6, struct record3 &p7, double p8, bool p9)
{
	consume(511); /* @line513 */
	derived39 v10 = derived39((uint64_t)p6 + 112, (uint64_t)p5 ^ (uint64_t)p3);
	uint32_t v11 = v10.method30(p1, p7.m0, (uint32_t)p6 | 28);
	consume(519); /* @line521 */
	{
		int8_t p3 = seeded();
		int8_t v12 = (int8_t)0x80u;
		p1 = (int32_t)p4 % 114;
		consume(527); /* @line529 */
		consume(p3);
		consume(v12);
	}
	auto closure535 = [&p1, p4, &p3](uint32_t q0, int8_t q1) -> bool {
		consume(537); /* @line539 */
		{
			int32_t p1 = seeded();
			p3 = (uint32_t)p4 - (uint32_t)q1;
			consume(543); /* @line545 */
			consume(p1);
		}
		consume(548); /* @line550 */
		int64_t w5 = (uint64_t)q1 + (uint64_t)(int64_t)0x7fffffffffffffffu; /* @line551 */
		consume(554); /* @line556 */
		consume(q0);
		consume(q1);
		consume(p1);
		consume(p4);
		consume(p3);
		consume(w5 ^ (uint64_t)w5 >> 32);
		return q1 & 32;
	};
	bool v12 = closure535(p6, v10.b0);
	bool v13 = closure535(-(uint32_t)v11, (uint32_t)p6 << 2);
	for (uint8_t i0 = 0; i0 < 3; i0++) {
		if (p5 & 4) {
			p9 = v13 & 1;
			if (p4 & 32) {
				consume(577); /* @line579 */
				continue;
			}
			consume(582); /* @line584 */
		}
		if (i0 & 32) {
			consume(585); /* @line587 */
			break;
		}
		consume(590); /* @line592 */
		consume(i0);
	}
	int16_t v14 = function402((int32_t)p6 < (int32_t)p3 ? (uint32_t)p6 : 42, (int32_t)p6 < (int32_t)p5 ? (uint32_t)p6 : 93, p8);
	consume(596); /* @line598 */
	int16_t v15 = function402(p2.m0, (uint32_t)p4 - (uint32_t)p2.m0, p8);
	consume(601); /* @line603 */
	consume(p2.m0);
	consume(p3);
	consume(p4);
	consume(p5);
	consume(p6);
	consume(p7.m0);
	consume(p9);
	consume(v10.d1);
	consume(v10.b0);
	consume(v10.b1);
	consume(v10.d0);
	consume(v11);
	consume(v12);
	consume(v13);
	consume(v14);
	consume(v15);
	return v14;
}

OPAQUE uint64_t group623(void)
{
	consume(626); /* @line628 */
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	int16_t v2 = seeded();
	uint16_t v3 = seeded();
	uint64_t v4 = seeded();
	int64_t v5 = seeded();
	consume(642); /* @line644 */
	{
		base35 *v6 = v2 & 1 ? new base35((uint64_t)v4 >> 29, (uint32_t)v4 ^ (uint32_t)(int32_t)0xffffff4eu) : new derived39((int16_t)v2 / 111, (uint64_t)v2 ^ (uint64_t)v2);
		uint32_t v7 = v6->method30((uint32_t)v6->b0 + (uint32_t)v5, (int32_t)v1 < (int32_t)v1 ? (uint32_t)v1 : 92, (uint32_t)v4 << 6);
		consume(649); /* @line651 */
		consume(v6->b1);
		consume(v6->b0);
		consume(v7);
		delete v6;
	}
	consume(657); /* @line659 */
	uint16_t v6 = (uint32_t)v4 * (uint32_t)v4;
	consume(662); /* @line664 */
	struct record3 v7 = { (uint8_t)((uint32_t)v3 - (uint32_t)v6) };
	consume(667); /* @line669 */
	auto closure672 = [&v5, &v3, v2](int8_t q0, uint32_t q1) NOINLINE -> uint32_t {
		consume(674); /* @line676 */
		v3 = v5;
		if (q0 & 1) {
			uint64_t w5 = seeded(); /* @line679 */
			uint8_t w6 = (int8_t)q0 % 111;
			consume(684); /* @line686 */
			consume(w6);
		}
		consume(688); /* @line690 */
		consume(q0);
		consume(v3);
		consume(v2);
		return (uint32_t)v2 + (uint32_t)(uint32_t)0x7fffffffu;
	};
	uint32_t v8 = closure672((uint32_t)v3 << 4, ~(uint32_t)v7.m0);
	uint32_t v9 = closure672((uint32_t)v2 + (uint32_t)v8, v3);
	{
		{
			if (v8 & 2) {
				goto end704;
			}
			uint32_t v10 = seeded();
			consume(716); /* @line718 */
			if (v9 & 8) {
				consume(719); /* @line721 */
				goto end704;
			}
			consume(724); /* @line726 */
			consume(v10);
		}
		end704:;
	}
	{
		try {
			uint64_t v10 = function508(v0, v3, v7, ~(uint32_t)v2, (uint32_t)v9 >> 23, -(uint32_t)v1, (uint32_t)v9 ^ (uint32_t)v9, global6, 81.5, v3 & 8);
			consume(737); /* @line739 */
			consume(v10 ^ (uint64_t)v10 >> 32);
		}
		catch (struct record3 &caught) {
			consume(742); /* @line744 */
		}
	}
	consume(v1);
	consume(v2);
	consume(v3);
	consume(v5 ^ (uint64_t)v5 >> 32);
	consume(v7.m0);
	consume(v8);
	consume(v9);
	return (uint64_t)v1 - (uint64_t)(uint64_t)0xffffffffffffffecu;
}

extern "C" void run_generated(void)
{
	char seed[] = "603323234", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global6, 0);
	poison(&global12, 0);
	poison(&global18, 0);
	poison(&global24, 0);
	while (next_round() <= 2) {
		total = total * 31 + group623();
	}
	EXPECT("end", total);
}
