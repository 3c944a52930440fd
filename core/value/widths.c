#include "value/widths.h"

#include <dwarf.h>
#include <sys/param.h>

#include "quirks/width.h"

enum {
	PROMOTED_BITS = 32 /* C computes in at least an int */
};

bool pp_is_wide_constant(const struct pp_evaluation *run, struct pp_operand operand)
{
	return operand.type == PP_UNTYPED && operand.expr->kind == PP_EXPR_CONSTANT &&
	       pp_quirk_is_on(run->machine->quirks, PP_LLVM_WIDE_CONSTANT);
}

static const struct pp_expr *widened(const struct pp_evaluation *run, struct pp_operand operand)
{
	return pp_is_wide_constant(run, operand)
		       ? operand.expr
		       : pp_operand_extended(run, operand, operand.type == PP_TYPED_SIGNED);
}

struct pp_operand pp_mixed_operation(const struct pp_evaluation *run, enum pp_expr_kind kind,
				     struct pp_operand left, struct pp_operand right)
{
	/* A constant has the width of what it is applied to, though LLVM gives it no type. */
	bool keeps_width = right.type == PP_UNTYPED && right.expr->kind == PP_EXPR_CONSTANT &&
			   left.type != PP_UNTYPED;

	return (struct pp_operand){
		pp_expr_binary(run->b, kind, widened(run, left), widened(run, right)),
		keeps_width ? left.bits : MAX(left.bits, right.bits), .type = left.type
	};
}

/* Only then does LLVM write a conversion where it cuts a value. */
static bool has_conversions(const struct pp_evaluation *run)
{
	Dwarf_Half version = 0;
	uint8_t type = 0;

	dwarf_cu_info(run->attr.cu, &version, &type, NULL, NULL, NULL, NULL, NULL);
	return version >= 5 && type != DW_UT_split_compile;
}

/* Without conversions, `int >> 3` and `(int)(long >> 3)` are the same operations. */
static bool is_width_of_result(const struct pp_evaluation *run, const Dwarf_Op *op, unsigned bits)
{
	if (has_conversions(run))
		return run->value_bits >= PROMOTED_BITS;
	return run->value_bits >= bits && pp_bits_kept(op, run->end, bits) == bits;
}

/* The width in which LLVM did an operation on the untyped `left`. */
static int lost_width(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand left,
		      unsigned *out)
{
	const Dwarf_Op *witness = pp_width_witness(op, run->end);
	struct pp_operand converted;

	if (witness && witness != run->end) {
		if (pp_operand_take_type(run, witness, &converted))
			return -1;
		*out = MIN(converted.bits, left.bits);
	} else if (witness && is_width_of_result(run, op, left.bits)) {
		*out = MIN(run->value_bits, left.bits);
	} else {
		/* A narrow variable may be the low bits of a wider result. */
		return pp_fail(run->err, PP_OPTIMIZED_OUT,
			       "is lost: DWARF omits the width of a signed operation");
	}
	return 0;
}

/* The register may hold more than the value that LLVM shifted. Only a conversion is sure to tell.
 */
static int restore_width(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *left,
			 struct pp_operand right)
{
	const Dwarf_Op *witness = op->atom == DW_OP_shr ? pp_width_witness(op, run->end) : NULL;
	struct pp_operand converted;

	if (!witness || witness == run->end || left->type != PP_UNTYPED ||
	    !pp_quirk_is_on(run->machine->quirks, PP_LLVM_LOST_SIGN))
		return 0;
	if (pp_operand_take_type(run, witness, &converted))
		return -1;
	if (converted.bits < left->bits && right.expr->kind == PP_EXPR_CONSTANT &&
	    right.expr->value < converted.bits && pp_evaluation_applies(run, PP_LLVM_LOST_SIGN))
		*left = (struct pp_operand){ left->expr, converted.bits,
					     .type = PP_TYPED_UNSIGNED };
	return 0;
}

