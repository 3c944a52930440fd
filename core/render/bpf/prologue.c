#include "render/bpf/prologue.h"

#include <linux/bpf.h>

/*
 * Without reads, values are computed in place in r3 to r5. A helper call destroys r0 to r5, so with
 * reads the context waits in r6 and the values in r7 to r9. Between calls, r0 holds a right
 * operand and r2 is scratch.
 */
enum {
	OPERAND = BPF_REG_0,
	SCRATCH = BPF_REG_2,
	ERROR_ARGUMENT = BPF_REG_2,
	FIRST_ARGUMENT = BPF_REG_3,
	SAVED_CONTEXT = BPF_REG_6,
	FIRST_SAVED = BPF_REG_7,
	SAVED_RECORD = BPF_REG_9, /* a record takes one value at a time */
	SLOT_SIZE = 8,
	READ_BUFFER = -SLOT_SIZE, /* from the frame pointer; spills lie below it */
};

PP_VEC(jumps, size_t);

struct emitter {
	const struct pp_bpf_place *place;
	struct pp_bpf_prologue code;
	uint8_t context;
	int spills;
	struct jumps failed_reads;
	bool failed;
	struct pp_error *err;
};

/* Returns the instruction's index. */
static size_t emit(struct emitter *e, unsigned code, unsigned dst, unsigned src, int offset,
		   int32_t immediate)
{
	struct pp_bpf_insn insn = { code, dst, src, (int16_t)offset, immediate };

	e->failed = e->failed || pp_vec_push(&e->code.insns, insn, e->err);
	return e->code.insns.count - 1;
}

static void with_register(struct emitter *e, unsigned operation, unsigned dst, unsigned src)
{
	emit(e, BPF_ALU64 | operation | BPF_X, dst, src, 0, 0);
}

static void with_immediate(struct emitter *e, unsigned operation, unsigned dst, int32_t immediate)
{
	emit(e, BPF_ALU64 | operation | BPF_K, dst, 0, 0, immediate);
}

static void load(struct emitter *e, unsigned dst, unsigned base, int offset, unsigned size)
{
	static const uint8_t widths[] = { [1] = BPF_B, [2] = BPF_H, [4] = BPF_W, [8] = BPF_DW };

	emit(e, BPF_LDX | BPF_MEM | widths[size], dst, base, offset, 0);
}

/* Compares with zero. The jump leads nowhere until it is given to land(). */
static size_t jump_if(struct emitter *e, unsigned test, unsigned reg)
{
	return emit(e, BPF_JMP | test | BPF_K, reg, 0, 0, 0);
}

static size_t jump(struct emitter *e)
{
	return jump_if(e, BPF_JA, 0);
}

static void land(struct emitter *e, size_t from)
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

static size_t set_wide(struct emitter *e, unsigned dst, uint64_t value)
{
	size_t index = emit(e, BPF_LD | BPF_IMM | BPF_DW, dst, 0, 0, (int32_t)value);

	emit(e, 0, 0, 0, 0, (int32_t)(value >> 32));
	return index;
}

static void set_from_kallsyms(struct emitter *e, unsigned dst, const struct pp_expr *expr)
{
	struct pp_bpf_relocation relocation = { .index = set_wide(e, dst, 0),
						.anchor.symbol = expr->symbol };

	e->failed =
		e->failed ||
		(expr->kind == PP_EXPR_ADDRESS &&
		 pp_bpf_anchor_of(e->place->resolution, expr->value, &relocation.anchor, e->err)) ||
		pp_vec_push(&e->code.relocations, relocation, e->err);
}

static void point_to_stack(struct emitter *e, unsigned dst, int offset)
{
	with_register(e, BPF_MOV, dst, BPF_REG_10);
	with_immediate(e, BPF_ADD, dst, offset);
}

static void store(struct emitter *e, int slot, unsigned src)
{
	emit(e, BPF_STX | BPF_MEM | BPF_DW, BPF_REG_10, src, slot, 0);
}

static void call(struct emitter *e, int32_t helper)
{
	emit(e, BPF_JMP | BPF_CALL, 0, 0, 0, helper);
}

/* The jump is taken with the error in r0. */
static void add_failure(struct emitter *e, size_t from)
{
	e->failed = e->failed || pp_vec_push(&e->failed_reads, from, e->err);
}

