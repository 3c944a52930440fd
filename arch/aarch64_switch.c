/*
 * A switch on aarch64 adds a table's entry to a label, and a computed goto loads a pointer:
 *
 *	cmp w0, #LAST; b.hi default; ldrb w1, [TABLE, w0, uxtw]; adr x2, LABEL
 *	add x1, x2, w1, sxtb #2; br x1
 *
 * Other instructions may lie between these, and a loop may keep the table's address in a register.
 */
#include "arch/aarch64_switch.h"

#include "arch/backend.h"

enum {
	HIGHER = 8,
	LOWER_OR_SAME = 9,
};

static uint32_t word_of(const struct pp_trail *at)
{
	uint32_t word;

	return at && pp_code_word(at->code, 0, 4, false, &word) ? word : 0;
}

static bool sets(const struct pp_trail *at, unsigned reg)
{
	struct pp_dataflow flow = pp_no_dataflow;

	return pp_aarch64_linkage.decode(at->code, &flow) && (flow.sets & pp_reg_bit((int)reg));
}

/* What last set the register whose number is at bit `low` of the instruction; or NULL. */
static const struct pp_trail *setter_of(const struct pp_trail *user, unsigned low)
{
	const struct pp_trail *at = user->previous;

	while (at && !sets(at, pp_bits(word_of(user), low, 5)))
		at = at->previous;
	return at;
}

/* The address that the instruction leaves in its register, or 0. */
static uint64_t address_from(const struct pp_trail *at)
{
	uint64_t added = 0;

	if ((word_of(at) & 0xffc00000) == 0x91000000) { /* add */
		added = pp_bits(word_of(at), 10, 12);
		at = setter_of(at, 5);
	}

	struct pp_address_part part;

	return at && pp_aarch64_linkage.address_part(at->code, at->address, &part)
		       ? added + part.amount
		       : 0;
}

/* By the test of the load's index; 0 if the last branch was no such test. */
static uint32_t count_entries(const struct pp_trail *load)
{
	unsigned index = pp_bits(word_of(load), 16, 5);
	bool is_tested = false;

	for (const struct pp_trail *at = load->previous; at; at = at->previous) {
		uint32_t word = word_of(at);

		if ((word & 0xff000010) == 0x54000000) { /* b.cond */
			if (is_tested || ((word & 15) != HIGHER && (word & 15) != LOWER_OR_SAME))
				return 0;
			is_tested = true;
		} else if (is_tested && (word & 0x7fc0001f) == 0x7100001f) { /* cmp */
			return pp_bits(word, 5, 5) == index ? pp_bits(word, 10, 12) + 1 : 0;
		} else if (sets(at, index)) {
			if ((word & 0x7fe0ffe0) != 0x2a0003e0) /* mov */
				return 0;
			index = pp_bits(word, 16, 5);
		}
	}
	return 0;
}

static bool is_indexed_load(uint32_t word)
{
	return (word & 0x3fe00c00) == 0x38600800;
}

bool pp_aarch64_table_of_jump(const struct pp_trail *jump, struct pp_jump_table *out)
{
	const struct pp_trail *sum = setter_of(jump, 5);
	uint32_t word = word_of(sum);

	if (is_indexed_load(word)) {
		*out = (struct pp_jump_table){ address_from(setter_of(sum, 5)), .entry_size = 8 };
		return word >> 30 == 3 && out->address;
	}

	/* GCC extends the entry's sign, and LLVM only shifts it. */
	bool is_extended = (word & 0xffe09c00) == 0x8b208800;

	if (!is_extended && (word & 0xffe0fc00) != 0x8b000800)
		return false;

	const struct pp_trail *load = setter_of(sum, 16);

	if (!is_indexed_load(word_of(load)))
		return false;
	*out = (struct pp_jump_table){ .address = address_from(setter_of(load, 5)),
				       .base = address_from(setter_of(sum, 5)),
				       .count = count_entries(load),
				       .entry_size = 1 << (word_of(load) >> 30),
				       .shift = 2,
				       .is_signed = is_extended };
	return out->address && out->base && out->count;
}
