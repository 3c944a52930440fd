/*
 * LLVM packs a small struct into an integer, and drops the members that the code does not use. The
 * location of such a member still cuts it out of that integer, where only zeros are left of it:
 *
 *	DW_OP_breg3 0, DW_OP_constu 32, DW_OP_shl, DW_OP_lit0, DW_OP_or, DW_OP_convert (8 bits),
 *	DW_OP_stack_value, DW_OP_piece 1
 *
 * The evidence is a piece that reads the machine's state and yet cannot depend on it, because all
 * that it read is shifted up and out of the piece. A true constant is written as one.
 */
#include "quirks/pieces.h"

static bool reads_state(const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_bregx:
	case DW_OP_fbreg:
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return true;
	default:
		return false;
	}
}

bool pp_piece_has_lost_operand(struct pp_quirks *quirks, const Dwarf_Op *start, const Dwarf_Op *end,
			       const struct pp_expr *value)
{
	bool has_read = false;

	for (const Dwarf_Op *op = start; value->kind == PP_EXPR_CONSTANT && op < end; op++) {
		if (has_read && op->atom == DW_OP_shl)
			return pp_quirk_apply(quirks, PP_LLVM_DROPPED_MEMBER);
		has_read |= reads_state(op);
	}
	return false;
}

/* Bitfields share an integer, from which an unused one is dropped in the same way. */
bool pp_member_is_masked_out(struct pp_quirks *quirks, const struct pp_expr *whole,
			     const struct pp_expr *member)
{
	return quirks->producer.compiler == PP_COMPILER_LLVM && whole->kind != PP_EXPR_CONSTANT &&
	       member->kind == PP_EXPR_CONSTANT && !member->value &&
	       pp_quirk_apply(quirks, PP_LLVM_DROPPED_MEMBER);
}

/*
 * Where the code uses none of the bits that an operand gives to a value, LLVM replaces that operand
 * with 0, in the value's location too. For `(uint64_t)byte << 37 | byte`, used in its low half:
 *
 *	DW_OP_lit0, DW_OP_constu 37, DW_OP_shl, DW_OP_breg4 0, ..., DW_OP_or, DW_OP_stack_value
 *
 * The evidence is a literal zero that is shifted up, in an expression that is no constant.
 */
bool pp_has_zeroed_operand(struct pp_quirks *quirks, const Dwarf_Op *start, const Dwarf_Op *end)
{
	bool has_read = false, shifts_zero = false;

	for (const Dwarf_Op *op = start; op < end; op++) {
		has_read |= reads_state(op);
		shifts_zero |= end - op > 2 && op[0].atom == DW_OP_lit0 &&
			       op[1].atom == DW_OP_constu && op[2].atom == DW_OP_shl;
	}
	return has_read && shifts_zero && pp_quirk_apply(quirks, PP_LLVM_ZEROED_OPERAND);
}

/* The operations that follow the read of a register or a slot. */
static const Dwarf_Op *past_operand(const Dwarf_Op *op)
{
	return op + 1 + (op[1].atom == DW_OP_deref || op[1].atom == DW_OP_deref_size);
}

/* Whether the operation gives a wrong half if it is done to each half alike. */
static bool depends_on_half(const Dwarf_Op *op)
{
	if (op->atom == DW_OP_xor)
		return op[-1].atom != DW_OP_not;
	return op->atom == DW_OP_or || op->atom == DW_OP_and || op->atom == DW_OP_mul;
}

/*
 * LLVM splits a value of two words, and gives each half the formula of the whole. For `wide | 93`:
 *
 *	DW_OP_breg5 0, DW_OP_constu 93, DW_OP_or, DW_OP_stack_value, DW_OP_piece 4,
 *	DW_OP_breg4 0, DW_OP_constu 93, DW_OP_or, DW_OP_stack_value, DW_OP_piece 4
 *
 * The evidence is two neighbouring words that differ only in what they start from.
 */
bool pp_halves_share_formula(struct pp_quirks *quirks, const Dwarf_Op *first,
			     const Dwarf_Op *second, const Dwarf_Op *end)
{
	bool is_wrong = false;

	if (end->atom != DW_OP_piece || end->number != quirks->arch->word_size ||
	    second - first < 3 || end - second < 2)
		return false;

	const Dwarf_Op *a = past_operand(first), *b = past_operand(second);

	for (; a < second && b <= end; a++, b++) {
		if (a->atom != b->atom || a->number != b->number)
			return false;
		is_wrong |= depends_on_half(a);
	}
	return is_wrong && pp_quirk_apply(quirks, PP_LLVM_SPLIT_FORMULA);
}
