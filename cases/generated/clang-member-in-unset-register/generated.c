#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record978 {
	uint16_t m0 : 10;
	uint8_t m1 : 2;
	uint8_t m2;
};

struct record984 {
	uint32_t m0;
	uint16_t m1 : 3;
	int16_t m2;
};

struct record990 {
	uint64_t m0;
	int16_t m1 : 5;
	uint32_t m2 : 8;
	uint8_t m3 : 2;
	uint32_t m4 : 9;
	struct record978 m5[2];
};

extern uint16_t function1321(int16_t p0, uint32_t p1, struct record984 p2, int8_t p3, uint64_t p4, uint32_t p5)
{
	consume(1324); /* @line1326 */
	struct record990 v6 = { p4, (int32_t)p5 < (int32_t)p3 ? (uint32_t)p5 : 22, (int32_t)p1 < (int32_t)p4 ? (uint32_t)p1 : 58, (uint32_t)p5 ^ (uint32_t)127, (uint32_t)p2.m0 >> 14, { { p2.m0, p1, (uint32_t)p2.m0 >> 17 }, { (uint32_t)p2.m1 ^ (uint32_t)p5, (uint32_t)p5 + (uint32_t)8, ~(uint32_t)p1 } } };
	poison(&v6, 0);
	uint32_t v7 = seeded();
	consume(1359); /* @line1361 */
	uint32_t v8 = seeded();
	consume(1364); /* @line1366 */
	consume(p0);
	consume(p1);
	return 0;
}

OPAQUE uint64_t group1378(void)
{
	uint32_t v1 = seeded();
	int16_t v2 = seeded();
	uint64_t v3 = seeded();
	uint16_t v4 = seeded();
	int8_t v5 = seeded();
	consume(1427); /* @line1429 */
	struct record978 v6 = { (uint32_t)v3 + (uint32_t)v4, (uint32_t)v2 << 3, v5 };
	poison(&v6, 0);
	struct record978 v7 = { (uint32_t)v1 << 4, (uint32_t)v5 ^ (uint32_t)4, (uint32_t)v2 + (uint32_t)101 };
	poison(&v7, 0);
	uint16_t v8 = function1321((uint16_t)v4 % 23, (int16_t)v2 >> 13, (struct record984){ (int32_t)v5 < (int32_t)v6.m2 ? (uint32_t)v5 : 8, -(uint32_t)v4, (uint32_t)v5 << 7 }, ~(uint32_t)v4, (uint64_t)v2 ^ (uint64_t)v3, -(uint32_t)v7.m1);
	consume(v1);
	consume(v2);
	consume(v3 ^ (uint64_t)v3 >> 32);
	consume(v4);
	consume(v5);
	consume(v8);
	return ~(uint64_t)v5;
}

void run_generated(void)
{
	char seed[] = "730256287", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1378();
	}
	EXPECT("end", total);
}
