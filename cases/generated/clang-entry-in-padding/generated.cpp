#include <stdbool.h>

#include "subject.h"

static volatile int two = 2;

struct record1393 {
	uint16_t m0 : 2;
	int8_t m1 : 2;
	uint8_t m2;
};

static struct record1393 global1396 = { (uint16_t)((uint16_t)0x531cu), (int8_t)(31), (uint8_t)((uint8_t)0xceu) };

struct record1399 {
	int64_t m0;
	int16_t m1;
	uint32_t m2;
	int8_t m3 : 6;
};

struct record1399 global1402 = { (int64_t)((int64_t)0x7fffffffffffffffu), (int16_t)((int16_t)0x8000u), (uint32_t)((uint32_t)0x1000u), (int8_t)((int8_t)0xa1u) };

struct record1405 {
	int64_t m0;
	int32_t m1[3];
	uint8_t m2;
	uint8_t m3 : 2;
	struct record1393 m4;
	int32_t m5 : 15;
};

static struct record1405 global1408 = { (int64_t)((int64_t)0x8000000000000000u), { (int32_t)(2), (int32_t)((int32_t)0xf58cu), (int32_t)((int32_t)0x43f8c782u) }, (uint8_t)((uint8_t)0x92u), (uint8_t)(13), { (uint16_t)((uint16_t)0x400u), (int8_t)(8), (uint8_t)((uint8_t)0x80u) }, (int32_t)((int32_t)0xfac0f71bu) };

static int32_t global1411[3] = { (int32_t)((int32_t)0x40000u), (int32_t)((int32_t)0x100000u), (int32_t)((int32_t)0x80000000u) };

extern int32_t global1414;

struct base1425 {
	int32_t b0;
	uint64_t b1;
	base1425(uint8_t p0, uint8_t p1) : b0(p0), b1(p1)
	{
		consume(1436); /* @line1438 */
		struct record1399 v3 = { (int64_t)((int64_t)this->b0 < (int64_t)p0 ? (uint64_t)this->b0 : 53), (int16_t)((uint32_t)p0 - 72), (uint32_t)((uint8_t)p0 % 12), (int8_t)((uint32_t)this->b1 ^ (uint32_t)this->b1) };
		consume(1442); /* @line1444 */
		consume(p1);
		consume(v3.m0 ^ (uint64_t)v3.m0 >> 32);
		consume(v3.m2);
		consume(v3.m3);
		consume(v3.m1);
	}
	virtual ~base1425()
	{
		consume(1457); /* @line1459 */
		if (this->b0 & 32) {
			int16_t v1 = -(uint32_t)this->b0;
			consume(1464); /* @line1466 */
		}
		bool v1 = (bool)0x1u;
		uint32_t v2 = (uint32_t)0xeb56u;
		int64_t v3 = seeded();
		consume(1473); /* @line1475 */
		consume(this->b1 ^ (uint64_t)this->b1 >> 32);
		consume(this->b0);
		consume(v2);
		consume(v3 ^ (uint64_t)v3 >> 32);
	}
	OPAQUE virtual uint16_t method1420(uint16_t p0, uint32_t p1, int64_t p2)
	{
		consume(1485); /* @line1487 */
		uint32_t v4 = seeded();
		int8_t v5 = seeded();
		int64_t v6 = (uint64_t)v4 + (uint64_t)v5;
		consume(1495); /* @line1497 */
		consume(this->b1 ^ (uint64_t)this->b1 >> 32);
		consume(this->b0);
		consume(p0);
		consume(p1);
		consume(p2 ^ (uint64_t)p2 >> 32);
		consume(v4);
		consume(v5);
		consume(v6 ^ (uint64_t)v6 >> 32);
		return (uint32_t)p1 >> 12;
	}
};

struct padding1427 {
	int64_t unused = 0;
	virtual void nothing() {}
};

