/* The symbols that the Itanium C++ ABI gives to one source function. */
#ifndef PP_BASE_VARIANTS_H
#define PP_BASE_VARIANTS_H

#include "base/base.h"

/* A call passes through the variants in this order, and may start or end at any. */
enum pp_variant {
	PP_VARIANT_NONE,     /* the function has only this one */
	PP_VARIANT_THUNK,    /* adjusts `this` or the result of a virtual function */
	PP_VARIANT_DELETING, /* D0: destroys, then frees */
	PP_VARIANT_COMPLETE, /* C1, D1: with the virtual bases */
	PP_VARIANT_BASE,     /* C2, D2: without them */
	PP_VARIANT_UNIFIED,  /* GCC's C4, D4: either, as an argument says */
};

/* These take mangled names, with or without a compiler's suffixes. */

enum pp_variant pp_variant_of(const char *name);
bool pp_is_thunk(const char *name);
/* What a thunk adds to `this`; false if it takes that from the virtual table. */
bool pp_thunk_adjustment(const char *thunk, int64_t *out);
/* Whether both are the same source function, in whichever variants. */
bool pp_same_source_function(const char *a, const char *b);
/* The name that a thunk, or a deleting or complete destructor, calls; to be freed. Else NULL. */
char *pp_next_variant(const char *name);

#endif
