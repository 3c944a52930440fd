/* Code that LLVM describes wrongly: a function for each quirk. The caller makes the records. */
#include "crowd.h"

/* Unlike OPAQUE, this lets callers see which arguments the function ignores. */
#define EXPORTED NOINLINE

struct large {
	int64_t a, b, c, d;
};

struct pair {
	long used, unused;
};

OPAQUE void early_prologue_end(long first, struct large large, long last)
{
	consume(first);
	consume(large.a);
	consume(last);
}

OPAQUE void indirect_parameter(long a, long b, long c, long d, long e, long f, long g, long h,
			       struct large large)
{
	consume(a ^ b ^ c ^ d ^ e ^ f ^ g ^ h);
	consume(large.b);
}

OPAQUE void seven(long a, long b, long c, long d, long e, long f, long g)
{
	consume(a ^ b ^ c ^ d ^ e ^ f ^ g);
}

/* The second call's line starts by popping the arguments of the first. */
OPAQUE void moved_stack_pointer(long value)
{
	long kept[1] = { value };

	poison(kept, 0);
	seven(1, 2, 3, 4, 5, 6, 7);
	seven(1, 2, 3, 4, 5, 6, 7); /* @pushed */
	consume(kept[0]);
}

OPAQUE void narrow_spill(int8_t spilled)
{
	CROWD_IN;
	consume(1); /* @narrow */
	CROWD_OUT;
	consume(spilled);
}

OPAQUE void unread_spill(unsigned long wide)
{
	int16_t narrow = wide;

#ifdef __x86_64__
	__asm__ volatile(""
			 :
			 :
			 : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "r8", "r9", "r10",
			   "r11", "r12", "r13", "r14", "r15");
#endif
	consume(1); /* @unread */
	consume(wide);
}

OPAQUE void computed_at_entry(long value)
{
	value += 3;
	consume(value - 3);
	consume(1);
}

EXPORTED void skipped_argument(long skipped, long other)
{
	skipped = 5;
	consume(other);
	consume(skipped);
}

EXPORTED void skipped_word(struct pair pair)
{
	consume(pair.used);
	consume(1);
}

OPAQUE void oversized_piece(int64_t wide)
{
	int8_t rest = wide % 101;

	consume(1);
	consume(wide >> 32); /* @oversized */
	consume(wide);
}

struct halves {
	int64_t aligned;
	uint16_t dropped, used;
};

static INLINE void take_halves(struct halves halves)
{
	consume(1);
	consume(halves.used); /* @dropped */
}

OPAQUE void dropped_member(uint64_t first, uint32_t second)
{
	take_halves((struct halves){ 1, first / 54, second * 23 });
	consume(second);
}

static NOINLINE void mixed_types(uint64_t base, uint32_t offset)
{
	uint64_t sum = base + offset;

	consume(1);
	consume(offset); /* @mixed */
	consume(base);
}

OPAQUE void wide_constant(void)
{
	uint64_t wide = 0x1122334455667788;

	consume(1); /* @wide */
	wide = seeded();
	consume(wide);
}

OPAQUE void rounded_type(unsigned bits)
{
	unsigned low = (unsigned _BitInt(5))bits;

	consume(1);
	consume(bits); /* @rounded */
}

OPAQUE void register_synonym(int value)
{
	int doubled = value * 2;

	consume(1); /* @synonym */
	consume(doubled);
}

EXPORTED void unread_record(struct large large)
{
	consume(1);
	consume(2);
}

OPAQUE long same(long value)
{
	__asm__("" : "+r"(value));
	return value;
}

OPAQUE void unextended_register(long value)
{
	unsigned narrow = same(value);
	unsigned long wide = same(1);

	consume(1);
	wide = narrow;
	consume(2); /* @unextended */
	consume(narrow * 2);
	consume(3);
	consume(wide);
}

OPAQUE void zeroed_operand(uint8_t byte)
{
	uint64_t high = (uint64_t)byte << 37;

	consume((uint32_t)(high ^ high >> 32));
	if (same(1)) {
		uint64_t both = (uint64_t)byte ^ high;

		consume(1); /* @zeroed */
		consume((uint32_t)(both ^ both >> 32));
	}
	consume(byte);
}

OPAQUE void lost_sign(int32_t word, int64_t wide)
{
	int32_t quotient = word / 7, shifted = word >> 3, cut = (int32_t)wide % 9;
	int64_t rest = wide % 7, masked = (wide & 0xffffffff) / 3;

	(void)quotient, (void)shifted, (void)cut, (void)rest, (void)masked;
	consume(1);
	consume(2); /* @sign */
	consume((uint32_t)word);
	consume(wide);
}

OPAQUE void late_store(struct pair pair)
{
	consume(1); /* @unstored */
	poison(&pair, 0);
	consume(pair.used);
}

OPAQUE void value_as_address(uint16_t left, uint16_t right)
{
	consume(0);

	uint16_t narrow = left ^ right;

	consume(1); /* @as_address */
	consume(narrow);
}

OPAQUE void split_formula(uint64_t wide)
{
	uint64_t marked = wide | 93;

	(void)marked;
	consume(0);
	consume(1); /* @split */
	consume((uint32_t)wide);
	consume(wide >> 32);
}

static INLINE void crowd(void)
{
	CROWD_IN
	consume(0);
	CROWD_OUT
	consume(0);
}

