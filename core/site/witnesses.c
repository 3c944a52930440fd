#include "site/witnesses.h"

#include "site/runs.h"

enum {
	MAX_EFFECTS = 64 /* of one kind, in one statement */
};

static uint32_t neighbour_of(const struct pp_counted *counted, uint32_t index, enum pp_side side)
{
	return pp_straight_neighbour(counted->landmarks->graph, index, side);
}

enum effect {
	CALL,
	STORE,
	BRANCH,
	MARKER,
};

static bool has_effect(const struct pp_piece *piece, enum effect effect)
{
	return effect == CALL	  ? piece->calls
	       : effect == STORE  ? piece->traits & PP_TRAIT_STORE
	       : effect == BRANCH ? piece->branches
				  : piece->is_marker;
}

struct effects {
	const struct pp_piece *pieces[MAX_EFFECTS];
	size_t count; /* 0 if there are more */
};

static void find_effects(const struct pp_landmarks *landmarks, uint32_t statement,
			 enum effect effect, struct effects *out)
{
	out->count = 0;
	PP_EACH(piece, &landmarks->blocks->pieces) {
		struct pp_tie tie = landmarks->ties[piece - landmarks->blocks->pieces.items];

		if (tie.statement != statement || !tie.is_own || !has_effect(piece, effect))
			continue;
		if (out->count == MAX_EFFECTS) {
			out->count = 0;
			return;
		}
		out->pieces[out->count++] = piece;
	}
}

/* Whether those of one position, or all of them, have the count. */
static bool sum_to(const struct pp_counted *counted, const struct effects *effects)
{
	const struct pp_piece *const *pieces = effects->pieces;
	const uint32_t *through = counted->traffic->through;
	uint32_t count = counted->runs->count, all = 0;

	for (size_t i = 0; i < effects->count; i++) {
		uint32_t alike = 0, block = 0;

		for (size_t j = 0; j < effects->count; j++) {
			if (pieces[j]->block == block ||
			    !pp_same_position(pieces[i]->row, pieces[j]->row))
				continue;
			block = pieces[j]->block;
			alike = pp_traffic_add(alike, through[block]);
		}
		if (alike == count)
			return true;
		all = pp_traffic_add(all, through[pieces[i]->block]);
	}
	return all == count;
}

static bool may_have_count(const struct pp_counted *counted, const struct effects *effects)
{
	for (size_t i = 0; i < effects->count; i++)
		if (counted->traffic->through[effects->pieces[i]->block] == counted->runs->count)
			return true;
	return sum_to(counted, effects);
}

/* Each run of a statement with no choice in it makes all its calls and stores. */
static bool has_inner_choice(const struct pp_counted *counted, uint32_t statement)
{
	return pp_has_choice(counted->landmarks->graph, statement) ||
	       (counted->landmarks->graph->statements.items[statement].kind == PP_SIMPLE &&
		(counted->anywhere[statement] & PP_HAS_BRANCH));
}

struct testimony {
	bool agrees;
	uint64_t against; /* the address of a call or store that counts, or 0 */
};

static void hear(const struct pp_counted *counted, uint32_t statement, struct testimony *out)
{
	const struct pp_landmarks *landmarks = counted->landmarks;
	struct effects found;

	if (!(landmarks->presence[statement] & (PP_HAS_CALL | PP_HAS_STORE | PP_HAS_BRANCH)) ||
	    has_inner_choice(counted, statement))
		return;
	for (int effect = 0; effect <= BRANCH; effect++) {
		/* Without markers, calls are the landmarks that gave the count. */
		bool weighs = landmarks->body->has_markers
				      ? statement == counted->runs->statement && effect != BRANCH
				      : effect == STORE;

		find_effects(landmarks, statement, effect, &found);
		if (!found.count)
			continue;
		if (may_have_count(counted, &found))
			out->agrees = true;
		else if (weighs)
			out->against = found.pieces[0]->address;
	}
}

/* Adds the statement's witnesses to `out`. False if one of its calls or stores speaks against. */
static bool add_witnesses(const struct pp_counted *counted, uint32_t statement, enum pp_side side,
			  unsigned *out)
{
	static const unsigned witnesses[][BRANCH + 1] = {
		[PP_BEFORE] = { [STORE] = PP_STORE_OR_BRANCH },
		[PP_ITSELF] = { PP_OWN_EFFECT, PP_OWN_EFFECT | PP_STORE_OR_BRANCH,
				PP_OWN_BRANCH | PP_STORE_OR_BRANCH },
		[PP_AFTER] = { PP_LATER_EFFECT, PP_LATER_EFFECT | PP_STORE_OR_BRANCH,
			       PP_STORE_OR_BRANCH },
	};
	struct effects found;

	if (!(counted->landmarks->presence[statement] &
	      (PP_HAS_CALL | PP_HAS_STORE | PP_HAS_BRANCH)))
		return true;
	for (int effect = 0; effect <= BRANCH; effect++) {
		find_effects(counted->landmarks, statement, effect, &found);
		if (found.count && sum_to(counted, &found))
			*out |= witnesses[side][effect];
		else if (found.count && effect != BRANCH && !has_inner_choice(counted, statement))
			return false;
	}
	return true;
}

