#include "render/bpf/emit.h"

#include <sys/param.h>

/* Between calls, r0 holds a right operand and r2 is scratch. */
enum {
	OPERAND = BPF_REG_0,
	SCRATCH = BPF_REG_2,
	SLOT_SIZE = 8,
};

size_t pp_emit(struct pp_emitter *e, unsigned code, unsigned dst, unsigned src, int offset,
	       int32_t immediate)
{
	struct pp_bpf_insn insn = { code, dst, src, (int16_t)offset, immediate };

	e->failed = e->failed || pp_vec_push(&e->code.insns, insn, e->err);
	return e->code.insns.count - 1;
}

void pp_emit_with_register(struct pp_emitter *e, unsigned operation, unsigned dst, unsigned src)
{
	pp_emit(e, BPF_ALU64 | operation | BPF_X, dst, src, 0, 0);
}

void pp_emit_with_immediate(struct pp_emitter *e, unsigned operation, unsigned dst,
			    int32_t immediate)
{
	pp_emit(e, BPF_ALU64 | operation | BPF_K, dst, 0, 0, immediate);
}

static const uint8_t widths[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };

void pp_emit_load(struct pp_emitter *e, unsigned dst, unsigned base, int offset, unsigned size)
{
	pp_emit(e, BPF_LDX | BPF_MEM | widths[size], dst, base, offset, 0);
}

void pp_emit_store(struct pp_emitter *e, unsigned base, int offset, unsigned src, unsigned size)
{
	pp_emit(e, BPF_STX | BPF_MEM | widths[size], base, src, offset, 0);
}

void pp_emit_store_immediate(struct pp_emitter *e, unsigned base, int offset, int32_t immediate,
			     unsigned size)
{
	pp_emit(e, BPF_ST | BPF_MEM | widths[size], base, 0, offset, immediate);
}

size_t pp_emit_jump_if(struct pp_emitter *e, unsigned test, unsigned reg)
{
	return pp_emit(e, BPF_JMP | test | BPF_K, reg, 0, 0, 0);
}

size_t pp_emit_jump(struct pp_emitter *e)
{
	return pp_emit_jump_if(e, BPF_JA, 0);
}

void pp_emit_land(struct pp_emitter *e, size_t from)
{
	size_t distance = e->code.insns.count - from - 1;

	if (!e->failed && distance > INT16_MAX)
		e->failed = pp_fail(e->err, PP_LIMIT, "the values are too complex for a BPF jump");
	if (!e->failed)
		e->code.insns.items[from].offset = (int16_t)distance;
}

static bool fits_immediate(uint64_t value)
{
	return (int64_t)value == pp_sign_extend(value, 32);
}

size_t pp_emit_wide(struct pp_emitter *e, unsigned dst, uint64_t value)
{
	size_t index = pp_emit(e, BPF_LD | BPF_IMM | BPF_DW, dst, 0, 0, (int32_t)value);

	pp_emit(e, 0, 0, 0, 0, (int32_t)(value >> 32));
	return index;
}

void pp_emit_anchor(struct pp_emitter *e, unsigned dst, struct pp_anchor anchor)
{
	struct pp_bpf_relocation relocation = { pp_emit_wide(e, dst, 0), anchor };

	e->failed = e->failed || pp_vec_push(&e->code.relocations, relocation, e->err);
}

void pp_emit_stack_address(struct pp_emitter *e, unsigned dst, int offset)
{
	pp_emit_with_register(e, BPF_MOV, dst, BPF_REG_10);
	pp_emit_with_immediate(e, BPF_ADD, dst, offset);
}

void pp_emit_spill(struct pp_emitter *e, int slot, unsigned src)
{
	pp_emit_store(e, BPF_REG_10, slot, src, SLOT_SIZE);
}

