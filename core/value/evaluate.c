#include "value/evaluate.h"

#include <dwarf.h>

#include "quirks/pieces.h"
#include "quirks/width.h"
#include "value/wide.h"
#include "value/widths.h"

enum {
	MAX_STACK = 32,
	MAX_STEPS = 4096,
	MAX_BRANCH_DEPTH = 16
};

struct stack {
	struct pp_operand items[MAX_STACK];
	unsigned depth;
};

static int push(struct pp_evaluation *run, struct stack *stack, struct pp_operand operand)
{
	if (stack->depth == MAX_STACK)
		return pp_fail_malformed(run);
	stack->items[stack->depth++] = operand;
	return pp_expr_check(operand.expr, run->err);
}

static struct pp_operand generic(const struct pp_evaluation *run, const struct pp_expr *expr)
{
	return (struct pp_operand){ expr, 8 * run->b->arch->word_size, .type = PP_UNTYPED };
}

static int push_constant(struct pp_evaluation *run, struct stack *stack, uint64_t value)
{
	return push(run, stack, generic(run, pp_expr_constant(run->b, value)));
}

static int pop(struct pp_evaluation *run, struct stack *stack, struct pp_operand *out)
{
	if (!stack->depth)
		return pp_fail_malformed(run);
	*out = stack->items[--stack->depth];
	return out->high ? pp_fail_too_wide(run) : 0;
}

static int read_register(struct pp_evaluation *run, uint64_t number, const struct pp_expr **out)
{
	const struct pp_reg *reg = pp_reg_by_dwarf(run->b->arch, number);
	int64_t skew = 0;

	if (!reg || ((uint64_t)reg->dwarf != number &&
		     !pp_evaluation_applies(run, PP_LLVM_REGISTER_SYNONYM)))
		return pp_fail_missing(PP_FLOAT_REGISTER, run->err);
	if (run->machine->stack_skew && reg == pp_reg_by_name(run->b->arch, run->b->arch->sp) &&
	    run->machine->stack_skew(run->machine->context, &skew, run->err))
		return -1;
	*out = pp_expr_offset(run->b, pp_expr_register(run->b, reg), skew);
	return 0;
}

static int push_register(struct pp_evaluation *run, struct stack *stack, uint64_t number,
			 uint64_t offset)
{
	const struct pp_expr *reg = NULL;

	if (read_register(run, number, &reg))
		return -1;
	return push(run, stack, generic(run, pp_expr_offset(run->b, reg, (int64_t)offset)));
}

static bool names_register(const Dwarf_Op *op, uint64_t *number)
{
	*number = op->atom == DW_OP_regx ? op->number : (uint64_t)op->atom - DW_OP_reg0;
	return op->atom == DW_OP_regx || (op->atom >= DW_OP_reg0 && op->atom <= DW_OP_reg31);
}

static int run_typed_register(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	struct pp_operand value = { 0 };

	if (read_register(run, op->number, &value.expr) || pp_operand_take_type(run, op, &value))
		return -1;
	if (value.bits > 8U * run->b->arch->word_size)
		return pp_fail(run->err, PP_OPTIMIZED_OUT, "is only partly available");
	return push(run, stack, value);
}

static int run_typed_constant(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	Dwarf_Attribute attr;
	struct pp_operand value = { 0 };
	Dwarf_Block block;

	if (pp_operand_take_type(run, op, &value))
		return -1;
	if (dwarf_getlocation_attr(&run->attr, op, &attr) || dwarf_formblock(&attr, &block) ||
	    block.length > 8)
		return pp_fail_malformed(run);

	struct pp_reader reader = pp_reader_of((struct pp_bytes){ block.data, block.length },
					       run->b->arch->big_endian);

	value.expr = pp_expr_constant(run->b, pp_read_uint(&reader, block.length));
	return push(run, stack, value);
}

