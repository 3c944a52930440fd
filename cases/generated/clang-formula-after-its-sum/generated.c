#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	uint32_t m0 : 31;
	uint16_t m1;
};

struct record9 {
	int16_t m0 : 12;
	int8_t m1 : 4;
};

static struct record9 global12 = { 28, 93 };

static uint64_t function117(int32_t p0, uint32_t p1, uint64_t p2, int16_t p3)
{
	int16_t v6 = seeded();
	consume(132); /* @line134 */
	struct record9 v7 = { (uint32_t)p0 ^ (uint32_t)p3, p2 };
	consume(137); /* @line139 */
	{
		end140:;
	}
	consume(v7.m0);
	consume(v7.m1);
	return (uint64_t)p3 << 37;
}

extern uint16_t function206(uint16_t p0, int16_t p1)
{
	consume(209); /* @line211 */
	p0 = p0; /* @line214 */
	consume(215); /* @line217 */
	switch ((uint32_t)(p0) % 3) {
		case 0: {
			p0 = (int32_t)p0 < (int32_t)p1 ? (uint32_t)p0 : 27;
			consume(219); /* @line221 */
		}
	}
	uint64_t v2 = function117((uint32_t)p1 ^ (uint32_t)p1, (uint32_t)0xffffffa1u, (uint64_t)p0 + (uint64_t)p1, 250);
	return (uint16_t)p0 / 115;
}

static NOINLINE uint8_t function271(struct record9 p0, int16_t p1, int64_t p2, uint8_t p3, struct record3 p4, const char *p5)
{
	consume(343); /* @line345 */
	int8_t v7 = (uint8_t)p3 >> 4;
	uint16_t v8 = (uint16_t)0x9424u;
	uint16_t v10 = function206((uint32_t)p0.m1 + (uint32_t)p4.m1, v8);
	return 0;
}

OPAQUE uint64_t group380(void)
{
	const char *v0 = seeded_text();
	uint64_t v4 = seeded();
	uint32_t v5 = seeded();
	bool v8 = seeded();
	uint8_t v10 = seeded();
	uint8_t v11 = function271(global12, (uint32_t)v5 | 67, (uint64_t)v8 ^ 119, (uint32_t)v5 ^ (uint32_t)7, (struct record3){ v10, (uint32_t)v8 - (uint32_t)v4 }, v0);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2721474972", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global12, 0);
	while (next_round() <= 2) {
		total = total * 31 + group380();
	}
	EXPECT("end", total);
}
