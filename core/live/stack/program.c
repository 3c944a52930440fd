#include "live/stack/program.h"

enum {
	MOST_FRAMES = 256
};

struct walk {
	struct pp_programs *programs;
	const struct pp_hit *hit;
	struct pp_unwinder unwinder;
	struct pp_backtrace *out;
	struct pp_error *err;
	/* Where the program counter is. */
	struct pp_code_file *code; /* NULL with `end` set */
	struct pp_frame frame;	   /* its object and address */
};

int pp_add_site_frames(const struct pp_trace_site *site, struct pp_frame model,
		       struct pp_frame_list *out, struct pp_error *err)
{
	for (size_t i = 0; i < site->frame_count; i++) {
		struct pp_frame frame = site->frames[i];

		frame.object = model.object;
		frame.address = model.address;
		if (pp_vec_push(out, frame, err))
			return -1;
	}
	return 0;
}

static uint64_t without_tag(const struct pp_arch *arch, uint64_t pointer)
{
	return pointer & ~arch->unwinding->code_tag_bits;
}

static void locate(struct walk *w)
{
	const struct pp_unwound_registers *registers = &w->unwinder.registers;
	uint64_t pc = without_tag(w->unwinder.arch, registers->pc);
	struct pp_mapping *mapping = pp_spaces_find(&w->programs->spaces, w->hit, pc);

	w->frame = (struct pp_frame){ .object = mapping ? mapping->path : NULL, .address = pc };
	w->code = mapping ? pp_mapped_code(&w->programs->files, w->hit->pid, mapping, pc,
					   &w->frame.address)
			  : NULL;
	if (w->code)
		return;
	if (!mapping)
		w->out->end = "no file is known to be mapped at the last frame";
	else if (!strcmp(mapping->path, "[uprobes]"))
		w->out->end = "a return probe has replaced the next return address";
	else
		w->out->end = "the file of the last frame cannot be read, or has been replaced";
}

/* These give 1 if a caller follows, 0 at the end, or -1. */

static int go_on_if(struct walk *w, bool has_stepped)
{
	w->out->end = w->unwinder.end;
	return has_stepped;
}

/* The frame is known to be there, whatever the stack holds. */
static int leave_known_frame(struct walk *w)
{
	const struct pp_frame_exit *exit;

	if (!w->code)
		return 0;
	if (pp_code_file_exit(w->code, w->frame.address, false, &exit, w->err))
		return -1;
	return go_on_if(w, pp_unwinder_step(&w->unwinder, w->code->image, w->frame.address, exit));
}

static int add_frames(struct walk *w, bool is_in_call)
{
	if (!w->code)
		return pp_vec_push(&w->out->frames, w->frame, w->err);
	return pp_code_file_frames(w->code, w->frame.address - is_in_call, w->frame,
				   &w->out->frames, w->err);
}

static int pass_frame(struct walk *w)
{
	const struct pp_unwound_registers *registers = &w->unwinder.registers;
	const struct pp_frame_exit *exit;

	locate(w);
	if (!w->code || registers->is_interrupted)
		return add_frames(w, false) ?: leave_known_frame(w);
	if (pp_code_file_exit(w->code, w->frame.address, true, &exit, w->err))
		return -1;

	/* No back end decodes the instructions of a second set, which an odd address stands for. */
	bool is_call = exit->follows_call || (w->unwinder.arch->alternate_isa && registers->pc % 2);
	bool has_stepped = pp_unwinder_step(&w->unwinder, w->code->image, w->frame.address, exit);
	bool is_signal = has_stepped && registers->is_interrupted;

	if (is_signal) {
		w->frame.function = "<signal handler called>";
		return pp_vec_push(&w->out->frames, w->frame, w->err) ?: 1;
	}
	if (is_call)
		return add_frames(w, true) ?: go_on_if(w, has_stepped);
	w->out->end = "the next return address follows no call";
	return 0;
}

static int pass_site(struct walk *w, const struct pp_trace_site *site)
{
	const struct pp_trace_file *file = &w->programs->files.plan->files.items[site->place.file];

	locate(w);

	bool is_here = w->code && !site->place.is_return;

	if (pp_add_site_frames(site,
			       (struct pp_frame){ .object = is_here ? w->frame.object : file->path,
						  .address = site->place.address },
			       &w->out->frames, w->err))
		return -1;
	if (site->place.starts_function && !site->place.is_return && !site->ends_call)
		return go_on_if(w, pp_unwinder_step_from_entry(&w->unwinder));
	if (!site->place.is_return)
		return leave_known_frame(w);
	/* The call is over, and may have taken its arguments off the stack. */
	w->unwinder.registers.is_interrupted = false;
	return add_frames(w, true) ?: leave_known_frame(w);
}

/* A task in the kernel has the word size of whatever it runs. */
static int enter_program(struct walk *w, const struct pp_recorded_stack *stack)
{
	const struct pp_arch *kernel = w->unwinder.arch;

	if (!pp_saved_register(kernel, stack->pt_regs, kernel->sp)) {
		w->out->end = PP_OUTERMOST_FRAME;
		return 0;
	}
	locate(w);
	if (!w->frame.object) {
		w->out->end = "no file is known to be mapped where the task entered the kernel";
		return 0;
	}
	if (w->code)
		w->unwinder.arch = pp_image_arch(w->code->image);
	pp_unwinder_start(&w->unwinder, kernel, stack->pt_regs);
	return 1;
}

int pp_unwind_program(struct pp_programs *programs, const struct pp_trace_site *site,
		      const struct pp_hit *hit, const struct pp_recorded_stack *stack,
		      struct pp_backtrace *out, struct pp_error *err)
{
	const struct pp_trace_plan *plan = programs->files.plan;
	bool is_uprobe = site->place.hook == PP_TRACE_UPROBE;
	struct walk w = { programs, hit, .out = out, .err = err };
	int goes_on;

	w.unwinder.arch = is_uprobe ? plan->files.items[site->place.file].arch : plan->kernel;
	w.unwinder.stack = (struct pp_stack_copy){ stack->address,
						   { stack->pages, sizeof(stack->pages) },
						   (uint32_t)stack->missing_pages };
	pp_unwinder_start(&w.unwinder, plan->kernel, stack->pt_regs);
	goes_on = is_uprobe ? pass_site(&w, site) : enter_program(&w, stack);
	while (goes_on > 0 && out->frames.count < MOST_FRAMES)
		goes_on = pass_frame(&w);
	if (goes_on > 0)
		out->end = "no more frames are shown";
	return goes_on < 0 ? -1 : 0;
}

int pp_name_in_program(struct pp_programs *programs, const struct pp_hit *hit, uint64_t address,
		       const char **out, struct pp_error *err)
{
	uint64_t pointee = without_tag(programs->files.plan->kernel, address), linked;
	struct pp_mapping *mapping = pp_spaces_find(&programs->spaces, hit, pointee);
	struct pp_code_file *code =
		mapping ? pp_mapped_code(&programs->files, hit->pid, mapping, pointee, &linked)
			: NULL;

	return code ? pp_code_file_name(code, linked, out, err) : 0;
}
