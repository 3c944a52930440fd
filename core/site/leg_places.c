/* Chooses code on a statement's legs that runs just when the statement does. */
#include "site/legs.h"

enum {
	MAX_BLOCKS_BETWEEN = 24, /* a leg and a place that is not on it */
	MAX_LEGS_TO_GROUP = 256,
};

enum preference {
	OWN_CODE,
	LAST,
	FIRST,
	PREFERENCES
};

struct chooser {
	const struct pp_landmarks *landmarks;
	const struct pp_traffic *traffic;
	const struct pp_statement_runs *runs;
	uint32_t *owed; /* for each piece, the traffic of the legs that come to it */
};

static uint32_t traffic_of(const struct chooser *chooser, uint32_t piece)
{
	return chooser->traffic->through[chooser->landmarks->blocks->pieces.items[piece].block];
}

/* A piece of the leg that no other legs than the statement's come to; or NULL. */
static const uint32_t *place_on(const struct chooser *chooser, const struct pp_leg *leg,
				enum preference preference)
{
	const uint32_t *found = NULL, *pieces = chooser->runs->pieces.items;

	for (const uint32_t *piece = pieces + leg->first; piece < pieces + leg->end; piece++) {
		if (chooser->owed[*piece] != traffic_of(chooser, *piece))
			continue;
		found = piece;
		if (preference == FIRST ||
		    (preference == OWN_CODE &&
		     chooser->landmarks->ties[*piece].statement == chooser->runs->statement))
			break;
	}
	return found;
}

static void drop_unless_exact(const struct chooser *chooser, struct pp_addresses *places)
{
	pp_addresses_normalize(places);
	if (pp_traffic_at(chooser->landmarks->blocks, chooser->traffic, places) !=
	    chooser->runs->count)
		places->count = 0;
}

static int try_places(const struct chooser *chooser, enum preference preference,
		      struct pp_addresses *out, struct pp_error *err)
{
	const struct pp_pieces *pieces = &chooser->landmarks->blocks->pieces;

	PP_EACH(leg, &chooser->runs->legs) {
		const uint32_t *piece = place_on(chooser, leg, preference);

		if (piece && pp_vec_push(out, pieces->items[*piece].address, err))
			return -1;
	}
	drop_unless_exact(chooser, out);
	return 0;
}

/* The piece at that end of the leg; NULL if it has none, or a call may precede the statement. */
static const struct pp_piece *end_of(const struct chooser *chooser, const struct pp_leg *leg,
				     enum pp_side side)
{
	const struct pp_piece *pieces = chooser->landmarks->blocks->pieces.items;
	const uint32_t *path = chooser->runs->pieces.items;

	if (side == PP_AFTER && leg->first < leg->end)
		return &pieces[path[leg->end - 1]];
	for (size_t i = leg->first; i + 1 < leg->end; i++)
		if (pieces[path[i]].calls)
			return NULL;
	return leg->origin;
}

static bool has_call(const struct pp_piece *first, const struct pp_piece *end)
{
	while (first < end && !first->calls)
		first++;
	return first < end;
}

/* Whether all ways to that side come soon to `goal`, and pass no call and no loop. */
static bool leads_quietly(const struct pp_blocks *blocks, uint32_t from, uint32_t goal,
			  enum pp_side side)
{
	uint32_t reached[MAX_BLOCKS_BETWEEN] = { from };
	size_t count = 1;

	for (size_t done = 0; done < count; done++) {
		const struct pp_block *block = &blocks->items[reached[done]];

		PP_EACH(next, side == PP_BEFORE ? &block->predecessors : &block->successors) {
			const struct pp_block *other = &blocks->items[*next];
			size_t known = 0;

			if (side == PP_BEFORE ? *next >= reached[done] : *next <= reached[done])
				return false;
			while (known < count && reached[known] != *next)
				known++;
			if (*next == goal || known < count)
				continue;
			if (count == MAX_BLOCKS_BETWEEN ||
			    has_call(blocks->pieces.items + other->first_piece,
				     blocks->pieces.items + other->end_piece))
				return false;
			reached[count++] = *next;
		}
	}
	return true;
}

