/*
 * What a function's first instructions, up to its first branch, do with the registers that it was
 * entered with. That shows how it takes its parameters, whatever its calling convention is.
 */
#ifndef PP_CODE_OPENING_H
#define PP_CODE_OPENING_H

#include "arch/dataflow.h"
#include "base/vec.h"
#include "image/image.h"

/* The one entry-time register from which a value was derived. */
struct pp_origin {
	int reg;      /* a DWARF number; PP_NO_DWARF for any other value */
	bool is_copy; /* it was only moved, and not extended or computed with */
};

struct pp_access {
	uint64_t address;
	bool is_store;
	int base;
	int64_t offset;
	bool has_marked_base;	/* the base has the same value as at the mark */
	struct pp_origin value; /* what a store writes, or the base of a load */
};

PP_VEC(pp_accesses, struct pp_access);

struct pp_opening {
	struct pp_accesses accesses; /* first, so that PP_AUTO_VEC frees an opening */
	struct pp_image *image;
	uint64_t mark; /* the address at which the caller wants to know the registers */
	bool reaches_mark;
	struct pp_origin at_mark[PP_FIRST_BRANCH_REGISTER];
	uint64_t used;	  /* the registers whose values at the entry are read, a bit for each */
	bool is_complete; /* every instruction up to the branch is understood */
};

int pp_read_opening(struct pp_image *image, uint64_t entry, uint64_t mark, struct pp_opening *out,
		    struct pp_error *err);
/* Whether an access is to the place that `base` plus `offset` gives at the mark. */
bool pp_accesses_slot(const struct pp_opening *opening, const struct pp_access *access, int base,
		      int64_t offset);
/* False if it surely loads none of the `size` bytes at `offset` from the entry's sp. */
bool pp_may_load_argument(const struct pp_opening *opening, uint64_t entry, int64_t offset,
			  uint64_t size);

#endif
