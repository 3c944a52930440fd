/*
 * Once a loop is unrolled, each pass is simplified by itself. One may lose its test, or have its
 * call merged with another line's, and no leg shows that a pass is missing.
 */
#include "site/unrolled.h"

#include <sys/param.h>

#include "site/runs.h"

enum {
	/* The passes lie together, and a function may have many merged calls. */
	NEAR_PIECES = 32
};

static bool is_repeated(const struct pp_ways *ways)
{
	PP_EACH(next, &ways->landmarks->graph->statements.items[ways->wanted].successors)
		if (*next != PP_CALLER && ways->leads_to_wanted[*next])
			return true;
	return false;
}

/* A call of the same function that has no line, or that is the next and has the same position. */
static const struct pp_piece *find_other_pass(const struct pp_ways *ways, size_t index)
{
	const struct pp_pieces *pieces = &ways->landmarks->blocks->pieces;
	const struct pp_piece *own = &pieces->items[index];
	bool may_be_next = !pp_may_jump(ways, ways->landmarks->ties[index].statement);

	for (size_t i = index - MIN(index, NEAR_PIECES);
	     i < MIN(index + NEAR_PIECES, pieces->count); i++) {
		const struct pp_piece *other = &pieces->items[i];

		if (pp_may_be_merged_into(own, other) ||
		    (i > index && may_be_next && pp_look_alike(own, other)))
			return other;
		may_be_next &= i <= index || !pp_is_fixed(other);
	}
	return NULL;
}

/* Whether the source's loop around the statement has lost the branch that repeats it. */
static bool has_fixed_count(const struct pp_ways *ways)
{
	uint32_t loop = ways->landmarks->graph->statements.items[ways->wanted].loop;

	return loop && pp_is_loop_test(&ways->landmarks->graph->statements.items[loop]) &&
	       !(ways->landmarks->presence[loop] & PP_HAS_BRANCH);
}

/* A loop that a `goto` makes counts as the one around it. */
static bool is_in_same_loop(const struct pp_ways *ways, uint32_t statement)
{
	const struct pp_statement *all = ways->landmarks->graph->statements.items;

	return statement != PP_CALLER && ways->leads_to_wanted[statement] &&
	       all[statement].loop == all[ways->wanted].loop;
}

/* A call of the loop at which paths join past the marker of that call. */
static uint64_t find_shared_call(const struct pp_ways *ways)
{
	const struct pp_blocks *blocks = ways->landmarks->blocks;

	for (uint32_t index = 1; index < blocks->count; index++) {
		const struct pp_block *block = &blocks->items[index];

		if (block->predecessors.count < 2)
			continue;
		for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
			struct pp_tie tie = ways->landmarks->ties[i];

			if (tie.is_landmark)
				break;
			if (blocks->pieces.items[i].calls && tie.is_own &&
			    tie.statement != PP_NO_STATEMENT &&
			    is_in_same_loop(ways, tie.statement))
				return blocks->pieces.items[i].last->address;
		}
	}
	return 0;
}

/*
 * Markers show each pass, but a path may miss those of the later ones: it does nothing there,
 * though the count is fixed, or it makes their calls in another path's code.
 */
static uint64_t find_skipped_marker(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	const struct pp_blocks *blocks = landmarks->blocks;
	bool may_be_idle =
		has_fixed_count(ways) && !(landmarks->presence[ways->wanted] & PP_HAS_CALL);
	const struct pp_piece *previous = NULL;
	bool is_copied = false;

	PP_EACH(piece, &blocks->pieces) {
		struct pp_tie tie = landmarks->ties[piece - blocks->pieces.items];

		if (!tie.is_landmark || tie.statement != ways->wanted)
			continue;
		if (previous && may_be_idle &&
		    pp_dominates(blocks, previous->block, piece->block) &&
		    !pp_post_dominates(blocks, piece->block, previous->block))
			return piece->address;
		is_copied |= previous && piece->block != previous->block;
		previous = piece;
	}
	/* A loop that a `goto` makes does not show whether it was unrolled. */
	if (landmarks->graph->statements.items[ways->wanted].loop && !has_fixed_count(ways))
		return 0;
	return is_copied ? find_shared_call(ways) : 0;
}

