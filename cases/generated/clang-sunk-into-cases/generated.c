#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group771(void)
{
	consume(774); /* @line776 */
	const char *v0 = seeded_text();
	int32_t v1 = seeded();
	uint8_t v2 = seeded();
	uint32_t v3 = seeded();
	int64_t v4 = seeded();
	uint64_t v5 = seeded();
	consume(790); /* @line792 */
	switch ((uint32_t)((uint32_t)v1 ^ 54) % 6) {
		case 0: {
			consume(794); /* @line796 */
			break;
		}
		case 1: {
			v5 = (uint8_t)v2 >> 7;
			consume(800); /* @line802 */
			break;
		}
		case 2: {
		}
		case 4: {
			v1 = (uint32_t)v1 | (uint32_t)v3;
		}
		default: {
			consume(825); /* @line827 */
		}
	}
	int64_t v6 = (int32_t)v1 / 29; /* @line831 */
	switch ((uint32_t)(~(uint32_t)v2) % 6) {
		case 0: {
			v6 = (uint64_t)v6 - 39;
			break;
		}
		case 1: {
			v2 = -(uint32_t)v1; /* @line841 */
			break;
		}
		case 3: {
			v4 = v1;
			consume(854); /* @line856 */
			break;
		}
		case 4: {
			v2 = (uint32_t)v3 ^ 33;
			consume(860); /* @line862 */
			break;
		}
		default: {
			v5 = (uint64_t)v6 - (uint64_t)v3; /* @line866 */
			consume(867); /* @line869 */
		}
	}
	consume(933); /* @line935 */
	consume(v2);
	consume(v4 ^ (uint64_t)v4 >> 32);
	consume(v5 ^ (uint64_t)v5 >> 32);
	consume(v6 ^ (uint64_t)v6 >> 32);
	return 0;
}

void run_generated(void)
{
	char seed[] = "4173737976", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group771();
	}
	EXPECT("end", total);
}
