/*
 * Where a plan's reads lie in records, and which program does what. Records never leave the
 * machine, so they are in its byte order.
 */
#ifndef PP_RENDER_TRACE_LAYOUT_H
#define PP_RENDER_TRACE_LAYOUT_H

#include "render/trace/plan.h"
#include "render/trace/stack.h"

/* After it come a 32-bit status for each read, and then their bytes. */
struct pp_record_head {
	uint64_t time; /* in a tally, the count */
	uint32_t tid, pid;
	char comm[PP_COMM_SIZE];
	uint32_t cpu;
	uint32_t site;
};

/*
 * A status is a negative errno; else for a string its length with the NUL, or 0 for a null pointer;
 * for a block its length, or one more than its room if it was cut; for a path the bytes of its
 * names.
 */

enum {
	PP_NAME_ROOM = 256, /* the longest name of a dentry, with its NUL */
	PP_PATH_NAMES = 8, /* where they start, last first. The first byte is an enum pp_path_end */
};

enum pp_path_end {
	PP_PATH_CUT,
	PP_PATH_AT_ROOT,
	PP_PATH_DETACHED, /* at a dentry without a parent, whose name is the last */
};

/* A list of reads, after `start` bytes. */
struct pp_slots {
	uint32_t start, end;
	uint32_t *offsets;
};

static inline int pp_status_offset(const struct pp_slots *slots, size_t read)
{
	return (int)(slots->start + read * sizeof(int32_t));
}

uint32_t pp_read_room(const struct pp_read *read);

/* What is saved when a call begins, for all the sites of one spec in that function. */
struct pp_saved_call {
	const struct pp_trace_site *site; /* the first of them */
	struct pp_reads reads;
	struct pp_slots slots;
};

PP_VEC(pp_saved_calls, struct pp_saved_call);

struct pp_laid_site {
	struct pp_trace_site site; /* as in the plan, unless a histogram has changed it */
	struct pp_slots slots;
	size_t call; /* its index, if the site has an entry */
};

/* The work of one site, or of one saved call, at a place. */
struct pp_trace_step {
	const struct pp_trace_place *place;
	bool saves_call;
	size_t index;
	const struct pp_trace_update *update; /* the site's, if that is the work; else NULL */
};

PP_VEC(pp_trace_steps, struct pp_trace_step);

struct pp_trace_layout {
	const struct pp_trace_plan *plan;
	struct pp_laid_site *sites; /* as many as the plan has */
	struct pp_saved_calls calls;
	struct pp_trace_steps steps; /* by place, and there in the order that they run */
	bool is_histogram;
	bool has_stacks; /* a struct pp_recorded_stack follows the slots of each record */
	uint32_t largest_record, largest_call;
	struct pp_arena arena;
};

static inline uint32_t pp_record_size(const struct pp_trace_layout *layout, size_t site)
{
	return layout->sites[site].slots.end +
	       (layout->has_stacks ? sizeof(struct pp_recorded_stack) : 0);
}

/* `out` starts zeroed but for `has_stacks`, and needs its _fini also after a failure. `histogram`
 * may be NULL. */
int pp_trace_lay_out(const struct pp_trace_plan *plan, const char *histogram,
		     struct pp_trace_layout *out, struct pp_error *err);
void pp_trace_layout_fini(struct pp_trace_layout *layout);

/* The index of a read among the saved ones; their count if it is none of them. */
size_t pp_find_saved(const struct pp_saved_call *call, const struct pp_read *read);
/* Whether ftrace can run it: at a function's start, with no register but the arguments. */
bool pp_step_needs_only_arguments(const struct pp_trace_layout *layout,
				  const struct pp_trace_step *step);
/* 0 if one program serves both. */
int pp_compare_places(const struct pp_trace_place *a, const struct pp_trace_place *b);

static inline struct pp_read pp_number_read(const struct pp_expr *expr)
{
	return (struct pp_read){ PP_READ_NUMBER, expr, .size = sizeof(uint64_t) };
}

#endif
