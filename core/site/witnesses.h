/*
 * No compiler makes a call, a store or a branch on a path that does not have it. Those of a
 * statement and of its straight-line source are *witnesses* to its count, if they have the traffic
 * of its legs.
 */
#ifndef PP_SITE_WITNESSES_H
#define PP_SITE_WITNESSES_H

#include "site/cross_checks.h"

enum pp_witness {
	PP_OWN_BRANCH = 1,
	PP_OWN_EFFECT = 2,	/* a call or store */
	PP_LATER_EFFECT = 4,	/* one further on in the straight-line source */
	PP_STORE_OR_BRANCH = 8, /* of its own or beside it; calls are merged more often */
};

/* A bit for each. There is none if any call or store there has other traffic. */
unsigned pp_find_witnesses(const struct pp_counted *counted);
/* Whether they weigh more than what the legs have found against the count. */
bool pp_witnesses_overrule(const struct pp_counted *counted);
/* Notes in `out` what such code has against it. */
void pp_check_against_witnesses(const struct pp_counted *counted, struct pp_finding *out);

#endif