/* Sets the first two arguments of a map helper: the map of entries, and this thread's key. */
static void name_entry(struct emitter *e)
{
	struct pp_bpf_relocation relocation = { 0 };

	call(e, BPF_FUNC_get_current_pid_tgid);
	store(e, READ_BUFFER, BPF_REG_0);
	point_to_stack(e, BPF_REG_2, READ_BUFFER);
	relocation.index = set_wide(e, BPF_REG_1, 0);
	e->failed = e->failed || pp_vec_push(&e->code.relocations, relocation, e->err);
}

static void set_from_entry(struct emitter *e, unsigned dst, uint64_t address)
{
	size_t on_found;

	name_entry(e);
	call(e, BPF_FUNC_map_lookup_elem);
	on_found = jump_if(e, BPF_JNE, BPF_REG_0);
	with_immediate(e, BPF_MOV, BPF_REG_0, PP_BPF_NO_DATA);
	add_failure(e, jump(e));
	land(e, on_found);
	load(e, dst, BPF_REG_0, 0, SLOT_SIZE);
	set_wide(e, OPERAND, address - e->place->address);
	with_register(e, BPF_ADD, dst, OPERAND);
}

static void call_reader(struct emitter *e, int32_t helper, unsigned address, unsigned size)
{
	point_to_stack(e, BPF_REG_1, READ_BUFFER);
	with_immediate(e, BPF_MOV, BPF_REG_2, (int32_t)size);
	with_register(e, BPF_MOV, BPF_REG_3, address);
	call(e, helper);
}

/* Replaces the address in `reg` with what it points to. */
static void dereference(struct emitter *e, unsigned reg, unsigned size, bool user)
{
	call_reader(e, user ? PP_BPF_READ_USER : PP_BPF_READ_KERNEL, reg, size);
	if (pp_bpf_tries_user(e->place, user)) {
		size_t on_success = jump_if(e, BPF_JEQ, BPF_REG_0);

		call_reader(e, PP_BPF_READ_USER, reg, size);
		land(e, on_success);
	}
	add_failure(e, jump_if(e, BPF_JNE, BPF_REG_0));
	load(e, reg, BPF_REG_10, READ_BUFFER, size);
}

static void extract_bits(struct emitter *e, unsigned reg, const struct pp_expr *bits)
{
	int above = 64 - bits->bit_offset - bits->bit_count;

	if (above)
		with_immediate(e, BPF_LSH, reg, above);
	if (bits->bit_count < 64)
		with_immediate(e, bits->is_signed ? BPF_ARSH : BPF_RSH, reg, 64 - bits->bit_count);
}

static void negate_if_negative(struct emitter *e, unsigned reg, unsigned tested)
{
	size_t skip = jump_if(e, BPF_JSGE, tested);

	with_immediate(e, BPF_NEG, reg, 0);
	land(e, skip);
}

/* The instruction for it came only with Linux 6.6. */
static void divide_signed(struct emitter *e, unsigned dst)
{
	with_register(e, BPF_MOV, SCRATCH, dst);
	with_register(e, BPF_XOR, SCRATCH, OPERAND);
	negate_if_negative(e, dst, dst);
	negate_if_negative(e, OPERAND, OPERAND);
	with_register(e, BPF_DIV, dst, OPERAND);
	negate_if_negative(e, dst, SCRATCH);
}

static void compare(struct emitter *e, unsigned test, unsigned dst)
{
	with_register(e, BPF_MOV, SCRATCH, dst);
	with_immediate(e, BPF_MOV, dst, 1);
	emit(e, BPF_JMP | test | BPF_X, SCRATCH, OPERAND, 1, 0);
	with_immediate(e, BPF_MOV, dst, 0);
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
		return false;
	case PP_EXPR_ANY_BINARY:
		break;
	}
	return takes_immediate(operations[expr->kind], expr->right) && is_simple(expr->left);
}

static void evaluate(struct emitter *e, const struct pp_expr *expr, unsigned dst);

