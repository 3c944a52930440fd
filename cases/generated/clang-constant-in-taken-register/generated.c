#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record3 {
	uint32_t m0 : 28;
	int32_t m1;
	uint16_t m2;
};

static struct record3 global6 = { 16, (int32_t)0xafb7c9f9u, (uint16_t)0x8000u };

struct record9 {
	int64_t m0;
	uint32_t m1;
	uint32_t m2;
};

static struct record9 global12 = { (int64_t)0x8000000000000000u, (uint32_t)0x80000000u, (uint32_t)0xcf283ddu };

static NOINLINE int16_t function289(double p0, const char *p1, uint64_t p2, int64_t p3, uint16_t p4, int16_t p5, int8_t p6, struct record3 *p7, uint32_t p8, struct record9 *p9)
{
	consume(313); /* @line315 */
	int32_t v10 = (int32_t)0x7fffffffu;
	uint32_t v11 = p7->m1;
	int64_t v12 = (uint64_t)p9->m1 * 5;
	consume(322); /* @line324 */
	switch ((uint32_t)((uint32_t)p5 - (uint32_t)(uint32_t)0xe718u) % 3) {
		case 0: {
			v10 = (uint32_t)p4 - 103; /* @line326 */
			consume(327); /* @line329 */
			break;
		}
		case 1: {
			p8 = (uint32_t)v11 >> 23; /* @line333 */
			consume(334); /* @line336 */
			break;
		}
		default: {
			consume(0);
			break;
		}
	}
	switch ((uint32_t)((uint32_t)p2 * 44) % 2) {
		case 0: {
			p9->m0 = (int64_t)v12 >> 24;
			consume(348); /* @line350 */
		}
	}
	consume(369); /* @line371 */
	consume(373); /* @line375 */
	consume(p2 ^ (uint64_t)p2 >> 32);
	consume(p3 ^ (uint64_t)p3 >> 32);
	consume(p4);
	consume(p5);
	consume(p6);
	consume(p7->m2);
	consume(p7->m1);
	consume(p7->m0);
	consume(p8);
	consume(v10);
	consume(v11);
	consume(v12 ^ (uint64_t)v12 >> 32);
	return 0;
}

OPAQUE uint64_t group393(void)
{
	const char *v0 = seeded_text();
	uint16_t v1 = seeded();
	uint64_t v5 = seeded();
	consume(412); /* @line414 */
	int8_t v6 = v5; /* @line415 */
	uint8_t v7 = seeded(); /* @line418 */
	bool v8 = (bool)0x1u;
	int16_t v9 = function289(24.5, v0, v5, (int64_t)0x7fffffffffffffffu, (bool)v8 / 114, (uint64_t)v5 / 78, (uint64_t)v5 % 111, &global6, (int32_t)v1 < (int32_t)v7 ? (uint32_t)v1 : 77, &global12);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2188103539", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global6, 0);
	poison(&global12, 0);
	while (next_round() <= 2) {
		total = total * 31 + group393();
	}
	EXPECT("end", total);
}
