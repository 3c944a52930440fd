/* Where else a value can be had. */
#ifndef PP_RESOLVE_ELSEWHERE_H
#define PP_RESOLVE_ELSEWHERE_H

#include "resolve/resolver.h"

/* Adds to the tally's refusal the nearest lines at which the same output can fetch the argument. */
int pp_suggest_live_lines(struct pp_resolver *resolver, const struct pp_argument *argument,
			  struct pp_tally *tally);

#endif