/* How many calls like the one at `index` follow it closely. */
static size_t count_copies(const struct pp_pieces *pieces, size_t index)
{
	size_t count = 0;

	for (size_t i = index + 1; i < MIN(index + NEAR_PIECES, pieces->count); i++)
		count += pp_look_alike(&pieces->items[index], &pieces->items[i]);
	return count;
}

/* No loop is left, and a later line of it has more copies of a call than the statement has. */
static uint64_t find_further_pass(const struct pp_ways *ways)
{
	const struct pp_blocks *blocks = ways->landmarks->blocks;
	size_t own = 0, most = 0;
	uint64_t found = 0;

	for (size_t i = 0; i < blocks->pieces.count; i++) {
		const struct pp_piece *piece = &blocks->pieces.items[i];
		struct pp_tie tie = ways->landmarks->ties[i];

		if (!piece->calls || !tie.is_own || tie.statement == PP_NO_STATEMENT ||
		    tie.statement < ways->wanted || !is_in_same_loop(ways, tie.statement))
			continue;
		if (blocks->items[piece->block].loop)
			return 0;

		size_t copies = count_copies(&blocks->pieces, i);

		if (tie.statement == ways->wanted) {
			own = MAX(own, copies);
		} else if (copies > most) {
			most = copies;
			found = piece->last->address;
		}
	}
	return most > own ? found : 0;
}

static uint64_t find_unmarked_loss(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	bool makes_call = landmarks->presence[ways->wanted] & PP_HAS_CALL, has_loop = false;
	uint64_t outside = 0;

	for (size_t i = 0; i < landmarks->blocks->pieces.count; i++) {
		const struct pp_piece *piece = &landmarks->blocks->pieces.items[i], *other;
		struct pp_tie tie = landmarks->ties[i];

		if (!tie.is_own || tie.statement == PP_NO_STATEMENT)
			continue;
		/* With no code left at all, it may be in any merged call of an unrolled loop. */
		if (piece->calls && !landmarks->presence[ways->wanted] && has_fixed_count(ways) &&
		    is_in_same_loop(ways, tie.statement) && (other = find_other_pass(ways, i)))
			return other->last->address;
		/* One without a call is placed by those of its neighbours. */
		if (makes_call ? tie.statement != ways->wanted : !ways->sides[tie.statement])
			continue;
		if (piece->calls && (other = find_other_pass(ways, i)))
			return other->last->address;
		if (landmarks->blocks->items[piece->block].loop)
			has_loop = true;
		else if (tie.statement == ways->wanted || !landmarks->presence[ways->wanted])
			outside = piece->address;
	}
	if (has_loop)
		return 0;
	return makes_call ? find_further_pass(ways) : outside;
}

/* One marker, among vector instructions, is all that is left of a loop with a fixed count. */
static uint64_t find_collapsed_loop(const struct pp_ways *ways)
{
	const struct pp_blocks *blocks = ways->landmarks->blocks;

	if (!has_fixed_count(ways) || (ways->landmarks->presence[ways->wanted] & PP_HAS_CALL))
		return 0;
	PP_EACH(piece, &blocks->pieces) {
		struct pp_tie tie = ways->landmarks->ties[piece - blocks->pieces.items];

		if ((piece->traits & PP_TRAIT_VECTOR) && tie.statement != PP_NO_STATEMENT &&
		    is_in_same_loop(ways, tie.statement))
			return piece->address;
	}
	return 0;
}