void pp_emit_call(struct pp_emitter *e, int32_t helper)
{
	pp_emit(e, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

void pp_emit_failure(struct pp_emitter *e, size_t from)
{
	e->failed = e->failed || pp_vec_push(&e->failed_reads, from, e->err);
}

void pp_emit_land_failures(struct pp_emitter *e)
{
	PP_EACH(on_failure, &e->failed_reads)
		pp_emit_land(e, *on_failure);
	e->failed_reads.count = 0;
}

static void call_reader(struct pp_emitter *e, int32_t helper, const struct pp_copy *copy)
{
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, copy->base);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, copy->offset);
	if (copy->size_register)
		pp_emit_with_register(e, BPF_MOV, BPF_REG_2, copy->size_register);
	else
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, (int32_t)copy->size);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, copy->address);
	pp_emit_call(e, helper);
}

/* No helper of older kernels faults a string in, so a byte is read from each of its pages. */
static void page_in_string(struct pp_emitter *e, const struct pp_copy *copy)
{
	size_t on_success[PP_BPF_MAX_STRING / PP_SMALLEST_PAGE + 3], count = 0;

	for (uint32_t at = 0; at < copy->size - 1 + PP_SMALLEST_PAGE; at += PP_SMALLEST_PAGE) {
		on_success[count++] = pp_emit_jump_if(e, BPF_JSGE, BPF_REG_0);
		pp_emit_stack_address(e, BPF_REG_1, PP_READ_BUFFER);
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, 1);
		pp_emit_with_register(e, BPF_MOV, BPF_REG_3, copy->address);
		pp_emit_with_immediate(e, BPF_ADD, BPF_REG_3, (int32_t)MIN(at, copy->size - 1));
		pp_emit_call(e, PP_BPF_COPY_FROM_USER);
		call_reader(e, PP_BPF_READ_USER_STRING, copy);
	}
	while (count)
		pp_emit_land(e, on_success[--count]);
}

/* Where user space is apart, the kernel may have its own data at address 0. */
static void fail_near_null(struct pp_emitter *e, unsigned address)
{
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, PP_BPF_FAULT);
	pp_emit_failure(e,
			pp_emit(e, BPF_JMP | BPF_JLT | BPF_K, address, 0, 0, 2 * PP_SMALLEST_PAGE));
}

void pp_emit_copy(struct pp_emitter *e, struct pp_copy copy)
{
	int32_t from_user = copy.is_string ? PP_BPF_READ_USER_STRING
			    : e->may_sleep ? PP_BPF_COPY_FROM_USER
					   : PP_BPF_READ_USER;
	int32_t from_kernel = copy.is_string ? PP_BPF_READ_KERNEL_STRING : PP_BPF_READ_KERNEL;

	if (!copy.user && e->place->kernel->separate_user_space)
		fail_near_null(e, copy.address);
	call_reader(e, copy.user ? from_user : from_kernel, &copy);
	if (pp_bpf_tries_user(e->place, copy.user)) {
		size_t on_success =
			pp_emit_jump_if(e, copy.is_string ? BPF_JSGE : BPF_JEQ, BPF_REG_0);

		call_reader(e, from_user, &copy);
		pp_emit_land(e, on_success);
	}
	if (copy.is_string && e->may_sleep)
		page_in_string(e, &copy);
	pp_emit_failure(e, pp_emit_jump_if(e, copy.is_string ? BPF_JSLT : BPF_JNE, BPF_REG_0));
}

void pp_emit_dereference(struct pp_emitter *e, unsigned reg, unsigned size, bool user)
{
	pp_emit_copy(e, (struct pp_copy){ reg, BPF_REG_10, PP_READ_BUFFER, size, .user = user });
	pp_emit_load(e, reg, BPF_REG_10, PP_READ_BUFFER, size);
}

static void extract_bits(struct pp_emitter *e, unsigned reg, const struct pp_expr *bits)
{
	int above = 64 - bits->bit_offset - bits->bit_count;

	if (above)
		pp_emit_with_immediate(e, BPF_LSH, reg, above);
	if (bits->bit_count < 64)
		pp_emit_with_immediate(e, bits->is_signed ? BPF_ARSH : BPF_RSH, reg,
				       64 - bits->bit_count);
}

static void negate_if_negative(struct pp_emitter *e, unsigned reg, unsigned tested)
{
	size_t skip = pp_emit_jump_if(e, BPF_JSGE, tested);

	pp_emit_with_immediate(e, BPF_NEG, reg, 0);
	pp_emit_land(e, skip);
}

