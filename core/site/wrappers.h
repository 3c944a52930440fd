/*
 * One call may pass through several functions of one name: a thunk, then the deleting destructor,
 * then the complete one. Exactly one of them must have the probe.
 */
#ifndef PP_SITE_WRAPPERS_H
#define PP_SITE_WRAPPERS_H

#include "site/locator.h"

/*
 * Adds the thunks of the matched functions, since they may hold a copy of the body. Then sets
 * `is_continuation` in each match whose calls another match sees too. It reorders the matches.
 */
int pp_choose_among_wrappers(struct pp_locator *locator, struct pp_matches *matches);

/* Gives the sorted entries of those out-of-line `functions` that are also inlined into a thunk. */
int pp_find_copied_into_thunks(struct pp_locator *locator, struct pp_matches *functions,
			       struct pp_addresses *out);

#endif
