/* Locations that the code proves wrong. Each check refuses such a location, or returns 0. */
#ifndef PP_QUIRKS_STALE_H
#define PP_QUIRKS_STALE_H

#include "arch/dataflow.h"
#include "expr/expr.h"
#include "quirks/quirks.h"

/*
 * The base is PP_NO_DWARF unless the instruction stores at a known offset from a register, and the
 * size is 0 if unknown. `sets` gets the registers that it writes.
 */
struct pp_store pp_store_at(struct pp_image *image, const struct pp_flow_node *node,
			    uint64_t *sets);

/* For a record that the caller puts on the stack, `offset` bytes above the CFA. */
int pp_check_record_is_read(struct pp_quirks *quirks, struct pp_function *function, int64_t offset,
			    uint64_t size, struct pp_error *err);

/* For a word of one that has its place in the function's own frame: 1 if it is not there at `pc`.
 */
int pp_is_word_unfilled(struct pp_quirks *quirks, struct pp_function *function, uint64_t pc,
			int64_t offset, struct pp_error *err);

/* For a parameter that has `size` bytes at `address`, in the function's own frame. `entry` is where
 * the parameter's function starts, which may be inlined. */
int pp_check_is_stored(struct pp_quirks *quirks, struct pp_function *function, uint64_t entry,
		       uint64_t pc, const struct pp_expr *address, uint64_t size,
		       struct pp_error *err);

/* An entry of a location list that names a register. */
struct pp_stay {
	uint64_t start, end;
	int reg,
		next; /* `next` is the register of the entry that starts at `end`, or PP_NO_DWARF */
};

/* For a variable that fills the register. */
int pp_check_is_extended(struct pp_quirks *quirks, struct pp_function *function,
			 const struct pp_stay *stay, struct pp_error *err);

#endif