/* Leaves the left operand in `dst` and the right one in OPERAND. */
static void evaluate_operands(struct emitter *e, const struct pp_expr *expr, unsigned dst)
{
	/* With the heavier side first, the spills grow as the logarithm of the weight. */
	bool left_first = expr->left->weight >= expr->right->weight;
	int slot = READ_BUFFER - (e->spills + 1) * SLOT_SIZE;

	if (is_simple(expr->right)) {
		evaluate(e, expr->left, dst);
		evaluate(e, expr->right, OPERAND);
		return;
	}
	evaluate(e, left_first ? expr->left : expr->right, dst);
	store(e, slot, dst);
	e->spills++;
	evaluate(e, left_first ? expr->right : expr->left, dst);
	e->spills--;
	if (left_first)
		with_register(e, BPF_MOV, OPERAND, dst);
	load(e, left_first ? dst : OPERAND, BPF_REG_10, slot, SLOT_SIZE);
}

static void evaluate_binary(struct emitter *e, const struct pp_expr *expr, unsigned dst)
{
	struct operation operation = operations[expr->kind];

	if (takes_immediate(operation, expr->right)) {
		evaluate(e, expr->left, dst);
		with_immediate(e, operation.code, dst, (int32_t)expr->right->value);
		return;
	}
	evaluate_operands(e, expr, dst);
	/* Early interpreters and the JITs of 32-bit kernels do not mask the count. */
	if (operation.class == SHIFT)
		with_immediate(e, BPF_AND, OPERAND, 63);
	if (operation.class == COMPARISON)
		compare(e, operation.code, dst);
	else if (operation.class == SIGNED_DIVISION)
		divide_signed(e, dst);
	else
		with_register(e, operation.code, dst, OPERAND);
}

static void evaluate_select(struct emitter *e, const struct pp_expr *expr, unsigned dst)
{
	size_t to_right, to_end;

	evaluate(e, expr->condition, dst);
	to_right = jump_if(e, BPF_JEQ, dst);
	evaluate(e, expr->left, dst);
	to_end = jump(e);
	land(e, to_right);
	evaluate(e, expr->right, dst);
	land(e, to_end);
}

