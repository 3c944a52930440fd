#include "live/trace/probes.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/descriptor.h"

enum {
	/* Fewer kprobes are taken away soon enough one by one, and those see all registers. */
	FEWEST_LINKED_KPROBES = 8
};

PP_VEC(code_blocks, struct pp_bpf_code_block);
PP_VEC(place_list, const struct pp_trace_place *);

/* Places that wait to share a program. */
struct group {
	struct code_blocks blocks;
	struct place_list places;
	size_t insn_count;
};

struct attacher {
	struct pp_trace_setup *setup;
	const struct pp_trace_plan *plan;
	struct pp_bpf_features features;
	bool links_kprobes; /* until that fails */
	struct pp_bpf_kernel kernel;
	struct group group;
	struct pp_attachments *out;
	struct pp_error *err;
};

static void empty_group(struct group *group)
{
	PP_EACH(block, &group->blocks)
		pp_bpf_code_block_fini(block);
	pp_vec_fini(&group->blocks);
	pp_vec_fini(&group->places);
	group->insn_count = 0;
}

static void attacher_fini(struct attacher *a)
{
	empty_group(&a->group);
	pp_image_close(a->kernel.kallsyms);
}

/* Adds an attachment with no probe yet; NULL after a failure. */
static struct pp_attachment *load(struct attacher *a, struct pp_program_kind kind,
				  const struct pp_bpf_code_block *code)
{
	if (pp_vec_push(a->out, ((struct pp_attachment){ -1, -1, false }), a->err))
		return NULL;

	struct pp_attachment *added = &a->out->items[a->out->count - 1];

	return pp_load_program(&a->kernel, a->plan->kernel, kind, code, &added->program, a->err)
		       ? NULL
		       : added;
}

static struct pp_attachment *load_places(struct attacher *a, size_t first, size_t count,
					 uint32_t attach_type)
{
	PP_CLEANUP(pp_bpf_code_block_fini) struct pp_bpf_code_block code = { 0 };
	enum pp_trace_hook hook = a->group.places.items[first]->hook;
	struct pp_program_kind kind = { hook == PP_TRACE_TRACEPOINT ? BPF_PROG_TYPE_RAW_TRACEPOINT
								    : BPF_PROG_TYPE_KPROBE,
					attach_type,
					hook == PP_TRACE_UPROBE && a->setup->uprobes_may_sleep };
	struct pp_attachment *loaded =
		pp_trace_render_program(a->setup, a->group.blocks.items + first, count, &code,
					a->err)
			? NULL
			: load(a, kind, &code);

	if (loaded)
		loaded->counts_misses = hook != PP_TRACE_UPROBE;
	return loaded;
}

static int attach_tracepoint(struct attacher *a, struct pp_attachment *loaded, const char *name)
{
	loaded->probe = pp_attach_tracepoint(loaded->program, name);
	if (loaded->probe >= 0)
		return 0;
	if (errno == ENOENT)
		return pp_fail(a->err, PP_KERNEL_FEATURE, "this kernel has no tracepoint %s", name);
	return pp_fail_errno(a->err, "cannot attach to the tracepoint %s", name);
}

static int attach_one(struct attacher *a, size_t index)
{
	const struct pp_trace_place *place = a->group.places.items[index];
	struct pp_bpf_probe probe = { .kernel = a->plan->kernel,
				      .path = a->plan->files.items[place->file].path };
	struct pp_bpf_site site = { place->address, place->anchor, place->file_offset,
				    place->semaphore_offset, .is_return = place->is_return };
	struct pp_attachment *loaded = load_places(a, index, 1, 0);

	if (!loaded)
		return -1;
	if (place->hook == PP_TRACE_TRACEPOINT)
		return attach_tracepoint(a, loaded, place->anchor.symbol);
	return pp_bpf_attach_site(&a->kernel, &probe, &site, loaded->program, &loaded->probe,
				  a->err);
}

/* The kernel finds a process's memory through its first thread, which may have ended. */
static int32_t only_process(const struct attacher *a)
{
	const struct pp_trace_setup *setup = a->setup;
	char path[sizeof("/proc/4294967295/exe")];
	struct stat program;

	if (!a->features.links_one_process || setup->process_count != 1 || setup->maps.tasks >= 0)
		return 0;
	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/exe", setup->processes->pid);
	return stat(path, &program) ? 0 : (int32_t)setup->processes->pid;
}

static int link_uprobes(struct attacher *a)
{
	const struct place_list *places = &a->group.places;
	PP_AUTO_FREE unsigned long *numbers = calloc(2 * places->count, sizeof(*numbers));
	struct pp_uprobe_sites sites = { a->plan->files.items[places->items[0]->file].path,
					 numbers,
					 numbers + places->count,
					 (uint32_t)places->count,
					 places->items[0]->is_return,
					 only_process(a) };
	struct pp_attachment *loaded = load_places(a, 0, places->count, PP_BPF_UPROBE_MULTI);

	if (!loaded || !numbers)
		return loaded ? pp_fail_no_memory(a->err) : -1;
	for (size_t i = 0; i < places->count; i++) {
		numbers[i] = (unsigned long)places->items[i]->file_offset;
		numbers[places->count + i] = (unsigned long)places->items[i]->semaphore_offset;
	}
	loaded->probe = pp_link_uprobes(loaded->program, &sites);
	return loaded->probe >= 0;
}

