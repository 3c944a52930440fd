/* Looks for calls of an inlined function that have left no instance in DWARF. */
#ifndef PP_SITE_LOST_INSTANCES_H
#define PP_SITE_LOST_INSTANCES_H

#include "site/locator.h"

/*
 * `holders` are the out-of-line functions with instances of the one declared there. `out` gets the
 * entry of a function that has lost an instance, and is left alone if none is found.
 */
int pp_find_lost_instance(struct pp_locator *locator, const struct pp_row *declared,
			  const struct pp_dies *holders, uint64_t *out);

#endif
