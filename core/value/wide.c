/*
 * GCC divides by a constant through the high half of a product, and its DWARF does the same:
 *
 *	x, convert (128 bits), constant (128 bits), DW_OP_mul, 64, DW_OP_shr, convert (64 bits)
 *
 * Only those operations are done in two words.
 */
#include "value/wide.h"

#include <dwarf.h>

#include "dwarf/die.h"

enum {
	WIDE_SIZE = 16
};

static bool names_wide_type(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *out)
{
	uint64_t encoding = 0, size = 0;
	Dwarf_Die type;

	if (!op->number || dwarf_getlocation_die(&run->attr, op, &type))
		return false;
	pp_die_number(&type, DW_AT_encoding, &encoding);
	pp_die_number(&type, DW_AT_byte_size, &size);
	*out = (struct pp_operand){ .bits = 64,
				    .type = encoding == DW_ATE_signed ? PP_TYPED_SIGNED
								      : PP_TYPED_UNSIGNED };
	return size == WIDE_SIZE && (encoding == DW_ATE_signed || encoding == DW_ATE_unsigned);
}

static const struct pp_expr *sum(const struct pp_builder *b, const struct pp_expr *x,
				 const struct pp_expr *y)
{
	return pp_expr_binary(b, PP_EXPR_ADD, x, y);
}

static const struct pp_expr *half(const struct pp_builder *b, const struct pp_expr *x, bool is_high)
{
	return pp_expr_bits(b, x, is_high ? 32 : 0, 32, false);
}

/* Long multiplication, in digits of 32 bits. */
static const struct pp_expr *high_product(const struct pp_builder *b, const struct pp_expr *x,
					  const struct pp_expr *y)
{
	const struct pp_expr *part[2][2];

	for (int i = 0; i < 2; i++)
		for (int j = 0; j < 2; j++)
			part[i][j] = pp_expr_binary(b, PP_EXPR_MUL, half(b, x, i), half(b, y, j));

	const struct pp_expr *first = sum(b, part[1][0], half(b, part[0][0], true));
	const struct pp_expr *second = sum(b, part[0][1], half(b, first, false));

	return sum(b, part[1][1], sum(b, half(b, first, true), half(b, second, true)));
}

static void multiply(const struct pp_builder *b, struct pp_operand *x, struct pp_operand y)
{
	x->high = sum(b, high_product(b, x->expr, y.expr),
		      sum(b, pp_expr_binary(b, PP_EXPR_MUL, x->high, y.expr),
			  pp_expr_binary(b, PP_EXPR_MUL, x->expr, y.high)));
	x->expr = pp_expr_binary(b, PP_EXPR_MUL, x->expr, y.expr);
}

static const struct pp_expr *extension(const struct pp_builder *b, const struct pp_expr *low,
				       bool is_signed)
{
	return is_signed ? pp_expr_bits(b, low, 63, 1, true) : pp_expr_constant(b, 0);
}

static int check_made(struct pp_evaluation *run, const struct pp_operand *made)
{
	return pp_expr_check(made->expr, run->err) ?: pp_expr_check(made->high, run->err) ?: 1;
}

static int convert(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *top)
{
	struct pp_operand to;

	if (!names_wide_type(run, op, &to)) {
		/* What is left is the usual conversion, of the low word. */
		top->high = NULL;
		return 0;
	}

	bool is_signed = (top->type == PP_UNTYPED ? to.type : top->type) == PP_TYPED_SIGNED;

	to.expr = pp_operand_extended(run, *top, is_signed);
	to.high = top->high ?: extension(run->b, to.expr, is_signed);
	*top = to;
	return check_made(run, top);
}

static int read_constant(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *out)
{
	bool big_endian = run->b->arch->big_endian;
	Dwarf_Attribute attr;
	Dwarf_Block block;

	if (!names_wide_type(run, op, out))
		return 0;
	if (dwarf_getlocation_attr(&run->attr, op, &attr) || dwarf_formblock(&attr, &block) ||
	    block.length != WIDE_SIZE)
		return pp_fail_malformed(run);

	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ block.data, block.length }, big_endian);
	uint64_t first = pp_read_uint(&reader, 8), second = pp_read_uint(&reader, 8);

	out->expr = pp_expr_constant(run->b, big_endian ? second : first);
	out->high = pp_expr_constant(run->b, big_endian ? first : second);
	return check_made(run, out);
}

/* Leaves the result in the left operand. */
static int combine(struct pp_evaluation *run, unsigned atom, struct pp_operand *left,
		   struct pp_operand right)
{
	if (atom == DW_OP_mul && right.high) {
		multiply(run->b, left, right);
	} else if (atom != DW_OP_mul && right.expr->kind == PP_EXPR_CONSTANT &&
		   right.expr->value == 64) {
		left->expr = left->high;
		left->high = extension(run->b, left->expr, atom == DW_OP_shra);
	} else {
		return 0;
	}
	return check_made(run, left);
}

int pp_run_wide(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *items,
		unsigned *depth)
{
	struct pp_operand *end = items + *depth;
	int is_done = 0;

	switch (op->atom) {
	case DW_OP_convert:
	case DW_OP_GNU_convert:
		return *depth ? convert(run, op, end - 1) : 0;
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		is_done = read_constant(run, op, end);
		*depth += is_done > 0;
		break;
	case DW_OP_mul:
	case DW_OP_shr:
	case DW_OP_shra:
		is_done = *depth > 1 && end[-2].high ? combine(run, op->atom, end - 2, end[-1]) : 0;
		*depth -= is_done > 0;
		break;
	default:
		break;
	}
	return is_done;
}
