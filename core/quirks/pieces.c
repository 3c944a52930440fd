#include "quirks/pieces.h"

/* LLVM cuts a computed value into pieces without shifting it, which can leave only zeros. */
bool pp_piece_is_split_wrongly(struct pp_quirks *quirks, const Dwarf_Op *ops, size_t count,
			       const Dwarf_Op *start, const Dwarf_Op *end,
			       const struct pp_expr *value)
{
	(void)ops;
	(void)count;
	if (value->kind != PP_EXPR_CONSTANT || start->atom < DW_OP_breg0 ||
	    start->atom > DW_OP_breg31)
		return false;
	for (const Dwarf_Op *op = start; op < end; op++)
		if (op->atom == DW_OP_shl)
			return pp_quirk_apply(quirks, PP_LLVM_SPLIT_COMPUTATION);
	return false;
}
