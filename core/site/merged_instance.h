/*
 * Where LLVM merges code of two inlined calls of a function, newer releases describe that code as
 * a third instance, whose call has no line. It may be the whole of both, or only their common end.
 */
#ifndef PP_SITE_MERGED_INSTANCE_H
#define PP_SITE_MERGED_INSTANCE_H

#include "site/locator.h"

/* 1 if every way to the site comes from another instance of that call, 0 if not, -1 on failure. */
int pp_is_merged_end(struct pp_function *function, const struct pp_site *site,
		     struct pp_error *err);

#endif
