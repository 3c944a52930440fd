#include "live/stack/namer.h"

#include <sys/epoll.h>

#include "base/descriptor.h"
#include "base/sized.h"
#include "live/live.h"
#include "live/stack/kernel.h"

struct pp_namer {
	struct pp_decoder *decoder;
	struct pp_image_options images;
	struct pp_arena arena;
	struct pp_programs programs;
	struct pp_kernel_code kernel;
	int poller;
	/* Of the hit at hand. */
	const struct pp_laid_site *laid;
	struct pp_backtrace backtrace;
	struct pp_error failure;
};

static bool has_function_pointer(const struct pp_shown *shown)
{
	for (size_t i = 0; i < shown->member_count; i++)
		if (has_function_pointer(&shown->members[i]))
			return true;
	return shown->form == PP_FORM_FUNCTION;
}

static bool shows_functions(const struct pp_trace_layout *layout, bool in_programs)
{
	PP_EACH(site, &layout->plan->sites)
		if (!layout->is_histogram && (site->place.hook == PP_TRACE_UPROBE) == in_programs &&
		    has_function_pointer(&site->values))
			return true;
	return false;
}

bool pp_names_need_each_hit(const struct pp_trace_layout *layout)
{
	return layout->has_stacks || shows_functions(layout, true);
}

static const char *name_function(void *context, const struct pp_hit *hit, uint64_t address)
{
	struct pp_namer *namer = context;
	const char *name = NULL;
	struct pp_error why;

	if (namer->laid->site.place.hook == PP_TRACE_UPROBE
		    ? pp_name_in_program(&namer->programs, hit, address, &name, &why)
		    : pp_name_in_kernel(&namer->kernel, address, &name, &why))
		namer->failure = why;
	return name;
}

int pp_namer_open(struct pp_decoder *decoder, const struct pp_trace_options *options,
		  struct pp_namer **out, struct pp_error *err)
{
	const struct pp_trace_layout *layout = decoder->layout;
	bool tracks_programs = pp_names_need_each_hit(layout);
	struct pp_namer *namer;

	if (!tracks_programs && !shows_functions(layout, false))
		return 0;
	if (!(*out = namer = calloc(1, sizeof(*namer))))
		return pp_fail_no_memory(err);
	namer->decoder = decoder;
	namer->poller = -1;
	namer->programs.files = (struct pp_mapped_files){ layout->plan, .options = &namer->images };
	namer->kernel = (struct pp_kernel_code){ layout->plan->kernel, .options = &namer->images };
	decoder->name_function = name_function;
	decoder->context = namer;
	if (pp_take_sized(&namer->images, options->images, err) ||
	    pp_arena_keep(&namer->arena, &namer->images.symfs, err))
		return -1;
	namer->images.struct_size = sizeof(namer->images);
	if (options->vmlinux && layout->has_stacks && pp_plan_probes_kernel(layout->plan) &&
	    (pp_image_open_with(options->vmlinux, PP_IMAGE_KERNEL, &namer->images,
				&namer->kernel.vmlinux.image, err) ||
	     pp_live_check_image(namer->kernel.vmlinux.image, err)))
		return -1;
	return tracks_programs ? pp_spaces_open(options, &namer->programs.spaces, err) : 0;
}

void pp_namer_close(struct pp_namer *namer)
{
	if (!namer)
		return;
	pp_close_descriptor(&namer->poller);
	pp_vec_fini(&namer->backtrace.frames);
	pp_kernel_code_fini(&namer->kernel);
	pp_mapped_files_fini(&namer->programs.files);
	pp_spaces_close(&namer->programs.spaces);
	pp_arena_fini(&namer->arena);
	free(namer);
}

static int add_to_poller(struct pp_namer *namer, int fd, struct pp_error *err)
{
	if (namer->poller < 0 ||
	    epoll_ctl(namer->poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){ .events = EPOLLIN }))
		return pp_fail_errno(err, "cannot wait for changes to what processes map");
	return 0;
}

int pp_namer_watch(struct pp_namer *namer, int ring, int *out, struct pp_error *err)
{
	const struct pp_change_rings *changes = &namer->programs.spaces.changes.rings;

	if (!changes->count) {
		*out = ring;
		return 0;
	}
	*out = namer->poller = epoll_create1(EPOLL_CLOEXEC);
	PP_EACH(each, changes)
		if (add_to_poller(namer, each->fd, err))
			return -1;
	return add_to_poller(namer, ring, err);
}

int pp_namer_catch_up(struct pp_namer *namer, struct pp_error *err)
{
	namer->kernel.are_modules_checked = false;
	return pp_spaces_update(&namer->programs.spaces, err);
}

static int add_stack(struct pp_namer *namer, const struct pp_recorded_stack *stack,
		     struct pp_hit *hit, struct pp_error *err)
{
	const struct pp_trace_site *site = &namer->laid->site;
	struct pp_backtrace *backtrace = &namer->backtrace;

	backtrace->frames.count = 0;
	backtrace->end = NULL;
	if (site->place.hook != PP_TRACE_UPROBE) {
		if (pp_unwind_kernel(&namer->kernel, site, stack, backtrace, err))
			return -1;
		if (!backtrace->end && stack->missing_pages == PP_NO_USER_REGISTERS)
			backtrace->end = "this kernel does not show the registers of the program";
	}
	if (!backtrace->end &&
	    pp_unwind_program(&namer->programs, site, hit, stack, backtrace, err))
		return -1;
	hit->frames = backtrace->frames.items;
	hit->frame_count = backtrace->frames.count;
	hit->stack_end = backtrace->end;
	return 0;
}

int pp_namer_decode(struct pp_namer *namer, struct pp_bytes record, struct pp_hit *out,
		    struct pp_error *err)
{
	const struct pp_trace_layout *layout = namer->decoder->layout;

	namer->laid = pp_site_of_record(layout, record.data, record.size, err);
	pp_mapped_files_trim(&namer->programs.files);
	pp_kernel_code_trim(&namer->kernel);
	if (!namer->laid || pp_spaces_update(&namer->programs.spaces, err) ||
	    pp_decode_record(namer->decoder, record.data, record.size, out, err))
		return -1;
	if (namer->failure.reason) {
		*err = namer->failure;
		return -1;
	}
	if (!layout->has_stacks)
		return 0;
	return add_stack(namer, (const void *)(record.data + namer->laid->slots.end), out, err);
}
