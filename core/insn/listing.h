/* A function's instructions, with their source lines and the targets of their branches. */
#ifndef PP_LISTING_H
#define PP_LISTING_H

#include "insn/destination.h"
#include "insn/parse.h"
#include "probeproof/calls.h"

struct pp_listed {
	/* Addresses are the image's. A target is what the instruction names, maybe a stub. */
	struct pp_insn insn;
	uint64_t length;
	bool is_data;
	bool is_thunk; /* a jump that completes an indirect call */
	enum pp_call_kind call;
	bool is_indirect;		   /* a call through a pointer that the program sets */
	struct pp_destination destination; /* of a branch that leaves the function */
	const char *file;		   /* NULL without DWARF */
	int line;
};

PP_VEC(pp_listed_insns, struct pp_listed);

struct pp_listing {
	struct pp_symbol function;
	struct pp_listed_insns insns; /* by address; never empty */
	const char *build_dir;	      /* or NULL */
	char *text;		      /* objdump's, which the instructions point into */
};

/* `objdump` may be NULL. The listing borrows from `destinations` and its image. */
int pp_listing_read(struct pp_destinations *destinations, const char *objdump,
		    const struct pp_symbol *function, struct pp_listing *out, struct pp_error *err);
void pp_listing_fini(struct pp_listing *listing);

/* The instruction of the same function that `jump` goes to, or NULL. */
const struct pp_listed *pp_listing_jump_target(const struct pp_listing *listing,
					       const struct pp_listed *jump);

/* Whether control never goes on to the next instruction. */
static inline bool pp_listed_ends_block(const struct pp_listed *listed)
{
	return listed->insn.flow > PP_FLOW_CALL && !listed->insn.conditional;
}

#endif
