/* The faults that show in a location made of pieces. */
#ifndef PP_QUIRKS_PIECES_H
#define PP_QUIRKS_PIECES_H

#include "expr/expr.h"
#include "quirks/table.h"

/*
 * Whether the piece that the operations from `start` to `end` compute as `value` is no true part of
 * the variable. `end` is its DW_OP_piece, and `ops` the whole location.
 */
bool pp_piece_is_split_wrongly(struct pp_quirks *quirks, const Dwarf_Op *ops, size_t count,
			       const Dwarf_Op *start, const Dwarf_Op *end,
			       const struct pp_expr *value);

#endif
