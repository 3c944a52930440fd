/* Writing BPF instructions, and computing lowered expressions with them. */
#ifndef PP_RENDER_BPF_EMIT_H
#define PP_RENDER_BPF_EMIT_H

#include <linux/bpf.h>

#include "render/bpf/saved.h"

enum {
	/* From the frame pointer. Spills lie below it, within PP_EXPR_STACK bytes in all. */
	PP_READ_BUFFER = -8,
	PP_EXPR_STACK = 128,
	PP_BPF_MAX_STRING = 32 * 1024 + 2,
};

/* The kernel's struct bpf_insn, whose layout depends on byte order, field by field. */
struct pp_bpf_insn {
	uint8_t code, dst, src;
	int16_t offset;
	int32_t immediate;
};

/*
 * A 64-bit immediate load, which the loader fills with an address from kallsyms. If the anchor has
 * no symbol, it gets the map that the program at the function's entry fills.
 */
struct pp_bpf_relocation {
	size_t index;
	struct pp_anchor anchor;
};

PP_VEC(pp_bpf_insns, struct pp_bpf_insn);
PP_VEC(pp_bpf_relocations, struct pp_bpf_relocation);

/* A zeroed one is empty. */
struct pp_bpf_code_block {
	struct pp_bpf_insns insns;
	struct pp_bpf_relocations relocations;
};

void pp_bpf_code_block_fini(struct pp_bpf_code_block *block);

PP_VEC(pp_jumps, size_t);

/* A failure is remembered, and shows in pp_emit_finish. */
struct pp_emitter {
	const struct pp_bpf_place *place;
	/* Computes addresses, symbols and what only a trace has. A symbol may touch only `dst`. */
	void (*emit_other)(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst);
	uint8_t context; /* the register that holds it */
	bool may_sleep;
	const struct pp_bpf_saved *saved; /* for a prologue */
	struct pp_error *err;

	struct pp_bpf_code_block code;
	int spills;
	struct pp_jumps failed_reads;
	bool failed;
};

/* Those that return a number give the instruction's index. */
size_t pp_emit(struct pp_emitter *e, unsigned code, unsigned dst, unsigned src, int offset,
	       int32_t immediate);
void pp_emit_with_register(struct pp_emitter *e, unsigned operation, unsigned dst, unsigned src);
void pp_emit_with_immediate(struct pp_emitter *e, unsigned operation, unsigned dst,
			    int32_t immediate);
size_t pp_emit_wide(struct pp_emitter *e, unsigned dst, uint64_t value);
/* A 64-bit load that the loader fills. */
void pp_emit_anchor(struct pp_emitter *e, unsigned dst, struct pp_anchor anchor);
void pp_emit_load(struct pp_emitter *e, unsigned dst, unsigned base, int offset, unsigned size);
void pp_emit_store(struct pp_emitter *e, unsigned base, int offset, unsigned src, unsigned size);
void pp_emit_store_immediate(struct pp_emitter *e, unsigned base, int offset, int32_t immediate,
			     unsigned size);
/* Stores a register on the stack. */
void pp_emit_spill(struct pp_emitter *e, int slot, unsigned src);
void pp_emit_stack_address(struct pp_emitter *e, unsigned dst, int offset);
void pp_emit_call(struct pp_emitter *e, int32_t helper);

/* Compares with zero. A jump leads nowhere until it is given to pp_emit_land. */
size_t pp_emit_jump_if(struct pp_emitter *e, unsigned test, unsigned reg);
size_t pp_emit_jump(struct pp_emitter *e);
void pp_emit_land(struct pp_emitter *e, size_t from);
/* For a jump that is taken with an error in r0. Such jumps wait for pp_emit_land_failures. */
void pp_emit_failure(struct pp_emitter *e, size_t from);
void pp_emit_land_failures(struct pp_emitter *e);

/* The registers must be ones that a call keeps. */
struct pp_copy {
	unsigned address;
	unsigned base; /* where it goes, with `offset` */
	int32_t offset;
	uint32_t size;
	unsigned size_register; /* in place of `size`, unless it is r0 */
	bool user, is_string;
};

/* These may fail. A string leaves its length with the NUL in r0. */
void pp_emit_copy(struct pp_emitter *e, struct pp_copy copy);
/* Replaces the address in `reg` with what it points to. */
void pp_emit_dereference(struct pp_emitter *e, unsigned reg, unsigned size, bool user);
/* Besides `dst` it changes only r0 and r2, unless it calls a helper. */
void pp_emit_expr(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst);

int pp_emit_finish(struct pp_emitter *e, struct pp_bpf_code_block *out);

#endif
