#include "render/bpf/prologue.h"

/*
 * Without reads, values are computed in place in r3 to r5. A helper call destroys r0 to r5, so with
 * reads the context waits in r6 and the values in r7 to r9.
 */
enum {
	ERROR_ARGUMENT = BPF_REG_2,
	FIRST_ARGUMENT = BPF_REG_3,
	SAVED_CONTEXT = BPF_REG_6,
	FIRST_SAVED = BPF_REG_7,
	SAVED_RECORD = BPF_REG_9, /* a record takes one value at a time */
	SLOT_SIZE = 8,
};

/* Sets the first two arguments of a map helper: the map of entries, and this thread's key. */
static void name_entry(struct pp_emitter *e)
{
	pp_emit_call(e, BPF_FUNC_get_current_pid_tgid);
	pp_emit_spill(e, PP_READ_BUFFER, BPF_REG_0);
	pp_emit_stack_address(e, BPF_REG_2, PP_READ_BUFFER);
	pp_emit_anchor(e, BPF_REG_1, (struct pp_anchor){ .symbol = NULL });
}

/* The same for the map of calls. The key takes the two slots below the spills. */
static void name_call(struct pp_emitter *e, const struct pp_expr *frame, unsigned scratch)
{
	int key = PP_READ_BUFFER - e->spills * SLOT_SIZE - PP_BPF_CALL_KEY_SIZE;

	pp_emit_expr(e, frame, scratch);
	pp_emit_spill(e, key, scratch);
	pp_emit_call(e, BPF_FUNC_get_current_pid_tgid);
	pp_emit_spill(e, key + SLOT_SIZE, BPF_REG_0);
	pp_emit_stack_address(e, BPF_REG_2, key);
	pp_emit_anchor(e, BPF_REG_1, (struct pp_anchor){ .symbol = NULL });
}

static void look_up(struct pp_emitter *e, unsigned dst, size_t slot)
{
	size_t on_found;

	pp_emit_call(e, BPF_FUNC_map_lookup_elem);
	on_found = pp_emit_jump_if(e, BPF_JNE, BPF_REG_0);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, PP_BPF_NO_DATA);
	pp_emit_failure(e, pp_emit_jump(e));
	pp_emit_land(e, on_found);
	pp_emit_load(e, dst, BPF_REG_0, (int)slot * SLOT_SIZE, SLOT_SIZE);
}

static void set_from_entry(struct pp_emitter *e, unsigned dst, uint64_t address)
{
	name_entry(e);
	look_up(e, dst, 0);
	pp_emit_wide(e, BPF_REG_0, address - e->place->address);
	pp_emit_with_register(e, BPF_ADD, dst, BPF_REG_0);
}

/* Lowering has refused what only a trace has. */
static void emit_address(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	struct pp_anchor anchor = { .symbol = expr->symbol };

	if (expr->kind == PP_EXPR_AT_ENTRY) {
		name_call(e, e->saved->frame_at_site, dst);
		look_up(e, dst, pp_bpf_saved_slot(e->saved, expr));
		return;
	}
	if (expr->kind == PP_EXPR_ADDRESS && e->place->addressing == PP_BPF_ADDRESS_FROM_ENTRY) {
		set_from_entry(e, dst, expr->value);
		return;
	}
	e->failed =
		e->failed || (expr->kind == PP_EXPR_ADDRESS &&
			      pp_bpf_anchor_of(e->place->resolution, expr->value, &anchor, e->err));
	pp_emit_anchor(e, dst, anchor);
}

static bool calls_helper(const struct pp_expr *node, const void *context)
{
	const struct pp_bpf_place *place = context;

	if (node->kind == PP_EXPR_ADDRESS)
		return place->addressing == PP_BPF_ADDRESS_FROM_ENTRY;
	return node->kind == PP_EXPR_LOAD || node->kind == PP_EXPR_CURRENT ||
	       node->kind == PP_EXPR_AT_ENTRY;
}

static void zero_registers(struct pp_emitter *e, unsigned first, size_t count)
{
	for (unsigned i = 0; i < count; i++)
		pp_emit_with_immediate(e, BPF_MOV, first + i, 0);
}

static void emit_direct(struct pp_emitter *e, const struct pp_expr *const *values, size_t count)
{
	e->context = BPF_REG_1;
	for (unsigned i = 0; i < count; i++)
		pp_emit_expr(e, values[i], FIRST_ARGUMENT + i);
	pp_emit_with_immediate(e, BPF_MOV, ERROR_ARGUMENT, 0);
}

static void emit_failure_path(struct pp_emitter *e, size_t count)
{
	size_t on_success = pp_emit_jump(e);

	pp_emit_land_failures(e);
	zero_registers(e, FIRST_SAVED, count);
	pp_emit_land(e, on_success);
}

/* Leaves the values from FIRST_SAVED on, and the error in r0. */
static void evaluate_all(struct pp_emitter *e, const struct pp_expr *const *values, size_t count)
{
	for (unsigned i = 0; i < count; i++)
		pp_emit_expr(e, values[i], FIRST_SAVED + i);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	/* The verifier refuses code that nothing leads to. */
	if (e->failed_reads.count)
		emit_failure_path(e, count);
}