static void evaluate(struct emitter *e, const struct pp_expr *expr, unsigned dst)
{
	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		if (fits_immediate(expr->value))
			with_immediate(e, BPF_MOV, dst, (int32_t)expr->value);
		else
			set_wide(e, dst, expr->value);
		break;
	case PP_EXPR_REGISTER:
		load(e, dst, e->context, (int)expr->reg->offset, e->place->kernel->word_size);
		break;
	case PP_EXPR_ADDRESS:
		if (e->place->addressing == PP_BPF_ADDRESS_FROM_ENTRY)
			set_from_entry(e, dst, expr->value);
		else
			set_from_kallsyms(e, dst, expr);
		break;
	case PP_EXPR_SYMBOL:
		set_from_kallsyms(e, dst, expr);
		break;
	case PP_EXPR_CURRENT:
		call(e, BPF_FUNC_get_current_task);
		with_register(e, BPF_MOV, dst, BPF_REG_0);
		break;
	case PP_EXPR_LOAD:
		evaluate(e, expr->left, dst);
		dereference(e, dst, expr->size, expr->user);
		break;
	case PP_EXPR_BITS:
		evaluate(e, expr->left, dst);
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

static bool calls_helper(const struct pp_expr *node, const void *context)
{
	const struct pp_bpf_place *place = context;

	if (node->kind == PP_EXPR_ADDRESS)
		return place->addressing == PP_BPF_ADDRESS_FROM_ENTRY;
	return node->kind == PP_EXPR_LOAD || node->kind == PP_EXPR_CURRENT;
}

static void zero_registers(struct emitter *e, unsigned first, size_t count)
{
	for (unsigned i = 0; i < count; i++)
		with_immediate(e, BPF_MOV, first + i, 0);
}

static void emit_direct(struct emitter *e, const struct pp_expr *const *values, size_t count)
{
	e->context = BPF_REG_1;
	for (unsigned i = 0; i < count; i++)
		evaluate(e, values[i], FIRST_ARGUMENT + i);
	with_immediate(e, BPF_MOV, ERROR_ARGUMENT, 0);
}

static void emit_failure_path(struct emitter *e, size_t count)
{
	size_t on_success = jump(e);

	PP_EACH(on_failure, &e->failed_reads)
		land(e, *on_failure);
	e->failed_reads.count = 0;
	zero_registers(e, FIRST_SAVED, count);
	land(e, on_success);
}

/* Leaves the values from FIRST_SAVED on, and the error in r0. */
static void evaluate_all(struct emitter *e, const struct pp_expr *const *values, size_t count)
{
	for (unsigned i = 0; i < count; i++)
		evaluate(e, values[i], FIRST_SAVED + i);
	with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	/* The verifier refuses code that nothing leads to. */
	if (e->failed_reads.count)
		emit_failure_path(e, count);
}

static void emit_with_reads(struct emitter *e, const struct pp_expr *const *values, size_t count)
{
	e->context = SAVED_CONTEXT;
	with_register(e, BPF_MOV, SAVED_CONTEXT, BPF_REG_1);
	evaluate_all(e, values, count);
	with_register(e, BPF_MOV, BPF_REG_1, SAVED_CONTEXT);
	with_register(e, BPF_MOV, ERROR_ARGUMENT, BPF_REG_0);
	for (unsigned i = 0; i < count; i++)
		with_register(e, BPF_MOV, FIRST_ARGUMENT + i, FIRST_SAVED + i);
}

static int finish(struct emitter *e, struct pp_bpf_prologue *out)
{
	pp_vec_fini(&e->failed_reads);
	if (e->failed) {
		pp_bpf_prologue_fini(&e->code);
		return -1;
	}
	*out = e->code;
	return 0;
}

int pp_bpf_render_prologue(const struct pp_bpf_place *place, const struct pp_expr *const *values,
			   size_t count, struct pp_bpf_prologue *out, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct emitter e = { .place = place, .err = err };
	const struct pp_expr *lowered[PP_BPF_MAX_VALUES];
	bool reads = false;

	for (size_t i = 0; values && i < count; i++) {
		if (pp_bpf_lower(place, values[i], &arena, &lowered[i], err))
			return -1;
		reads |= pp_expr_any(lowered[i], calls_helper, place);
	}
	if (!values) {
		with_immediate(&e, BPF_MOV, ERROR_ARGUMENT, PP_BPF_NO_DATA);
		zero_registers(&e, FIRST_ARGUMENT, count);
	} else if (reads) {
		emit_with_reads(&e, lowered, count);
	} else {
		emit_direct(&e, lowered, count);
	}
	return finish(&e, out);
}

int pp_bpf_render_record(const struct pp_bpf_place *place, const struct pp_values *values,
			 struct pp_bpf_prologue *out, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct emitter e = { .place = place, .context = SAVED_CONTEXT, .err = err };
	const unsigned store_word = BPF_STX | BPF_MEM | BPF_DW;

	with_register(&e, BPF_MOV, SAVED_CONTEXT, BPF_REG_1);
	with_register(&e, BPF_MOV, SAVED_RECORD, BPF_REG_2);
	for (size_t i = 0; i < values->count && !e.failed; i++) {
		int slot = (int)(i * sizeof(struct pp_bpf_slot));
		const struct pp_expr *lowered;

		if (pp_bpf_lower(place, values->items[i].expr, &arena, &lowered, err)) {
			e.failed = true;
			break;
		}
		evaluate_all(&e, &lowered, 1);
		emit(&e, store_word, SAVED_RECORD, FIRST_SAVED, slot, 0);
		emit(&e, store_word, SAVED_RECORD, BPF_REG_0, slot + SLOT_SIZE, 0);
	}
	with_register(&e, BPF_MOV, BPF_REG_1, SAVED_CONTEXT);
	with_register(&e, BPF_MOV, BPF_REG_2, SAVED_RECORD);
	return finish(&e, out);
}

int pp_bpf_render_entry(const struct pp_arch *kernel, struct pp_bpf_prologue *out,
			struct pp_error *err)
{
	struct emitter e = { .err = err };
	int counter = READ_BUFFER - SLOT_SIZE;

	load(&e, BPF_REG_0, BPF_REG_1, (int)pp_reg_by_name(kernel, kernel->pc)->offset,
	     kernel->word_size);
	store(&e, counter, BPF_REG_0);
	name_entry(&e);
	point_to_stack(&e, BPF_REG_3, counter);
	with_immediate(&e, BPF_MOV, BPF_REG_4, BPF_ANY);
	call(&e, BPF_FUNC_map_update_elem);
	with_immediate(&e, BPF_MOV, BPF_REG_0, 0);
	emit(&e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
	return finish(&e, out);
}

void pp_bpf_prologue_fini(struct pp_bpf_prologue *prologue)
{
	pp_vec_fini(&prologue->insns);
	pp_vec_fini(&prologue->relocations);
}
