/*
 * A statement's legs give its count only if the landmarks are where the source has them. This
 * compares that count with others that must be the same, or must differ.
 */
#ifndef PP_SITE_CROSS_CHECKS_H
#define PP_SITE_CROSS_CHECKS_H

#include "site/legs.h"

enum {
	PP_MAX_NEIGHBOURS = 16 /* of the straight-line source on either side */
};

struct pp_counted {
	const struct pp_landmarks *landmarks;
	const struct pp_traffic *traffic;
	const uint8_t *anywhere; /* as for pp_count_runs */
	const struct pp_statement_runs *runs;
	/* Both are sorted, and may have addresses of other bodies. */
	const struct pp_addresses *sites;
	const struct pp_addresses *stand_ins; /* NULL if the sites have the count */
	unsigned witnesses;		      /* of enum pp_witness */
};

/* Notes in `out` what speaks against the count. */
int pp_cross_check(const struct pp_counted *counted, struct pp_finding *out, struct pp_error *err);

#endif