static int run_conversion(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	struct pp_operand from, to = generic(run, NULL);

	if (pop(run, stack, &from) || (op->number && pp_operand_take_type(run, op, &to)))
		return -1;
	/* An untyped value has no sign of its own; compilers mean the new type's. */
	to.expr = pp_operand_extended(
		run, from, (from.type == PP_UNTYPED ? to.type : from.type) == PP_TYPED_SIGNED);
	return push(run, stack, to);
}

static int correct_read(struct pp_evaluation *run, const struct pp_expr **address, uint64_t *size)
{
	const struct pp_machine *machine = run->machine;

	return machine->correct_read
		       ? machine->correct_read(machine->context, address, size, run->err)
		       : 0;
}

/*
 * Of a value in one half of a spill slot, LLVM may read the whole slot. It may also add the half's
 * offset after the read, as it does for `x + 4`.
 */
static bool may_miss_its_half(const struct pp_evaluation *run, const Dwarf_Op *op)
{
	if (op->atom != DW_OP_deref_size || !run->value_bits || op->number < 8)
		return false;

	bool takes_half =
		run->value_bits <= 32 || (op + 3 < run->end && op[2].atom == DW_OP_constu &&
					  op[2].number == UINT32_MAX && op[3].atom == DW_OP_and);

	return op->number > 8 || (takes_half && op + 1 < run->end &&
				  op[1].atom == DW_OP_plus_uconst && op[1].number == 4);
}

static int run_dereference(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	uint64_t size = op->atom == DW_OP_deref ? run->b->arch->word_size : op->number;
	struct pp_operand address, value = generic(run, NULL);
	struct pp_location memory;

	if (may_miss_its_half(run, op) && pp_evaluation_applies(run, PP_LLVM_NARROW_SPILL))
		return pp_fail(
			run->err, PP_OPTIMIZED_OUT,
			"is lost: DWARF does not tell which bytes of its stack slot hold it");
	if (size < 1 || size > 8)
		return pp_fail_missing(PP_UNSUPPORTED, run->err);
	if (pop(run, stack, &address) ||
	    (op->atom != DW_OP_deref && op->atom != DW_OP_deref_size &&
	     pp_operand_take_type(run, op, &value)) ||
	    correct_read(run, &address.expr, &size) ||
	    pp_location_in_memory(run->b, address.expr, false, &memory, run->err) ||
	    pp_location_read(run->b, &memory, 0, 8 * size, &value.expr, run->err))
		return -1;
	value.read_bits = value.type == PP_UNTYPED && 8 * size < value.bits ? 8 * size : 0;
	return push(run, stack, value);
}

static int run_address(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	const struct pp_expr *expr;
	Dwarf_Addr address = op->number;
	Dwarf_Attribute attr;

	if (op->atom != DW_OP_addr &&
	    (dwarf_getlocation_attr(&run->attr, op, &attr) || dwarf_formaddr(&attr, &address)))
		return pp_fail_malformed(run);
	if (run->machine->address(run->machine->context, address, &expr, run->err))
		return -1;
	return push(run, stack, generic(run, expr));
}

static int run_frame_address(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	const struct pp_machine *machine = run->machine;
	bool is_cfa = op->atom == DW_OP_call_frame_cfa;
	int64_t offset = is_cfa ? 0 : (int64_t)op->number;
	const struct pp_expr *base;

	if (!(is_cfa ? machine->cfa : machine->frame_base))
		return pp_fail_malformed(run);
	if ((is_cfa ? machine->cfa : machine->frame_base)(machine->context, &base, run->err))
		return -1;
	if (!is_cfa && machine->correct_frame_offset &&
	    machine->correct_frame_offset(machine->context, &offset, run->err))
		return -1;
	return push(run, stack, generic(run, pp_expr_offset(run->b, base, offset)));
}

static int run_from(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op);

