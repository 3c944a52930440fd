/* Restores the widths and signs that compilers leave out of DWARF's operations. */
#ifndef PP_WIDTHS_H
#define PP_WIDTHS_H

#include "value/operand.h"

/* Corrects the operands of the binary operation `op`, doubts its result, or refuses it. */
int pp_correct_operands(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *left,
			struct pp_operand *right);

/* LLVM mixes widths in one operation, against the standard: it means plain arithmetic. */
struct pp_operand pp_mixed_operation(const struct pp_evaluation *run, enum pp_expr_kind kind,
				     struct pp_operand left, struct pp_operand right);

/* LLVM gives 64-bit constants as untyped ones on 32-bit targets too. */
bool pp_is_wide_constant(const struct pp_evaluation *run, struct pp_operand operand);

#endif
