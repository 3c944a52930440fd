#include "value/numbered.h"

#include "value/location.h"

struct numbering {
	const struct pp_builder *b;
	struct pp_abi_slot slots[PP_MAX_ARGUMENT_NUMBER];
	const struct pp_reg *lost; /* a register that the expression cannot do without */
};

/* The kernel numbers the places as if every parameter were one word. */
static void place_words(const struct pp_arch *arch, struct pp_abi_slot *slots)
{
	struct pp_abi_type words[PP_MAX_ARGUMENT_NUMBER];
	struct pp_abi_call call = { .kind = PP_KPROBE,
				    .params = words,
				    .param_count = PP_COUNT(words) };
	struct pp_abi_slot result = { .kind = PP_SLOT_UNKNOWN };

	for (size_t i = 0; i < PP_COUNT(words); i++) {
		words[i] = (struct pp_abi_type){ PP_ABI_INTEGER, arch->word_size,
						 .alignment = arch->word_size };
		slots[i] = result;
	}
	arch->assign_slots(arch, &call, slots, &result);
}

static unsigned number_of_register(const struct pp_abi_slot *slots, const struct pp_reg *reg)
{
	for (unsigned i = 0; i < PP_MAX_ARGUMENT_NUMBER; i++)
		if (slots[i].kind == PP_SLOT_REGISTERS && slots[i].regs[0] == reg)
			return i + 1;
	return 0;
}

unsigned pp_argument_number(const struct pp_arch *arch, const struct pp_reg *reg)
{
	struct pp_abi_slot slots[PP_MAX_ARGUMENT_NUMBER];

	place_words(arch, slots);
	return number_of_register(slots, reg);
}

/* The number of the stack slot that holds all that is loaded, and the bytes below it there. */
static unsigned number_of_load(const struct numbering *n, const struct pp_expr *load,
			       unsigned *below)
{
	const struct pp_arch *arch = n->b->arch;
	int64_t offset, spare = (int64_t)arch->word_size - load->size;

	if (!arch->numbers_stack_arguments ||
	    pp_expr_split_address(load->left, &offset) != pp_reg_by_name(arch, arch->sp))
		return 0;
	for (unsigned i = 0; i < PP_MAX_ARGUMENT_NUMBER; i++) {
		int64_t start = n->slots[i].stack_offset;

		if (n->slots[i].kind == PP_SLOT_STACK && offset >= start &&
		    offset <= start + spare) {
			*below = arch->big_endian ? start + spare - offset : offset - start;
			return i + 1;
		}
	}
	return 0;
}

static const struct pp_expr *rewrite(struct numbering *n, const struct pp_expr *expr)
{
	const struct pp_builder *b = n->b;
	unsigned number, below;

	switch (expr->kind) {
	case PP_EXPR_REGISTER:
		number = number_of_register(n->slots, expr->reg);
		if (!number)
			n->lost = expr->reg;
		return pp_expr_argument(b, number);
	case PP_EXPR_LOAD:
		number = number_of_load(n, expr, &below);
		if (number)
			return pp_expr_bits(b, pp_expr_argument(b, number), 8 * below,
					    8 * expr->size, false);
		return pp_expr_load(b, rewrite(n, expr->left), expr->size, expr->user);
	case PP_EXPR_THIS_CPU:
		return pp_expr_this_cpu(b, rewrite(n, expr->left));
	case PP_EXPR_BITS:
		return pp_expr_bits(b, rewrite(n, expr->left), expr->bit_offset, expr->bit_count,
				    expr->is_signed);
	case PP_EXPR_SELECT:
		return pp_expr_select(b, rewrite(n, expr->condition), rewrite(n, expr->left),
				      rewrite(n, expr->right));
	default:
		if (!expr->left)
			return expr;
		return pp_expr_binary(b, expr->kind, rewrite(n, expr->left),
				      rewrite(n, expr->right));
	}
}

int pp_expr_by_number(const struct pp_builder *b, const struct pp_expr *expr,
		      const struct pp_expr **out, struct pp_error *err)
{
	struct numbering numbering = { .b = b };

	place_words(b->arch, numbering.slots);
	expr = rewrite(&numbering, expr);
	if (numbering.lost == pp_reg_by_name(b->arch, b->arch->sp))
		return pp_fail(err, PP_NOT_ENTRY,
			       "is passed on the stack, where the kernel's $argN cannot read it");
	if (numbering.lost)
		return pp_fail(err, PP_NOT_ENTRY, "is in %%%s, which is none of the kernel's $argN",
			       numbering.lost->name);
	*out = expr;
	return pp_expr_check(expr, err);
}
