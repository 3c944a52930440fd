/*
 * The registers that a probe at a function's entry keeps in a map, for a site further on. The key
 * has the call's frame as well as its thread, since calls of one function may nest.
 */
#ifndef PP_RENDER_BPF_SAVED_H
#define PP_RENDER_BPF_SAVED_H

#include "render/bpf/lower.h"

enum {
	PP_BPF_MAX_SAVED = 8,	   /* no ABI passes arguments in more registers */
	PP_BPF_MOST_CALLS = 16384, /* that a map holds; then the oldest gives way */
};

/* All the expressions are lowered. */
struct pp_bpf_saved {
	size_t count; /* 0 if the site needs no second probe */
	const struct pp_expr *registers[PP_BPF_MAX_SAVED];
	const struct pp_expr *frame_at_site, *frame_at_entry;
	struct pp_bpf_place entry;
};

int pp_bpf_find_saved(const struct pp_bpf_place *place, struct pp_arena *arena,
		      struct pp_bpf_saved *out, struct pp_error *err);
/* The index of the register that a node of the kind PP_EXPR_AT_ENTRY reads. */
size_t pp_bpf_saved_slot(const struct pp_bpf_saved *saved, const struct pp_expr *node);
bool pp_bpf_needs_saved(const struct pp_expr *expr);

#endif