static int push_saved_register(struct pp_evaluation *run, struct stack *stack, uint64_t number)
{
	const struct pp_reg *reg = pp_reg_by_dwarf(run->b->arch, number);
	const struct pp_expr *saved;

	if (!reg)
		return pp_fail_missing(PP_ENTRY_VALUE, run->err);
	return run->machine->entry_register(run->machine->context, reg, &saved, run->err)
		       ?: push(run, stack, generic(run, saved));
}

static int run_thread_local(struct pp_evaluation *run, struct stack *stack)
{
	const struct pp_machine *machine = run->machine;
	const struct pp_expr *address;
	struct pp_operand offset;

	if (pop(run, stack, &offset))
		return -1;
	if (!machine->thread_local_address || offset.expr->kind != PP_EXPR_CONSTANT)
		return pp_fail_missing(PP_THREAD_LOCAL, run->err);
	return machine->thread_local_address(machine->context, offset.expr->value, &address,
					     run->err)
		       ?: push(run, stack, generic(run, address));
}

static int run_entry_value(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	struct pp_evaluation inner = *run;
	uint64_t number;
	Dwarf_Op *ops;
	size_t count;

	if (!run->machine->at_entry && !run->machine->entry_register)
		return pp_fail_missing(PP_ENTRY_VALUE, run->err);
	if (++inner.branch_depth > MAX_BRANCH_DEPTH ||
	    dwarf_getlocation_attr(&run->attr, op, &inner.attr) ||
	    dwarf_getlocation(&inner.attr, &ops, &count) || !count)
		return pp_fail_malformed(run);
	if (count == 1 && names_register(ops, &number))
		return run->machine->at_entry ? push_register(run, stack, number, 0)
					      : push_saved_register(run, stack, number);
	if (!run->machine->at_entry)
		return pp_fail_missing(PP_ENTRY_VALUE, run->err);
	inner.end = ops + count;
	return run_from(&inner, stack, ops);
}

static int run_shuffle(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	uint64_t reach = 1;

	if (op->atom == DW_OP_over || op->atom == DW_OP_swap)
		reach = 2;
	else if (op->atom == DW_OP_rot)
		reach = 3;
	else if (op->atom == DW_OP_pick)
		reach = (op->number & 0xff) + 1;
	if (stack->depth < reach)
		return pp_fail_malformed(run);

	struct pp_operand *deepest = &stack->items[stack->depth - reach];
	struct pp_operand top = stack->items[stack->depth - 1];

	if (op->atom == DW_OP_drop) {
		stack->depth--;
	} else if (op->atom == DW_OP_swap || op->atom == DW_OP_rot) {
		memmove(deepest + 1, deepest, (reach - 1) * sizeof(top));
		*deepest = top;
	} else {
		return push(run, stack, *deepest);
	}
	return 0;
}

static int run_unary(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	const struct pp_builder *b = run->b;
	const struct pp_expr *zero = pp_expr_constant(b, 0);
	struct pp_operand value;

	if (pop(run, stack, &value))
		return -1;

	const struct pp_expr *negated = pp_expr_binary(b, PP_EXPR_SUB, zero, value.expr);

	if (op->atom == DW_OP_plus_uconst)
		value.expr = pp_expr_offset(b, value.expr, (int64_t)op->number);
	else if (op->atom == DW_OP_not)
		value.expr =
			pp_expr_binary(b, PP_EXPR_XOR, value.expr, pp_expr_constant(b, UINT64_MAX));
	else if (op->atom == DW_OP_neg)
		value.expr = negated;
	else if (value.type != PP_TYPED_UNSIGNED)
		value.expr =
			pp_expr_select(b,
				       pp_expr_binary(b, PP_EXPR_SIGNED_LESS,
						      pp_operand_extended(run, value, true), zero),
				       negated, value.expr);
	return push(run, stack, value);
}

