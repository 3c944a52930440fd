#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

static volatile int two = 2;

struct record9 {
	int8_t m0;
	int8_t m1 : 6;
} __attribute__((packed));

OPAQUE uint64_t group304(void)
{
	int64_t v4 = seeded();
	int16_t v7 = seeded();
	for (int8_t i0 = 0; i0 < two; i0++) {
		struct record9 v10 = { (int32_t)v7 < (int32_t)v7 ? (uint32_t)v7 : 112, (uint32_t)v4 - (uint32_t)v7 };
		consume(415); /* @line417 */
		if (v7 & 1) {
			break;
		}
	}
	return 0;
}

void run_generated(void)
{
	char seed[] = "570870426", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group304();
	}
	EXPECT("end", total);
}
