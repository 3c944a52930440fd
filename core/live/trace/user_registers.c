#include "live/trace/user_registers.h"

#include <sys/syscall.h>

#include "base/descriptor.h"
#include "live/trace/syscalls.h"

enum {
	LARGEST_KERNEL_STACK = 128 * 1024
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

/* They lie at the top of the task's stack, to whose bottom one word of the task points. */
struct pp_user_registers pp_find_user_registers(const struct pp_trace_setup *setup)
{
	const struct pp_arch *arch = setup->layout->plan->kernel;
	struct pp_user_registers found = { .are_found = false };
	struct pp_task_sample sample;
	size_t count = 0;

	if (!take_sample(setup, &sample))
		return found;

	struct pp_reader reader = pp_reader_of(
		(struct pp_bytes){ sample.task, sizeof(sample.task) }, arch->big_endian);

	for (uint32_t member = 0; pp_reader_left(&reader); member += arch->word_size) {
		uint64_t bottom = pp_read_uint(&reader, arch->word_size);
		uint64_t offset = (sample.pt_regs - bottom) & pp_bit_mask(8 * arch->word_size);

		if (bottom % PP_STACK_PAGE || offset < PP_STACK_PAGE / 2 ||
		    offset >= LARGEST_KERNEL_STACK)
			continue;
		found = (struct pp_user_registers){ !count++, member, (uint32_t)offset };
	}
	return found;
}
