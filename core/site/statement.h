/* The sites of one line in one out-of-line function. */
#ifndef PP_SITE_STATEMENT_H
#define PP_SITE_STATEMENT_H

#include "site/locator.h"

/* A site with no caution yet, and another line that runs just as often there. */
struct pp_companion {
	int declared_line; /* of the function that has both */
	struct pp_row row; /* the site's; only its position is set */
	int line;
};

PP_VEC(pp_companions, struct pp_companion);

/*
 * Adds the sites at which the body starts on the line that the row `wanted` is in. Unless
 * `companions` is NULL, it checks their counts too, and appends to that.
 */
int pp_add_statement_sites(struct pp_locator *locator, const struct pp_searched *searched,
			   const struct pp_body *body, const struct pp_row *wanted,
			   struct pp_companions *companions);
/* For a listing: adds a site just if that function would, but not always one of the same. */
int pp_add_some_statement_site(struct pp_locator *locator, const struct pp_searched *searched,
			       const struct pp_body *body, const struct pp_row *wanted);

/* Where a copy in the body has code of the companion's line but none of the site's; else 0. */
int pp_find_lone_companion(const struct pp_searched *searched, const struct pp_companion *companion,
			   uint64_t *out, struct pp_error *err);

#endif
