/* What the steps of one resolution share. */
#ifndef PP_RESOLVER_H
#define PP_RESOLVER_H

#include "resolve/resolve.h"

/* How one of the spec's arguments has fared so far. */
struct pp_tally {
	size_t fetched, refused;
	struct pp_error why; /* the most useful refusal */
	struct pp_site where;
};

struct pp_resolver {
	const struct pp_spec *spec;
	const struct pp_request *request;
	struct pp_resolution *resolution;
	struct pp_probes probes;  /* not yet in events */
	struct pp_tally *tallies; /* one for each argument */
	struct pp_error *err;
};

/* arguments.c */

int pp_fetch_arguments(struct pp_resolver *resolver, struct pp_probe *probe);
/* Refuses the spec if one of its arguments can be fetched nowhere. */
int pp_check_arguments(struct pp_resolver *resolver);

/* group.c: moves the probes into named events. */

int pp_group_probes(struct pp_resolver *resolver);

#endif
