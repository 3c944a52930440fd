#include "site/ways.h"

static const struct pp_statement *statement_of(const struct pp_ways *ways, uint32_t index)
{
	return &ways->landmarks->graph->statements.items[index];
}

/* Where the size is known, a call that the statement makes elsewhere becomes a few stores. */
static bool is_expanded(const struct pp_ways *ways, uint32_t statement)
{
	const struct pp_source_graph *graph = ways->landmarks->graph;

	return (ways->landmarks->presence[statement] & (PP_HAS_CALL | PP_HAS_STORE)) ==
		       PP_HAS_STORE &&
	       (pp_opens_with(graph, statement, "memcpy") ||
		pp_opens_with(graph, statement, "memmove") ||
		pp_opens_with(graph, statement, "memset"));
}

/* No compiler drops a call from a path that makes it, though it may lift its marker away. */
unsigned pp_cost_of(const struct pp_ways *ways, uint32_t statement)
{
	unsigned presence = ways->landmarks->presence[statement];

	if (statement == PP_CALLER ||
	    ((ways->anywhere[statement] & (PP_HAS_CALL | PP_HAS_BRANCH)) == PP_HAS_CALL &&
	     !(presence & PP_HAS_LIFTED_MARKER) && !is_expanded(ways, statement)))
		return PP_FAR;
	return !!(presence & PP_HAS_LANDMARK);
}

static int compare_names(const void *a, const void *b)
{
	return pp_compare_tokens(a, b);
}

int pp_mark_named_like_calls(const struct pp_source_graph *graph, uint8_t *anywhere,
			     struct pp_error *err)
{
	const struct pp_statement *all = graph->statements.items;
	PP_AUTO_VEC struct pp_tokens called = { 0 };

	for (size_t i = 0; i < graph->statements.count; i++)
		if (all[i].may_jump &&
		    (anywhere[i] & (PP_HAS_CALL | PP_HAS_BRANCH)) == PP_HAS_CALL &&
		    pp_vec_push(&called, graph->tokens.items[all[i].first_token], err))
			return -1;
	pp_vec_sort(&called, compare_names);
	for (size_t i = 0; i < graph->statements.count && called.count; i++)
		if (all[i].may_jump && all[i].kind == PP_SIMPLE && !(anywhere[i] & PP_HAS_BRANCH) &&
		    bsearch(&graph->tokens.items[all[i].first_token], called.items, called.count,
			    sizeof(*called.items), compare_names))
			anywhere[i] |= PP_IS_NAMED_LIKE_CALL;
	return 0;
}

