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
	struct pp_tally *tallies; /* one for each argument, and then the condition's */
	unsigned earlier_count;
	enum pp_returns returns; /* the request's, unless that found no site */
	struct pp_error *err;
};

/* The work at one probe. */
struct pp_fetch {
	struct pp_resolver *resolver;
	struct pp_probe *probe;
	struct pp_arena *arena;
	struct pp_scope *scope;
	/* Also of the values left out, so that names agree between sites. */
	struct pp_strings names;
	size_t position;
};

/* resolve.c */

struct pp_site_query pp_site_query_of(const struct pp_resolver *resolver, enum pp_hook hook);
bool pp_wants_variables(const struct pp_spec *spec);

/* traced.c: these take the place of some of those below. */

/* Finds the start of the call, if the spec needs it, and the condition. */
int pp_start_traced(struct pp_fetch *fetch);
/* Pairs the scope with its function's entry. If that takes no probe, the scope is told why. */
int pp_find_entry(struct pp_fetch *fetch, const struct pp_probe **out, struct pp_pairing *pairing,
		  struct pp_error *err);
int pp_add_traced(struct pp_fetch *fetch, const struct pp_argument *argument,
		  struct pp_tally *tally);
/* A site whose condition cannot be tested is left out whole. */
int pp_drop_untestable_probes(struct pp_resolver *resolver);

/* Appends the value's reads, if the output can make them at that probe. */
int pp_capture_at(struct pp_resolver *resolver, const struct pp_probe *probe,
		  struct pp_scope *scope, const struct pp_argument *argument,
		  struct pp_capture *capture, struct pp_shown *out, const char **caution);

/* branch.c: adds the site's `way` to its condition. */

int pp_require_way(struct pp_fetch *fetch);

/* earlier.c */

/*
 * Turns `missing` into what the variable held at other lines of this call. 1 if there are any, 0 if
 * not, or -1.
 */
int pp_show_earlier(struct pp_fetch *fetch, const struct pp_argument *argument,
		    struct pp_shown *missing);

/* arguments.c */

/* Records the current error, if it is a refusal. `tally` may be NULL, and `text` for the site. */
int pp_leave_out(struct pp_fetch *fetch, const char *text, struct pp_tally *tally);
int pp_caution_value(struct pp_fetch *fetch, const char *text, const char *caution);
int pp_fetch_arguments(struct pp_resolver *resolver, struct pp_probe *probe);
/* Refuses the spec if one of its arguments can be fetched nowhere. */
int pp_check_arguments(struct pp_resolver *resolver);

/* group.c: moves the probes into named events. */

int pp_group_probes(struct pp_resolver *resolver);

#endif
