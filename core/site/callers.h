/*
 * An optimiser that knows an inlined call's result on some path leaves nothing of the call there.
 * The caller's source still shows that the path runs the call's statement.
 */
#ifndef PP_SITE_CALLERS_H
#define PP_SITE_CALLERS_H

#include "code/traffic.h"
#include "site/source_function.h"

/* A function that has inlined instances of the callee. */
struct pp_entered {
	struct pp_function *function;
	const struct pp_traffic *traffic;
	uint32_t entries; /* the traffic that enters those instances */
};

/*
 * `out` gets the position of a call if the calling statements have other traffic, and is left alone
 * otherwise. 1 if their traffic is known, 0 if not, -1 on failure. This ends the life of the
 * callee's source.
 */
int pp_find_bypassed_call(struct pp_locator *locator, const struct pp_source_function *callee,
			  const struct pp_entered *holder, struct pp_row *out);

#endif
