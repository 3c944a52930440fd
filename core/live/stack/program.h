/* Frames and function names in the traced programs. */
#ifndef PP_LIVE_STACK_PROGRAM_H
#define PP_LIVE_STACK_PROGRAM_H

#include "live/stack/files.h"
#include "live/stack/spaces.h"
#include "render/trace/stack.h"

struct pp_programs {
	struct pp_spaces spaces;
	struct pp_mapped_files files;
};

/* A stack that is being put together. */
struct pp_backtrace {
	struct pp_frame_list frames;
	const char *end;
};

/* Appends the frames that the plan has for the site. */
int pp_add_site_frames(const struct pp_trace_site *site, struct pp_frame model,
		       struct pp_frame_list *out, struct pp_error *err);

/* Appends the program's frames: from the site of a uprobe, or else from its way into the kernel. */
int pp_unwind_program(struct pp_programs *programs, const struct pp_trace_site *site,
		      const struct pp_hit *hit, const struct pp_recorded_stack *stack,
		      struct pp_backtrace *out, struct pp_error *err);
/* `*out` stays as it is if no function is known there. */
int pp_name_in_program(struct pp_programs *programs, const struct pp_hit *hit, uint64_t address,
		       const char **out, struct pp_error *err);

#endif