struct derived1429 : padding1427, base1425 {
	int32_t d0;
	int32_t d1;
	NOINLINE derived1429(uint32_t p0, uint16_t p1) : base1425(p1, p0), d0(p0), d1(p1)
	{
		consume(1512); /* @line1514 */
		if (p1 & 2) {
			p0 = (uint16_t)p1 >> 2;
			consume(1518); /* @line1520 */
		}
		consume(1524); /* @line1526 */
		consume(p0);
		consume(p1);
		consume(this->b0);
		consume(this->d1);
		consume(this->d0);
		consume(this->b1 ^ (uint64_t)this->b1 >> 32);
	}
	virtual ~derived1429()
	{
		consume(1537); /* @line1539 */
		uint8_t v1 = seeded();
		uint8_t v2 = seeded(); /* @line1543 */
		consume(1546); /* @line1548 */
		consume(this->d0);
		consume(this->b0);
		consume(this->d1);
		consume(this->b1 ^ (uint64_t)this->b1 >> 32);
		consume(v1);
		consume(v2);
	}
	virtual uint16_t method1420(uint16_t p0, uint32_t p1, int64_t p2)
	{
		consume(1557); /* @line1559 */
		p0 = (int32_t)p2 < (int32_t)this->d1 ? (uint32_t)p2 : 118;
		consume(1562); /* @line1564 */
		consume(this->b1 ^ (uint64_t)this->b1 >> 32);
		consume(this->b0);
		consume(this->d0);
		consume(this->d1);
		consume(p0);
		consume(p1);
		return (uint32_t)p1 % 72;
	}
};

OPAQUE int8_t function1592(bool p0, int16_t p1, uint32_t p2, bool p3, int32_t p4, struct record1405 *p5, struct record1405 *p6, uint8_t p7, int64_t p8, uint8_t p9)
{
	consume(1595); /* @line1597 */
	switch ((uint32_t)(~(uint32_t)p1) % 6) {
		case 0: {
			p2 = (uint32_t)p6->m4.m2 & (uint32_t)p4;
			consume(1600); /* @line1602 */
			break;
		}
		case 1: {
			global1411[0] = (uint32_t)p5->m3 << 15; /* @line1606 */
			consume(0);
		}
		case 2: {
			p7 = (uint8_t)p9 / 40;
			consume(1614); /* @line1616 */
		}
		case 3: {
			p4 = (uint32_t)p7 - (uint32_t)(int32_t)0x7fffffffu;
		}
		case 4: {
			p9 = (uint32_t)p7 ^ (uint32_t)29; /* @line1626 */
			break;
		}
		default: {
			p2 = ~(uint32_t)p2;
			break;
		}
	}
	if (p5->m4.m1 & 1) { /* @line1639 */
		int16_t v10 = seeded(); /* @line1641 */
		struct record1399 v11 = { (int64_t)((int64_t)p8 < (int64_t)p2 ? (uint64_t)p8 : 5), (int16_t)((uint32_t)p3 ^ (uint32_t)p7), (uint32_t)((uint32_t)p5->m3 << 8), (int8_t)((uint32_t)p2 & (uint32_t)v10) };
		consume(1646); /* @line1648 */
		consume(v10);
		consume(v11.m0 ^ (uint64_t)v11.m0 >> 32);
		consume(v11.m1);
		consume(v11.m2);
		consume(v11.m3);
	}
	consume(1657); /* @line1659 */
	derived1429 v10 = derived1429((uint32_t)p3 + (uint32_t)(uint32_t)0x7fffffffu, (int32_t)p7 < (int32_t)p3 ? (uint32_t)p7 : 111);
	uint16_t v11 = v10.method1420(p1, p1, (uint64_t)p7 * (uint64_t)v10.b1);
	consume(1664); /* @line1666 */
	struct record1405 v12 = { (int64_t)((uint64_t)p4 ^ 31), { (int32_t)(p7), (int32_t)((uint32_t)v11 - (uint32_t)(int32_t)0x80000000u), (int32_t)((uint32_t)p8 - (uint32_t)(int32_t)0x7fffffffu) }, (uint8_t)((uint32_t)p2 ^ 106), (uint8_t)((int64_t)p8 >> 46), { (uint16_t)((uint32_t)p5->m4.m0 + (uint32_t)14), (int8_t)((int32_t)p8 < (int32_t)p3 ? (uint32_t)p8 : 91), (uint8_t)((uint32_t)p3 - (uint32_t)p3) }, (int32_t)((uint8_t)p5->m3 >> 5) };
	poison(&v12, 0);
	consume(p0);
	consume(p1);
	consume(p3);
	consume(p4);
	consume(p6->m4.m2);
	consume(p6->m1[0]);
	consume(p6->m4.m0);
	consume(p6->m3);
	consume(p7);
	consume(p8 ^ (uint64_t)p8 >> 32);
	consume(p9);
	consume(v10.b1 ^ (uint64_t)v10.b1 >> 32);
	consume(v10.d1);
	consume(v10.b0);
	consume(v10.d0);
	consume(v11);
	return (uint32_t)p3 + (uint32_t)v12.m0;
}

