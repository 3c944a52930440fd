/* Compilers merge equal calls, and leave the one that remains another statement's line, or none. */
#include "site/counter.h"

bool pp_has_merged_call(const struct pp_counter *counter)
{
	PP_EACH(index, &counter->path)
		if (counter->blocks->pieces.items[*index].calls &&
		    !counter->blocks->pieces.items[*index].row->line)
			return true;
	return false;
}

static bool has_callee_of(const struct pp_counter *counter, const struct pp_piece *call)
{
	PP_EACH(index, &counter->own_calls)
		if (counter->blocks->pieces.items[*index].last->step.target ==
		    call->last->step.target)
			return true;
	return false;
}

int pp_survey_calls(struct pp_counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;
	const struct pp_pieces *pieces = &counter->blocks->pieces;

	counter->has_own_call = calloc(landmarks->body->copies.count + 1, sizeof(bool));
	if (!counter->has_own_call)
		return pp_fail_no_memory(counter->err);

	const struct pp_ways *ways = &counter->ways;
	bool makes_call = ways->anywhere[ways->wanted] & (PP_HAS_CALL | PP_IS_NAMED_LIKE_CALL);

	counter->needs_call = makes_call;
	for (uint32_t i = 0; i < landmarks->graph->statements.count; i++)
		counter->needs_call |= ways->sides[i] && (ways->anywhere[i] & PP_HAS_CALL);
	for (uint32_t i = 0; i < pieces->count; i++) {
		uint32_t statement = landmarks->ties[i].statement;

		if (!makes_call && statement != PP_NO_STATEMENT && ways->sides[statement] &&
		    (statement == ways->wanted || pieces->items[i].calls))
			counter->has_own_call[landmarks->ties[i].instance] = true;
		if (!pieces->items[i].calls || statement != ways->wanted)
			continue;
		counter->has_own_call[landmarks->ties[i].instance] = true;
		if (!has_callee_of(counter, &pieces->items[i]) &&
		    pp_vec_push(&counter->own_calls, i, counter->err))
			return -1;
	}
	return 0;
}

/* Such a call goes to a function that the wanted statement calls too. */
static bool has_lineless_call(const struct pp_counter *counter)
{
	PP_EACH(index, &counter->path) {
		const struct pp_piece *piece = &counter->blocks->pieces.items[*index];

		if (piece->calls && !piece->row->line && has_callee_of(counter, piece))
			return true;
	}
	return false;
}

/* This instance lacks a call that goes with the line, and the leg has a call with no line. */
static bool may_hide_call(const struct pp_counter *counter, struct pp_tie end)
{
	return pp_has_merged_call(counter) && counter->needs_call &&
	       !counter->has_own_call[counter->origin.instance ?: end.instance];
}

/*
 * Without markers, GCC leaves one statement's line on a call that several share. The wanted one
 * then keeps only the code that prepares the call, at the end of a block that leads nowhere else.
 */
static bool ends_in_shared_call(const struct pp_counter *counter, struct pp_tie end)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_indexes *path = &counter->path;

	if (counter->landmarks->body->has_markers || end.statement == counter->ways.wanted ||
	    counter->origin.statement == counter->ways.wanted || path->count < 2 ||
	    !pp_end_piece(counter)->calls || !has_callee_of(counter, pp_end_piece(counter)))
		return false;
	for (size_t i = path->count - 1; i--;) {
		uint32_t block = blocks->pieces.items[path->items[i]].block;

		if (block != pp_end_piece(counter)->block)
			return blocks->items[block].successors.count == 1 &&
			       blocks->items[pp_end_piece(counter)->block].predecessors.count > 1 &&
			       counter->landmarks->ties[path->items[i]].statement ==
				       counter->ways.wanted;
	}
	return false;
}

/*
 * With markers, the leg joins a call past its marker. It has the wanted statement's code, or starts
 * at the `if` that chooses that statement.
 */
static bool joins_other_call(const struct pp_counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	uint32_t wanted = counter->ways.wanted;

	if (!counter->landmarks->body->has_markers || !counter->origin_piece ||
	    counter->origin.statement == wanted)
		return false;

	bool may_be_own = !counter->ways.before[counter->origin.statement] &&
			  pp_opens_with(counter->landmarks->graph, counter->origin.statement, "if");

	PP_EACH(index, &counter->path) {
		const struct pp_piece *piece = &blocks->pieces.items[*index];
		uint32_t statement = counter->landmarks->ties[*index].statement;

		if (may_be_own && piece->calls && statement != counter->origin.statement &&
		    (statement != wanted || !pp_is_marked_in(counter, piece)) &&
		    piece->block != counter->origin_piece->block &&
		    blocks->items[piece->block].predecessors.count > 1)
			return has_callee_of(counter, piece);
		may_be_own |= statement == wanted;
	}
	return false;
}

enum pp_finding_kind pp_merged_call_sign(const struct pp_counter *counter, struct pp_tie end)
{
	if (may_hide_call(counter, end) || ends_in_shared_call(counter, end) ||
	    joins_other_call(counter))
		return PP_FOUND_UNDECIDED;
	return has_lineless_call(counter) ? PP_RUNS_ARE_UNREAD : PP_RUNS_ARE_KNOWN;
}