/* What calls and does not branch is a plain call, though it looks like a macro. */
bool pp_may_jump(const struct pp_ways *ways, uint32_t statement)
{
	return statement_of(ways, statement)->may_jump && pp_cost_of(ways, statement) < PP_FAR &&
	       !(ways->anywhere[statement] & PP_IS_NAMED_LIKE_CALL);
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

uint32_t pp_straight_neighbour(const struct pp_source_graph *graph, uint32_t statement,
			       enum pp_side side)
{
	const struct pp_statement *at = &graph->statements.items[statement];
	const struct pp_edges *on = side == PP_AFTER ? &at->successors : &at->predecessors;

	if (on->count != 1 || on->items[0] == PP_CALLER)
		return PP_NO_STATEMENT;
	at = &graph->statements.items[on->items[0]];
	return (side == PP_AFTER ? at->predecessors : at->successors).count == 1 ? on->items[0]
										 : PP_NO_STATEMENT;
}

static void mark_side(struct pp_ways *ways, enum pp_side side)
{
	uint32_t at = ways->wanted;

	while ((at = pp_straight_neighbour(ways->landmarks->graph, at, side)) != PP_NO_STATEMENT &&
	       !ways->sides[at])
		ways->sides[at] = side;
}

/* Marks those that the wanted one leads to within a call, or those that lead to it. */
static int mark_linked(struct pp_ways *ways, bool is_forward, bool *is_linked)
{
	struct pp_indexes *pending = &ways->pending;

	pending->count = 0;
	for (uint32_t at = ways->wanted;; at = pending->items[--pending->count]) {
		const struct pp_statement *statement = statement_of(ways, at);

		PP_EACH(next, is_forward ? &statement->successors : &statement->predecessors) {
			if (!is_linked[*next] && *next != PP_CALLER &&
			    pp_vec_push(pending, *next, ways->err))
				return -1;
			is_linked[*next] = true;
		}
		if (!pending->count)
			return 0;
	}
}

int pp_ways_init(const struct pp_landmarks *landmarks, const uint8_t *anywhere, uint32_t wanted,
		 struct pp_ways *out, struct pp_error *err)
{
	uint8_t **distances[] = { &out->before, &out->after, &out->before_exit, &out->around };
	size_t count = landmarks->graph->statements.count;

	*out = (struct pp_ways){ landmarks,
				 anywhere,
				 wanted,
				 calloc(count, 1),
				 .around_from = PP_NO_STATEMENT,
				 .leads_to_wanted = calloc(count, sizeof(bool)),
				 .follows_wanted = calloc(count, sizeof(bool)),
				 .err = err };
	for (size_t i = 0; i < PP_COUNT(distances); i++) {
		*distances[i] = malloc(count);
		if (!*distances[i] || !out->sides || !out->leads_to_wanted || !out->follows_wanted)
			return pp_fail_no_memory(err);
		memset(*distances[i], PP_FAR, count);
	}
	out->sides[wanted] = PP_ITSELF;
	mark_side(out, PP_BEFORE);
	mark_side(out, PP_AFTER);
	for (size_t i = 0; i < count; i++)
		out->beside |= out->sides[i] ? landmarks->presence[i] : 0;
	if (mark_linked(out, false, out->leads_to_wanted) ||
	    mark_linked(out, true, out->follows_wanted))
		return -1;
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
	free(ways->leads_to_wanted);
	free(ways->follows_wanted);
	pp_vec_fini(&ways->pending);
	pp_vec_fini(&ways->reached);
}

bool pp_must_lead_to_wanted(const struct pp_ways *ways, uint32_t at)
{
	for (int steps = 0; steps < PP_FAR; steps++) {
		const struct pp_edges *next = &statement_of(ways, at)->successors;

		if (next->count != 1 || next->items[0] == PP_CALLER || pp_may_jump(ways, at))
			return false;
		at = next->items[0];
		if (at == ways->wanted)
			return true;
	}
	return false;
}

bool pp_falls_into_case(const struct pp_ways *ways)
{
	for (uint32_t at = ways->wanted;;) {
		const struct pp_edges *next = &statement_of(ways, at)->successors;

		if (next->count != 1)
			return false;
		at = next->items[0];
		if (ways->sides[at] != PP_AFTER)
			return statement_of(ways, at)->kind == PP_CASE;
	}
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

bool pp_has_vanished_twin(const struct pp_ways *ways)
{
	const struct pp_source_graph *graph = ways->landmarks->graph;
	const uint8_t *presence = ways->landmarks->presence;
	uint32_t own = ways->wanted;

	/* Labels and jumps are all alike, so the statement beside one speaks for it. */
	while (statement_of(ways, own)->kind != PP_SIMPLE &&
	       statement_of(ways, own)->kind != PP_TEST) {
		const struct pp_statement *at = statement_of(ways, own);
		enum pp_side side =
			statement_of(ways, ways->wanted)->kind >= PP_CASE ? PP_AFTER : PP_BEFORE;
		const struct pp_edges *on = side == PP_AFTER ? &at->successors : &at->predecessors;

		if (on->count != 1 || ways->sides[on->items[0]] != side)
			return false;
		own = on->items[0];
	}
	for (uint32_t i = 0; i < graph->statements.count && presence[own]; i++)
		if (!presence[i] && pp_are_twins(graph, own, i))
			return true;
	return false;
}

/* Whether straight-line source with no code leads from there out of the function. */
static bool is_bare_exit(const struct pp_ways *ways, uint32_t at)
{
	for (int steps = 0; at != PP_CALLER; steps++) {
		const struct pp_statement *statement = statement_of(ways, at);

		if (steps == PP_FAR || statement->successors.count != 1 ||
		    pp_cost_of(ways, at) == PP_FAR ||
		    (statement->kind != PP_CLOSING_BRACE &&
		     (ways->landmarks->presence[at] & PP_HAS_CODE)))
			return false;
		at = statement->successors.items[0];
	}
	return true;
}

bool pp_opens_early_exit(const struct pp_ways *ways)
{
	uint32_t first = ways->wanted;
	const struct pp_edges *next = &statement_of(ways, first)->successors;

	while (!pp_cost_of(ways, first) && next->count == 1 &&
	       ways->sides[next->items[0]] == PP_AFTER) {
		first = next->items[0];
		next = &statement_of(ways, first)->successors;
	}
	if (ways->before[PP_CALLER] || next->count < 2 ||
	    (ways->beside & (PP_HAS_CALL | PP_HAS_STORE)) ||
	    !(ways->landmarks->presence[first] & PP_HAS_BRANCH))
		return false;
	PP_EACH(way, next)
		if (is_bare_exit(ways, *way))
			return true;
	return false;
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

/* The jump that is all of an `if`'s body, or PP_NO_STATEMENT. */
static uint32_t guarded_jump(const struct pp_ways *ways, uint32_t test)
{
	const struct pp_edges *next = &statement_of(ways, test)->successors;

	return statement_of(ways, test)->kind == PP_TEST && next->count == 2 &&
			       statement_of(ways, next->items[0])->kind == PP_JUMP
		       ? next->items[0]
		       : PP_NO_STATEMENT;
}

bool pp_has_combined_test(const struct pp_ways *ways)
{
	const struct pp_landmarks *landmarks = ways->landmarks;

	for (uint32_t first = 1; first < landmarks->graph->statements.count; first++) {
		uint32_t jump = guarded_jump(ways, first);

		if (jump == PP_NO_STATEMENT)
			continue;

		const struct pp_statement *join =
			statement_of(ways, statement_of(ways, first)->successors.items[1]);
		uint32_t second = join->kind == PP_JOIN && join->successors.count == 1
					  ? join->successors.items[0]
					  : statement_of(ways, first)->successors.items[1];
		uint32_t twin = guarded_jump(ways, second);

		if (twin != PP_NO_STATEMENT &&
		    (ways->wanted == jump || ways->wanted == second || ways->wanted == twin) &&
		    !(landmarks->presence[first] & landmarks->presence[second] & PP_HAS_BRANCH) &&
		    pp_are_twins(landmarks->graph, jump, twin))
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

/* The next marker of the function in the block of this one, short of any call; or NULL. */
static const struct pp_piece *marker_beside(const struct pp_ways *ways,
					    const struct pp_piece *marker, int step)
{
	const struct pp_landmarks *landmarks = ways->landmarks;
	const struct pp_pieces *pieces = &landmarks->blocks->pieces;

	for (size_t i = marker - pieces->items + step;
	     i < pieces->count && pieces->items[i].block == marker->block &&
	     !pieces->items[i].calls;
	     i += step) {
		struct pp_tie tie = landmarks->ties[i];

		if (!pieces->items[i].is_marker)
			continue;
		if (tie.statement == PP_CALLER ||
		    pp_same_line(pieces->items[i].row, &landmarks->first->declared))
			break;
		if (tie.is_own && tie.is_landmark)
			return &pieces->items[i];
	}
	return NULL;
}

uint64_t pp_find_other_side(const struct pp_ways *ways)
{
	const struct pp_pieces *pieces = &ways->landmarks->blocks->pieces;
	const struct pp_tie *ties = ways->landmarks->ties;

	PP_EACH(piece, pieces) {
		struct pp_tie tie = ties[piece - pieces->items];

		if (!tie.is_landmark || tie.statement != ways->wanted)
			continue;
		for (int step = -1; step <= 1; step += 2)
			for (const struct pp_piece *other = piece;
			     (other = marker_beside(ways, other, step));) {
				uint32_t statement = ties[other - pieces->items].statement;

				if (statement == ways->wanted)
					break;
				if (!ways->leads_to_wanted[statement] &&
				    !ways->follows_wanted[statement])
					return piece->address;
			}
	}
	return 0;
}
