/*
 * Which tasks are traced. Descendants are known by the addresses of their tasks, which need neither
 * the kernel's types nor a PID namespace.
 */
#include "render/trace/writer.h"

void pp_write_ids(struct pp_emitter *e, struct pp_pid_namespace namespace, int slot)
{
	if (!namespace.inode) {
		pp_emit_call(e, BPF_FUNC_get_current_pid_tgid);
		pp_emit_store(e, BPF_REG_10, slot, BPF_REG_0, 4);
		pp_emit_with_immediate(e, BPF_RSH, BPF_REG_0, 32);
		pp_emit_store(e, BPF_REG_10, slot + 4, BPF_REG_0, 4);
	} else {
		pp_emit_wide(e, BPF_REG_1, namespace.device);
		pp_emit_wide(e, BPF_REG_2, namespace.inode);
		pp_emit_stack_address(e, BPF_REG_3, slot);
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, 8);
		pp_emit_call(e, PP_BPF_GET_NS_PID);
	}
}

static size_t jump_if_pid(struct pp_emitter *e, unsigned test, int slot, uint32_t pid)
{
	pp_emit_load(e, BPF_REG_0, BPF_REG_10, slot + 4, 4);
	return pp_emit(e, BPF_JMP | test | BPF_K, BPF_REG_0, 0, 0, (int32_t)pid);
}

/* Jumps, as a failure, if the task belongs to the process. */
static void match_process(struct pp_emitter *e, const struct pp_traced_process *process)
{
	if (!process->namespace.inode) {
		pp_emit_failure(e, jump_if_pid(e, BPF_JEQ, PP_SLOT_TID, process->pid));
		return;
	}
	pp_write_ids(e, process->namespace, PP_SLOT_WORD);

	size_t other = jump_if_pid(e, BPF_JNE, PP_SLOT_WORD, process->inner_pid);

	pp_emit_store_immediate(e, BPF_REG_10, PP_SLOT_PID, (int32_t)process->pid, 4);
	pp_emit_failure(e, pp_emit_jump(e));
	pp_emit_land(e, other);
}

/* Leaves the task's entry in r0. */
static void look_up_task(struct pp_writer *w, unsigned task)
{
	pp_emit_spill(&w->e, PP_SLOT_WORD, task);
	pp_write_map_call(w, BPF_FUNC_map_lookup_elem, w->setup->maps.tasks, PP_SLOT_WORD);
}

static void match_descendant(struct pp_writer *w)
{
	struct pp_emitter *e = &w->e;

	pp_emit_call(e, BPF_FUNC_get_current_task);
	/* The helper extends the pointer's sign, and a tracepoint does not. */
	if (w->place.kernel->word_size == 4)
		pp_emit(e, BPF_ALU | BPF_MOV | BPF_X, BPF_REG_0, BPF_REG_0, 0, 0);
	look_up_task(w, BPF_REG_0);
	pp_write_exit_if(w, BPF_JEQ, BPF_REG_0, 0);
	pp_emit_load(e, BPF_REG_0, BPF_REG_0, 0, 8);
	pp_write_exit_if(w, BPF_JEQ, BPF_REG_0, 0);
}

void pp_write_task_filter(struct pp_writer *w)
{
	const struct pp_trace_setup *setup = w->setup;
	struct pp_emitter *e = &w->e;

	pp_write_ids(e, setup->namespace, PP_SLOT_TID);
	for (size_t i = 0; i < setup->process_count; i++)
		match_process(e, &setup->processes[i]);
	if (setup->maps.tasks >= 0) {
		match_descendant(w);
	} else if (setup->process_count) {
		pp_write_exit(w);
	} else {
		/* Showing our own hits would cause more of them, for ever. */
		pp_emit_load(e, BPF_REG_0, BPF_REG_10, PP_SLOT_PID, 4);
		pp_write_exit_if(w, BPF_JEQ, BPF_REG_0, (int32_t)setup->own_pid);
	}
	pp_emit_land_failures(e);
}

static void forget_task(struct pp_writer *w, int argument)
{
	pp_emit_load(&w->e, BPF_REG_0, PP_CONTEXT, 8 * argument, 8);
	pp_emit_spill(&w->e, PP_SLOT_WORD, BPF_REG_0);
	pp_write_map_call(w, BPF_FUNC_map_delete_elem, w->setup->maps.tasks, PP_SLOT_WORD);
}

/* (parent, child). The caller's own children wait for their exec. */
static void follow_fork(struct pp_writer *w)
{
	struct pp_emitter *e = &w->e;

	pp_emit_with_immediate(e, BPF_MOV, PP_VALUE, 0);
	pp_write_ids(e, w->setup->namespace, PP_SLOT_TID);

	size_t is_own = jump_if_pid(e, BPF_JEQ, PP_SLOT_TID, w->setup->own_pid);

	pp_emit_load(e, BPF_REG_0, PP_CONTEXT, 0, 8);
	look_up_task(w, BPF_REG_0);

	size_t is_descendant = pp_emit_jump_if(e, BPF_JNE, BPF_REG_0);

	/* The address may have been a descendant's, whose end was missed. */
	forget_task(w, 1);
	pp_write_exit(w);
	pp_emit_land(e, is_descendant);
	pp_emit_load(e, PP_VALUE, BPF_REG_0, 0, 8);
	pp_emit_land(e, is_own);
	pp_emit_spill(e, PP_SLOT_COUNTER, PP_VALUE);
	pp_emit_load(e, BPF_REG_0, PP_CONTEXT, 8, 8);
	pp_emit_spill(e, PP_SLOT_WORD, BPF_REG_0);
	pp_emit_stack_address(e, BPF_REG_3, PP_SLOT_COUNTER);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, BPF_ANY);
	pp_write_map_call(w, BPF_FUNC_map_update_elem, w->setup->maps.tasks, PP_SLOT_WORD);
	pp_write_exit_if(w, BPF_JEQ, BPF_REG_0, 0);
	pp_write_count(w, offsetof(struct pp_trace_state, unfollowed));
}

static void follow_exec(struct pp_writer *w)
{
	pp_emit_load(&w->e, BPF_REG_0, PP_CONTEXT, 0, 8);
	look_up_task(w, BPF_REG_0);
	pp_write_exit_if(w, BPF_JEQ, BPF_REG_0, 0);
	pp_emit_store_immediate(&w->e, BPF_REG_0, 0, 1, 8);
}

/* A task still closes its files after sched_process_exit. */
static void follow_free(struct pp_writer *w)
{
	forget_task(w, 0);
}

static const struct follower {
	const char *tracepoint;
	void (*write)(struct pp_writer *w);
} followers[] = {
	{ "sched_process_free", follow_free },
	{ "sched_process_exec", follow_exec },
	{ "sched_process_fork", follow_fork },
};

const char *pp_follower_tracepoint(size_t index)
{
	return index < PP_COUNT(followers) ? followers[index].tracepoint : NULL;
}

int pp_trace_render_follower(const struct pp_trace_setup *setup, size_t index,
			     struct pp_bpf_code_block *out, struct pp_error *err)
{
	struct pp_writer w;

	pp_writer_init(&w, setup, err);
	pp_emit_with_register(&w.e, BPF_MOV, PP_CONTEXT, BPF_REG_1);
	followers[index].write(&w);
	pp_write_exit(&w);
	return pp_emit_finish(&w.e, out);
}
