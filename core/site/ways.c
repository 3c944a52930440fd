#include "site/ways.h"

static const struct pp_statement *statement_of(const struct pp_ways *ways, uint32_t index)
{
	return &ways->landmarks->graph->statements.items[index];
}

/* No compiler drops a call from a path that makes it. */
unsigned pp_cost_of(const struct pp_ways *ways, uint32_t statement)
{
	if (statement == PP_CALLER ||
	    (ways->anywhere[statement] & (PP_HAS_CALL | PP_HAS_BRANCH)) == PP_HAS_CALL)
		return PP_FAR;
	return !!(ways->landmarks->presence[statement] & PP_HAS_LANDMARK);
}

/* What calls and does not branch is a plain call, though it looks like a macro. */
bool pp_may_jump(const struct pp_ways *ways, uint32_t statement)
{
	return statement_of(ways, statement)->may_jump && pp_cost_of(ways, statement) < PP_FAR;
}

/* Lowers `distances` for the ways from `start`, which end at `barrier`. */
static int measure(struct pp_ways *ways, uint32_t start, bool is_forward, uint32_t barrier,
		   uint8_t *distances)
{
	struct pp_indexes *pending = &ways->pending;
	size_t done = pending->count = 0;
	unsigned distance = 0;

	for (uint32_t at = start;;) {
		const struct pp_statement *statement = statement_of(ways, at);

		PP_EACH(next, is_forward ? &statement->successors : &statement->predecessors) {
			if (distance >= distances[*next])
				continue;
			distances[*next] = distance;
			if (pp_vec_push(&ways->reached, *next, ways->err) ||
			    (*next != barrier && pp_vec_push(pending, *next, ways->err)))
				return -1;
		}
		if (done == pending->count)
			return 0;
		at = pending->items[done++];
		distance = distances[at] + pp_cost_of(ways, at);
	}
}

int pp_measure_around(struct pp_ways *ways, uint32_t from)
{
	if (ways->around_from == from)
		return 0;
	ways->around_from = from;
	while (ways->reached.count)
		ways->around[ways->reached.items[--ways->reached.count]] = PP_FAR;
	return measure(ways, from, true, ways->wanted, ways->around);
}

static void mark_side(struct pp_ways *ways, enum pp_side side)
{
	for (const struct pp_statement *at = statement_of(ways, ways->wanted);;) {
		const struct pp_edges *on = side == PP_AFTER ? &at->successors : &at->predecessors;

		if (on->count != 1 || on->items[0] == PP_CALLER || ways->sides[on->items[0]])
			return;
		at = statement_of(ways, on->items[0]);
		if ((side == PP_AFTER ? at->predecessors : at->successors).count != 1)
			return;
		ways->sides[on->items[0]] = side;
	}
}

int pp_ways_init(const struct pp_landmarks *landmarks, const uint8_t *anywhere, uint32_t wanted,
		 struct pp_ways *out, struct pp_error *err)
{
	uint8_t **distances[] = { &out->before, &out->after, &out->before_exit, &out->around };
	size_t count = landmarks->graph->statements.count;

	*out = (struct pp_ways){
		landmarks, anywhere, wanted, calloc(count, 1), .around_from = PP_NO_STATEMENT,
		.err = err
	};
	for (size_t i = 0; i < PP_COUNT(distances); i++) {
		*distances[i] = malloc(count);
		if (!*distances[i] || !out->sides)
			return pp_fail_no_memory(err);
		memset(*distances[i], PP_FAR, count);
	}
	out->sides[wanted] = PP_ITSELF;
	mark_side(out, PP_BEFORE);
	mark_side(out, PP_AFTER);
	return measure(out, wanted, false, wanted, out->before) ?:
	       measure(out, wanted, true, wanted, out->after)   ?:
	       measure(out, PP_CALLER, false, PP_CALLER, out->before_exit);
}

void pp_ways_fini(struct pp_ways *ways)
{
	free(ways->sides);
	free(ways->before);
	free(ways->after);
	free(ways->before_exit);
	free(ways->around);
	pp_vec_fini(&ways->pending);
	pp_vec_fini(&ways->reached);
}

bool pp_leads_to_lost_twin(const struct pp_ways *ways, uint32_t kept)
{
	PP_EACH(other, &ways->reached)
		if (*other != PP_CALLER && !ways->around[*other] &&
		    !(ways->landmarks->presence[*other] & PP_HAS_LANDMARK) &&
		    statement_of(ways, *other)->kind == statement_of(ways, kept)->kind)
			return true;
	return false;
}

int pp_leads_to_wanted(struct pp_ways *ways, uint32_t from)
{
	PP_AUTO_FREE bool *is_seen = calloc(ways->landmarks->graph->statements.count, sizeof(bool));
	struct pp_indexes *pending = &ways->pending;

	if (!is_seen)
		return pp_fail_no_memory(ways->err);
	is_seen[PP_CALLER] = true;
	for (pending->count = 0;; from = pending->items[--pending->count]) {
		PP_EACH(next, &statement_of(ways, from)->successors) {
			if (!is_seen[*next] && pp_vec_push(pending, *next, ways->err))
				return -1;
			is_seen[*next] = true;
		}
		if (is_seen[ways->wanted] || !pending->count)
			return is_seen[ways->wanted];
	}
}

bool pp_follows_lost_test(const struct pp_ways *ways)
{
	for (uint32_t i = 1; i < ways->landmarks->graph->statements.count; i++) {
		const struct pp_statement *test = statement_of(ways, i);

		if (ways->before[i] || test->kind != PP_TEST ||
		    ways->landmarks->presence[i] != PP_HAS_CODE)
			continue;
		PP_EACH(next, &test->successors)
			if (*next != ways->wanted &&
			    (ways->before[*next] || pp_cost_of(ways, *next)))
				return true;
	}
	return false;
}

bool pp_is_under_branchless_test(const struct pp_ways *ways)
{
	for (uint32_t i = 1; i < ways->landmarks->graph->statements.count; i++) {
		const struct pp_statement *test = statement_of(ways, i);

		if (test->kind != PP_TEST || ways->sides[i] ||
		    (ways->landmarks->presence[i] & (PP_HAS_LANDMARK | PP_HAS_BRANCH)) !=
			    PP_HAS_LANDMARK)
			continue;
		PP_EACH(next, &test->successors)
			if (ways->sides[*next] &&
			    statement_of(ways, *next)->predecessors.count == 1)
				return true;
	}
	return false;
}