static const struct pp_expr *compare(const struct pp_evaluation *run, unsigned atom,
				     struct pp_operand left, struct pp_operand right)
{
	const struct pp_builder *b = run->b;
	bool is_signed = left.type != PP_TYPED_UNSIGNED;
	bool swap = atom == DW_OP_gt || atom == DW_OP_le;
	bool invert = atom == DW_OP_ne || atom == DW_OP_le || atom == DW_OP_ge;
	enum pp_expr_kind kind = is_signed ? PP_EXPR_SIGNED_LESS : PP_EXPR_LESS;

	if (atom == DW_OP_eq || atom == DW_OP_ne)
		kind = PP_EXPR_EQUAL;
	return pp_expr_binary(
		b, PP_EXPR_XOR,
		pp_expr_binary(b, kind, pp_operand_extended(run, swap ? right : left, is_signed),
			       pp_operand_extended(run, swap ? left : right, is_signed)),
		pp_expr_constant(b, invert));
}

/* DWARF shifts everything out when the count is too large; a shift node wraps the count. */
static const struct pp_expr *shift(const struct pp_evaluation *run, unsigned atom,
				   struct pp_operand left, struct pp_operand right)
{
	const struct pp_builder *b = run->b;
	const struct pp_expr *count = pp_operand_extended(run, right, false), *value = left.expr;
	const struct pp_expr *emptied = pp_expr_constant(b, 0);
	enum pp_expr_kind kind = PP_EXPR_SHL;

	if (atom != DW_OP_shl) {
		kind = atom == DW_OP_shra ? PP_EXPR_SIGNED_SHR : PP_EXPR_SHR;
		value = pp_operand_extended(run, left, atom == DW_OP_shra);
	}
	if (atom == DW_OP_shra)
		emptied = pp_expr_bits(b, value, 63, 1, true);
	return pp_expr_select(b, pp_expr_binary(b, PP_EXPR_LESS, count, pp_expr_constant(b, 64)),
			      pp_expr_binary(b, kind, value, count), emptied);
}

static const struct pp_expr *divide(const struct pp_evaluation *run, unsigned atom,
				    struct pp_operand left, struct pp_operand right)
{
	const struct pp_builder *b = run->b;
	/* On untyped values, division is signed and the modulus is not. */
	bool is_signed =
		atom == DW_OP_div ? left.type != PP_TYPED_UNSIGNED : left.type == PP_TYPED_SIGNED;
	const struct pp_expr *x = pp_operand_extended(run, left, is_signed),
			     *y = pp_operand_extended(run, right, is_signed);

	if (!is_signed)
		return pp_expr_binary(b, atom == DW_OP_div ? PP_EXPR_DIV : PP_EXPR_MOD, x, y);

	const struct pp_expr *quotient = pp_expr_binary(b, PP_EXPR_SIGNED_DIV, x, y);

	if (atom == DW_OP_div)
		return quotient;
	return pp_expr_binary(b, PP_EXPR_SUB, x, pp_expr_binary(b, PP_EXPR_MUL, quotient, y));
}

static int run_binary(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	static const enum pp_expr_kind plain[] = {
		[DW_OP_and] = PP_EXPR_AND, [DW_OP_minus] = PP_EXPR_SUB, [DW_OP_mul] = PP_EXPR_MUL,
		[DW_OP_or] = PP_EXPR_OR,   [DW_OP_plus] = PP_EXPR_ADD,	[DW_OP_xor] = PP_EXPR_XOR,
	};
	unsigned atom = op->atom;
	struct pp_operand left, right;

	if (pop(run, stack, &right) || pop(run, stack, &left) ||
	    pp_correct_operands(run, op, &left, &right))
		return -1;
	if (atom >= DW_OP_eq)
		left = generic(run, compare(run, atom, left, right));
	else if (atom == DW_OP_shl || atom == DW_OP_shr || atom == DW_OP_shra)
		left.expr = shift(run, atom, left, right);
	else if (atom == DW_OP_div || atom == DW_OP_mod)
		left.expr = divide(run, atom, left, right);
	else if (left.bits == right.bits || !pp_evaluation_applies(run, PP_LLVM_MIXED_TYPES))
		left.expr = pp_expr_binary(run->b, plain[atom], left.expr, right.expr);
	else
		left = pp_mixed_operation(run, plain[atom], left, right);
	/* A mask or a left shift may be how it is extended. */
	left.read_bits = atom == DW_OP_and || atom == DW_OP_shl ? 0 : left.read_bits;
	return push(run, stack, left);
}

