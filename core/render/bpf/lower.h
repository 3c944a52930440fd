/* What the prologue and the generated header share: values in terms of what BPF can reach. */
#ifndef PP_RENDER_BPF_LOWER_H
#define PP_RENDER_BPF_LOWER_H

#include "resolve/resolve.h"

/* The kernel's ABI, the same on every architecture that has a back end. */
enum {
	PP_BPF_GET_CPU = 8,
	PP_BPF_GET_CURRENT_TASK = 35,
	PP_BPF_READ_USER = 112,
	PP_BPF_READ_KERNEL = 113,
	PP_BPF_READ_USER_STRING = 114,
	PP_BPF_READ_KERNEL_STRING = 115,
	PP_BPF_COPY_FROM_USER = 148,
	PP_SMALLEST_PAGE = 4096,
	PP_BPF_FAULT = -14,   /* -EFAULT */
	PP_BPF_NO_DATA = -61, /* -ENODATA: a value does not exist at this site */
};

extern const struct pp_output pp_bpf_output;

/* A site, as far as its values depend on it. */
struct pp_bpf_place {
	const struct pp_arch *kernel;
	unsigned word_size; /* of the probed code, which may be narrower than the kernel's */
	enum pp_probe_kind kind;
	uint64_t address;
	/* How a link-time address is found at run time. */
	enum {
		PP_BPF_ADDRESS_FIXED,
		PP_BPF_ADDRESS_FROM_PC,
		PP_BPF_ADDRESS_FROM_KALLSYMS,
		PP_BPF_ADDRESS_FROM_ENTRY, /* a second probe saved the counter at the entry */
	} addressing;
	/* For PP_BPF_ADDRESS_FROM_KALLSYMS. */
	const struct pp_resolution *resolution;
	/* In a trace no address nodes remain, and symbols are spelt [MODULE:]NAME. */
	bool is_traced;
	bool keeps_this_cpu;		  /* for a visitor, which has its own way to a CPU's copy */
	const struct pp_bpf_place *entry; /* where the call began, if a trace sees that */
	const struct pp_probe *saver;	  /* outside a trace: the probe, if it has a `call` */
};

struct pp_bpf_place pp_bpf_place_of(const struct pp_resolution *resolution,
				    const struct pp_probe *probe);

/* For a link-time address. A symbol that starts with '.' is one of a module's sections. */
int pp_bpf_anchor_of(const struct pp_resolution *resolution, uint64_t address,
		     struct pp_anchor *out, struct pp_error *err);

/*
 * Whether a failed read of kernel memory is repeated in user memory. DWARF has no __user, so
 * where an address shows its space, it is followed there, as in tracefs.
 */
static inline bool pp_bpf_tries_user(const struct pp_bpf_place *place, bool known_to_be_user)
{
	return !known_to_be_user && !place->kernel->separate_user_space;
}

/*
 * Rewrites `expr` so that its registers are the kernel's and each load names its address space.
 * Address nodes remain where they come from kallsyms or from the entry.
 */
int pp_bpf_lower(const struct pp_bpf_place *place, const struct pp_expr *expr,
		 struct pp_arena *arena, const struct pp_expr **out, struct pp_error *err);

/*
 * One function serves all sites, so they must agree on its values. Gives a site that has them all.
 * Values that are passed `by_position` must not close up where `$params` lost one.
 */
int pp_bpf_model_probe(const struct pp_resolution *resolution, bool by_position,
		       const struct pp_probe **out, struct pp_error *err);
/* NULL if the site lacks it. */
const struct pp_value *pp_bpf_value_named(const struct pp_probe *probe, const char *name);
bool pp_bpf_has_values_of(const struct pp_probe *probe, const struct pp_probe *model);

#endif
