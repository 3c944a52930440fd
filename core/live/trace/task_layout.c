#include "live/trace/task_layout.h"

#include <link.h>
#include <sys/syscall.h>
#include <time.h>

#include "base/descriptor.h"
#include "image/thread_local.h"
#include "live/trace/syscalls.h"

enum {
	LARGEST_KERNEL_STACK = 128 * 1024,
	SWITCHING_NANOSECONDS = 5000000,
};

static bool take_sample(const struct pp_trace_setup *setup, struct pp_task_sample *out)
{
	PP_CLEANUP(pp_bpf_code_block_fini) struct pp_bpf_code_block code = { 0 };
	const struct pp_map_shape shape = { BPF_MAP_TYPE_ARRAY, sizeof(uint32_t), sizeof(*out), 1,
					    0 };
	PP_AUTO_CLOSE int map = -1;
	PP_AUTO_CLOSE int program = -1;
	struct pp_error ignored;
	uint32_t key;

	if (pp_create_map("task", shape, &map, &ignored) ||
	    pp_trace_render_sampler(setup, (uint32_t)syscall(SYS_gettid), map, &code, &ignored) ||
	    pp_load_program(NULL, setup->layout->plan->kernel,
			    (struct pp_program_kind){ .type = BPF_PROG_TYPE_RAW_TRACEPOINT }, &code,
			    &program, &ignored))
		return false;

	PP_AUTO_CLOSE int probe = pp_attach_tracepoint(program, "sys_enter");

	/* Reading the map is the system call that fills it. */
	return probe >= 0 && pp_next_map_entry(map, NULL, &key, out) && out->pt_regs;
}

/*
 * They lie at the top of the task's stack, to whose bottom one word of the task points. Where
 * stacks lie among other objects, as on i386, another may point to a page below that.
 */
struct pp_user_registers pp_find_user_registers(const struct pp_trace_setup *setup)
{
	const struct pp_arch *arch = setup->layout->plan->kernel;
	struct pp_user_registers found = { .are_found = false };
	struct pp_task_sample sample;
	uint64_t nearest = LARGEST_KERNEL_STACK;

	if (!take_sample(setup, &sample))
		return found;

	struct pp_reader reader = pp_reader_of(
		(struct pp_bytes){ sample.task, PP_TASK_SAMPLE_PART }, arch->big_endian);

	for (uint32_t member = 0; pp_reader_left(&reader); member += arch->word_size) {
		uint64_t bottom = pp_read_uint(&reader, arch->word_size);
		uint64_t offset = (sample.pt_regs - bottom) & pp_bit_mask(8 * arch->word_size);

		/* A stack has two pages or more. */
		if (bottom % PP_STACK_PAGE || offset <= PP_STACK_PAGE || offset > nearest)
			continue;
		found = (struct pp_user_registers){ offset < nearest, member, (uint32_t)offset };
		nearest = offset;
	}
	return found;
}

static bool is_thread_pointer(const struct pp_expr *expr, const void *context)
{
	(void)context;
	return expr->kind == PP_EXPR_CONTEXT && expr->value == PP_CONTEXT_THREAD;
}

static bool reads_thread_pointer(const struct pp_trace_site *site)
{
	for (const struct pp_read *read = site->reads; read < site->reads + site->read_count;
	     read++)
		if (pp_expr_any(read->expr, is_thread_pointer, NULL) ||
		    pp_expr_any(read->second, is_thread_pointer, NULL))
			return true;
	for (size_t i = 0; i < site->update_count; i++)
		if (pp_expr_any(site->updates[i].read.expr, is_thread_pointer, NULL))
			return true;
	return pp_expr_any(site->condition, is_thread_pointer, NULL) ||
	       pp_expr_any(site->pairing.here.fibre, is_thread_pointer, NULL);
}

struct own_thread {
	const struct pp_arch *arch;
	uint64_t pointer;
};

/* The first file that has thread-local variables has them next to the pointer. */
static int take_first_block(struct dl_phdr_info *file, size_t size, void *context)
{
	struct own_thread *own = context;

	(void)size;
	for (size_t i = 0; i < file->dlpi_phnum && file->dlpi_tls_modid == 1; i++)
		if (file->dlpi_phdr[i].p_type == PT_TLS)
			own->pointer = (uintptr_t)file->dlpi_tls_data -
				       (uint64_t)pp_first_thread_block(own->arch,
								       file->dlpi_phdr[i].p_memsz,
								       file->dlpi_phdr[i].p_align);
	return own->pointer != 0;
}

static uint64_t pointer_at(const struct pp_arch *arch, const uint8_t *bytes)
{
	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ bytes, sizeof(uint64_t) }, arch->big_endian);

	if (!arch->threads.is_descriptor)
		return pp_read_uint(&reader, arch->word_size);

	uint64_t descriptor = pp_read_uint(&reader, sizeof(descriptor));

	return (descriptor >> 16 & 0xffffff) | descriptor >> 56 << 24;
}

int pp_find_thread_pointer(struct pp_trace_setup *setup, struct pp_error *err)
{
	const struct pp_trace_plan *plan = setup->layout->plan;
	struct own_thread own = { plan->kernel, 0 };
	struct pp_task_sample sample;
	bool is_needed = false;

	PP_EACH(site, &plan->sites)
		is_needed = is_needed || reads_thread_pointer(site);
	if (!is_needed)
		return 0;
	dl_iterate_phdr(take_first_block, &own);
	/* The task may get its copy only when it is switched out. */
	nanosleep(&(struct timespec){ .tv_nsec = SWITCHING_NANOSECONDS }, NULL);
	if (own.pointer && take_sample(setup, &sample))
		for (uint32_t offset = 0; offset + sizeof(uint64_t) <= sizeof(sample.task);
		     offset += sizeof(uint32_t))
			if (pointer_at(own.arch, sample.task + offset) == own.pointer) {
				setup->thread_pointer_offset = offset;
				return 0;
			}
	return pp_fail(err, PP_THREAD_LOCAL,
		       "thread-local variables need the thread's pointer, and the sys_enter "
		       "tracepoint has not shown where this kernel keeps that");
}
