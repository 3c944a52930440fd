#include "subject.h"

OPAQUE uint64_t group1043(void)
{
	uint64_t v1 = seeded();
	consume(1059); /* @line1061 */
	int8_t v7 = 43;
	{
		v1 = v7;
	}
	return 0;
}

void run_generated(void)
{
	uint64_t total = 0;
	subject_start(2, (char *[]){ "", "4117866200" });
	while (next_round() <= 2) {
		total = total * 31 + group1043();
	}
	EXPECT("end", total);
}
