#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group1759(void)
{
	int8_t v1 = seeded();
	for (int64_t i0 = 0; i0 < 2; i0++) {
		if (v1 & 16) {
			consume(1796); /* @line1798 */
			break;
		}
		v1 = (int8_t)v1 >> 3;
		consume(1802); /* @line1804 */
	}
	consume(v1);
	return 0;
}

void run_generated(void)
{
	char seed[] = "746097902", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1759();
	}
	EXPECT("end", total);
}
