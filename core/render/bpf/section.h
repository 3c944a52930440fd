/* Section names of the form "exec=/bin/prog;inlines=no;EVENT=SPEC". */
#ifndef PP_RENDER_BPF_SECTION_H
#define PP_RENDER_BPF_SECTION_H

#include "base/arena.h"

struct pp_bpf_section {
	const char *exec, *module; /* or NULL */
	bool no_inlines;
	const char *spec; /* with its "EVENT=" */
};

/* False for the names that libbpf knows, such as "kprobe/f". */
bool pp_bpf_section_has_spec(const char *name);
/* Whether `value` would be read back whole from "KEY=VALUE;". */
bool pp_bpf_section_takes_value(const char *value);
/* The strings live in `arena`. The spec is not parsed. */
int pp_bpf_section_parse(const char *name, struct pp_arena *arena, struct pp_bpf_section *out,
			 struct pp_error *err);

/* Says in *err which section it is about. */
static inline int pp_bpf_fail_in(const char *section, struct pp_error *err)
{
	return pp_fail_from(err, err, "SEC(\"%s\"): %s", section, err->message);
}

#endif