template <typename T> static INLINE uint32_t function1700(T t, struct record1399 *p0, int16_t p1, struct record1405 p2, int32_t p3, uint16_t p4, uint32_t p5, struct record1399 p6, struct record1405 *p7, struct record1399 &p8, uint32_t p9, int64_t passes)
{
	do {
		consume(1704); /* @line1706 */
		if (t & 2) {
			continue;
		}
		consume(1713); /* @line1715 */
		if (p1 & 8) {
			continue;
		}
		consume(1721); /* @line1723 */
	} while (--passes);
	for (int64_t i0 = 0; i0 < 2; i0++) {
		{
			int8_t i0 = seeded();
			p0->m1 = (uint32_t)i0 << 9;
			consume(1733); /* @line1735 */
		}
		struct record1399 v13 = { (int64_t)((int16_t)p1 >> 10), (int16_t)((uint32_t)p0->m2 << 12), (uint32_t)((int64_t)p0->m0 / 10), (int8_t)(t) };
		consume(1739); /* @line1741 */
		consume(i0 ^ (uint64_t)i0 >> 32);
	}
	p9 = p6.m2;
	switch ((uint32_t)((uint32_t)p0->m0 ^ 116) % 3) {
		case 0: {
			p7->m1[1] = (uint32_t)p1 * 85;
			consume(1748); /* @line1750 */
			break;
		}
		case 1: {
			p7->m1[2] = (uint32_t)p1 << 2;
			break;
		}
		default: {
			global1411[1] = t;
			consume(0);
			consume(1761); /* @line1763 */
			break;
		}
	}
	p4 = (int16_t)p1 / 40; /* @line1768 */
	consume(1769); /* @line1771 */
	int8_t v12 = function1592(t & 8, (uint32_t)p7->m0 - (uint32_t)(int16_t)0x8000u, (uint32_t)p2.m4.m0 << 15, passes & 64, p6.m2, p7, p7, (uint32_t)p8.m3 - (uint32_t)p4, (int64_t)p7->m1[1] < (int64_t)p1 ? (uint64_t)p7->m1[1] : 86, (uint32_t)p9 & (uint32_t)p4);
	consume(1774); /* @line1776 */
	consume(t);
	consume(p0->m1);
	consume(p0->m0 ^ (uint64_t)p0->m0 >> 32);
	consume(p0->m2);
	consume(p0->m3);
	consume(p1);
	consume(p3);
	consume(p4);
	consume(p5);
	consume(p6.m3);
	consume(p6.m0 ^ (uint64_t)p6.m0 >> 32);
	consume(p6.m2);
	consume(p6.m1);
	consume(p7->m1[0]);
	consume(p7->m4.m2);
	consume(p7->m5);
	consume(p7->m1[2]);
	consume(p8.m3);
	consume(p8.m1);
	consume(p8.m2);
	consume(p8.m0 ^ (uint64_t)p8.m0 >> 32);
	consume(p9);
	consume(v12);
	return (uint32_t)p3 & (uint32_t)p1;
}

