/* Chooses code on a statement's legs that runs just when the statement does. */
#include "site/legs.h"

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

static int try_places(const struct chooser *chooser, enum preference preference,
		      struct pp_addresses *out, struct pp_error *err)
{
	const struct pp_pieces *pieces = &chooser->landmarks->blocks->pieces;

	PP_EACH(leg, &chooser->runs->legs) {
		const uint32_t *piece = place_on(chooser, leg, preference);

		if (piece && pp_vec_push(out, pieces->items[*piece].address, err))
			return -1;
	}
	pp_addresses_normalize(out);
	if (pp_traffic_at(chooser->landmarks->blocks, chooser->traffic, out) !=
	    chooser->runs->count)
		out->count = 0;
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
	return 0;
}
