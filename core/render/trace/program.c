/* What happens at a hit: pairing, the condition, the limits, and a record or a count. */
#include "render/trace/writer.h"

enum {
	NANOSECONDS = 1000000000
};

#define HEAD(member) ((int)offsetof(struct pp_record_head, member))
#define CALL_KEY(member) (PP_SLOT_CALL_KEY + (int)offsetof(struct pp_call_map_key, member))
#define DRAFT_KEY(member) (PP_SLOT_DRAFT_KEY + (int)offsetof(struct pp_draft_key, member))
#define STATE(member) offsetof(struct pp_trace_state, member)

/* The jumps that end a site's work early. */
static void add_skip(struct pp_writer *w, struct pp_jumps *skips, size_t jump)
{
	w->e.failed = w->e.failed || pp_vec_push(skips, jump, w->e.err);
}

/* Unless `goes_on` is taken, the hit is counted there and skipped. */
static void count_and_skip(struct pp_writer *w, size_t goes_on, size_t counter,
			   struct pp_jumps *skips)
{
	pp_write_count(w, counter);
	add_skip(w, skips, pp_emit_jump(&w->e));
	pp_emit_land(&w->e, goes_on);
}

/* Calls. */

static int calls_map(const struct pp_writer *w)
{
	return w->setup->maps.calls[w->place.kind];
}

/* A program's frame is unique in its process, whichever thread runs the fibre that has it. */
static void write_call_key(struct pp_writer *w, size_t call, const struct pp_call_key *key)
{
	struct pp_emitter *e = &w->e;

	pp_emit_expr(e, key->frame, PP_VALUE);
	pp_emit_spill(e, CALL_KEY(frame), PP_VALUE);
	if (key->fibre)
		pp_emit_expr(e, key->fibre, PP_VALUE);
	else
		pp_emit_with_immediate(e, BPF_MOV, PP_VALUE, 0);
	pp_emit_spill(e, CALL_KEY(fibre), PP_VALUE);
	pp_emit_call(e, BPF_FUNC_get_current_pid_tgid);
	if (w->place.kind == PP_UPROBE)
		pp_emit_with_immediate(e, BPF_RSH, BPF_REG_0, 32);
	pp_emit_store(e, BPF_REG_10, CALL_KEY(owner), BPF_REG_0, 4);
	pp_emit_store_immediate(e, BPF_REG_10, CALL_KEY(call), (int32_t)call, 4);
}

/* A value is filled in its map, since no scratch space is safe where a program may be preempted. */
static size_t add_zeroed(struct pp_writer *w, int map, int key_slot)
{
	struct pp_emitter *e = &w->e;

	pp_write_map_value(w, BPF_REG_3, w->setup->maps.zeros, 0);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, BPF_ANY);
	pp_write_map_call(w, BPF_FUNC_map_update_elem, map, key_slot);

	size_t added = pp_emit_jump_if(e, BPF_JEQ, BPF_REG_0);

	/* What an earlier call left must not pass for this one's. */
	pp_write_map_call(w, BPF_FUNC_map_delete_elem, map, key_slot);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);

	size_t failed = pp_emit_jump(e);

	pp_emit_land(e, added);
	pp_write_map_call(w, BPF_FUNC_map_lookup_elem, map, key_slot);
	pp_emit_land(e, failed);
	pp_emit_with_register(e, BPF_MOV, PP_RECORD, BPF_REG_0);
	return pp_emit_jump_if(e, BPF_JNE, PP_RECORD);
}

static void save_call(struct pp_writer *w, size_t index)
{
	const struct pp_saved_call *call = &w->setup->layout->calls.items[index];
	struct pp_emitter *e = &w->e;

	w->call = NULL;
	write_call_key(w, index, &call->site->pairing.there);

	size_t has_room = add_zeroed(w, calls_map(w), PP_SLOT_CALL_KEY);

	pp_emit_land_failures(e);

	size_t gives_up = pp_emit_jump(e);

	pp_emit_land(e, has_room);
	pp_write_reads(w, call->reads.items, call->reads.count, &call->slots);
	pp_emit_land(e, gives_up);
}