template <typename T> static INLINE int64_t function1814(T t, double p0, uint64_t p1, uint64_t p2, int16_t p3, int8_t p4, double p5, uint16_t p6, struct record1399 *p7, int8_t p8, int8_t p9)
{
	consume(1818); /* @line1820 */
	t = (T)t / 27;
	global1414 = (int8_t)p9 % 15;
	consume(0);
	consume(1825); /* @line1827 */
	int32_t v11 = 1; /* @line1828 */
	uint16_t v12 = (uint32_t)p4 + (uint32_t)p7->m0;
	consume(1833); /* @line1835 */
	auto closure1838 = [&v11, t, p9](int16_t q0, uint16_t q1) -> uint64_t {
		consume(1840); /* @line1842 */
		struct record1399 w5 = { (int64_t)((int64_t)t < (int64_t)v11 ? (uint64_t)t : 30), (int16_t)(-(uint32_t)q1), (uint32_t)((uint32_t)v11 + (uint32_t)t), (int8_t)((uint32_t)v11 ^ (uint32_t)32) };
		poison(&w5, 0);
		consume(1846); /* @line1848 */
		consume(q1);
		consume(v11);
		consume(t);
		consume(p9);
		return (int64_t)q0 < (int64_t)q1 ? (uint64_t)q0 : 31;
	};
	uint64_t v13 = closure1838(-(uint32_t)p1, -(uint32_t)p8);
	uint64_t v14 = closure1838((int64_t)p7->m0 >> 38, (uint32_t)t + 77);
	uint32_t v15 = function1700<uint8_t>((uint32_t)v14 - (uint32_t)p8, p7, (int8_t)p9 / 20, global1408, (uint32_t)p1 << 3, (uint32_t)p7->m1 ^ (uint32_t)p9, v13, global1402, &global1408, global1402, (uint32_t)0x7fffffffu, two);
	consume(1862); /* @line1864 */
	{
		try {
			uint32_t v16 = function1700<uint64_t>((uint64_t)v12 - (uint64_t)(uint64_t)0x7fffffffffffffffu, p7, ~(uint32_t)v12, (struct record1405){ (int64_t)((int64_t)v12 < (int64_t)p6 ? (uint64_t)v12 : 106), { (int32_t)((uint32_t)p9 ^ (uint32_t)p6), (int32_t)((uint32_t)v11 - (uint32_t)v11), (int32_t)(p4) }, (uint8_t)((int32_t)v14 < (int32_t)p4 ? (uint32_t)v14 : 19), (uint8_t)((uint32_t)p9 & (uint32_t)v13), { (uint16_t)((uint32_t)p8 * (uint32_t)p2), (int8_t)((uint64_t)v14 % 75), (uint8_t)((uint32_t)p2 + (uint32_t)(uint8_t)0x80u) }, (int32_t)((int8_t)p8 >> 1) }, (uint32_t)p3 - (uint32_t)v14, (uint32_t)v11 - (uint32_t)p3, p8, (struct record1399){ (int64_t)(p6), (int16_t)((uint32_t)p3 - 58), (uint32_t)(-(uint32_t)p1), (int8_t)((uint32_t)p1 + (uint32_t)p1) }, &global1408, global1402, (uint32_t)0x7fffffffu, two);
			consume(1868); /* @line1870 */
		}
		catch (struct record1393 &caught) {
			consume(1872); /* @line1874 */
			consume(caught.m1);
			consume(caught.m0);
			consume(caught.m2);
		}
	}
	consume(p2 ^ (uint64_t)p2 >> 32);
	consume(p4);
	consume(p6);
	consume(p8);
	consume(p9);
	consume(v11);
	consume(v14 ^ (uint64_t)v14 >> 32);
	consume(v15);
	return (uint64_t)v11 + (uint64_t)p3;
}

template <typename T> static INLINE int32_t function1906(T t, bool p0, int32_t p1, struct record1393 &p2, uint32_t p3, bool p4, uint32_t p5, uint16_t p6, struct record1399 *p7, uint16_t p8, int64_t p9, int8_t p10, struct record1405 *p11, int64_t p12)
{
	consume(1910); /* @line1912 */
	{
		uint8_t again = 0;
		start1914:;
		{
			if (p1 & 32) {
				consume(1919); /* @line1921 */
				goto end1914;
			}
			if (p1 & 1) {
				goto end1914;
			}
			consume(1929); /* @line1931 */
			consume(again);
		}
		if (!again++)
			goto start1914;
		end1914:;
	}
	consume(1936); /* @line1938 */
	if (p11->m4.m1 & 64) {
		p11->m1[2] = (uint32_t)p1 + (uint32_t)p5;
		consume(0);
		consume(1942); /* @line1944 */
	}
	{
		uint64_t p9 = seeded();
		uint32_t v14 = -(uint32_t)p1; /* @line1950 */
		uint32_t v15 = (uint32_t)0x441568a4u;
		int16_t v16 = (int32_t)p12 < (int32_t)v15 ? (uint32_t)p12 : 70; /* @line1955 */
		consume(1958); /* @line1960 */
		if (p2.m2 & 64) {
			bool v17 = p9 & 8;
			uint64_t v18 = seeded(); /* @line1964 */
			uint16_t v19 = (uint32_t)p11->m2 ^ (uint32_t)p6;
			p12 = (uint64_t)p9 | 10;
			consume(1970); /* @line1972 */
			consume(v17);
			consume(v18 ^ (uint64_t)v18 >> 32);
			consume(v19);
		}
		consume(1976); /* @line1978 */
		consume(p9 ^ (uint64_t)p9 >> 32);
		consume(v14);
		consume(v15);
		consume(v16);
	}
	int64_t v14 = function1814<int8_t>((uint32_t)p12 - (uint32_t)p7->m0, 37.5, (uint64_t)p9 + (uint64_t)t, (int64_t)p1 < (int64_t)t ? (uint64_t)p1 : 78, (int32_t)p7->m2 < (int32_t)p9 ? (uint32_t)p7->m2 : 5, p3, 86.5, (bool)p0 / 9, p7, ~(uint32_t)p8, (int8_t)0x80u);
	consume(1989); /* @line1991 */
	function1814<int16_t>((uint32_t)p6 ^ (uint32_t)(int16_t)0x4eacu, 73.5, (int8_t)p10 >> 7, p2.m1, (int32_t)p7->m3 < (int32_t)p1 ? (uint32_t)p7->m3 : 66, (T)t % 102, 31.5, -(uint32_t)p7->m1, p7, p2.m1, (int8_t)0x80u);
	consume(1993); /* @line1995 */
	consume(t);
	consume(p0);
	consume(p1);
	consume(p2.m1);
	consume(p2.m0);
	consume(p2.m2);
	consume(p3);
	consume(p4);
	consume(p5);
	consume(p6);
	consume(p7->m2);
	consume(p7->m3);
	consume(p7->m0 ^ (uint64_t)p7->m0 >> 32);
	consume(p7->m1);
	consume(p8);
	consume(p9 ^ (uint64_t)p9 >> 32);
	consume(p10);
	consume(p12 ^ (uint64_t)p12 >> 32);
	consume(v14 ^ (uint64_t)v14 >> 32);
	return p5;
}