OPAQUE void reused_slot(long value)
{
	int dead = same(value);

	crowd();
	consume(dead);
	CROWD_IN
	consume(1); /* @reused */
	CROWD_OUT
}

struct tagged {
	void *tag;
	uint32_t first;
	int32_t second;
};

INLINE void fill_tagged(struct tagged *tagged, uint16_t first, int16_t second)
{
	tagged->tag = (char *)seeded + 16;
	tagged->first = first;
	tagged->second = second;
	consume(1);
	consume(second);
}

OPAQUE void early_register(struct tagged *tagged, uint32_t a, uint32_t b)
{
	fill_tagged(tagged + 2, b, a);
	tagged->first = a;
	tagged->second = b;
	consume(2);
}

OPAQUE void lost_assignment(int8_t byte)
{
	consume(1);
	byte = (uint32_t)byte << 5;
	consume(2); /* @assigned */
	consume(3);
	consume(byte);
}

OPAQUE int32_t draw_narrow(void)
{
	int32_t narrow = seeded();

	EXPECT("unassigned", narrow);
	return narrow;
}

OPAQUE void early_assignment(void)
{
	int32_t narrow = draw_narrow();
	uint32_t source = seeded();

	consume(1); /* @unassigned */
	narrow = source >> 17;
	consume(2);
	consume(source);
}

OPAQUE void realigned_argument(long a, long b, long c, long d, long e, long f, long g, long h,
			       long last)
{
	_Alignas(256) char room[300];

	consume((uintptr_t)room & 255); /* @realigned */
	consume(a + b + c + d + e + f + g + h + last);
}

/* A stack that happens to be aligned hides the fault, so each call has another depth. */
OPAQUE void call_realigned(long value)
{
	static size_t depth;
	char padding[depth += 16];

	poison(padding, 0);
	realigned_argument(1, 2, 3, 4, 5, 6, 7, 8, value);
}

OPAQUE void bare_value(void)
{
	long status = -5;

	consume(1); /* @bare */
	status = (long)seeded();
	consume(2);
	consume(status);
}

struct borrower {
	long *count;
};

static OPAQUE void raise_count(struct borrower *borrower)
{
	*borrower->count += 1;
}

OPAQUE void escaped_variable(long first)
{
	long count = first;
	struct borrower borrower = { &count };

	raise_count(&borrower);
	consume(1); /* @escaped */
	consume(first);
}

static inline __attribute__((always_inline)) void merged_step(long value, int uses_value)
{
	if (uses_value)
		consume(value);
	else
		seeded();
	consume(seeded());
	consume(7);
}

OPAQUE void merged_instance(long value)
{
	if (value & 1) {
		consume(1);
		merged_step(value, 1);
	} else {
		poison(&value, 0);
		merged_step(0, 0);
	}
	consume(9);
}

int main(int argc, char **argv)
{
	subject_start(argc, argv);
	while (next_round()) {
		uint64_t wide = seeded();
		long value = wide;
		int word = value;
		struct large large;

		poison(&large, sizeof(large));
		EXPECT("prologue", value);
		early_prologue_end(1, large, value);
		EXPECT("indirect", large.b);
		indirect_parameter(1, 2, 3, 4, 5, 6, 7, 8, large);
		EXPECT("pushed", value);
		moved_stack_pointer(value);
		EXPECT("narrow", (int8_t)value);
		narrow_spill(value);
		EXPECT("unread", (int16_t)wide);
		unread_spill(wide);
		EXPECT("entry", value);
		computed_at_entry(value);
		skipped_argument(value, 1);
		skipped_word((struct pair){ 1, value });
		EXPECT("oversized", (int64_t)wide % 101);
		oversized_piece(wide);
		EXPECT("dropped", (uint16_t)(wide / 54));
		dropped_member(wide, 1);
		EXPECT("mixed", (uint32_t)word);
		mixed_types(0, word);
		EXPECT("wide", 0x1122334455667788);
		wide_constant();
		EXPECT("rounded", word & 31);
		rounded_type(word | 32);
		EXPECT("synonym", word / 4 * 2);
		register_synonym(word / 4);
		unread_record((struct large){ 1, value, 3, 4 });
		EXPECT("unextended", (uint32_t)word);
		unextended_register(value);
		EXPECT("zeroed", (wide & 255) * 0x2000000001);
		zeroed_operand(wide);
		EXPECT("unstored", ~value);
		late_store((struct pair){ 1, ~value });
		EXPECT("as_address", (uint16_t)(word ^ 0x1234));
		value_as_address(word, 0x1234);
		EXPECT("split", (uint64_t)word | 93);
		split_formula(word);
		EXPECT("reused", word);
		reused_slot(value);
		EXPECT("unset", (int16_t)word);
		early_register((struct tagged[3]){ 0 }, word, 1);
		EXPECT("assigned", (int8_t)((uint32_t)(word | 1) << 5));
		lost_assignment(word | 1);
		early_assignment();

		int64_t negative = wide | 0x8000000080000000;
		int32_t low = word | INT32_MIN;

		EXPECT("sign", low / 7, low >> 3, (int32_t)negative % 9, negative % 7,
		       (negative & 0xffffffff) / 3);
		lost_sign(low, negative);
		EXPECT("realigned", value);
		call_realigned(value);
		EXPECT("escaped", (long)word / 2 + 1);
		escaped_variable(word / 2);
		EXPECT("bare", -5);
		bare_value();
		EXPECT_HIT("merged");
		merged_instance(value);
	}
	return 0;
}
