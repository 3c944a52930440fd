#include <stdbool.h>
#include <unistd.h>

#include "subject.h"

struct record1306 {
	uint8_t m0;
};

static struct record1306 global1309 = { (uint8_t)0x95u };

struct record1312 {
	uint32_t m0;
	uint32_t m1;
	uint32_t m2;
	int8_t m3;
} __attribute__((packed));

struct record1312 global1315 = { 3, (uint32_t)0x7d670acfu, (uint32_t)0xffffffb3u, 64 };

struct record1318 {
	struct record1306 m0;
	uint64_t m1;
	struct record1312 *m2;
	int64_t m3 : 62;
	uint64_t m4 : 37;
	int8_t m5[2];
};

extern uint64_t function1522(double p0, struct record1306 p1, int16_t p2, uint32_t p3, struct record1318 p4, struct record1312 p5, uint8_t p6, bool p7, const char *p8, uint64_t p9)
{
	if (p5.m1 & 32) { /* @line1529 */
		consume(1533); /* @line1535 */
	}
	consume(1539); /* @line1541 */
	for (int32_t i0 = 0; i0 < 2; i0++) {
		struct record1306 v11 = { ~(uint32_t)p2 };
		poison(&v11, 0);
		p6 = (int32_t)p4.m5[1] < (int32_t)p1.m0 ? (uint32_t)p4.m5[1] : 84; /* @line1549 */
		consume(1550); /* @line1552 */
	}
	consume(1553); /* @line1555 */
	struct record1306 v10 = { p6 };
	poison(&v10, 0);
	consume(1559); /* @line1561 */
	return 0;
}

extern int16_t function1609(uint16_t p0, struct record1306 p1, uint16_t p2, int32_t p3, bool p4, struct record1312 p5)
{
	uint8_t v6 = (uint32_t)p5.m1 ^ 60;
	int16_t v7 = (int16_t)0x8000u;
	uint64_t v8 = function1522(21.5, (struct record1306){ p0 }, (uint8_t)v6 % 110, (int32_t)v7 < (int32_t)v6 ? (uint32_t)v7 : 51, (struct record1318){ { -(uint32_t)p5.m2 }, v7, &global1315, (uint64_t)p3 << 44, p4, { (int32_t)v7 < (int32_t)p2 ? (uint32_t)v7 : 104, (int32_t)p0 < (int32_t)p0 ? (uint32_t)p0 : 105 } }, p5, p0, p2 & 1, "literal", (uint16_t)p2 / 67);
	return 0;
}

OPAQUE uint64_t group1693(void)
{
	uint16_t v1 = seeded();
	uint32_t v3 = seeded();
	int16_t v6 = function1609(~(uint32_t)v3, global1309, (uint32_t)v3 | (uint32_t)v3, (uint32_t)v1 << 27, v1 & 4, global1315);
	return 0;
}

void run_generated(void)
{
	char seed[] = "983277659", *arguments[] = { seed, seed };
	uint64_t total = 0;
	subject_start(2, arguments);
	usleep(1000); /* some kernels note a thread's pointer only then */
	poison(&global1309, 0);
	poison(&global1315, 0);
	while (next_round() <= 2) {
		total = total * 31 + group1693();
	}
	EXPECT("end", total);
}
