/* Filter expressions: globs joined by '!', '&', '|' (binding in that order) and parentheses. */
#ifndef PP_FILTER_H
#define PP_FILTER_H

#include "base/arena.h"

struct pp_filter;

/* The filter lives in `arena`. */
int pp_filter_parse(const char *text, struct pp_arena *arena, const struct pp_filter **out,
		    struct pp_error *err);
bool pp_filter_matches(const struct pp_filter *filter, const char *name);
/* For a thing with two names: each glob may match either, so "!NAME" excludes it. */
bool pp_filter_matches_either(const struct pp_filter *filter, const char *name, const char *other);

#endif