static bool add_side(const struct pp_counted *counted, enum pp_side side, unsigned *out)
{
	uint32_t at = neighbour_of(counted, counted->runs->statement, side);

	for (int steps = 0; steps < PP_MAX_NEIGHBOURS && at != PP_NO_STATEMENT; steps++) {
		if (!add_witnesses(counted, at, side, out))
			return false;
		at = neighbour_of(counted, at, side);
	}
	return true;
}

unsigned pp_find_witnesses(const struct pp_counted *counted)
{
	unsigned found = 0;

	return counted->runs->count &&
			       add_witnesses(counted, counted->runs->statement, PP_ITSELF,
					     &found) &&
			       add_side(counted, PP_BEFORE, &found) &&
			       add_side(counted, PP_AFTER, &found)
		       ? found
		       : 0;
}

/*
 * Merged code is a tail. Another path may join a statement's own call just past the marker, and the
 * two then seem to agree. That marker would not agree with a later call or store too.
 */
static bool vouch_for_sites(const struct pp_counted *counted)
{
	bool has_markers = counted->landmarks->body->has_markers;
	bool has_effect = counted->witnesses & (PP_OWN_EFFECT | PP_LATER_EFFECT);

	switch (counted->runs->finding.kind) {
	case PP_RUNS_ARE_UNREAD:
		return counted->witnesses;
	case PP_FOUND_FOREIGN:
	case PP_FOUND_UNDECIDED:
		return has_markers && (counted->witnesses & PP_LATER_EFFECT);
	case PP_FOUND_BARE_LOOP:
		return !has_markers && has_effect;
	case PP_FOUND_COMBINED:
		return has_effect;
	default:
		return false;
	}
}

bool pp_witnesses_overrule(const struct pp_counted *counted)
{
	if (!counted->stand_ins)
		return vouch_for_sites(counted);
	return !counted->sites->count && counted->runs->finding.kind == PP_RUNS_ARE_UNREAD &&
	       (counted->witnesses & PP_STORE_OR_BRANCH);
}

static void hear_side(const struct pp_counted *counted, enum pp_side side, struct testimony *out)
{
	uint32_t at = neighbour_of(counted, counted->runs->statement, side);

	for (int steps = 0; !out->agrees && steps < PP_MAX_NEIGHBOURS && at != PP_NO_STATEMENT;
	     steps++) {
		hear(counted, at, out);
		at = neighbour_of(counted, at, side);
	}
}

/* Calls and stores are merged and moved too, so it is enough that one nearby has the count. */
static void check_against_effects(const struct pp_counted *counted, struct pp_finding *out)
{
	struct testimony testimony = { 0 };

	if (!counted->landmarks->body->has_markers && !counted->stand_ins)
		return;
	hear(counted, counted->runs->statement, &testimony);
	hear_side(counted, PP_BEFORE, &testimony);
	hear_side(counted, PP_AFTER, &testimony);
	if (testimony.against && !testimony.agrees)
		pp_note_finding(out, PP_FOUND_MISCOUNT, testimony.against);
}

/* A leg that skips a test may be another case's. A neighbour's markers then have another count. */
static void check_against_marker(const struct pp_counted *counted, enum pp_side side,
				 struct pp_finding *out)
{
	const struct pp_landmarks *landmarks = counted->landmarks;
	uint32_t own = counted->runs->statement, next = neighbour_of(counted, own, side);
	struct effects markers;

	if (!landmarks->body->has_markers || !counted->stand_ins ||
	    counted->runs->finding.kind != PP_RUNS_ARE_LIKELY || next == PP_NO_STATEMENT ||
	    (landmarks->presence[own] & PP_HAS_LANDMARK) ||
	    !(landmarks->presence[next] & PP_HAS_LANDMARK))
		return;
	find_effects(landmarks, next, MARKER, &markers);
	if (markers.count && !sum_to(counted, &markers))
		pp_note_finding(out, PP_FOUND_MISCOUNT, markers.pieces[0]->address);
}

void pp_check_against_witnesses(const struct pp_counted *counted, struct pp_finding *out)
{
	check_against_effects(counted, out);
	check_against_marker(counted, PP_BEFORE, out);
	check_against_marker(counted, PP_AFTER, out);
}