/* The instruction for it came only with Linux 6.6. */
static void divide_signed(struct pp_emitter *e, unsigned dst)
{
	pp_emit_with_register(e, BPF_MOV, SCRATCH, dst);
	pp_emit_with_register(e, BPF_XOR, SCRATCH, OPERAND);
	negate_if_negative(e, dst, dst);
	negate_if_negative(e, OPERAND, OPERAND);
	pp_emit_with_register(e, BPF_DIV, dst, OPERAND);
	negate_if_negative(e, dst, SCRATCH);
}

static void compare(struct pp_emitter *e, unsigned test, unsigned dst)
{
	pp_emit_with_register(e, BPF_MOV, SCRATCH, dst);
	pp_emit_with_immediate(e, BPF_MOV, dst, 1);
	pp_emit(e, BPF_JMP | test | BPF_X, SCRATCH, OPERAND, 1, 0);
	pp_emit_with_immediate(e, BPF_MOV, dst, 0);
}

static const struct operation {
	enum {
		ARITHMETIC,
		DIVISION,
		SIGNED_DIVISION,
		SHIFT,
		COMPARISON,
	} class;
	uint8_t code;
} operations[] = {
	[PP_EXPR_ADD] = { ARITHMETIC, BPF_ADD },
	[PP_EXPR_SUB] = { ARITHMETIC, BPF_SUB },
	[PP_EXPR_MUL] = { ARITHMETIC, BPF_MUL },
	[PP_EXPR_DIV] = { DIVISION, BPF_DIV },
	[PP_EXPR_MOD] = { DIVISION, BPF_MOD },
	[PP_EXPR_SIGNED_DIV] = { SIGNED_DIVISION, BPF_DIV },
	[PP_EXPR_AND] = { ARITHMETIC, BPF_AND },
	[PP_EXPR_OR] = { ARITHMETIC, BPF_OR },
	[PP_EXPR_XOR] = { ARITHMETIC, BPF_XOR },
	[PP_EXPR_SHL] = { SHIFT, BPF_LSH },
	[PP_EXPR_SHR] = { SHIFT, BPF_RSH },
	[PP_EXPR_SIGNED_SHR] = { SHIFT, BPF_ARSH },
	[PP_EXPR_EQUAL] = { COMPARISON, BPF_JEQ },
	[PP_EXPR_LESS] = { COMPARISON, BPF_JLT },
	[PP_EXPR_SIGNED_LESS] = { COMPARISON, BPF_JSLT },
};

/* The verifier refuses an immediate divisor of zero, and an immediate shift past the width. */
static bool takes_immediate(struct operation operation, const struct pp_expr *operand)
{
	if (operand->kind != PP_EXPR_CONSTANT || !fits_immediate(operand->value))
		return false;
	return operation.class == ARITHMETIC ||
	       (operation.class == DIVISION && (int64_t)operand->value > 0) ||
	       (operation.class == SHIFT && operand->value < 64);
}

/* Whether it can be computed in one register, touching no other. */
static bool is_simple(const struct pp_expr *expr)
{
	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
	case PP_EXPR_REGISTER:
	case PP_EXPR_SYMBOL:
		return true;
	case PP_EXPR_BITS:
		return is_simple(expr->left);
	case PP_EXPR_ADDRESS:
	case PP_EXPR_ARGUMENT:
	case PP_EXPR_CURRENT:
	case PP_EXPR_THIS_CPU:
	case PP_EXPR_LOAD:
	case PP_EXPR_SELECT:
	case PP_EXPR_ANY_TRACED:
		return false;
	case PP_EXPR_ANY_BINARY:
		break;
	}
	return takes_immediate(operations[expr->kind], expr->right) && is_simple(expr->left);
}

