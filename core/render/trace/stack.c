#include "render/trace/writer.h"

#define STACK(member) ((int)offsetof(struct pp_recorded_stack, member))

/* While a stack is written, it is at this register. */
enum {
	BASE = PP_SECOND
};

/* From the address in PP_VALUE. A helper that fails leaves zeros, and r0 other than 0. */
static void copy(struct pp_emitter *e, int32_t helper, int offset, uint32_t size)
{
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, BASE);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, offset);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, (int32_t)size);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, PP_VALUE);
	pp_emit_call(e, helper);
}

/* Replaces the address in PP_VALUE with the kernel's word there, by way of a member. */
static void dereference(struct pp_emitter *e, int scratch)
{
	copy(e, PP_BPF_READ_KERNEL, scratch, e->place->kernel->word_size);
	pp_emit_load(e, PP_VALUE, BASE, scratch, e->place->kernel->word_size);
}

static void write_kernel_frames(struct pp_emitter *e, bool has_registers)
{
	const struct pp_arch *arch = e->place->kernel;
	const char *link = arch->unwinding->link;

	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_CONTEXT);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_2, BASE);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_2, STACK(kernel));
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_3, PP_MAX_KERNEL_FRAMES * sizeof(uint64_t));
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_4, 0);
	pp_emit_call(e, BPF_FUNC_get_stack);
	pp_emit_store(e, BASE, STACK(kernel_size), BPF_REG_0, 8);
	if (!has_registers)
		return;
	pp_emit_load(e, PP_VALUE, PP_CONTEXT, (int)pp_reg_by_name(arch, link ?: arch->sp)->offset,
		     arch->word_size);
	if (!link)
		dereference(e, STACK(link));
	pp_emit_store(e, BASE, STACK(link), PP_VALUE, 8);
}

static void write_only_pc(struct pp_emitter *e)
{
	const struct pp_arch *arch = e->place->kernel;

	pp_emit_load(e, BPF_REG_0, PP_CONTEXT, (int)pp_reg_by_name(arch, arch->pc)->offset,
		     arch->word_size);
	pp_emit_store(e, BASE, STACK(kernel), BPF_REG_0, 8);
	pp_emit_store_immediate(e, BASE, STACK(kernel_size), sizeof(uint64_t), 8);
}

/* Page by page, since a stack ends somewhere, and a large buffer may leave a hole in it. */
static void write_program_stack(struct pp_emitter *e)
{
	const struct pp_arch *arch = e->place->kernel;

	copy(e, PP_BPF_READ_KERNEL, STACK(pt_regs), pp_pt_regs_size(arch));
	pp_emit_load(e, PP_VALUE, BASE,
		     STACK(pt_regs) + (int)pp_reg_by_name(arch, arch->sp)->offset, arch->word_size);
	pp_emit_with_immediate(e, BPF_SUB, PP_VALUE, PP_MAX_RED_ZONE);
	pp_emit_with_immediate(e, BPF_AND, PP_VALUE, -PP_STACK_PAGE);
	pp_emit_store(e, BASE, STACK(address), PP_VALUE, 8);
	pp_emit_store_immediate(e, BASE, STACK(missing_pages), 0, 8);
	for (int page = 0; page < PP_STACK_PAGES; page++) {
		copy(e, e->may_sleep ? PP_BPF_COPY_FROM_USER : PP_BPF_READ_USER,
		     STACK(pages) + page * PP_STACK_PAGE, PP_STACK_PAGE);
		/* The error's sign is the page's bit, with no branch for the verifier to follow. */
		pp_emit_with_immediate(e, BPF_RSH, BPF_REG_0, 31);
		pp_emit_with_immediate(e, BPF_AND, BPF_REG_0, 1);
		pp_emit_with_immediate(e, BPF_LSH, BPF_REG_0, page);
		pp_emit_load(e, BPF_REG_1, BASE, STACK(missing_pages), 8);
		pp_emit_with_register(e, BPF_OR, BPF_REG_0, BPF_REG_1);
		pp_emit_store(e, BASE, STACK(missing_pages), BPF_REG_0, 8);
		pp_emit_with_immediate(e, BPF_ADD, PP_VALUE, PP_STACK_PAGE);
	}
}

void pp_write_stack(struct pp_writer *w, const struct pp_laid_site *laid)
{
	const struct pp_user_registers *user = &w->setup->user_registers;
	enum pp_trace_hook hook = laid->site.place.hook;
	struct pp_emitter *e = &w->e;

	pp_emit_with_register(e, BPF_MOV, BASE, PP_RECORD);
	pp_emit_with_immediate(e, BPF_ADD, BASE, (int32_t)laid->slots.end);
	if (hook == PP_TRACE_UPROBE) {
		pp_emit_with_register(e, BPF_MOV, PP_VALUE, PP_CONTEXT);
	} else if (laid->site.place.is_return &&
		   e->place->kernel->unwinding->return_probe_lacks_sp) {
		write_only_pc(e);
		return;
	} else {
		write_kernel_frames(e, hook == PP_TRACE_KPROBE);
		if (!user->are_found) {
			pp_emit_store_immediate(e, BASE, STACK(missing_pages),
						(int32_t)PP_NO_USER_REGISTERS, 8);
			return;
		}
		pp_emit_call(e, BPF_FUNC_get_current_task);
		pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
		pp_emit_with_immediate(e, BPF_ADD, PP_VALUE, (int32_t)user->stack_member);
		dereference(e, STACK(address));
		pp_emit_with_immediate(e, BPF_ADD, PP_VALUE, (int32_t)user->stack_offset);
	}
	write_program_stack(e);
}

int pp_trace_render_sampler(const struct pp_trace_setup *setup, uint32_t tid, int map,
			    struct pp_bpf_code_block *out, struct pp_error *err)
{
	struct pp_writer w;
	struct pp_emitter *e = &w.e;

	pp_writer_init(&w, setup, err);
	pp_emit_with_register(e, BPF_MOV, PP_CONTEXT, BPF_REG_1);
	pp_write_ids(e, setup->namespace, PP_SLOT_TID);
	pp_emit_load(e, BPF_REG_0, BPF_REG_10, PP_SLOT_TID, 4);
	pp_write_exit_if(&w, BPF_JNE, BPF_REG_0, (int32_t)tid);
	pp_write_map_value(&w, BASE, map, 0);
	pp_emit_load(e, BPF_REG_0, PP_CONTEXT, 0, 8);
	pp_emit_store(e, BASE, offsetof(struct pp_task_sample, pt_regs), BPF_REG_0, 8);
	pp_emit_call(e, BPF_FUNC_get_current_task);
	pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
	for (int at = 0; at < PP_TASK_SAMPLE_SIZE; at += PP_TASK_SAMPLE_PART) {
		copy(e, PP_BPF_READ_KERNEL, (int)offsetof(struct pp_task_sample, task) + at,
		     PP_TASK_SAMPLE_PART);
		pp_emit_with_immediate(e, BPF_ADD, PP_VALUE, PP_TASK_SAMPLE_PART);
	}
	pp_write_exit(&w);
	return pp_emit_finish(e, out);
}
