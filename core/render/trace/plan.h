/* What a trace records where. Its expressions are lowered, and it owns all that it refers to. */
#ifndef PP_RENDER_TRACE_PLAN_H
#define PP_RENDER_TRACE_PLAN_H

#include "probeproof/trace.h"
#include "resolve/resolve.h"

/* A program, a module or the kernel. */
struct pp_trace_file {
	const char *path;     /* of a program; else NULL */
	const char *module;   /* or NULL */
	const char *identity; /* see pp_spell_identity */
	const struct pp_arch *arch;
};

PP_VEC(pp_trace_files, struct pp_trace_file);

enum pp_trace_hook {
	PP_TRACE_UPROBE,
	PP_TRACE_KPROBE,
	PP_TRACE_TRACEPOINT, /* its name is the anchor's symbol */
};

/* Where the kernel runs a program. */
struct pp_trace_place {
	enum pp_trace_hook hook;
	size_t file;
	uint64_t address; /* at link time */
	uint64_t file_offset, semaphore_offset;
	struct pp_anchor anchor;
	bool is_return; /* it is the entry, for the kernel's return probe */
	bool starts_function;
};

/* A probe that overwrites two of the reads which a site takes from its call's entry. */
struct pp_trace_update {
	struct pp_trace_place place;
	struct pp_call_key key;
	struct pp_read read;
	size_t target; /* the site's read that gets this; the next one gets the line */
	int line;
};

struct pp_trace_site {
	size_t spec;
	const char *event, *label;
	const char *function, *file; /* or NULL */
	int line;
	/* How its stack starts: the function, and those that it is inlined in. */
	const struct pp_frame *frames;
	size_t frame_count;
	struct pp_trace_place place;
	bool ends_call;
	/* Set only if something is saved at the entry: then `pairing.here.frame` is not NULL. */
	struct pp_trace_place entry;
	struct pp_pairing pairing;
	const struct pp_expr *condition; /* or NULL */
	const struct pp_read *reads;
	size_t read_count;
	struct pp_shown values; /* a record */
	const struct pp_trace_update *updates;
	size_t update_count;
};

PP_VEC(pp_trace_sites, struct pp_trace_site);

struct pp_trace_plan {
	const struct pp_arch *kernel;
	size_t spec_count;
	struct pp_trace_files files;
	struct pp_trace_sites sites; /* by spec, and then in the order that they run */
	struct pp_saved_types types;
	struct pp_arena arena;
};

int pp_trace_plan_create(struct pp_trace_plan **out, struct pp_error *err);
bool pp_plan_probes_kernel(const struct pp_trace_plan *plan);

static inline void pp_trace_plan_cleanup(struct pp_trace_plan **plan)
{
	pp_trace_plan_free(*plan);
}

/* planner.c */

extern const struct pp_output pp_trace_output;

/* `resolution` was made for pp_trace_output, and may be freed afterwards. */
int pp_trace_plan_add(struct pp_trace_plan *plan, const struct pp_spec *spec,
		      const struct pp_resolution *resolution, struct pp_error *err);

#endif
