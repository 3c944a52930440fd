/*
 * An inlined instance has no frame, so what its lines save lies under the function around it. That
 * function may run the instance again, in a loop or an unrolled copy.
 */
#ifndef PP_SITE_SAME_CALL_H
#define PP_SITE_SAME_CALL_H

#include "site/site.h"

struct pp_saving_line {
	int line;
	struct pp_moment moment;
	bool saves; /* false for a copy of the line that lacks the value */
};

PP_VEC(pp_saving_lines, struct pp_saving_line);

/*
 * For an inlined site, and lines of its instance. 1 if on every path to the site, the last of them
 * to save did so in this same call; 0 if it may have been an earlier call; -1 on failure.
 */
int pp_is_saved_in_same_call(struct pp_image *image, struct pp_site *site,
			     const struct pp_saving_lines *lines, struct pp_error *err);

/*
 * For two sites in one function. 1 if every path passes that of the later line first, as when an
 * optimiser has lifted it, or if `saving` is the later one and no loop leads back from it; 0 if
 * not; -1 on failure.
 */
int pp_is_out_of_order(struct pp_image *image, const struct pp_site *site,
		       const struct pp_site *saving, struct pp_error *err);

#endif
