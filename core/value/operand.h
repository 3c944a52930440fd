/* The typed operands of a DWARF expression, and the state of its evaluation. */
#ifndef PP_OPERAND_H
#define PP_OPERAND_H

#include "value/evaluate.h"

/* Bits of `expr` above `bits` are junk until an operation needs them cut. */
struct pp_operand {
	const struct pp_expr *expr;
	unsigned bits;
	enum {
		PP_UNTYPED,
		PP_TYPED_SIGNED,
		PP_TYPED_UNSIGNED
	} type;
	/* If it is made of a narrow read that nothing has extended, that read's width; else 0. */
	unsigned read_bits;
	const struct pp_expr *high; /* the upper word of a number of 128 bits; else NULL */
};

struct pp_evaluation {
	const struct pp_machine *machine;
	const struct pp_builder *b;
	Dwarf_Attribute attr;
	const Dwarf_Op *end;
	uint64_t value_bits;  /* of the value that the operations compute; 0 for an address */
	uint64_t piece_start; /* in bits of the variable */
	unsigned steps, branch_depth;
	struct pp_error *err;
};

static inline bool pp_evaluation_applies(const struct pp_evaluation *run, enum pp_quirk quirk)
{
	return pp_quirk_apply(run->machine->quirks, quirk);
}

static inline int pp_fail_malformed(struct pp_evaluation *run)
{
	return pp_fail(run->err, PP_UNSUPPORTED, "has a malformed DWARF expression");
}

static inline int pp_fail_too_wide(struct pp_evaluation *run)
{
	return pp_fail(run->err, PP_UNSUPPORTED, "is computed in more than 64 bits");
}

static inline const struct pp_expr *pp_operand_extended(const struct pp_evaluation *run,
							struct pp_operand operand, bool is_signed)
{
	return pp_expr_bits(run->b, operand.expr, 0, operand.bits, is_signed);
}

/* Sets the width and sign of `out` from the base type that a typed operation names. */
int pp_operand_take_type(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *out);

#endif
