/* Code that GCC describes wrongly: a function for each quirk. The caller makes the records. */
#include "crowd.h"

static INLINE void note(long value)
{
	consume(value);
}

OPAQUE void duplicated_instance(long value)
{
#pragma GCC unroll 3
	for (int i = 0; i < 3; i++)
		note(value);
}

static INLINE void scramble(long value)
{
	consume(value ^ 0x12345678);
}

/* The constant is loaded once, before the loop, by an instruction of the inlined instance. */
OPAQUE void unmarked_instance(long value, int count)
{
	while (count--)
		scramble(value++);
}

int stock;

OPAQUE void restock(void)
{
	stock++;
}

OPAQUE void hoisted_statement(int flags)
{
	for (int i = 0; i < 2; i++) {
		consume(1);
		if (flags & 128) {
			long drawn = seeded();

			consume(2);
			consume(drawn);
		}
		consume(3); /* @hoisted */
	}
}

OPAQUE void late_in_loop(int flags)
{
	for (int i = 0; i < 2; i++) {
		restock(); /* @first_in_loop */
		if (flags & 128) {
			long drawn = seeded();

			consume(2);
			consume(drawn);
		}
		consume(3);
	}
}

OPAQUE int has_more(int *left)
{
	return (*left)-- > 0;
}

OPAQUE void hoisted_above_exit(int left)
{
	long total = 0;

	while (has_more(&left))
		total = total * 31 + seeded(); /* @body */
	consume(total);
}

static INLINE long sell(long price, long count)
{
	long total = price * count;

	consume(1); /* @late */
	restock();
	restock();
	return total;
}

OPAQUE void late_statement(long price, long count)
{
	long first = seeded(), second = seeded();

	consume(sell(price + first, count - second) / 7);
}

/* The clone loses `fixed`, and binds it again. */
static NOINLINE void late_binding(int fixed, long value)
{
	consume(value + fixed);
	fixed = seeded();
	consume(fixed);
}

OPAQUE void collapsed_constant(int value)
{
	int pass;

	consume(1);
	for (pass = 0; pass < 2; pass++)
		value += 3; /* @collapsed */
	consume(value);
}

struct large {
	int64_t a, b, c, d;
};

OPAQUE void indirect_parameter(int a, int b, int c, int d, struct large large)
{
	consume((long)large.b ^ a ^ b ^ c ^ d);
	CROWD_IN;
	consume(1); /* @indirect */
	CROWD_OUT;
}

OPAQUE void argument_pointer(int32_t spilled)
{
	CROWD_IN;
	consume(1); /* @spilled */
	CROWD_OUT;
	consume(spilled);
}

struct flags {
	uint64_t word;
	uint64_t low : 7;
} shared;

OPAQUE void bit_piece_offset(uint64_t word, uint8_t low)
{
	struct flags flags = { word, low };

	CROWD_IN;
	consume(1); /* @bits */
	CROWD_OUT;
	consume(flags.low);
}

OPAQUE void negative_shift(void)
{
	uint8_t low = shared.low;

	consume(1); /* @shifted */
	consume(low);
}

OPAQUE long other(long value)
{
	return ~value;
}

OPAQUE void early_slot(long value)
{
	CROWD_IN
	long result = other(value);

	consume(1); /* @unfilled */
	CROWD_OUT
	consume(result);
}

OPAQUE void lost_sign(int16_t half)
{
	CROWD_IN
	int16_t shifted = half >> 3;

	(void)shifted;
	consume(1); /* @sign */
	CROWD_OUT
	consume(half);
}

OPAQUE long wide_bool(long number)
{
	consume(0);

	_Bool odd = number & 1;

	consume(1); /* @odd */
	consume(2);
	consume(odd);
	return number;
}

OPAQUE void lost_pass(long kept, long next, int passes)
{
	for (int pass = 0; pass < passes; pass++) {
		consume(1); /* @carried */
		kept = next ^ 5;
	}
	consume(kept);
}

struct link {
	long count;
	struct link *next;
};

enum {
	LINKS = 64
};

OPAQUE void early_step(struct link *all)
{
	int i;

	for (i = 0; i < LINKS; i++)
		if (all[i].count > 0)
			break;

	struct link *last = &all[i]; /* @stepped */

	while (++i < LINKS)
		if (all[i].count > 0) {
			last->next = &all[i];
			last = &all[i];
		}
	last->next = 0;
}

