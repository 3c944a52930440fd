/*
 * A call that was inlined and then folded away, or merged with another, leaves nothing in DWARF.
 * The source still names it.
 */
#ifndef PP_SITE_NAMED_CALLS_H
#define PP_SITE_NAMED_CALLS_H

#include "site/source_function.h"

/*
 * Sets `out` to a line that calls the function, and has no trace of that; or leaves it alone. It
 * reads the function's own file, and for a header some of the files that include it.
 */
int pp_find_vanished_call(struct pp_locator *locator, const struct pp_source_function *function,
			  struct pp_row *out);

#endif
