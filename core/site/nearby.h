/* The sites of other lines near a known site, without a search of the whole image. */
#ifndef PP_SITE_NEARBY_H
#define PP_SITE_NEARBY_H

#include "site/site.h"

/*
 * Appends the sites of a line of the site's function, which counts from its declaration, in the
 * out-of-line function that holds the site. There may be none. With `exact_only`, there are none
 * unless they fire once for each run.
 */
int pp_find_sites_beside(const struct pp_site_query *query, const struct pp_site *site, int line,
			 bool exact_only, struct pp_sites *out, struct pp_error *err);

#endif