/* One marker, outside any loop, is all that is left of a loop with a fixed count. */
static uint64_t find_lone_marker(const struct pp_ways *ways)
{
	const struct pp_blocks *blocks = ways->landmarks->blocks;
	uint64_t found = 0;

	if (!has_fixed_count(ways) || !pp_only_assigns(ways->landmarks->graph, ways->wanted) ||
	    blocks->has_unread_table)
		return 0;
	PP_EACH(piece, &blocks->pieces) {
		struct pp_tie tie = ways->landmarks->ties[piece - blocks->pieces.items];

		if (!piece->is_marker || tie.statement != ways->wanted)
			continue;
		if (found || blocks->items[piece->block].loop)
			return 0;
		found = piece->address;
	}
	return found;
}

/* An assignment makes a call, and the loop's test does not follow: memset has done all passes. */
static uint64_t find_loop_made_call(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	const struct pp_blocks *blocks = landmarks->blocks;
	uint32_t test = landmarks->graph->statements.items[ways->wanted].loop;

	if (!test || !pp_only_assigns(landmarks->graph, ways->wanted))
		return 0;
	PP_EACH(call, &blocks->pieces) {
		if (!call->calls ||
		    landmarks->ties[call - blocks->pieces.items].statement != ways->wanted)
			continue;

		uint32_t loop = blocks->items[call->block].loop;
		bool is_repeated = false;

		PP_EACH(piece, &blocks->pieces)
			is_repeated |=
				landmarks->ties[piece - blocks->pieces.items].statement == test &&
				blocks->items[piece->block].loop == loop &&
				pp_ends_pass(blocks, piece, loop);
		return is_repeated ? 0 : call->last->address;
	}
	return 0;
}

/*
 * The statement has no code, and calls that lead to it were copied out of a loop. A merged call
 * near them may be its own in one pass and another's in the next, even if it leaves the loop.
 */
static uint64_t find_merged_pass(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	const struct pp_pieces *pieces = &landmarks->blocks->pieces;

	for (size_t i = 0; i < pieces->count && !landmarks->presence[ways->wanted]; i++) {
		const struct pp_piece *piece = &pieces->items[i], *other;
		struct pp_tie tie = landmarks->ties[i];

		if (piece->calls && tie.is_own && tie.statement != PP_NO_STATEMENT &&
		    ways->leads_to_wanted[tie.statement] &&
		    !landmarks->blocks->items[piece->block].loop &&
		    (tie.statement > ways->wanted ||
		     landmarks->graph->statements.items[tie.statement].loop) &&
		    count_copies(pieces, i) && (other = find_other_pass(ways, i)) &&
		    !other->row->line)
			return other->last->address;
	}
	return 0;
}

/* It has no code, and no loop is left of its own: a pass may run it by conditional moves. */
static uint64_t find_bare_in_unrolled(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	const struct pp_statement *all = landmarks->graph->statements.items;

	if (landmarks->presence[ways->wanted] || !has_fixed_count(ways))
		return 0;
	PP_EACH(piece, &landmarks->blocks->pieces) {
		uint32_t statement =
			landmarks->ties[piece - landmarks->blocks->pieces.items].statement;

		if (statement != PP_NO_STATEMENT && all[statement].loop == all[ways->wanted].loop &&
		    !landmarks->blocks->items[piece->block].loop && pp_is_fixed(piece))
			return piece->last->address;
	}
	return 0;
}

uint64_t pp_find_lost_pass(const struct pp_ways *ways)
{
	bool has_markers = ways->landmarks->body->has_markers;
	uint64_t found = 0;

	if (is_repeated(ways) && has_markers)
		found = find_skipped_marker(ways) ?: find_collapsed_loop(ways) ?: find_lone_marker(ways);
	else if (is_repeated(ways))
		found = find_unmarked_loss(ways) ?: find_loop_made_call(ways);
	return found || has_markers ? found : find_merged_pass(ways) ?: find_bare_in_unrolled(ways);
}