/* Leaves the left operand in `dst` and the right one in OPERAND. */
static void evaluate_operands(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	/* With the heavier side first, the spills grow as the logarithm of the weight. */
	bool left_first = expr->left->weight >= expr->right->weight;
	int slot = PP_READ_BUFFER - (e->spills + 1) * SLOT_SIZE;

	if (is_simple(expr->right)) {
		pp_emit_expr(e, expr->left, dst);
		pp_emit_expr(e, expr->right, OPERAND);
		return;
	}
	pp_emit_expr(e, left_first ? expr->left : expr->right, dst);
	pp_emit_spill(e, slot, dst);
	e->spills++;
	pp_emit_expr(e, left_first ? expr->right : expr->left, dst);
	e->spills--;
	if (left_first)
		pp_emit_with_register(e, BPF_MOV, OPERAND, dst);
	pp_emit_load(e, left_first ? dst : OPERAND, BPF_REG_10, slot, SLOT_SIZE);
}

static void evaluate_binary(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	struct operation operation = operations[expr->kind];

	if (takes_immediate(operation, expr->right)) {
		pp_emit_expr(e, expr->left, dst);
		pp_emit_with_immediate(e, operation.code, dst, (int32_t)expr->right->value);
		return;
	}
	evaluate_operands(e, expr, dst);
	/* Early interpreters and the JITs of 32-bit kernels do not mask the count. */
	if (operation.class == SHIFT)
		pp_emit_with_immediate(e, BPF_AND, OPERAND, 63);
	if (operation.class == COMPARISON)
		compare(e, operation.code, dst);
	else if (operation.class == SIGNED_DIVISION)
		divide_signed(e, dst);
	else
		pp_emit_with_register(e, operation.code, dst, OPERAND);
}

static void evaluate_select(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	size_t to_right, to_end;

	pp_emit_expr(e, expr->condition, dst);
	to_right = pp_emit_jump_if(e, BPF_JEQ, dst);
	pp_emit_expr(e, expr->left, dst);
	to_end = pp_emit_jump(e);
	pp_emit_land(e, to_right);
	pp_emit_expr(e, expr->right, dst);
	pp_emit_land(e, to_end);
}

void pp_emit_expr(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		if (fits_immediate(expr->value))
			pp_emit_with_immediate(e, BPF_MOV, dst, (int32_t)expr->value);
		else
			pp_emit_wide(e, dst, expr->value);
		break;
	case PP_EXPR_REGISTER:
		pp_emit_load(e, dst, e->context, (int)expr->reg->offset,
			     e->place->kernel->word_size);
		break;
	case PP_EXPR_ADDRESS:
	case PP_EXPR_SYMBOL:
	case PP_EXPR_ANY_TRACED:
		if (!pp_expr_is_cpu(expr)) {
			e->emit_other(e, expr, dst);
			break;
		}
		pp_emit_call(e, PP_BPF_GET_CPU);
		pp_emit_with_register(e, BPF_MOV, dst, BPF_REG_0);
		break;
	case PP_EXPR_CURRENT:
		pp_emit_call(e, BPF_FUNC_get_current_task);
		pp_emit_with_register(e, BPF_MOV, dst, BPF_REG_0);
		break;
	case PP_EXPR_LOAD:
		pp_emit_expr(e, expr->left, dst);
		pp_emit_dereference(e, dst, expr->size, expr->user);
		break;
	case PP_EXPR_BITS:
		pp_emit_expr(e, expr->left, dst);
		extract_bits(e, dst, expr);
		break;
	case PP_EXPR_SELECT:
		evaluate_select(e, expr, dst);
		break;
	case PP_EXPR_ANY_BINARY:
		evaluate_binary(e, expr, dst);
		break;
	case PP_EXPR_ARGUMENT:
	case PP_EXPR_THIS_CPU:
		e->failed = pp_fail(e->err, PP_UNSUPPORTED, "only tracefs can fetch this value");
		break;
	}
}

int pp_emit_finish(struct pp_emitter *e, struct pp_bpf_code_block *out)
{
	pp_vec_fini(&e->failed_reads);
	if (e->failed) {
		pp_bpf_code_block_fini(&e->code);
		return -1;
	}
	*out = e->code;
	return 0;
}

void pp_bpf_code_block_fini(struct pp_bpf_code_block *block)
{
	pp_vec_fini(&block->insns);
	pp_vec_fini(&block->relocations);
}
