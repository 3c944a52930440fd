/*
 * Whether a function really returns its result. An optimiser that sees every caller drops a result
 * which they ignore or which it has worked out for them, and DWARF still declares it.
 */
#ifndef PP_SITE_RESULT_USE_H
#define PP_SITE_RESULT_USE_H

#include "site/routine.h"

struct pp_direct_call {
	uint64_t target, address;
};

PP_VEC(pp_direct_calls, struct pp_direct_call);

/* Start with `image` and `dwarf` set, and the rest zero. It keeps the calls that it last read. */
struct pp_result_uses {
	struct pp_image *image;
	struct pp_dwarf *dwarf;
	uint64_t start, end;
	struct pp_direct_calls calls; /* by target */
};

enum {
	PP_RESULT_UNSEEN,
	PP_RESULT_SHOWN, /* the function sets the register to return it, or a caller reads it */
	PP_RESULT_FIXED, /* only a pointer leads to the function, so it keeps its signature */
};

/* One of those, or -1. */
int pp_result_is_returned(struct pp_result_uses *uses, const struct pp_routine *routine,
			  const struct pp_symbol *function, int reg, struct pp_error *err);

#endif