static int run_operation(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	int is_wide =
		stack->depth < MAX_STACK ? pp_run_wide(run, op, stack->items, &stack->depth) : 0;

	if (is_wide)
		return is_wide < 0 ? -1 : 0;
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return push_constant(run, stack, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push_constant(run, stack, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(run, stack, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_register(run, stack, op->number, op->number2);
	case DW_OP_addr:
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return run_address(run, stack, op);
	case DW_OP_fbreg:
	case DW_OP_call_frame_cfa:
		return run_frame_address(run, stack, op);
	case DW_OP_deref:
	case DW_OP_deref_size:
	case DW_OP_deref_type:
	case DW_OP_GNU_deref_type:
		return run_dereference(run, stack, op);
	case DW_OP_dup ... DW_OP_rot:
		return run_shuffle(run, stack, op);
	case DW_OP_abs:
	case DW_OP_neg:
	case DW_OP_not:
	case DW_OP_plus_uconst:
		return run_unary(run, stack, op);
	case DW_OP_and ... DW_OP_mul:
	case DW_OP_or:
	case DW_OP_plus:
	case DW_OP_shl ... DW_OP_xor:
	case DW_OP_eq ... DW_OP_ne:
		return run_binary(run, stack, op);
	case DW_OP_regval_type:
	case DW_OP_GNU_regval_type:
		return run_typed_register(run, stack, op);
	case DW_OP_const_type:
	case DW_OP_GNU_const_type:
		return run_typed_constant(run, stack, op);
	case DW_OP_convert:
	case DW_OP_GNU_convert:
	case DW_OP_reinterpret:
	case DW_OP_GNU_reinterpret:
		return run_conversion(run, stack, op);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return run_entry_value(run, stack, op);
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		return run_thread_local(run, stack);
	case DW_OP_GNU_parameter_ref:
		return pp_fail_missing(PP_OPTIMIZED_OUT, run->err);
	case DW_OP_push_object_address:
		return run->machine->object_address
			       ? push(run, stack, generic(run, run->machine->object_address))
			       : pp_fail_missing(PP_UNSUPPORTED, run->err);
	case DW_OP_nop:
		return 0;
	default:
		return pp_fail_missing(PP_UNSUPPORTED, run->err);
	}
}

/* Only forward jumps are followed, so every run ends. NULL for any other. */
static const Dwarf_Op *jump_target(const struct pp_evaluation *run, const Dwarf_Op *jump)
{
	uint64_t offset = jump->offset + 3 + (int16_t)jump->number;
	const Dwarf_Op *op = jump + 1;

	while (op < run->end && op->offset < offset)
		op++;
	return (int16_t)jump->number < 0 || (op < run->end && op->offset != offset) ? NULL : op;
}

/* Evaluates both arms of a DW_OP_bra, and builds a select of their results. */
static int run_branch(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op,
		      const Dwarf_Op *target)
{
	struct pp_operand condition, taken, passed;

	if (pop(run, stack, &condition))
		return -1;
	if (++run->branch_depth > MAX_BRANCH_DEPTH)
		return pp_fail_missing(PP_UNSUPPORTED, run->err);

	struct stack other = *stack;

	if (run_from(run, &other, target) || pop(run, &other, &taken) ||
	    run_from(run, stack, op + 1) || pop(run, stack, &passed))
		return -1;
	run->branch_depth--;
	passed.expr = pp_expr_select(run->b, pp_operand_extended(run, condition, false), taken.expr,
				     passed.expr);
	return push(run, stack, passed);
}

/* False, with nothing done, unless the operations at `op` are LLVM's way to extend a sign. */
static bool run_sign_extension(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	unsigned bits = pp_sign_extension_at(op, run->end);
	struct pp_operand *top = bits && stack->depth ? &stack->items[stack->depth - 1] : NULL;

	if (!top || top->high || bits >= top->bits ||
	    !pp_evaluation_applies(run, PP_LLVM_LOST_SIGN))
		return false;
	*top = generic(run, pp_expr_bits(run->b, top->expr, 0, bits, true));
	return true;
}

static int run_from(struct pp_evaluation *run, struct stack *stack, const Dwarf_Op *op)
{
	while (op < run->end) {
		if (++run->steps > MAX_STEPS)
			return pp_fail_missing(PP_UNSUPPORTED, run->err);
		if (run_sign_extension(run, stack, op)) {
			op += PP_SIGN_EXTENSION_OPS;
			continue;
		}
		if (op->atom != DW_OP_bra && op->atom != DW_OP_skip) {
			if (run_operation(run, stack, op++))
				return -1;
			continue;
		}

		const Dwarf_Op *target = jump_target(run, op);

		if (!target && (int16_t)op->number < 0)
			return pp_fail(run->err, PP_UNSUPPORTED,
				       "is computed by a loop in DWARF, which a probe cannot run");
		if (!target)
			return pp_fail_missing(PP_UNSUPPORTED, run->err);
		if (op->atom == DW_OP_bra)
			return run_branch(run, stack, op, target);
		op = target;
	}
	return 0;
}

static bool has_operation(const Dwarf_Op *op, const Dwarf_Op *end, unsigned atom)
{
	for (; op < end; op++)
		if (op->atom == atom)
			return true;
	return false;
}

static int evaluate_implicit(struct pp_evaluation *run, const Dwarf_Op *op,
			     struct pp_value_piece *piece)
{
	Dwarf_Block block;

	/* Nothing may be computed from it. */
	if (op + 1 < run->end - (run->end[-1].atom == DW_OP_stack_value))
		return pp_fail_malformed(run);
	if (op->atom == DW_OP_implicit_value) {
		if (dwarf_getlocation_implicit_value(&run->attr, op, &block))
			return pp_fail_malformed(run);
		piece->kind = PP_PIECE_BYTES;
		piece->bytes = (struct pp_bytes){ block.data, block.length };
		return 0;
	}
	if (dwarf_getlocation_die(&run->attr, op, &piece->pointee))
		return pp_fail_malformed(run);
	piece->kind = PP_PIECE_POINTER;
	piece->pointee_offset = (int64_t)op->number2;
	return 0;
}

/* A piece that adds its own offset to an address lies in the variable's memory, not in a spill. */
static bool is_part_of_object(const struct pp_evaluation *run, const Dwarf_Op *op)
{
	return op + 2 == run->end && op[1].atom == DW_OP_plus_uconst && run->piece_start &&
	       8 * op[1].number == run->piece_start;
}

/* No address is made by converting a register, or by masking its low half. */
static bool only_narrows_register(const struct pp_evaluation *run, const Dwarf_Op *op)
{
	const Dwarf_Op *first = op + 1;

	if (op->atom == DW_OP_bregx
		    ? op->number2
		    : op->atom < DW_OP_breg0 || op->atom > DW_OP_breg31 || op->number)
		return false;
	op++;
	if (op + 1 < run->end && op->atom == DW_OP_constu && op->number == UINT32_MAX &&
	    op[1].atom == DW_OP_and && run->b->arch->word_size == 8)
		op += 2;
	while (op < run->end && op->atom == DW_OP_convert)
		op++;
	return op == run->end && op > first;
}

/* DW_OP_stack_value came with DWARF 4. Before that LLVM drops formulas, and leaves these bare. */
static bool is_bare_value(const struct pp_evaluation *run, const Dwarf_Op *op)
{
	Dwarf_Half version;
	bool is_constant = (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) ||
			   (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31);

	return (op + 1 == run->end
			? is_constant || op->atom == DW_OP_GNU_entry_value ||
				  op->atom == DW_OP_entry_value
			: op + 2 == run->end && is_constant && op[1].atom == DW_OP_not) &&
	       !dwarf_cu_info(run->attr.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) &&
	       version < 4;
}

/* Fills in what the operations up to `run->end` say of one piece. */
static int evaluate_piece(struct pp_evaluation *run, const Dwarf_Op *op,
			  struct pp_value_piece *piece)
{
	struct stack stack = { .depth = 0 };
	struct pp_operand result;
	uint64_t number;

	if (op == run->end || has_operation(op, run->end, DW_OP_GNU_uninit))
		return pp_fail_missing(PP_OPTIMIZED_OUT, run->err);
	if (pp_has_zeroed_operand(run->machine->quirks, op, run->end))
		return pp_fail(run->err, PP_OPTIMIZED_OUT,
			       "is lost: DWARF computes it from a zero in place of an operand");
	/* Split DWARF keeps the offset among its addresses. */
	if ((has_operation(op, run->end, DW_OP_form_tls_address) ||
	     has_operation(op, run->end, DW_OP_GNU_push_tls_address)) &&
	    (op->atom < DW_OP_const1u || op->atom > DW_OP_consts))
		return pp_fail_missing(PP_THREAD_LOCAL, run->err);
	if (op->atom == DW_OP_implicit_value || op->atom == DW_OP_implicit_pointer ||
	    op->atom == DW_OP_GNU_implicit_pointer)
		return evaluate_implicit(run, op, piece);
	if (op + 1 == run->end && names_register(op, &number)) {
		piece->kind = PP_PIECE_VALUE;
		piece->valid_bits = 8 * run->b->arch->word_size;
		return read_register(run, number, &piece->expr);
	}

	bool is_value = run->end[-1].atom == DW_OP_stack_value;

	run->end -= is_value;
	is_value = is_value || (piece->bit_count && only_narrows_register(run, op) &&
				pp_evaluation_applies(run, PP_LLVM_VALUE_AS_ADDRESS));
	is_value = is_value || (piece->bit_count && is_bare_value(run, op) &&
				pp_evaluation_applies(run, PP_LLVM_BARE_VALUE));
	run->value_bits = is_value ? piece->bit_count : 0;
	if (run_from(run, &stack, op) || pop(run, &stack, &result))
		return -1;
	piece->kind = is_value ? PP_PIECE_VALUE : PP_PIECE_MEMORY;
	piece->expr = result.expr;
	piece->valid_bits = result.bits;
	if (is_value && piece->bit_count > result.bits && pp_is_wide_constant(run, result) &&
	    pp_evaluation_applies(run, PP_LLVM_WIDE_CONSTANT))
		piece->valid_bits = 64;
	if (result.type != PP_UNTYPED) {
		piece->expr = pp_operand_extended(run, result, result.type == PP_TYPED_SIGNED);
		piece->valid_bits = (result.bits + 7) / 8 * 8;
	}

	uint64_t size = piece->bit_count / 8;

	if (!is_value && !is_part_of_object(run, op) && correct_read(run, &piece->expr, &size))
		return -1;
	return size == piece->bit_count / 8
		       ? 0
		       : pp_fail(run->err, PP_OPTIMIZED_OUT, "is only partly available");
}

static struct pp_evaluation start_run(const struct pp_machine *machine,
				      const struct pp_operations *operations, struct pp_error *err)
{
	return (struct pp_evaluation){ .machine = machine,
				       .b = machine->builder,
				       .attr = operations->attr,
				       .end = operations->ops + operations->count,
				       .err = err };
}

/*
 * GCC keeps a lone bitfield in the low bits of its slot. Where the instruction set numbers bits
 * from the top, it counts DW_OP_bit_piece's offset from there too, even on a little-endian target.
 */
static int correct_bit_offset(struct pp_evaluation *run, struct pp_value_piece *piece)
{
	if (piece->kind != PP_PIECE_MEMORY || !piece->skip_bits ||
	    !pp_evaluation_applies(run, PP_GCC_BIT_PIECE_OFFSET))
		return 0;
	piece->skip_bits = 0;
	return pp_quirk_check_release(run->machine->quirks, PP_GCC_BIT_PIECE_OFFSET, run->err);
}

PP_VEC(piece_list, struct pp_value_piece);

int pp_evaluate_location(const struct pp_machine *machine, const struct pp_operations *operations,
			 uint64_t size, struct pp_location *out, struct pp_error *err)
{
	if (!operations->count)
		return pp_fail_missing(PP_OPTIMIZED_OUT, err);

	PP_AUTO_VEC struct piece_list pieces = { 0 };
	struct pp_evaluation run = start_run(machine, operations, err);
	const Dwarf_Op *start = operations->ops, *end = run.end, *previous = start;

	for (const Dwarf_Op *op = start; op < end; op++) {
		if (op->atom != DW_OP_piece && op->atom != DW_OP_bit_piece)
			continue;

		struct pp_value_piece piece = { .bit_count = 8 * op->number };

		if (op->atom == DW_OP_bit_piece)
			piece = (struct pp_value_piece){ .bit_count = op->number,
							 .skip_bits = op->number2 };
		/* LLVM splits a wide operand as if it were the variable, and drops the rest. */
		if (size && piece.bit_count > 8 * size &&
		    pp_evaluation_applies(&run, PP_LLVM_OVERSIZED_PIECE))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: DWARF describes a part that is larger than it");
		run.end = op;
		if (evaluate_piece(&run, start, &piece) || correct_bit_offset(&run, &piece)) {
			if (!pp_is_refusal(err))
				return -1;
			piece.kind = PP_PIECE_MISSING;
			piece.why_missing = err->reason;
		}
		if (piece.kind == PP_PIECE_VALUE &&
		    pp_piece_has_lost_operand(machine->quirks, start, op, piece.expr))
			piece = (struct pp_value_piece){ .bit_count = piece.bit_count,
							 .why_missing = PP_OPTIMIZED_OUT };
		if (piece.kind == PP_PIECE_VALUE &&
		    pp_halves_share_formula(machine->quirks, previous, start, op)) {
			piece = (struct pp_value_piece){ .bit_count = piece.bit_count,
							 .why_missing = PP_OPTIMIZED_OUT };
			pieces.items[pieces.count - 1] = piece;
		}
		if (pp_vec_push(&pieces, piece, err))
			return -1;
		previous = start;
		start = op + 1;
		run.piece_start += piece.bit_count;
	}
	if (pieces.count && start < end && start->atom != DW_OP_GNU_uninit)
		return pp_fail_malformed(&run);
	if (pieces.count)
		return pp_location_of(run.b, pieces.items, pieces.count, out, err);

	struct pp_value_piece whole = { .bit_count = 8 * size };

	if (evaluate_piece(&run, start, &whole))
		return -1;
	if (whole.kind == PP_PIECE_MEMORY)
		whole.bit_count = PP_WHOLE;
	return pp_location_of(run.b, &whole, 1, out, err);
}

int pp_evaluate_address(const struct pp_machine *machine, const struct pp_operations *operations,
			const struct pp_expr **out, struct pp_error *err)
{
	struct pp_evaluation run = start_run(machine, operations, err);
	struct pp_value_piece piece = { 0 };

	if (evaluate_piece(&run, operations->ops, &piece))
		return -1;
	if (piece.kind != PP_PIECE_MEMORY && piece.kind != PP_PIECE_VALUE)
		return pp_fail_malformed(&run);
	*out = piece.expr;
	return pp_expr_check(piece.expr, err);
}
