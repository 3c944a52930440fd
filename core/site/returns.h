/* Where a function's returns are seen: by the kernel's return probe, or at their instructions. */
#ifndef PP_SITE_RETURNS_H
#define PP_SITE_RETURNS_H

#include "site/locator.h"

/* Takes the locator's sites, which are entries, and leaves those that see the returns. */
int pp_place_returns(struct pp_locator *locator);

#endif