OPAQUE unsigned frozen_counter(const unsigned char *digits, unsigned long count)
{
	unsigned long i, j, rest = count & 7;
	unsigned sum = 0;

	for (i = 0; i < count / 8; i++)
		for (j = 0; j < 8; j++)
			sum = 3 * sum + *digits++;
	if (rest > 0)
		for (j = 0; j < rest; j++) {
			sum <<= 1; /* @frozen */
			sum |= *digits++;
		}
	return sum;
}

OPAQUE int look(int step, int wanted, int *found)
{
	*found = step == wanted ? -1 : 0;
	return 0;
}

OPAQUE int hoisted_assignment(int wanted)
{
	int step = 5, found;

	for (;;) {
		if (look(step, wanted, &found))
			return 1;
		if (found == -1)
			break;
		step += 2;
		if (step > 1000)
			return 2;
	}
	consume(1); /* @searched */
	consume(wanted);
	return 0;
}

OPAQUE void lost_half(long first, uint64_t wide, int16_t narrow)
{
	consume(1); /* @halved */
	CROWD_IN
	CROWD_OUT
	consume(narrow);
	consume((uint32_t)wide);
}

struct pair {
	long first, second;
};

OPAQUE void unused_record(struct pair ignored, long other)
{
	consume(1);
	consume(other); /* @unused */
	consume(2);
}

OPAQUE void take_ten(char *text, long a, long b, long c, long d, long e, long f, long g, long h,
		     long i)
{
	consume(!text + a + b + c + d + e + f + g + h + i);
}

OPAQUE void large_frame(long spilled)
{
	char buffer[5000];

	CROWD_IN;
	consume(1); /* @large */
	CROWD_OUT;
	take_ten(buffer, 1, 2, 3, 4, 5, 6, 7, 8, spilled);
}

static struct link links[LINKS];

int main(int argc, char **argv)
{
	subject_start(argc, argv);
	for (int round; (round = next_round());) {
		long value = seeded();
		int32_t word = value;
		struct large large;

		for (int i = 0; i < 3; i++)
			EXPECT("duplicated", value);
		duplicated_instance(value);
		for (int i = 0; i <= round; i++)
			EXPECT_HIT("unmarked");
		unmarked_instance(value, round + 1);
		EXPECT_HIT("hoisted");
		EXPECT_HIT("hoisted");
		hoisted_statement(round & 1 ? 128 : 0);
		for (int after = stock; after < stock + 2; after++)
			EXPECT("first_in_loop", after);
		late_in_loop(round & 1 ? 128 : 0);
		for (int i = 0; i < round; i++)
			EXPECT_HIT("body");
		hoisted_above_exit(round);
		EXPECT("late", stock);
		late_statement(value, word);
		EXPECT("bound", 42);
		late_binding(42, value);
		for (int pass = 0; pass < 2; pass++)
			EXPECT("collapsed", pass);
		collapsed_constant(round);
		poison(&large, sizeof(large));
		EXPECT("indirect", large.b);
		indirect_parameter(1, 2, 3, 4, large);
		EXPECT("spilled", word);
		argument_pointer(word);
		EXPECT("bits", word & 127);
		bit_piece_offset(value, word);
		shared.low = word | 1;
		EXPECT("shifted", (int)shared.low);
		negative_shift();
		EXPECT("unfilled", ~value);
		early_slot(value);
		for (int pass = 0; pass < 3; pass++)
			EXPECT("carried", pass ? ~value ^ 5 : value);
		lost_pass(value, ~value, 3);
		links[round].count = 1;
		EXPECT("stepped", round);
		early_step(links);
		links[round].count = 0;
		for (int pass = 0; pass < 3; pass++)
			EXPECT("frozen", pass);
		consume(frozen_counter((const unsigned char *)"01101001110", 11));
		EXPECT("searched", 5 + 2 * round);
		hoisted_assignment(5 + 2 * round);
		EXPECT("halved", 0x1122334455667788);
		lost_half(value, 0x1122334455667788, -1);
		EXPECT("unused", ~value);
		unused_record((struct pair){ 1, ~value }, value);

		int16_t negative = word | INT16_MIN;

		EXPECT("sign", negative >> 3);
		lost_sign(negative);
		EXPECT("odd", value & 1);
		wide_bool(value | 2);
		EXPECT("large", value);
		large_frame(value);
	}
	return 0;
}