static bool needs_long_word(struct pp_operand constant)
{
	return constant.expr->kind == PP_EXPR_CONSTANT && constant.bits > PROMOTED_BITS &&
	       ((int64_t)constant.expr->value < INT32_MIN ||
		(int64_t)constant.expr->value > UINT32_MAX);
}

/* LLVM writes DW_OP_div, DW_OP_mod and DW_OP_shra only for its signed operations. */
static int restore_sign(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *left,
			struct pp_operand *right)
{
	struct pp_quirks *quirks = run->machine->quirks;
	bool is_shift = op->atom == DW_OP_shra;
	unsigned bits = left->bits;

	if (!run->value_bits || (!is_shift && op->atom != DW_OP_div && op->atom != DW_OP_mod) ||
	    !pp_quirk_is_on(quirks, PP_LLVM_LOST_SIGN))
		return 0;
	/* A loop's counter is computed from a wider one with no conversion; its stride may tell. */
	if (op->atom == DW_OP_div && left->type == PP_UNTYPED && needs_long_word(*right))
		return 0;
	if (left->type == PP_UNTYPED && lost_width(run, op, *left, &bits)) {
		pp_evaluation_applies(run, PP_LLVM_LOST_SIGN);
		return -1;
	}
	if (is_shift && right->expr->kind == PP_EXPR_CONSTANT && right->expr->value >= bits)
		return 0;
	if (bits == left->bits && (is_shift || left->type == PP_TYPED_SIGNED ||
				   (left->type == PP_UNTYPED && op->atom == DW_OP_div)))
		return 0;
	pp_evaluation_applies(run, PP_LLVM_LOST_SIGN);
	*left = (struct pp_operand){ left->expr, bits, .type = PP_TYPED_SIGNED };
	right->bits = MIN(right->bits, bits);
	return pp_quirk_check_release(quirks, PP_LLVM_LOST_SIGN, run->err);
}

static bool is_extended(const struct pp_evaluation *run, const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_CONSTANT || expr->kind == PP_EXPR_SIGNED_SHR ||
	       (expr->kind == PP_EXPR_BITS &&
		(expr->is_signed || expr->bit_count < PROMOTED_BITS)) ||
	       (expr->kind == PP_EXPR_LOAD &&
		(expr->size == run->b->arch->word_size || 8 * expr->size < PROMOTED_BITS));
}

/* How many bits of the operation's result reach the value. */
static unsigned bits_kept(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand left)
{
	const Dwarf_Op *witness = pp_width_witness(op, run->end);
	unsigned kept = MIN(run->value_bits, pp_bits_kept(op, run->end, left.bits));
	struct pp_operand converted;

	/* If it has no such type, the conversion itself will fail. */
	if (witness && witness != run->end && !pp_operand_take_type(run, witness, &converted))
		return MIN(kept, converted.bits);
	return kept;
}

/*
 * GCC extends no operand of a narrow operation, and writes DW_OP_div for either sign. So `x / 7`
 * and `(int)(y / 7)`, with `int x` and `long y`, are the same operations.
 */
static bool may_lose_sign(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand left,
			  struct pp_operand right)
{
	unsigned kept = bits_kept(run, op, left);
	unsigned narrowest = left.bits > PROMOTED_BITS ? PROMOTED_BITS : PROMOTED_BITS / 2;
	bool takes_high_half =
		right.expr->kind == PP_EXPR_CONSTANT && right.expr->value >= narrowest;

	if (left.read_bits)
		return op->atom == DW_OP_div;
	return (op->atom == DW_OP_div || (op->atom == DW_OP_shra && !takes_high_half)) &&
	       kept < left.bits && !is_extended(run, left.expr);
}

/* `byte >> 4` and `(char)(word >> 4)` are the same too, and a byte's register need not be clear. */
static bool may_take_in_junk(const struct pp_evaluation *run, const Dwarf_Op *op,
			     struct pp_operand left, struct pp_operand right)
{
	unsigned kept = MIN(run->value_bits, pp_bits_kept(op, run->end, left.bits));
	bool is_llvm = run->machine->quirks->producer.compiler == PP_COMPILER_LLVM;
	bool is_narrow = kept < (is_llvm && !has_conversions(run) ? left.bits : PROMOTED_BITS);

