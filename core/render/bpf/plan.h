/* Where an object's programs go, and with which prologues: all that loading needs to know. */
#ifndef PP_RENDER_BPF_PLAN_H
#define PP_RENDER_BPF_PLAN_H

#include "render/bpf/prologue.h"
#include "type/saved.h"

struct pp_bpf_site {
	uint64_t address;	   /* at link time, for messages */
	struct pp_anchor anchor;   /* kprobes */
	uint64_t file_offset;	   /* uprobes */
	uint64_t semaphore_offset; /* 0 if none */
	bool is_return;		   /* it is the entry, for the kernel's return probe */
	struct pp_bpf_code_block prologue;
	/* The function's entry, whose `prologue` is a whole program that saves registers; or NULL.
	 */
	struct pp_bpf_site *entry; /* in the plan's arena */
	uint32_t saved_registers;
};

PP_VEC(pp_bpf_sites, struct pp_bpf_site);
PP_VEC(pp_planned_values, struct pp_planned_value);

/* For every program in one section. */
struct pp_bpf_probe {
	const char *section;
	const struct pp_arch *kernel;
	const char *path;     /* of a uprobe's file; NULL for a kprobe */
	const char *build_id; /* of the probed file: see pp_spell_identity */
	struct pp_planned_values values;
	struct pp_bpf_sites sites;
};

PP_VEC(pp_bpf_probes, struct pp_bpf_probe);

/* It owns its strings. */
struct pp_bpf_plan {
	const char *name; /* for messages */
	struct pp_bpf_probes probes;
	struct pp_saved_types types;
	struct pp_arena arena;
};

int pp_bpf_plan_new(const char *name, struct pp_bpf_plan **out, struct pp_error *err);

static inline void pp_bpf_plan_cleanup(struct pp_bpf_plan **plan)
{
	pp_bpf_plan_free(*plan);
}

/* The site whose values are a program's arguments, if it has few enough. */
int pp_bpf_argument_model(const struct pp_resolution *resolution, const struct pp_probe **out,
			  struct pp_error *err);
int pp_bpf_site_prologue(const struct pp_resolution *resolution, const struct pp_probe *probe,
			 const struct pp_probe *model, struct pp_bpf_code_block *out,
			 struct pp_error *err);

/* `resolution` was made for pp_bpf_output, and may be freed afterwards. */
int pp_bpf_plan_add(struct pp_bpf_plan *plan, const char *section,
		    const struct pp_resolution *resolution, struct pp_error *err);
/* NULL if the plan has nothing for it. */
const struct pp_bpf_probe *pp_bpf_plan_find(const struct pp_bpf_plan *plan, const char *section);

#endif
