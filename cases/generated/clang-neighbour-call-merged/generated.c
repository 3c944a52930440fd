#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record469 {
	uint8_t m0 : 5;
	uint8_t m1;
};

static struct record469 global472 = { (uint8_t)0x94u, 127 };

struct record475 {
	int64_t m0;
	int8_t m1;
	uint16_t m2;
	int64_t m3 : 30;
};

struct record475 global478 = { 3, (int8_t)0x80u, 17, (int64_t)0x200000000000u };

struct record481 {
	int64_t m0 : 37;
	struct record475 *m1;
	struct record469 *m2;
	int64_t m3;
	uint32_t m4 : 27;
	uint64_t m5;
};

static struct record481 global484 = { (int64_t)0x8000000000000000u, &global478, &global472, (int64_t)0x90f6f838a9aaed89u, (uint32_t)0xd93b63e9u, (uint64_t)0x5528046819692666u };

static INLINE uint8_t function783(struct record469 p0, struct record481 *p1, int8_t p2, struct record469 *p3, const char *p4, bool p5, const char *p6, uint8_t p7)
{
	switch ((uint32_t)((int32_t)p3->m1 < (int32_t)p7 ? (uint32_t)p3->m1 : 85) % 3) {
		case 0: {
			p7 = (int8_t)p2 >> 1;
			consume(806); /* @line808 */
			break;
		}
		case 1: {
			p5 = p0.m1 & 4; /* @line812 */
			consume(813); /* @line815 */
			break;
		}
	}
	consume(p5);
	return 0;
}

OPAQUE uint64_t group855(void)
{
	const char *v0 = seeded_text();
	uint32_t v1 = seeded();
	int16_t v2 = seeded();
	uint8_t v3 = seeded();
	uint64_t v4 = seeded();
	int8_t v5 = seeded();
	consume(874); /* @line876 */
	struct record469 v6 = { v3, (int8_t)v5 / 17 };
	int16_t v7 = (int8_t)v5 / 90;
	int16_t v8 = (uint8_t)v3 / 54; /* @line881 */
	int64_t v9 = v1; /* @line884 */
	uint8_t v10 = function783((struct record469){ v6.m1, (uint32_t)v9 | 47 }, &global484, v1, &global472, v0, 0, v0, (uint32_t)v1 >> 27);
	consume(912); /* @line914 */
	uint8_t v11 = function783(global472, &global484, (uint32_t)v10 << 7, &global472, v0, 0, v0, v7);
	return 0;
}

void run_generated(void)
{
	char seed[] = "250959266", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global472, 0);
	poison(&global478, 0);
	poison(&global484, 0);
	while (next_round() <= 2) {
		total = total * 31 + group855();
	}
	EXPECT("end", total);
}
