/* Corrects the stack offsets that compilers are known to miscount. */
#ifndef PP_QUIRKS_STACK_H
#define PP_QUIRKS_STACK_H

#include "expr/expr.h"
#include "quirks/quirks.h"

PP_VEC(pp_stores, struct pp_store);

/* One function's frame. It borrows the first two members, and the others start as zero. */
struct pp_stack {
	struct pp_quirks *quirks;
	struct pp_function *function;
	bool alternate_isa;
	/* Worked out on first use. */
	bool has_resting_depth, has_stores;
	int64_t resting_depth;
	struct pp_stores stores;
	struct pp_stores objects; /* the addresses that the code takes, with no size */
};

void pp_stack_fini(struct pp_stack *stack);

/* The amount to add to DWARF's offsets from the stack pointer at `pc`. */
int pp_stack_pointer_skew(struct pp_stack *stack, uint64_t pc, int64_t *out, struct pp_error *err);
/* For a location list's read of the frame: moves it to the value's bytes, or refuses it. */
int pp_correct_spill_read(struct pp_stack *stack, const struct pp_builder *builder, uint64_t pc,
			  const struct pp_expr **address, uint64_t *size, struct pp_error *err);
/*
 * For a location list's DW_OP_fbreg, unless the list has that slot at the function's entry too:
 * turns the offset into the true one, or refuses it.
 */
int pp_correct_frame_offset(struct pp_stack *stack, uint64_t pc, int64_t *offset,
			    struct pp_error *err);

#endif
