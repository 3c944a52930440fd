#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group319(void)
{
	uint64_t v3 = seeded();
	int8_t v5 = seeded();
	consume(338); /* @line340 */
	uint8_t v6 = seeded(); /* @line341 */
	switch ((uint32_t)(-(uint32_t)v3) % 2) { /* @line395 */
		case 0: {
			consume(398); /* @line400 */
			break;
		}
		default: {
			v5 = (uint8_t)v6 / 2;
			consume(404); /* @line406 */
		}
	}
	{
		{
			if (v6 & 32) {
				consume(415); /* @line417 */
				goto end410;
			}
		}
		end410:;
	}
	consume(v5);
	return 0;
}

void run_generated(void)
{
	char seed[] = "2639396882", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group319();
	}
	EXPECT("end", total);
}
