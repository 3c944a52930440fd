/* What the parts of pp_count_runs share while they follow one statement's legs. */
#ifndef PP_SITE_COUNTER_H
#define PP_SITE_COUNTER_H

#include "site/legs.h"

struct pp_choice {
	uint64_t open; /* where a leg may pass, and shows no sign of it */
	bool is_taken; /* another leg shows one */
};

struct pp_counter {
	struct pp_ways ways;
	const struct pp_landmarks *landmarks;
	const struct pp_blocks *blocks;
	const struct pp_traffic *traffic;

	/* The leg that is being followed. */
	struct pp_tie origin;
	const struct pp_piece *origin_piece; /* NULL at the function's entry, or an unknown one */
	struct pp_indexes path;
	size_t steps;

	/* For each loop's head. */
	bool *is_marked_loop;
	uint32_t *loop_ends; /* its last block */

	/* The wanted statement's calls: a piece for each callee, and the instances that have one.
	 */
	struct pp_indexes own_calls;
	bool *has_own_call; /* if it makes none: its code, or its straight-line source's call */
	bool needs_call;    /* it or that source makes one */

	struct pp_choice *choices; /* for each instance */
	bool skips_beside; /* a leg into or out of its straight-line source skips a landmark */
	struct pp_statement_runs *out;
	struct pp_error *err;
};

static inline const struct pp_statement *pp_statement_of(const struct pp_counter *counter,
							 uint32_t index)
{
	return &counter->landmarks->graph->statements.items[index];
}

static inline void pp_leg_finds(struct pp_counter *counter, enum pp_finding_kind kind,
				uint64_t address)
{
	pp_note_finding(&counter->out->finding, kind, address);
}

static inline const struct pp_piece *pp_end_piece(const struct pp_counter *counter)
{
	return &counter->blocks->pieces.items[counter->path.items[counter->path.count - 1]];
}

static inline uint64_t pp_origin_address(const struct pp_counter *counter)
{
	const struct pp_piece *piece = counter->origin_piece;

	if (!piece)
		return counter->landmarks->body->copies.items->entry;
	return piece->is_marker ? piece->address : piece->last->address;
}

/* Whether the piece's block has a landmark of the wanted statement. */
static inline bool pp_is_marked_in(const struct pp_counter *counter, const struct pp_piece *piece)
{
	const struct pp_block *block = &counter->blocks->items[piece->block];

	return pp_first_landmark(counter->landmarks, block, counter->ways.wanted) <
	       block->end_piece;
}

/* leg_verdict.c. Decides whether the leg that has just ended runs the statement, and records it. */
int pp_weigh_leg(struct pp_counter *counter, uint32_t from, uint32_t to, uint32_t count);

/* merged_calls.c */

int pp_survey_calls(struct pp_counter *counter);
/* Whether the leg has a call with no line. LLVM gives none to one that it merged from several. */
bool pp_has_merged_call(const struct pp_counter *counter);
/* For a leg that starts near the statement: the sign, if any, that it shares another's call. */
enum pp_finding_kind pp_merged_call_sign(const struct pp_counter *counter, struct pp_tie end);

#endif