OPAQUE uint64_t group2018(void)
{
	consume(2021); /* @line2023 */
	const char *v0 = seeded_text();
	int8_t v1 = seeded();
	uint8_t v2 = seeded();
	int32_t v3 = seeded();
	int64_t v4 = seeded();
	uint64_t v5 = seeded();
	consume(2037); /* @line2039 */
	{
		uint16_t v5 = seeded();
		v1 = (uint32_t)v5 << 6;
		consume(2043); /* @line2045 */
		consume(v5);
	}
	int64_t v6 = (uint64_t)v4 - (uint64_t)16;
	uint16_t v7 = (uint32_t)v4 | 43;
	int8_t v8 = (uint32_t)v3 + (uint32_t)v3;
	consume(2054); /* @line2056 */
	derived1429 v9 = derived1429(v5, (int64_t)v4 >> 40);
	uint16_t v10 = v9.method1420((uint32_t)v2 ^ (uint32_t)(uint16_t)0x5e81u, (uint8_t)v2 / 14, (uint64_t)v1 ^ (uint64_t)v6);
	{
		base1425 *v11 = v7 & 2 ? new base1425(~(uint32_t)v2, v6) : new derived1429((uint32_t)v7 ^ 101, (uint32_t)v7 - (uint32_t)(uint16_t)0x7fffu);
		uint16_t v12 = v11->method1420((int32_t)v2 < (int32_t)v7 ? (uint32_t)v2 : 28, v6, (uint64_t)v5 >> 25);
		consume(2065); /* @line2067 */
		consume(v11->b0);
		consume(v11->b1 ^ (uint64_t)v11->b1 >> 32);
		delete v11;
	}
	{
		try {
			int32_t v11 = function1906<uint16_t>((uint32_t)v4 << 3, 0, (uint32_t)v2 ^ (uint32_t)v5, global1396, (uint32_t)v7 + (uint32_t)v6, v5 & 4, (uint32_t)v4 - (uint32_t)v3, (uint32_t)v4 << 8, &global1402, (int32_t)v2 < (int32_t)v6 ? (uint32_t)v2 : 116, -(uint64_t)v5, v1, &global1408, v10);
			consume(2075); /* @line2077 */
		}
		catch (struct record1393 &caught) {
			consume(2079); /* @line2081 */
		}
	}
	{
		try {
			int32_t v11 = function1906<uint64_t>((uint64_t)v6 - (uint64_t)v6, 0, (uint32_t)v9.d1 * (uint32_t)v5, global1396, (uint32_t)v5 - (uint32_t)v9.d1, v8 & 2, v3, (uint32_t)v6 - (uint32_t)v6, &global1402, v1, (uint64_t)v8 - (uint64_t)v7, v7, &global1408, (uint64_t)v5 - (uint64_t)(int64_t)0x64fcb7c3ee48947eu);
			consume(2088); /* @line2090 */
			consume(v11);
		}
		catch (struct record1393 &caught) {
			consume(2093); /* @line2095 */
			consume(caught.m1);
			consume(caught.m2);
			consume(caught.m0);
		}
	}
	consume(v2);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5 ^ (uint64_t)v5 >> 32);
	consume(v8);
	consume(v9.b0);
	consume(v9.b1 ^ (uint64_t)v9.b1 >> 32);
	consume(v9.d0);
	consume(v9.d1);
	consume(v10);
	return (uint64_t)v8 - 55;
}

extern "C" void run_generated(void)
{
	char seed[] = "603323234", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	poison(&global1396, 0);
	poison(&global1402, 0);
	poison(&global1408, 0);
	poison(&global1411, 0);
	poison(&global1414, 0);
	while (next_round() <= 2) {
		total = total * 31 + group2018();
	}
	EXPECT("end", total);
}
