/* The faults that show in a location made of pieces. */
#ifndef PP_QUIRKS_PIECES_H
#define PP_QUIRKS_PIECES_H

#include "expr/expr.h"
#include "quirks/table.h"

/* Whether `value`, which the operations from `start` to `end` compute, has lost its operand. */
bool pp_piece_has_lost_operand(struct pp_quirks *quirks, const Dwarf_Op *start, const Dwarf_Op *end,
			       const struct pp_expr *value);
/* Whether `member` is a constant only because a mask leaves it out of the `whole` that holds it. */
bool pp_member_is_masked_out(struct pp_quirks *quirks, const struct pp_expr *whole,
			     const struct pp_expr *member);
/* Whether the operations compute with a zero in place of one of the source's operands. */
bool pp_has_zeroed_operand(struct pp_quirks *quirks, const Dwarf_Op *start, const Dwarf_Op *end);
/* For two pieces' operations, which start at `first` and `second`. `end` is the second's
 * DW_OP_piece. */
bool pp_halves_share_formula(struct pp_quirks *quirks, const Dwarf_Op *first,
			     const Dwarf_Op *second, const Dwarf_Op *end);

#endif