	if (!is_narrow || left.read_bits || is_extended(run, left.expr))
		return false;
	if (op->atom == DW_OP_mod)
		return !is_llvm;
	return op->atom == DW_OP_shr && right.expr->kind == PP_EXPR_CONSTANT &&
	       right.expr->value < kept && pp_width_witness(op, run->end) == run->end;
}

static void doubt_width(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand left,
			struct pp_operand right)
{
	const struct pp_machine *machine = run->machine;
	enum pp_compiler compiler = machine->quirks->producer.compiler;

	if (!machine->doubt || !run->value_bits || left.type != PP_UNTYPED ||
	    (compiler != PP_COMPILER_GCC && compiler != PP_COMPILER_LLVM))
		return;
	if (compiler == PP_COMPILER_GCC && may_lose_sign(run, op, left, right))
		*machine->doubt =
			"is wrong if it comes from dividing or shifting a negative number, or part "
			"of a register: gcc's DWARF does that in a whole word, and does not extend "
			"the operand";
	if (may_take_in_junk(run, op, left, right))
		*machine->doubt =
			"may have wrong high bits: DWARF computes it from a whole register, "
			"of which the code may have set only the low part";
}

/*
 * Extends a register as the narrow variable in it is, if the operation has that variable's sign.
 * 1 if that settles the result, 0 if the source may have cut the variable first, -1 on failure.
 */
static int extend_as_held(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *left)
{
	const struct pp_machine *machine = run->machine;
	bool wants_sign = op->atom == DW_OP_shra || op->atom == DW_OP_div, is_signed;
	bool at_entry = left->expr->kind == PP_EXPR_AT_ENTRY;
	const struct pp_expr *whole = at_entry ? left->expr->left : left->expr;
	unsigned bits;

	if ((!wants_sign && op->atom != DW_OP_shr && op->atom != DW_OP_mod) || !machine->holder ||
	    !run->value_bits || left->type != PP_UNTYPED || whole->kind != PP_EXPR_REGISTER ||
	    !pp_quirk_is_on(machine->quirks, PP_GCC_LOST_SIGN))
		return 0;
	if (machine->holder(machine->context, whole->reg, at_entry, &bits, &is_signed, run->err))
		return -1;
	if (!bits || bits >= left->bits || is_signed != wants_sign)
		return 0;
	/* GCC masks a narrow shift's result, so that variable is only a part of what is shifted. */
	if (op->atom == DW_OP_shr && bits < bits_kept(run, op, *left))
		return 0;
	pp_evaluation_applies(run, PP_GCC_LOST_SIGN);
	left->expr = pp_expr_bits(run->b, left->expr, 0, bits, is_signed);
	/* A division may still be the unsigned one. */
	return op->atom != DW_OP_div && bits <= bits_kept(run, op, *left);
}

int pp_correct_operands(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *left,
			struct pp_operand *right)
{
	if (restore_sign(run, op, left, right) || restore_width(run, op, left, *right))
		return -1;

	struct pp_operand whole = *left;
	int is_settled = extend_as_held(run, op, left);

	if (is_settled < 0)
		return -1;
	if (!is_settled)
		doubt_width(run, op, whole, *right);
	if (op->atom == DW_OP_shra && left->read_bits &&
	    pp_evaluation_applies(run, PP_GCC_LOST_SIGN))
		left->expr = pp_expr_bits(run->b, left->expr, 0, left->read_bits, true);
	/* GCC gives a negative count when it miscounts the bits of a signed field. */
	if (op->atom >= DW_OP_shl && op->atom <= DW_OP_shra &&
	    right->expr->kind == PP_EXPR_CONSTANT && (int64_t)right->expr->value < 0 &&
	    pp_evaluation_applies(run, PP_GCC_NEGATIVE_SHIFT))
		return pp_fail(run->err, PP_OPTIMIZED_OUT,
			       "is lost: DWARF shifts it by a negative count");
	return 0;
}
