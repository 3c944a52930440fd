/* A C header with a struct and a fetch function for a spec, for any BPF program to include. */
#ifndef PP_RENDER_BPF_HEADER_H
#define PP_RENDER_BPF_HEADER_H

#include "render/bpf/saved.h"

static inline bool pp_bpf_is_string(const struct pp_value *value)
{
	return value->format.kind == PP_CAST_STRING || value->format.kind == PP_CAST_USER_STRING;
}

/* For a string or an array. */
static inline bool pp_bpf_points_to_user(enum pp_probe_kind kind, const struct pp_value *value)
{
	return kind == PP_UPROBE || value->user || value->format.kind == PP_CAST_USER_STRING;
}

/* A value's name in the struct: a word that C reserves gains a '_'. NULL when out of memory. */
const char *pp_bpf_member_name(const struct pp_probe *model, const char *name,
			       struct pp_arena *arena);

/* Appends what every spec's part needs. A program may include it more than once. */
void pp_bpf_render_support(struct pp_text *out);
/* `name` starts each identifier. `resolution` was made for pp_bpf_output. */
int pp_bpf_render_header(const struct pp_resolution *resolution, const char *name,
			 struct pp_text *out, struct pp_error *err);

/*
 * Appends an expression that pp_bpf_lower gave, as C in terms of `ctx` and `int err`; and of the
 * array `saved`, which has the registers of `saved`.
 */
int pp_bpf_render_c(const struct pp_bpf_place *place, const struct pp_bpf_saved *saved,
		    const struct pp_expr *expr, struct pp_text *out, struct pp_error *err);

/* Appends a section name that attaches a program to one site: libbpf's own, where that is exact. */
void pp_bpf_section_for_site(const struct pp_resolution *resolution, const struct pp_probe *probe,
			     struct pp_text *out);

#endif
