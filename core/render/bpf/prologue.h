/*
 * The instructions that run before `int program(void *ctx, int err, long a, long b, long c)` and
 * set its arguments. They use nothing that the verifier of Linux 5.10 lacks.
 */
#ifndef PP_RENDER_BPF_PROLOGUE_H
#define PP_RENDER_BPF_PROLOGUE_H

#include "probeproof/bpf.h"
#include "render/bpf/lower.h"

enum {
	PP_BPF_MAX_VALUES = 3
};

/* The kernel's struct bpf_insn, whose layout depends on byte order, field by field. */
struct pp_bpf_insn {
	uint8_t code, dst, src;
	int16_t offset;
	int32_t immediate;
};

/*
 * A 64-bit immediate load, which the loader fills with an address from kallsyms. If the anchor has
 * no symbol, it gets the map that the program of pp_bpf_render_entry fills.
 */
struct pp_bpf_relocation {
	size_t index;
	struct pp_anchor anchor;
};

PP_VEC(pp_bpf_insns, struct pp_bpf_insn);
PP_VEC(pp_bpf_relocations, struct pp_bpf_relocation);

/* A zeroed one is empty. */
struct pp_bpf_prologue {
	struct pp_bpf_insns insns;
	struct pp_bpf_relocations relocations;
};

/* For at most PP_BPF_MAX_VALUES values. `values` is NULL at a site that does not have them. */
int pp_bpf_render_prologue(const struct pp_bpf_place *place, const struct pp_expr *const *values,
			   size_t count, struct pp_bpf_prologue *out, struct pp_error *err);
/* The form PP_BPF_RECORD, for values that pp_bpf_output takes. */
int pp_bpf_render_record(const struct pp_bpf_place *place, const struct pp_values *values,
			 struct pp_bpf_prologue *out, struct pp_error *err);
/* A whole program, which keeps each thread's program counter in a map under its 64-bit ID. */
int pp_bpf_render_entry(const struct pp_arch *kernel, struct pp_bpf_prologue *out,
			struct pp_error *err);
void pp_bpf_prologue_fini(struct pp_bpf_prologue *prologue);

#endif
