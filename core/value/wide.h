#ifndef PP_VALUE_WIDE_H
#define PP_VALUE_WIDE_H

#include "value/operand.h"

/*
 * Runs an operation that makes or takes a number of 128 bits, on the `*depth` operands at `items`,
 * which has room for one more. 1 if it was such an operation, 0 if not, -1 on failure.
 */
int pp_run_wide(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *items,
		unsigned *depth);

#endif