static void find_call(struct pp_writer *w, const struct pp_laid_site *laid,
		      const struct pp_call_key *key)
{
	struct pp_emitter *e = &w->e;

	/* Older verifiers forget an immediate that is stored. */
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	pp_emit_spill(e, PP_SLOT_CALL, BPF_REG_0);
	write_call_key(w, laid->call, key);
	pp_write_map_call(w, BPF_FUNC_map_lookup_elem, calls_map(w), PP_SLOT_CALL_KEY);
	pp_emit_spill(e, PP_SLOT_CALL, BPF_REG_0);
	pp_emit_land_failures(e);
	w->call = &w->setup->layout->calls.items[laid->call];
}

static void update_call(struct pp_writer *w, const struct pp_laid_site *laid,
			const struct pp_trace_update *update)
{
	const struct pp_read *targets = &laid->site.reads[update->target];
	struct pp_emitter *e = &w->e;

	find_call(w, laid, &update->key);

	const struct pp_slots *slots = &w->call->slots;
	size_t value = pp_find_saved(w->call, &targets[0]),
	       line = pp_find_saved(w->call, &targets[1]);

	pp_emit_load(e, PP_RECORD, BPF_REG_10, PP_SLOT_CALL, 8);

	size_t has_none = pp_emit_jump_if(e, BPF_JEQ, PP_RECORD);

	pp_write_read(w, &update->read, slots, value);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, update->line);
	pp_emit_store(e, PP_RECORD, (int)slots->offsets[line], BPF_REG_0, 8);
	pp_emit_land(e, has_none);
}

static void forget_call(struct pp_writer *w)
{
	pp_emit_load(&w->e, BPF_REG_0, BPF_REG_10, PP_SLOT_CALL, 8);

	size_t has_none = pp_emit_jump_if(&w->e, BPF_JEQ, BPF_REG_0);

	pp_write_map_call(w, BPF_FUNC_map_delete_elem, calls_map(w), PP_SLOT_CALL_KEY);
	pp_emit_land(&w->e, has_none);
}

/* What lets a hit through. */

static void test_condition(struct pp_writer *w, const struct pp_expr *condition,
			   struct pp_jumps *skips)
{
	struct pp_emitter *e = &w->e;

	pp_emit_expr(e, condition, PP_VALUE);
	add_skip(w, skips, pp_emit_jump_if(e, BPF_JEQ, PP_VALUE));
	if (!e->failed_reads.count)
		return;

	size_t holds = pp_emit_jump(e);

	pp_emit_land_failures(e);
	count_and_skip(w, holds, STATE(unreadable), skips);
}

/* Jumps on a test of the word at r1 + `offset` against `limit`. */
static size_t jump_on_word(struct pp_emitter *e, unsigned test, int offset, uint64_t limit)
{
	pp_emit_load(e, BPF_REG_0, BPF_REG_1, offset, 8);
	pp_emit_wide(e, BPF_REG_2, limit);
	return pp_emit(e, BPF_JMP | test | BPF_X, BPF_REG_0, BPF_REG_2, 0, 0);
}

/* A second starts with the first hit after the last one ended. */
static void test_rate(struct pp_writer *w, size_t spec, struct pp_jumps *skips)
{
	const int start = offsetof(struct pp_rate_window, start);
	const int count = offsetof(struct pp_rate_window, count);
	struct pp_emitter *e = &w->e;

	pp_write_map_value(w, BPF_REG_1, w->setup->maps.state,
			   STATE(windows) + spec * sizeof(struct pp_rate_window));
	pp_emit_load(e, BPF_REG_3, BPF_REG_10, PP_SLOT_TIME, 8);
	pp_emit_load(e, BPF_REG_0, BPF_REG_1, start, 8);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_0, NANOSECONDS);

	size_t is_open = pp_emit(e, BPF_JMP | BPF_JLT | BPF_X, BPF_REG_3, BPF_REG_0, 0, 0);

	pp_emit_store(e, BPF_REG_1, start, BPF_REG_3, 8);
	pp_emit_store_immediate(e, BPF_REG_1, count, 0, 8);
	pp_emit_land(e, is_open);
	/* Counting before the test lets two CPUs take too few, but not too many. */
	pp_write_add_one(w, BPF_REG_1, count);
	count_and_skip(w, jump_on_word(e, BPF_JLE, count, w->setup->rate), STATE(throttled), skips);
}

