/*
 * A jump to a base plus an offset from a table is always a switch. A jump through a table of
 * addresses may also be a tail call: it counts as a switch if the function has code that no other
 * branch reaches.
 */
#include "insn/switches.h"

#include <stdio.h>

#include "insn/pattern.h"

enum {
	MAX_LOOK_BACK = 16
};

enum table {
	NO_TABLE,
	TABLE_OF_ADDRESSES,
	TABLE_OF_OFFSETS,
};

static enum table table_read_by(const struct pp_syntax *syntax, const struct pp_insn *insn)
{
	char text[sizeof(insn->mnemonic) + sizeof(insn->operands)];

	snprintf(text, sizeof(text), "%s %s", insn->mnemonic, insn->operands);
	if (pp_patterns_match(syntax->offset_table_reads, text, NULL))
		return TABLE_OF_OFFSETS;
	return pp_patterns_match(syntax->address_table_reads, text, NULL) ? TABLE_OF_ADDRESSES
									  : NO_TABLE;
}

static bool writes(const struct pp_syntax *syntax, const struct pp_insn *insn, const char *reg)
{
	const char *comma = strrchr(insn->operands, ',');

	if (!comma)
		return false;
	if (syntax->destination_is_last)
		return strcmp(comma + 1, reg) == 0;
	return pp_starts_with(insn->operands, reg) && insn->operands[strlen(reg)] == ',';
}

static enum table table_of(const struct pp_syntax *syntax, const struct pp_listing *listing,
			   const struct pp_listed *jump)
{
	enum table table = table_read_by(syntax, &jump->insn);
	const char *operands = jump->insn.operands, *comma = strrchr(operands, ',');
	const char *reg = comma ? comma + 1 : operands + (operands[0] == '*');

	if (table != NO_TABLE)
		return table;
	for (const struct pp_listed *at = jump; at > listing->insns.items &&
						jump - at < MAX_LOOK_BACK &&
						!pp_listed_ends_block(--at);) {
		if (!*reg && syntax->jump_register_move &&
		    strcmp(at->insn.mnemonic, syntax->jump_register_move) == 0)
			reg = at->insn.operands;
		else if (*reg && writes(syntax, &at->insn, reg))
			return table_read_by(syntax, &at->insn);
	}
	return NO_TABLE;
}

/* Padding is unreachable too, but holds no branch. */
static int has_unreached_code(const struct pp_listing *listing, bool *out, struct pp_error *err)
{
	PP_AUTO_FREE bool *is_target = calloc(listing->insns.count, sizeof(*is_target));
	bool reached = true;

	if (!is_target)
		return pp_fail_no_memory(err);
	PP_EACH(listed, &listing->insns) {
		const struct pp_listed *target = pp_listing_jump_target(listing, listed);

		if (target)
			is_target[target - listing->insns.items] = true;
	}
	*out = false;
	PP_EACH(listed, &listing->insns) {
		reached |= is_target[listed - listing->insns.items];
		*out |= !reached && listed->insn.flow != PP_FLOW_NEXT;
		reached &= !pp_listed_ends_block(listed);
	}
	return 0;
}

static bool is_candidate(const struct pp_listed *listed)
{
	return listed->call == PP_CALL_TAIL && listed->is_indirect &&
	       listed->insn.flow == PP_FLOW_INDIRECT_JUMP;
}

static size_t unmark(const struct pp_syntax *syntax, struct pp_listing *listing, enum table table)
{
	size_t count = 0;

	PP_EACH(listed, &listing->insns) {
		if (is_candidate(listed) && table_of(syntax, listing, listed) == table) {
			listed->call = PP_CALL_NONE;
			listed->is_indirect = false;
			count++;
		}
	}
	return count;
}

int pp_unmark_switches(const struct pp_syntax *syntax, struct pp_listing *listing,
		       struct pp_error *err)
{
	bool unreached;

	/* A compiler keeps to one kind of table. */
	if (unmark(syntax, listing, TABLE_OF_OFFSETS))
		return 0;
	if (has_unreached_code(listing, &unreached, err))
		return -1;
	if (unreached)
		unmark(syntax, listing, TABLE_OF_ADDRESSES);
	return 0;
}
