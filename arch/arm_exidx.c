#include "arch/arm_exidx.h"

#include "base/vec.h"

enum {
	ENTRY_SIZE = 8,
	CANNOT_UNWIND = 1,
	FINISH = 0xb0,
	MOST_WORDS = 8,
	SP = 13,
	LR = 14,
	PC = 15,
};

#define IS_COMPACT (UINT32_C(1) << 31)

struct opcodes {
	uint8_t bytes[4 * (MOST_WORDS + 1)];
	size_t count;
};

static uint32_t index_word(const struct pp_unwind_table *table, size_t offset)
{
	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ table->index.data + offset, 4 }, false);

	return (uint32_t)pp_read_uint(&reader, 4);
}

/* The word is a distance of 31 bits from itself. */
static uint32_t index_target(const struct pp_unwind_table *table, size_t offset)
{
	return (uint32_t)(table->index_address + offset +
			  (uint64_t)pp_sign_extend(index_word(table, offset), 31));
}

static void add_opcodes(struct opcodes *out, uint64_t word, unsigned count)
{
	while (count--)
		out->bytes[out->count++] = (uint8_t)(word >> 8 * count);
}

static bool find_opcodes(const struct pp_unwind_table *table, uint64_t address, struct opcodes *out)
{
	size_t begun = PP_COUNT_LEADING(i, table->index.size / ENTRY_SIZE,
					index_target(table, i * ENTRY_SIZE) <= address);

	if (!begun)
		return false;

	size_t offset = begun * ENTRY_SIZE - 4;
	uint64_t word = index_word(table, offset), at = index_target(table, offset), more = 0;

	if (word == CANNOT_UNWIND ||
	    (!(word & IS_COMPACT) && !table->read_file(table->context, at, &word)))
		return false;
	if (word >> 24 == IS_COMPACT >> 24) {
		add_opcodes(out, word, 3);
	} else if (word & IS_COMPACT) {
		more = word >> 16 & 0xff;
		add_opcodes(out, word, 2);
	} else {
		/* A personality routine. Those of GCC and LLVM all have the opcodes next. */
		if (!table->read_file(table->context, at += 4, &word))
			return false;
		more = word >> 24;
		add_opcodes(out, word, 3);
	}
	if (more > MOST_WORDS)
		return false;
	for (; more; more--) {
		if (!table->read_file(table->context, at += 4, &word))
			return false;
		add_opcodes(out, word, 4);
	}
	return true;
}

static bool pop(const struct pp_unwind_table *table, unsigned mask, uint64_t *values,
		unsigned *popped)
{
	uint64_t at = values[SP];

	for (unsigned reg = 0; reg <= PC; reg++) {
		if (!(mask >> reg & 1))
			continue;
		if (!table->read_stack(table->context, at, &values[reg]))
			return false;
		at += 4;
	}
	if (!(mask >> SP & 1))
		values[SP] = at;
	*popped |= mask;
	return mask != 0;
}

static bool run_opcode(const struct pp_unwind_table *table, unsigned opcode, struct pp_reader *rest,
		       uint64_t *values, unsigned *popped)
{
	unsigned low = opcode & 0xf;

	if (opcode < 0x40)
		values[SP] += 4 * opcode + 4;
	else if (opcode < 0x80)
		values[SP] -= 4 * (opcode & 0x3f) + 4;
	else if (opcode < 0x90)
		return pop(table, low << 12 | (unsigned)pp_read_uint(rest, 1) << 4, values, popped);
	else if (opcode < 0xa0 && low != SP && low != PC)
		values[SP] = values[low];
	else if (opcode >> 4 == 0xa)
		return pop(table, ((2u << (low & 7)) - 1) << 4 | (low >> 3) << LR, values, popped);
	else if (opcode == 0xb1)
		return pop(table, pp_read_uint(rest, 1) & 0xf, values, popped);
	else if (opcode == 0xb2)
		values[SP] += 0x204 + 4 * pp_read_uleb(rest);
	/* The rest skip floating-point registers, which FSTMFDX follows with a word. */
	else if (opcode == 0xb3 || opcode == 0xc8 || opcode == 0xc9)
		values[SP] += 8 * ((pp_read_uint(rest, 1) & 0xf) + 1) + (opcode == 0xb3 ? 4 : 0);
	else if ((opcode & 0xf8) == 0xb8 || (opcode & 0xf8) == 0xd0)
		values[SP] += 8 * ((low & 7) + 1) + (opcode < 0xd0 ? 4 : 0);
	else
		return false;
	return true;
}

/* "svc 0", in Thumb or not. */
static bool follows_system_call(const struct pp_unwind_table *table, uint64_t address)
{
	uint64_t word;

	return table->read_file(table->context, address - 4, &word) &&
	       (word >> 16 == 0xdf00 || word == 0xef000000);
}

bool pp_arm_step_by_exidx(const struct pp_unwind_table *table, uint64_t address,
			  struct pp_unwound_registers *registers)
{
	struct opcodes opcodes = { .count = 0 };
	unsigned popped = 0;

	/* An entry describes the whole frame, which a prologue or an epilogue does not have. */
	if ((registers->is_interrupted && !follows_system_call(table, address)) ||
	    !find_opcodes(table, address - 1, &opcodes))
		return false;

	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ opcodes.bytes, opcodes.count }, false);

	while (pp_reader_left(&reader) && *reader.at != FINISH)
		if (!run_opcode(table, (unsigned)pp_read_uint(&reader, 1), &reader,
				registers->values, &popped))
			return false;
	if (reader.overrun || !(registers->is_interrupted || popped >> LR))
		return false;
	/* Only a signal's frame holds both. */
	registers->is_interrupted = popped >> LR == 3;
	registers->pc = registers->values[popped >> PC ? PC : LR];
	return true;
}
