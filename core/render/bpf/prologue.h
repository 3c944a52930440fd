/*
 * The instructions that run before `int program(void *ctx, int err, long a, long b, long c)` and
 * set its arguments. They use nothing that the verifier of Linux 5.10 lacks.
 */
#ifndef PP_RENDER_BPF_PROLOGUE_H
#define PP_RENDER_BPF_PROLOGUE_H

#include "probeproof/bpf.h"
#include "render/bpf/emit.h"

enum {
	PP_BPF_MAX_VALUES = 3,
	PP_BPF_CALL_KEY_SIZE = 16,
};

/* For at most PP_BPF_MAX_VALUES values. `values` is NULL at a site that does not have them. */
int pp_bpf_render_prologue(const struct pp_bpf_place *place, const struct pp_expr *const *values,
			   size_t count, struct pp_bpf_code_block *out, struct pp_error *err);
/* The form PP_BPF_RECORD, for values that pp_bpf_output takes. */
int pp_bpf_render_record(const struct pp_bpf_place *place, const struct pp_values *values,
			 struct pp_bpf_code_block *out, struct pp_error *err);
/* A whole program, which keeps each thread's program counter in a map under its 64-bit ID. */
int pp_bpf_render_entry(const struct pp_arch *kernel, struct pp_bpf_code_block *out,
			struct pp_error *err);
/* A whole program, which keeps those registers in a map, 8 bytes each. */
int pp_bpf_render_saver(const struct pp_bpf_saved *saved, struct pp_bpf_code_block *out,
			struct pp_error *err);

#endif
