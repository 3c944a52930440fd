/* Evidence that a site fires more or less often than the source calls its function. */
#ifndef PP_SITE_COUNTS_H
#define PP_SITE_COUNTS_H

#include "site/locator.h"

/* For the final sites of any point. */
int pp_caution_counts(struct pp_locator *locator, struct pp_sites *sites);
/* After the audit, which clears those that the source explains. */
int pp_caution_side_entries(struct pp_locator *locator);

/* duplicated.c. For the entry of an inlined instance. */
int pp_caution_duplicated_instance(struct pp_locator *locator, struct pp_site *site);

/* recursion.c. Cautions the entries of functions whose calls of themselves became a loop. */
int pp_caution_lost_recursion(struct pp_locator *locator, struct pp_sites *sites);

#endif