static int link_kprobes(struct attacher *a)
{
	const struct place_list *places = &a->group.places;
	PP_AUTO_FREE unsigned long *addresses = calloc(places->count, sizeof(*addresses));
	struct pp_attachment *loaded;
	uint64_t address;

	if (!addresses)
		return pp_fail_no_memory(a->err);
	for (size_t i = 0; i < places->count; i++) {
		if (pp_bpf_kernel_address(&a->kernel, a->plan->kernel, &places->items[i]->anchor,
					  &address, a->err))
			return a->err->reason == PP_NO_MEMORY ? -1 : 0;
		addresses[i] = (unsigned long)address;
	}
	loaded = load_places(a, 0, places->count, PP_BPF_KPROBE_MULTI);
	if (loaded)
		loaded->probe =
			pp_link_kprobes(loaded->program, addresses, (uint32_t)places->count);
	a->links_kprobes = loaded && loaded->probe >= 0;
	return a->links_kprobes;
}

/* Where a link fails, the single probes either work or tell which place is at fault. */
static int attach_group(struct attacher *a, bool can_link)
{
	struct group *group = &a->group;
	int linked = 0;

	if (can_link && group->places.count && group->places.items[0]->hook == PP_TRACE_UPROBE)
		linked = link_uprobes(a);
	else if (can_link && group->places.count >= FEWEST_LINKED_KPROBES)
		linked = link_kprobes(a);
	for (size_t i = 0; !linked && i < group->places.count; i++)
		if (attach_one(a, i))
			return -1;
	empty_group(group);
	return linked < 0 ? -1 : 0;
}

static bool can_link(const struct attacher *a, const struct pp_trace_step *first, size_t count)
{
	if (first->place->hook == PP_TRACE_UPROBE)
		return a->features.links_uprobes;
	if (first->place->hook != PP_TRACE_KPROBE || !a->links_kprobes)
		return false;
	while (count--)
		if (!pp_step_needs_only_arguments(a->setup->layout, first++))
			return false;
	return true;
}

static int add_place(struct attacher *a, const struct pp_trace_step *first, size_t count,
		     bool is_linked)
{
	PP_CLEANUP(pp_bpf_code_block_fini) struct pp_bpf_code_block code = { 0 };
	const struct pp_trace_place *place = first->place;
	struct group *group = &a->group;
	const struct pp_trace_place *other = group->places.count ? group->places.items[0] : place;

	if (pp_trace_render_place(a->setup, first, count, &code, a->err))
		return -1;
	if ((other->hook != place->hook || other->file != place->file ||
	     other->is_return != place->is_return ||
	     group->insn_count + code.insns.count > PP_MAX_JOINED_INSNS) &&
	    attach_group(a, is_linked))
		return -1;
	if (pp_vec_push(&group->places, place, a->err) || pp_vec_push(&group->blocks, code, a->err))
		return -1;
	group->insn_count += code.insns.count;
	code = (struct pp_bpf_code_block){ 0 };
	return 0;
}

static size_t count_at_place(const struct pp_trace_steps *steps, size_t first)
{
	size_t end = first + 1;

	while (end < steps->count &&
	       !pp_compare_places(steps->items[first].place, steps->items[end].place))
		end++;
	return end - first;
}

PP_VEC(step_indexes, size_t);

static int attach_places(struct attacher *a)
{
	const struct pp_trace_steps *steps = &a->setup->layout->steps;
	PP_AUTO_VEC struct step_indexes single = { 0 };

	for (size_t i = 0, count; i < steps->count; i += count) {
		count = count_at_place(steps, i);
		if (can_link(a, &steps->items[i], count)
			    ? add_place(a, &steps->items[i], count, true)
			    : pp_vec_push(&single, i, a->err))
			return -1;
	}
	if (attach_group(a, true))
		return -1;
	PP_EACH(first, &single)
		if (add_place(a, &steps->items[*first], count_at_place(steps, *first), false))
			return -1;
	return attach_group(a, false);
}

static int attach_follower(struct attacher *a, size_t index)
{
	PP_CLEANUP(pp_bpf_code_block_fini) struct pp_bpf_code_block code = { 0 };
	struct pp_attachment *loaded =
		pp_trace_render_follower(a->setup, index, &code, a->err)
			? NULL
			: load(a, (struct pp_program_kind){ .type = BPF_PROG_TYPE_RAW_TRACEPOINT },
			       &code);

	return loaded ? attach_tracepoint(a, loaded, pp_follower_tracepoint(index)) : -1;
}

int pp_attach_trace(struct pp_trace_setup *setup, struct pp_attachments *out, struct pp_error *err)
{
	PP_CLEANUP(attacher_fini)
	struct attacher attacher = {
		setup,	    setup->layout->plan, pp_try_bpf_features(), .links_kprobes = true,
		.out = out, .err = err
	};

	setup->uprobes_may_sleep = attacher.features.uprobes_may_sleep;
	for (size_t i = 0; setup->maps.tasks >= 0 && pp_follower_tracepoint(i); i++)
		if (attach_follower(&attacher, i))
			return -1;
	return attach_places(&attacher);
}

uint64_t pp_attachments_missed(const struct pp_attachments *attachments)
{
	uint64_t missed = 0;

	PP_EACH(each, attachments)
		if (each->counts_misses && each->probe >= 0)
			missed +=
				pp_program_misses(each->program) + pp_bpf_missed_hits(each->probe);
	return missed;
}

void pp_attachments_fini(struct pp_attachments *attachments)
{
	PP_EACH(each, attachments) {
		pp_close_descriptor(&each->probe);
		pp_close_descriptor(&each->program);
	}
	pp_vec_fini(attachments);
}