/* The piece of a block that every run of the leg passes, with nothing between that takes time. */
static const struct pp_piece *piece_beside(const struct chooser *chooser, const struct pp_leg *leg,
					   uint32_t index, enum pp_side side)
{
	const struct pp_blocks *blocks = chooser->landmarks->blocks;
	const struct pp_piece *end = end_of(chooser, leg, side), *pieces = blocks->pieces.items;

	if (!end || end->calls ||
	    !(side == PP_BEFORE ? pp_dominates : pp_post_dominates)(blocks, index, end->block))
		return NULL;
	if (index == end->block)
		return end;

	const struct pp_block *own = &blocks->items[end->block], *block = &blocks->items[index];

	if (block->first_piece == block->end_piece ||
	    !leads_quietly(blocks, end->block, index, side))
		return NULL;
	if (side == PP_AFTER)
		return has_call(end, pieces + own->end_piece) ? NULL : pieces + block->first_piece;
	return has_call(pieces + own->first_piece, end) || pieces[block->end_piece - 1].calls
		       ? NULL
		       : pieces + block->end_piece - 1;
}

/* Gives the leg, and those beside it, the nearest block to that side that only they account for. */
static void place_group(const struct chooser *chooser, const struct pp_leg *leg, enum pp_side side,
			const struct pp_piece **places)
{
	const struct pp_legs *legs = &chooser->runs->legs;
	const struct pp_block *blocks = chooser->landmarks->blocks->items;
	const struct pp_piece *end = end_of(chooser, leg, side), *place;

	for (uint32_t at = end ? end->block : 0;
	     at && (place = piece_beside(chooser, leg, at, side));
	     at = (side == PP_BEFORE ? blocks[at].dominator : blocks[at].post_dominator).parent) {
		uint32_t sum = 0;

		PP_EACH(other, legs)
			if (piece_beside(chooser, other, at, side))
				sum = pp_traffic_add(sum, other->count);
		if (sum != chooser->traffic->through[at])
			continue;
		PP_EACH(other, legs)
			if (piece_beside(chooser, other, at, side))
				places[other - legs->items] = place;
		return;
	}
}

/*
 * A leg may be just one way of a branch to a join, with no instruction of its own. If the other
 * ways run the statement too, the code ahead of that branch runs as often, or that past the join.
 */
static int try_groups(const struct chooser *chooser, struct pp_addresses *out, struct pp_error *err)
{
	const struct pp_legs *legs = &chooser->runs->legs;
	const struct pp_piece *places[MAX_LEGS_TO_GROUP] = { 0 };

	if (legs->count > MAX_LEGS_TO_GROUP)
		return 0;
	PP_EACH(leg, legs) {
		const uint32_t *piece = place_on(chooser, leg, LAST);

		places[leg - legs->items] =
			piece ? &chooser->landmarks->blocks->pieces.items[*piece] : NULL;
	}
	for (size_t i = 0; i < legs->count; i++) {
		if (!places[i])
			place_group(chooser, &legs->items[i], PP_AFTER, places);
		if (!places[i])
			place_group(chooser, &legs->items[i], PP_BEFORE, places);
		if (!places[i])
			return 0;
	}
	for (size_t i = 0; i < legs->count; i++)
		if (pp_vec_push(out, places[i]->address, err))
			return -1;
	drop_unless_exact(chooser, out);
	return 0;
}

int pp_place_on_legs(const struct pp_landmarks *landmarks, const struct pp_traffic *traffic,
		     const struct pp_statement_runs *runs, struct pp_addresses *out,
		     struct pp_error *err)
{
	PP_AUTO_FREE uint32_t *owed = calloc(landmarks->blocks->pieces.count + 1, sizeof(*owed));
	struct chooser chooser = { landmarks, traffic, runs, owed };

	if (!owed)
		return pp_fail_no_memory(err);
	PP_EACH(leg, &runs->legs)
		for (size_t i = leg->first; i < leg->end; i++)
			owed[runs->pieces.items[i]] =
				pp_traffic_add(owed[runs->pieces.items[i]], leg->count);
	for (int preference = 0; preference < PREFERENCES && !out->count; preference++)
		if (try_places(&chooser, preference, out, err))
			return -1;
	return out->count ? 0 : try_groups(&chooser, out, err);
}
