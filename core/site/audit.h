/* Checks the sites of a line or a function against the C source, where that is at hand. */
#ifndef PP_SITE_AUDIT_H
#define PP_SITE_AUDIT_H

#include <dwarf.h>

#include "site/locator.h"

/*
 * The locator has what the line table gave for its point. This drops the cautions that the source
 * disproves, adds those that it shows, and may give a line that has no code the sites of other
 * code.
 */
int pp_audit_line(struct pp_locator *locator);
/*
 * The locator has the final sites of one function's entry or return. This adds a caution if the
 * source shows calls that they miss or count twice.
 */
int pp_audit_entry(struct pp_locator *locator);

/* audit_each.c. Adds the cautions that the source shows for any point but a single line. */
int pp_audit_sites(struct pp_locator *locator);

/* An out-of-line instance has an origin only if the function was also inlined or cloned. */
static inline bool pp_may_be_inlined(struct pp_site *site)
{
	return site->has_dwarf && dwarf_hasattr(&site->instance.die, DW_AT_abstract_origin);
}

#endif
