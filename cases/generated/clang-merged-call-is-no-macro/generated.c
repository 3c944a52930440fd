#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

OPAQUE uint64_t group1747(void)
{
	int32_t v5 = seeded();
	if (v5 & 16) {
		int16_t v6 = v5;
		int16_t v7 = seeded();
		consume(v6);
	}
	consume(1782); /* @line1784 */
	consume(1786); /* @line1788 */
	{
		uint8_t again = 0;
		start1789:;
		{
			if (again & 16) {
				goto end1789;
			}
			if (v5 & 16) {
				goto end1789;
			}
			consume(1804); /* @line1806 */
			consume(again);
		}
		if (!again++)
			goto start1789;
		end1789:;
	}
	uint8_t v7 = seeded();
	consume(1818); /* @line1820 */
	uint8_t v8 = seeded();
	consume(1823); /* @line1825 */
	return 0;
}

void run_generated(void)
{
	char seed[] = "3441216485", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	while (next_round() <= 2) {
		total = total * 31 + group1747();
	}
	EXPECT("end", total);
}
