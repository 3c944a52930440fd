/*
 * A *leg* is a path through the code from one landmark to the next. The source says whether the way
 * between their statements passes a given one. So the legs that pass it are that statement's runs.
 */
#ifndef PP_SITE_LEGS_H
#define PP_SITE_LEGS_H

#include "code/traffic.h"
#include "site/ways.h"

/* What is known of a statement's runs; the later kinds weigh more. */
enum pp_finding_kind {
	PP_RUNS_ARE_KNOWN,
	PP_RUNS_ARE_LIKELY, /* if a leg that skips a test was only threaded */
	PP_RUNS_ARE_UNREAD, /* there is too little to go by, and no sign of a fault */
	PP_FOUND_FOREIGN,   /* the source has no such way into the statement or out of it */
	PP_FOUND_UNDECIDED, /* the source has a way through it, and one past it */
	PP_FOUND_TWIN,	    /* another statement reads the same, and has no code left */
	PP_FOUND_LOST_TEST, /* a test before it has code, but no branch */
	PP_FOUND_BARE_LOOP, /* a pass of its loop need not show among the landmarks */
	PP_FOUND_LOST_PASS, /* or may have lost the statement, once it was unrolled */
	PP_FOUND_BARE_COPY, /* an inlined instance of its function has no landmark */
	PP_FOUND_TORN,	    /* such an instance ends before its source does */
	PP_FOUND_OWN_LOOP,  /* in a macro */
	/* The rest do not come from the legs alone. */
	PP_FOUND_EARLY_EXIT, /* of an inlined instance, whose callers do not show its count */
	PP_FOUND_LOST_COPY,
	PP_FOUND_UNNAMED_CALLS, /* which no search of the source would show to be lost */
	PP_FOUND_MISCOUNT,
	PP_FOUND_CHOICE,
	PP_FOUND_LABEL,
	PP_FOUND_LOOP_HEAD,
	PP_FOUND_COMBINED, /* its test and the next or last one may share a branch */
};

struct pp_finding {
	enum pp_finding_kind kind;
	uint64_t address; /* of the code that shows it, or 0 */
};

static inline void pp_note_finding(struct pp_finding *finding, enum pp_finding_kind kind,
				   uint64_t address)
{
	if (kind > finding->kind)
		*finding = (struct pp_finding){ kind, address };
}

struct pp_leg {
	uint32_t count;		       /* as traffic */
	size_t first, end;	       /* among `pieces`: those whose start it runs */
	const struct pp_piece *origin; /* NULL where it starts with the body */
};

struct pp_statement_runs {
	uint32_t statement;
	struct pp_finding finding;
	PP_VEC(pp_legs, struct pp_leg) legs; /* those that pass it */
	struct pp_indexes pieces;
	bool may_vanish;      /* some way through it and its function makes no call */
	bool may_be_bypassed; /* it opens an inlined call that may end at its first test */
	uint32_t count;	      /* of all those legs */
};

/*
 * `anywhere` has each statement's presence in all bodies together. `out` must be zeroed, and needs
 * pp_statement_runs_fini also after a failure.
 */
int pp_count_runs(const struct pp_landmarks *landmarks, const struct pp_traffic *traffic,
		  const uint8_t *anywhere, uint32_t statement, struct pp_statement_runs *out,
		  struct pp_error *err);

static inline void pp_statement_runs_fini(struct pp_statement_runs *runs)
{
	pp_vec_fini(&runs->legs);
	pp_vec_fini(&runs->pieces);
}

/* leg_places.c. Addresses that together have the statement's count; none if there are no such. */
int pp_place_on_legs(const struct pp_landmarks *landmarks, const struct pp_traffic *traffic,
		     const struct pp_statement_runs *runs, struct pp_addresses *out,
		     struct pp_error *err);

#endif