static void test_count(struct pp_writer *w, struct pp_jumps *skips)
{
	pp_write_map_value(w, BPF_REG_1, w->setup->maps.state, STATE(taken));
	add_skip(w, skips, jump_on_word(&w->e, BPF_JGE, 0, w->setup->count));
}

/* Records. */

static void copy_slot(struct pp_emitter *e, int slot, int member, unsigned size)
{
	pp_emit_load(e, BPF_REG_0, BPF_REG_10, slot, size);
	pp_emit_store(e, PP_RECORD, member, BPF_REG_0, size);
}

static void write_head(struct pp_emitter *e)
{
	copy_slot(e, PP_SLOT_TIME, HEAD(time), 8);
	copy_slot(e, PP_SLOT_TID, HEAD(tid), 8);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_RECORD);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, HEAD(comm));
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, PP_COMM_SIZE);
	pp_emit_call(e, BPF_FUNC_get_current_comm);
	pp_emit_call(e, BPF_FUNC_get_smp_processor_id);
	pp_emit_store(e, PP_RECORD, HEAD(cpu), BPF_REG_0, 4);
}

/* Sets every bit below the highest that differs from the sign: the far end of its power of two. */
static void round_for_histogram(struct pp_emitter *e, const struct pp_laid_site *laid)
{
	int offset = (int)laid->slots.offsets[0];

	pp_emit_load(e, BPF_REG_0, PP_RECORD, offset, 8);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, 0);
	if (laid->site.values.members->is_signed) {
		pp_emit_with_register(e, BPF_MOV, BPF_REG_2, BPF_REG_0);
		pp_emit_with_immediate(e, BPF_ARSH, BPF_REG_2, 63);
	}
	pp_emit_with_register(e, BPF_XOR, BPF_REG_0, BPF_REG_2);
	for (int shift = 1; shift < 64; shift *= 2) {
		pp_emit_with_register(e, BPF_MOV, BPF_REG_1, BPF_REG_0);
		pp_emit_with_immediate(e, BPF_RSH, BPF_REG_1, shift);
		pp_emit_with_register(e, BPF_OR, BPF_REG_0, BPF_REG_1);
	}
	pp_emit_with_register(e, BPF_XOR, BPF_REG_0, BPF_REG_2);
	pp_emit_store(e, PP_RECORD, offset, BPF_REG_0, 8);
}

static void write_values(struct pp_writer *w, size_t index)
{
	const struct pp_laid_site *laid = &w->setup->layout->sites[index];

	pp_emit_store_immediate(&w->e, PP_RECORD, HEAD(site), (int32_t)index, 4);
	pp_write_reads(w, laid->site.reads, laid->site.read_count, &laid->slots);
	if (w->setup->layout->is_histogram && laid->site.read_count)
		round_for_histogram(&w->e, laid);
}

static void send_record(struct pp_writer *w, size_t index, struct pp_jumps *skips)
{
	struct pp_emitter *e = &w->e;

	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2,
			       (int32_t)pp_record_size(w->setup->layout, index));
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_3, 0);
	pp_write_map_call(w, PP_BPF_RESERVE, w->setup->maps.ring, 0);
	pp_emit_with_register(e, BPF_MOV, PP_RECORD, BPF_REG_0);
	count_and_skip(w, pp_emit_jump_if(e, BPF_JNE, PP_RECORD), STATE(lost), skips);
	write_head(e);
	write_values(w, index);
	if (w->setup->layout->has_stacks)
		pp_write_stack(w, &w->setup->layout->sites[index]);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_RECORD);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, 0);
	pp_emit_call(e, PP_BPF_SUBMIT);
}