static void emit_with_reads(struct pp_emitter *e, const struct pp_expr *const *values, size_t count)
{
	e->context = SAVED_CONTEXT;
	pp_emit_with_register(e, BPF_MOV, SAVED_CONTEXT, BPF_REG_1);
	evaluate_all(e, values, count);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, SAVED_CONTEXT);
	pp_emit_with_register(e, BPF_MOV, ERROR_ARGUMENT, BPF_REG_0);
	for (unsigned i = 0; i < count; i++)
		pp_emit_with_register(e, BPF_MOV, FIRST_ARGUMENT + i, FIRST_SAVED + i);
}

int pp_bpf_render_prologue(const struct pp_bpf_place *place, const struct pp_expr *const *values,
			   size_t count, struct pp_bpf_code_block *out, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_bpf_saved saved;
	struct pp_emitter e = { place, emit_address, .saved = &saved, .err = err };
	const struct pp_expr *lowered[PP_BPF_MAX_VALUES];
	bool reads = false;

	if (pp_bpf_find_saved(place, &arena, &saved, err))
		return -1;
	for (size_t i = 0; values && i < count; i++) {
		if (pp_bpf_lower(place, values[i], &arena, &lowered[i], err))
			return -1;
		reads |= pp_expr_any(lowered[i], calls_helper, place);
	}
	if (!values) {
		pp_emit_with_immediate(&e, BPF_MOV, ERROR_ARGUMENT, PP_BPF_NO_DATA);
		zero_registers(&e, FIRST_ARGUMENT, count);
	} else if (reads) {
		emit_with_reads(&e, lowered, count);
	} else {
		emit_direct(&e, lowered, count);
	}
	return pp_emit_finish(&e, out);
}

int pp_bpf_render_record(const struct pp_bpf_place *place, const struct pp_values *values,
			 struct pp_bpf_code_block *out, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_emitter e = { place, emit_address, .context = SAVED_CONTEXT, .err = err };

	pp_emit_with_register(&e, BPF_MOV, SAVED_CONTEXT, BPF_REG_1);
	pp_emit_with_register(&e, BPF_MOV, SAVED_RECORD, BPF_REG_2);
	for (size_t i = 0; i < values->count && !e.failed; i++) {
		int slot = (int)(i * sizeof(struct pp_bpf_slot));
		const struct pp_expr *lowered;

		if (pp_bpf_lower(place, values->items[i].expr, &arena, &lowered, err)) {
			e.failed = true;
			break;
		}
		evaluate_all(&e, &lowered, 1);
		pp_emit_store(&e, SAVED_RECORD, slot, FIRST_SAVED, SLOT_SIZE);
		pp_emit_store(&e, SAVED_RECORD, slot + SLOT_SIZE, BPF_REG_0, SLOT_SIZE);
	}
	pp_emit_with_register(&e, BPF_MOV, BPF_REG_1, SAVED_CONTEXT);
	pp_emit_with_register(&e, BPF_MOV, BPF_REG_2, SAVED_RECORD);
	return pp_emit_finish(&e, out);
}

/* Ends a program by storing the stack's bytes at `value` in the map, under the key just named. */
static int finish_with_update(struct pp_emitter *e, int value, struct pp_bpf_code_block *out)
{
	pp_emit_stack_address(e, BPF_REG_3, value);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, BPF_ANY);
	pp_emit_call(e, BPF_FUNC_map_update_elem);
	pp_emit_land_failures(e);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	pp_emit(e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
	return pp_emit_finish(e, out);
}

int pp_bpf_render_entry(const struct pp_arch *kernel, struct pp_bpf_code_block *out,
			struct pp_error *err)
{
	struct pp_emitter e = { .err = err };
	int counter = PP_READ_BUFFER - SLOT_SIZE;

	pp_emit_load(&e, BPF_REG_0, BPF_REG_1, (int)pp_reg_by_name(kernel, kernel->pc)->offset,
		     kernel->word_size);
	pp_emit_spill(&e, counter, BPF_REG_0);
	name_entry(&e);
	return finish_with_update(&e, counter, out);
}

int pp_bpf_render_saver(const struct pp_bpf_saved *saved, struct pp_bpf_code_block *out,
			struct pp_error *err)
{
	struct pp_emitter e = { &saved->entry, emit_address, .context = SAVED_CONTEXT, .err = err };
	int record = PP_READ_BUFFER - (int)saved->count * SLOT_SIZE;

	pp_emit_with_register(&e, BPF_MOV, SAVED_CONTEXT, BPF_REG_1);
	for (size_t i = 0; i < saved->count; i++) {
		pp_emit_expr(&e, saved->registers[i], FIRST_SAVED);
		pp_emit_spill(&e, record + (int)i * SLOT_SIZE, FIRST_SAVED);
	}
	e.spills = (int)saved->count;
	name_call(&e, saved->frame_at_entry, FIRST_SAVED);
	return finish_with_update(&e, record, out);
}
