#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record1655 {
	uint8_t m0;
	int8_t m1;
	uint16_t m2;
} __attribute__((packed));

static struct record1655 global1658 = { 87, 12, (uint16_t)0x3c4fu };

struct record1661 {
	int16_t m0[2];
	uint16_t m1[3];
	struct record1655 *m2;
	int8_t m3 : 3;
	int16_t m4 : 1;
	int64_t m5 : 54;
};

struct record1661 global1664 = { { 6, 96 }, { (uint16_t)0x9b33u, (uint16_t)0xe04du, 13 }, &global1658, (int8_t)0x80u, (int16_t)0xff70u, (int64_t)0x800000000000000u };

static uint16_t function2003(uint16_t p0, int64_t p1, bool p2, int32_t p3, int16_t p4, struct record1661 p5, const char *p6, struct record1655 p7)
{
	consume(2006); /* @line2008 */
	int32_t v8 = (int32_t)p5.m4 < (int32_t)p0 ? (uint32_t)p5.m4 : 7;
	uint16_t v9 = ~(uint32_t)p7.m0;
	int16_t v10 = (uint32_t)p4 - (uint32_t)(int16_t)0x7fffu;
	for (int8_t i0 = 0; i0 < 2; i0++) {
		v10 = (uint32_t)p1 * 73; /* @line2019 */
		if (p4 & 64) { /* @line2020 */
			if (p4 & 16) {
				break;
			}
			consume(2027); /* @line2029 */
		}
		consume(2033); /* @line2035 */
		consume(i0);
	}
	switch ((uint32_t)((uint32_t)v10 + (uint32_t)p1) % 2) {
		case 0: {
			p0 = (uint32_t)p2 << 7;
			consume(2038); /* @line2040 */
			break;
		}
	}
	consume(2093); /* @line2095 */
	consume(2097); /* @line2099 */
	uint16_t v11 = seeded();
	consume(2102); /* @line2104 */
	consume(p0);
	consume(v9);
	consume(v10);
	consume(v11);
	return (uint32_t)p0 << 10;
}

OPAQUE uint64_t group2118(void)
{
	consume(2121); /* @line2123 */
	const char *v0 = seeded_text();
	int32_t v1 = seeded();
	uint16_t v2 = seeded();
	uint64_t v4 = seeded();
	int8_t v6 = (int8_t)0x80u;
	uint16_t v8 = (uint16_t)0x8957u;
	int8_t v9 = (uint16_t)v2 % 112;
	uint16_t v10 = function2003((int32_t)v1 < (int32_t)v8 ? (uint32_t)v1 : 70, (uint64_t)v6 + (uint64_t)(int64_t)0xffffffffffffff5du, v4 & 32, 64, (uint32_t)v6 ^ 59, global1664, v0, global1658);
	consume(2183); /* @line2185 */
	uint16_t v11 = function2003((uint32_t)v2 ^ (uint32_t)v4, v6, v6 & 32, 64, (uint16_t)v10 % 109, global1664, v0, global1658);
	return 0;
}

void run_generated(void)
{
	char seed[] = "446167778", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1658, 0);
	poison(&global1664, 0);
	while (next_round() <= 2) {
		total = total * 31 + group2118();
	}
	EXPECT("end", total);
}
