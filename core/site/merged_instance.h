/*
 * Where LLVM merges code of two inlined calls of a function, newer releases describe that code as
 * a third instance, whose call has no line. It may be the whole of both, or only their common end.
 */
#ifndef PP_SITE_MERGED_INSTANCE_H
#define PP_SITE_MERGED_INSTANCE_H

#include "site/locator.h"

/*
 * For the instances of one function in the searched one. Sets `is_continuation` in each that has
 * only the end of others' calls, and cautions the other merged ones.
 */
int pp_drop_merged_ends(struct pp_locator *locator, struct pp_searched *searched,
			struct pp_match *matches, size_t count);

#endif
