/*
 * An optimiser that knows an inlined call's result on some path leaves nothing of the call there.
 * The caller's source still shows that the path runs the call's statement.
 */
#ifndef PP_SITE_CALLERS_H
#define PP_SITE_CALLERS_H

#include "site/source_function.h"

/*
 * `entries` is the traffic that enters the instances of `callee` in the holder. `out` gets the
 * position of a call if its statements have other traffic, and is left alone otherwise. This ends
 * the life of the callee's source.
 */
int pp_find_bypassed_call(struct pp_locator *locator, const struct pp_source_function *callee,
			  Dwarf_Die *holder, uint32_t entries, struct pp_row *out);

#endif