/* Each step is one to one, so records that differ in a single word never collide. */
static void hash_record(struct pp_emitter *e, uint32_t size)
{
	pp_emit_wide(e, BPF_REG_3, UINT64_C(0x9e3779b97f4a7c15));
	pp_emit_with_register(e, BPF_MOV, BPF_REG_0, BPF_REG_3);
	for (uint32_t offset = HEAD(cpu); offset < size; offset += 8) {
		pp_emit_load(e, BPF_REG_1, PP_RECORD, (int)offset, 8);
		pp_emit_with_register(e, BPF_XOR, BPF_REG_0, BPF_REG_1);
		for (int round = 0; round < 2; round++) {
			pp_emit_with_register(e, BPF_MUL, BPF_REG_0, BPF_REG_3);
			pp_emit_with_register(e, BPF_MOV, BPF_REG_1, BPF_REG_0);
			pp_emit_with_immediate(e, BPF_RSH, BPF_REG_1, 32);
			pp_emit_with_register(e, BPF_XOR, BPF_REG_0, BPF_REG_1);
		}
	}
	pp_emit_spill(e, PP_SLOT_WORD, BPF_REG_0);
}

static void tally_record(struct pp_writer *w, size_t index, struct pp_jumps *skips)
{
	const struct pp_trace_maps *maps = &w->setup->maps;
	struct pp_emitter *e = &w->e;

	pp_emit_call(e, BPF_FUNC_get_current_pid_tgid);
	pp_emit_spill(e, DRAFT_KEY(thread), BPF_REG_0);
	pp_emit_call(e, BPF_FUNC_get_smp_processor_id);
	pp_emit_store(e, BPF_REG_10, DRAFT_KEY(cpu), BPF_REG_0, 4);
	pp_emit_store_immediate(e, BPF_REG_10, DRAFT_KEY(site), (int32_t)index, 4);
	count_and_skip(w, add_zeroed(w, maps->drafts, PP_SLOT_DRAFT_KEY), STATE(lost), skips);
	write_values(w, index);
	hash_record(e, w->setup->layout->sites[index].slots.end);
	pp_write_map_call(w, BPF_FUNC_map_lookup_elem, maps->tally, PP_SLOT_WORD);

	size_t is_known = pp_emit_jump_if(e, BPF_JNE, BPF_REG_0);

	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, PP_RECORD);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, BPF_NOEXIST);
	pp_write_map_call(w, BPF_FUNC_map_update_elem, maps->tally, PP_SLOT_WORD);
	pp_write_map_call(w, BPF_FUNC_map_lookup_elem, maps->tally, PP_SLOT_WORD);
	pp_emit_land(e, is_known);
	pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
	pp_write_map_call(w, BPF_FUNC_map_delete_elem, maps->drafts, PP_SLOT_DRAFT_KEY);
	count_and_skip(w, pp_emit_jump_if(e, BPF_JNE, PP_VALUE), STATE(lost), skips);
	pp_write_add_one(w, PP_VALUE, HEAD(time));
}

static void run_site(struct pp_writer *w, size_t index)
{
	const struct pp_trace_setup *setup = w->setup;
	const struct pp_laid_site *laid = &setup->layout->sites[index];
	PP_AUTO_VEC struct pp_jumps skips = { 0 };

	w->call = NULL;
	if (laid->site.pairing.here.frame)
		find_call(w, laid, &laid->site.pairing.here);
	if (setup->count)
		test_count(w, &skips);
	if (laid->site.condition)
		test_condition(w, laid->site.condition, &skips);
	if (setup->rate)
		test_rate(w, laid->site.spec, &skips);
	(setup->maps.tally >= 0 ? tally_record : send_record)(w, index, &skips);
	if (setup->count)
		pp_write_count(w, STATE(taken));
	PP_EACH(skip, &skips)
		pp_emit_land(&w->e, *skip);
	if (w->call && laid->site.ends_call)
		forget_call(w);
}

