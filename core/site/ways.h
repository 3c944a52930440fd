/* The ways through a function's source around one statement, and the landmarks that each passes. */
#ifndef PP_SITE_WAYS_H
#define PP_SITE_WAYS_H

#include "site/landmarks.h"

enum {
	/* Jump threading skips tests, but a way past more than these is not the source's. */
	PP_MOST_SKIPPED = 2,
	PP_FAR = 24,
};

/* Where straight-line source has a statement, beside the wanted one. */
enum pp_side {
	PP_APART,
	PP_BEFORE,
	PP_ITSELF,
	PP_AFTER,
};

/* Each array has an item for each statement. A distance counts landmarks, up to PP_FAR. */
struct pp_ways {
	const struct pp_landmarks *landmarks;
	const uint8_t *anywhere; /* its presence in all bodies together */
	uint32_t wanted;
	uint8_t *sides;
	uint8_t *before, *after; /* the distance to the wanted one, and from it */
	uint8_t *before_exit;
	bool *leads_to_wanted, *follows_wanted; /* by any way within one call */
	uint8_t *around; /* from the statement `around_from`, avoiding the wanted one */
	uint32_t around_from;
	uint8_t beside; /* the presence of all that have a side */
	struct pp_indexes pending, reached;
	struct pp_error *err;
};

/*
 * A call that was merged has lost its line, and then looks like a macro that may jump. This marks
 * those statements whose name another one shows to be a function's.
 */
int pp_mark_named_like_calls(const struct pp_source_graph *graph, uint8_t *anywhere,
			     struct pp_error *err);

/* The statement on that side which runs just when this one does, or PP_NO_STATEMENT. */
uint32_t pp_straight_neighbour(const struct pp_source_graph *graph, uint32_t statement,
			       enum pp_side side);

/* `out` must be zeroed, and needs pp_ways_fini also after a failure. */
int pp_ways_init(const struct pp_landmarks *landmarks, const uint8_t *anywhere, uint32_t wanted,
		 struct pp_ways *out, struct pp_error *err);
void pp_ways_fini(struct pp_ways *ways);

/* What it adds to a distance to pass the statement. */
unsigned pp_cost_of(const struct pp_ways *ways, uint32_t statement);
/* Whether it may be a macro that leaves by another way than the source shows. */
bool pp_may_jump(const struct pp_ways *ways, uint32_t statement);
int pp_measure_around(struct pp_ways *ways, uint32_t from);
/* Whether the source goes from there to the wanted statement with no choice, and soon. */
bool pp_must_lead_to_wanted(const struct pp_ways *ways, uint32_t at);
/* Whether its straight-line source ends at the label of the next case. */
bool pp_falls_into_case(const struct pp_ways *ways);
/* Whether a statement like `kept` comes next after `around_from`, and has no landmark. */
bool pp_leads_to_lost_twin(const struct pp_ways *ways, uint32_t kept);
/* Whether it, or its straight-line source, has a twin elsewhere of which no code is left. */
bool pp_has_vanished_twin(const struct pp_ways *ways);
/* Whether its straight-line source opens the function, and only tests whether to end it. */
bool pp_opens_early_exit(const struct pp_ways *ways);
/* Whether it follows a test that may lead past it, and that has code but no branch. */
bool pp_follows_lost_test(const struct pp_ways *ways);
/* Whether its test is one of two in a row that guard the same jump, and do not both have a branch.
 */
bool pp_has_combined_test(const struct pp_ways *ways);
/* Whether the test that chooses its straight-line source has no branch of its own. */
bool pp_is_under_branchless_test(const struct pp_ways *ways);
/*
 * Where GCC makes the sides of a test conditional, it may put all their markers in one block.
 * Gives the address of the statement's marker if another beside it is of no run that passes it, or
 * 0.
 */
uint64_t pp_find_other_side(const struct pp_ways *ways);

#endif