/*
 * The verifier notes its state at most every eight instructions, and in Linux 6.1 no state that
 * holds a record equals another. With no note between two steps, each doubles its work. It removes
 * these jumps afterwards.
 */
static void let_paths_merge(struct pp_emitter *e)
{
	for (int i = 0; i <= 8; i++)
		pp_emit_land(e, pp_emit_jump(e));
}

int pp_trace_render_place(const struct pp_trace_setup *setup, const struct pp_trace_step *first,
			  size_t count, struct pp_bpf_code_block *out, struct pp_error *err)
{
	struct pp_writer w;

	pp_writer_init(&w, setup, err);
	w.place.kind = first->place->hook == PP_TRACE_UPROBE ? PP_UPROBE : PP_KPROBE;
	w.e.may_sleep = w.place.kind == PP_UPROBE && setup->uprobes_may_sleep;
	for (const struct pp_trace_step *step = first; step < first + count; step++) {
		if (step > first)
			let_paths_merge(&w.e);
		if (step->update)
			update_call(&w, &setup->layout->sites[step->index], step->update);
		else
			(step->saves_call ? save_call : run_site)(&w, step->index);
	}
	pp_write_exit(&w);
	return pp_emit_finish(&w.e, out);
}

static void append(struct pp_emitter *e, const struct pp_bpf_code_block *block)
{
	PP_EACH(relocation, &block->relocations) {
		struct pp_bpf_relocation moved = { relocation->index + e->code.insns.count,
						   relocation->anchor };

		e->failed = e->failed || pp_vec_push(&e->code.relocations, moved, e->err);
	}
	PP_EACH(insn, &block->insns)
		e->failed = e->failed || pp_vec_push(&e->code.insns, *insn, e->err);
}

/* Bisects on the cookie in r0. */
static void dispatch(struct pp_emitter *e, const struct pp_bpf_code_block *places, size_t first,
		     size_t end)
{
	size_t middle = first + (end - first) / 2;

	if (middle == first) {
		append(e, &places[first]);
		return;
	}

	size_t upper = pp_emit(e, BPF_JMP | BPF_JGE | BPF_K, BPF_REG_0, 0, 0, (int32_t)middle);

	dispatch(e, places, first, middle);
	pp_emit_land(e, upper);
	dispatch(e, places, middle, end);
}

/*
 * From Linux 6.13 the JIT gives a program one stack for each CPU, though a uprobe's may be
 * preempted by another thread's run. A program with a tail call keeps the thread's own stack, even
 * if the verifier then removes that call as dead code.
 */
static void keep_own_stack(struct pp_emitter *e)
{
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);

	size_t always = pp_emit_jump_if(e, BPF_JEQ, BPF_REG_0);

	pp_emit_call(e, BPF_FUNC_tail_call);
	pp_emit_land(e, always);
}

int pp_trace_render_program(const struct pp_trace_setup *setup,
			    const struct pp_bpf_code_block *places, size_t count,
			    struct pp_bpf_code_block *out, struct pp_error *err)
{
	struct pp_writer w;
	struct pp_emitter *e = &w.e;

	pp_writer_init(&w, setup, err);
	pp_emit_with_register(e, BPF_MOV, PP_CONTEXT, BPF_REG_1);
	keep_own_stack(e);
	pp_write_map_value(&w, BPF_REG_1, setup->maps.state, STATE(is_on));
	pp_emit_load(e, BPF_REG_0, BPF_REG_1, 0, 8);
	pp_write_exit_if(&w, BPF_JEQ, BPF_REG_0, 0);
	pp_write_task_filter(&w);
	/* A duration needs a saved call. */
	if (!setup->no_time || setup->rate || setup->layout->calls.count)
		pp_emit_call(e, BPF_FUNC_ktime_get_ns);
	else
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	pp_emit_spill(e, PP_SLOT_TIME, BPF_REG_0);
	if (count > 1) {
		pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_CONTEXT);
		pp_emit_call(e, PP_BPF_GET_COOKIE);
	}
	dispatch(e, places, 0, count);
	return pp_emit_finish(e, out);
}
