/* Whether one leg runs the wanted statement, and the signs that the source cannot tell. */
#include <sys/param.h>

#include "site/counter.h"
#include "site/runs.h"

enum passing {
	MISSES,
	PASSES,
	MAY_PASS,
};

static bool is_lifted(const struct pp_counter *counter)
{
	return counter->ways.beside & PP_HAS_LIFTED_MARKER;
}

static bool has_piece_of(const struct pp_counter *counter, uint32_t statement)
{
	PP_EACH(index, &counter->path)
		if (counter->landmarks->ties[*index].statement == statement)
			return true;
	return false;
}

/* The wanted statement has no marker, and is counted by that of this one, which leads to it. */
static bool stands_for_wanted(const struct pp_counter *counter, uint32_t statement)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers && statement != PP_CALLER &&
	       !(counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       !ways->before[statement] && pp_must_lead_to_wanted(ways, statement);
}

/* LLVM may repeat a test after later calls, to choose a value there. That looks like a new start.
 */
static bool is_tested_again(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;
	const struct pp_piece *end = pp_end_piece(counter);

	if (to != ways->wanted || from == PP_NO_STATEMENT || from == PP_CALLER ||
	    counter->landmarks->is_inlined || !end->branches || !counter->origin_piece ||
	    !counter->origin_piece->calls || !ways->follows_wanted[from] ||
	    ways->leads_to_wanted[from])
		return false;
	PP_EACH(piece, &counter->blocks->pieces)
		if (piece != end && pp_look_alike(piece, end) &&
		    pp_dominates(counter->blocks, piece->block, end->block))
			return true;
	return false;
}

/* The source has no such way, so code was merged or a macro jumps. */
static void judge_foreign(struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;
	bool is_known = from != PP_NO_STATEMENT;
	/* A leg that avoids its straight-line source would have met any landmark with a line. */
	bool is_apart = !ways->sides[to] && !(is_known && ways->sides[from]);
	bool is_marked = ((is_apart ? ways->beside : counter->landmarks->presence[ways->wanted]) &
			  PP_HAS_LANDMARK) &&
			 !((ways->beside & PP_HAS_CALL) && pp_has_merged_call(counter));
	/* A loop-invariant test may be lifted far ahead, and then runs once for all passes. */
	bool has_left_loop = to == ways->wanted && pp_statement_of(counter, to)->loop &&
			     !counter->blocks->items[pp_end_piece(counter)->block].loop;
	bool may_be_between = (is_known && !ways->before[from]) || !ways->after[to];

	if (to == ways->wanted || (!is_marked && may_be_between) || stands_for_wanted(counter, to))
		/* A call stays where the source has it, even if the code around it was merged. */
		pp_leg_finds(counter,
			     counter->landmarks->body->has_markers || has_left_loop ||
					     is_tested_again(counter, from, to)
				     ? PP_FOUND_FOREIGN
				     : PP_RUNS_ARE_UNREAD,
			     pp_origin_address(counter));
}

/* A statement may have many landmarks. Two at one position may also be passes of its loop. */
static void judge_repeat(struct pp_counter *counter, uint32_t statement, unsigned through)
{
	const struct pp_piece *end = pp_end_piece(counter);

	/* A switch may test its cases one by one. */
	if (through && end != counter->origin_piece &&
	    pp_opens_with(counter->landmarks->graph, statement, "switch"))
		return;
	if (!through || (through == 1 && !pp_statement_of(counter, statement)->may_jump &&
			 (end->is_marker ? end == counter->origin_piece
					 : pp_look_alike(counter->origin_piece, end))))
		pp_leg_finds(counter, PP_FOUND_BARE_LOOP, pp_origin_address(counter));
}

/* LLVM merges the equal ends of two inlined instances, and gives that code to the caller. */
static void check_torn(struct pp_counter *counter, uint32_t from, uint32_t to)
{
	if (to == PP_CALLER && counter->landmarks->is_inlined &&
	    counter->landmarks->first->next_alike && !counter->landmarks->body->has_markers &&
	    counter->ways.before_exit[from] > PP_MOST_SKIPPED &&
	    counter->ways.leads_to_wanted[from] &&
	    !(pp_statement_of(counter, from)->may_jump && counter->origin_piece->branches))
		pp_leg_finds(counter, PP_FOUND_TORN, pp_origin_address(counter));
}

/* Whether the leg, which starts at a landmark, passes no branch before its end. */
static bool is_straight(const struct pp_counter *counter)
{
	for (size_t i = 0; i + 1 < counter->path.count; i++)
		if (counter->blocks->pieces.items[counter->path.items[i]].branches)
			return false;
	return !counter->origin_piece->branches;
}

/* GCC may copy markers: the code goes back in straight-line source, over the wanted statement. */
static bool marks_again(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const uint8_t *sides = counter->ways.sides;

	return sides[from] >= PP_ITSELF && sides[to] == PP_BEFORE && is_straight(counter);
}

/*
 * GCC merges equal tails, and the markers that are left then seem to follow another test. It also
 * lifts markers above a branch, and they then seem to lead to both of its sides.
 */
static void judge_markers(struct pp_counter *counter, uint32_t from, uint32_t to, unsigned skipped)
{
	bool is_far = skipped > PP_MOST_SKIPPED, is_itself = counter->ways.sides[to] == PP_ITSELF;
	bool enters =
		is_itself || (counter->ways.sides[to] == PP_BEFORE && !counter->ways.sides[from]);
	bool leaves = counter->ways.sides[from] == PP_AFTER && counter->ways.after[from] < PP_FAR &&
		      !counter->ways.sides[to] && !pp_may_jump(&counter->ways, from);

	counter->skips_beside |= skipped && counter->origin_piece &&
				 counter->origin_piece->block == pp_end_piece(counter)->block &&
				 !counter->ways.sides[from] != !counter->ways.sides[to];
	if (is_far && marks_again(counter, from, to))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, pp_origin_address(counter));
	else if (enters && skipped && (is_itself || is_far) &&
		 pp_leads_to_lost_twin(&counter->ways, to))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, pp_origin_address(counter));
	else if (is_far && (enters || leaves))
		pp_leg_finds(counter, PP_RUNS_ARE_UNREAD, pp_origin_address(counter));
}

/* If the leg is none of the source's, it brings another function's runs into merged code. */
static bool enters_ahead(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	return counter->landmarks->body->has_markers && from == PP_CALLER && to != PP_CALLER &&
	       counter->ways.leads_to_wanted[to];
}

/* Returns and other jumps share their code, and the marker of one then stands for them all. */
static bool ends_in_shared_jump(const struct pp_counter *counter, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers &&
	       pp_statement_of(counter, to)->kind == PP_JUMP && to != ways->wanted &&
	       (counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       pp_leads_to_lost_twin(ways, to);
}

/*
 * The wanted test is the `else` of the leg's origin. A leg past it may be that of the first test's
 * body, unless the body's code is elsewhere.
 */
static bool may_skip_else_if(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_statement *test = pp_statement_of(counter, from);
	const struct pp_edges *next = &test->successors;

	if (test->kind != PP_TEST || next->count != 2 || next->items[1] != counter->ways.wanted ||
	    pp_statement_of(counter, counter->ways.wanted)->kind != PP_TEST ||
	    next->items[0] == to || pp_statement_of(counter, next->items[0])->kind != PP_SIMPLE)
		return false;
	return !has_piece_of(counter, next->items[0]);
}

/* The leg may start towards the wanted statement, has code of it, and ends right after it. */
static bool passes_its_code(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	if (!counter->landmarks->body->has_markers ||
	    counter->ways.before[from] > PP_MOST_SKIPPED || counter->ways.sides[to] != PP_AFTER)
		return false;
	return has_piece_of(counter, counter->ways.wanted);
}

/*
 * Whether the source must have gone through the wanted statement on a leg that it cannot otherwise
 * explain. Within a block, landmarks may merely have been reordered.
 */
static bool is_bound_to_pass(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->origin_piece && from != PP_CALLER && from != ways->wanted &&
	       (counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       (pp_must_lead_to_wanted(ways, from) || passes_its_code(counter, from, to)) &&
	       (to == PP_CALLER || !pp_must_lead_to_wanted(ways, to)) &&
	       !pp_is_marked_in(counter, counter->origin_piece) &&
	       !pp_is_marked_in(counter, pp_end_piece(counter));
}

/* Jump threading skips tests. A leg that makes no store has not run a statement that has one. */
static bool skips_store(const struct pp_counter *counter, uint32_t from)
{
	const struct pp_ways *ways = &counter->ways;
	const struct pp_edges *before = &pp_statement_of(counter, ways->wanted)->predecessors;
	unsigned wanted = PP_HAS_LANDMARK | PP_HAS_STORE;

	if (ways->sides[from] || before->count != 1 || ways->sides[before->items[0]] != PP_BEFORE ||
	    (counter->landmarks->presence[before->items[0]] & wanted) != wanted)
		return false;
	if (counter->origin_piece && (counter->origin_piece->traits & PP_TRAIT_STORE))
		return false;
	for (size_t i = 0; i + 1 < counter->path.count; i++)
		if (counter->blocks->pieces.items[counter->path.items[i]].traits & PP_TRAIT_STORE)
			return false;
	return true;
}

/* The source goes on to the wanted statement, and the code to another that reads the same. */
static bool goes_to_twin(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	return to != counter->ways.wanted && !counter->ways.before[from] &&
	       pp_are_twins(counter->landmarks->graph, counter->ways.wanted, to);
}

/* Whether the leg has instructions of the wanted statement. */
static bool has_own_code(const struct pp_counter *counter)
{
	PP_EACH(index, &counter->path)
		if (counter->landmarks->ties[*index].statement == counter->ways.wanted &&
		    counter->blocks->pieces.items[*index].last)
			return true;
	return false;
}

/*
 * The shortest way goes round the wanted statement, but it skips tests. Those were threaded, and a
 * few more may have been, on a way through the statement.
 */
static bool may_be_threaded_through(const struct pp_counter *counter, uint32_t from, uint32_t to,
				    unsigned through, unsigned around)
{
	const struct pp_statement *wanted = pp_statement_of(counter, counter->ways.wanted);

	if (!around || from == counter->ways.wanted || through >= PP_FAR ||
	    (counter->origin_piece &&
	     counter->origin_piece->block == pp_end_piece(counter)->block) ||
	    pp_statement_of(counter, from)->first_token > wanted->first_token ||
	    (to != PP_CALLER && pp_statement_of(counter, to)->first_token < wanted->first_token))
		return false;
	if (counter->ways.before[from] && counter->ways.before[from] <= PP_MOST_SKIPPED &&
	    has_own_code(counter))
		return true;
	return counter->landmarks->body->has_markers && around == PP_MOST_SKIPPED &&
	       through <= 2 * PP_MOST_SKIPPED && wanted->kind == PP_SIMPLE;
}

/* A test has its marker here and no branch, and the statement under it need leave no trace. */
static bool hides_choice(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers && counter->origin_piece &&
	       from != ways->wanted && pp_statement_of(counter, from)->kind == PP_TEST &&
	       !ways->before[from] && !ways->after[to] && to != ways->wanted &&
	       ways->around[to] <= PP_MOST_SKIPPED &&
	       !(ways->anywhere[ways->wanted] & (PP_HAS_CALL | PP_HAS_STORE)) &&
	       is_straight(counter);
}

/*
 * LLVM folds the first test of a loop into that of an `if` just before it. Both branches then have
 * the position of the `if`.
 */
static bool holds_first_test(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_piece *origin = counter->origin_piece;

	if (!origin || !origin->branches || counter->ways.before[from] ||
	    pp_statement_of(counter, from)->kind != PP_TEST ||
	    !pp_is_loop_test(pp_statement_of(counter, counter->ways.wanted)) ||
	    to == counter->ways.wanted || pp_has_choice(counter->landmarks->graph, from))
		return false;
	PP_EACH(before, &blocks->items[origin->block].predecessors)
		if (blocks->items[*before].end_piece > blocks->items[*before].first_piece &&
		    pp_look_alike(origin,
				  &blocks->pieces.items[blocks->items[*before].end_piece - 1]))
			return true;
	return false;
}

/* Whether anything speaks against the shorter of the two ways. */
static bool may_take_other_way(const struct pp_counter *counter, uint32_t from, uint32_t to,
			       unsigned through, unsigned around)
{
	if (hides_choice(counter, from, to))
		return true;
	if (through <= around)
		return through < around && holds_first_test(counter, from, to);
	return (through <= PP_MOST_SKIPPED && may_skip_else_if(counter, from, to)) ||
	       may_be_threaded_through(counter, from, to, through, around);
}

/* A leg from a statement back to itself, which the code of others shows to be a loop's pass. */
static bool is_whole_pass(const struct pp_counter *counter, uint32_t statement)
{
	const struct pp_piece *origin = counter->origin_piece, *end = pp_end_piece(counter);

	if (counter->landmarks->body->has_markers || !pp_statement_of(counter, statement)->loop ||
	    !pp_dominates(counter->blocks, end->block, origin->block) ||
	    (end->block == origin->block && end > origin))
		return false;
	return has_piece_of(counter, pp_statement_of(counter, statement)->loop);
}

static int judge(struct pp_counter *counter, uint32_t from, uint32_t to, enum passing *out)
{
	uint32_t wanted = counter->ways.wanted;

	*out = MISSES;
	if (from == PP_NO_STATEMENT) {
		judge_foreign(counter, from, to);
		return 0;
	}

	if (from == PP_CALLER && counter->landmarks->is_split_off) {
		*out = to == wanted ? PASSES : MISSES;
		return 0;
	}

	unsigned through = counter->ways.before[from];

	if (to != wanted)
		through += pp_cost_of(&counter->ways, wanted) + counter->ways.after[to];
	/* A lifted marker is no landmark, so a pass of its loop may go from another one to itself.
	 */
	if (from == to && from != PP_CALLER &&
	    !(is_lifted(counter) && pp_end_piece(counter) == counter->origin_piece) &&
	    !is_whole_pass(counter, from)) {
		judge_repeat(counter, from, through);
		return 0;
	}
	check_torn(counter, from, to);
	if (through > PP_MOST_SKIPPED && is_bound_to_pass(counter, from, to))
		pp_leg_finds(counter, PP_FOUND_UNDECIDED, pp_origin_address(counter));
	if (through >= PP_FAR && !counter->ways.sides[from] && !counter->ways.sides[to] &&
	    counter->ways.before[from] && counter->ways.after[to] &&
	    !enters_ahead(counter, from, to) && !stands_for_wanted(counter, to))
		return 0;
	if (pp_measure_around(&counter->ways, from))
		return -1;

	unsigned around = to == wanted ? PP_FAR : counter->ways.around[to],
		 skipped = MIN(through, around);

	if (counter->landmarks->body->has_markers)
		judge_markers(counter, from, to, skipped);
	if (skipped > PP_MOST_SKIPPED) {
		if (enters_ahead(counter, from, to))
			pp_leg_finds(counter, PP_FOUND_FOREIGN, pp_origin_address(counter));
		if (ends_in_shared_jump(counter, to))
			return 0;
		judge_foreign(counter, from, to);
		if (goes_to_twin(counter, from, to))
			pp_leg_finds(counter, PP_FOUND_UNDECIDED, pp_origin_address(counter));

		/* With no other way at all, one more landmark may have been threaded. */
		bool is_close = counter->ways.before[from] + counter->ways.after[to] <=
				(around < PP_FAR ? 0 : 1);

		if ((through < around && !pp_may_jump(&counter->ways, from)) ||
		    (to != wanted && is_close))
			pp_leg_finds(counter, PP_FOUND_UNDECIDED, pp_origin_address(counter));
		return 0;
	}
	if (may_take_other_way(counter, from, to, through, around))
		pp_leg_finds(counter, PP_FOUND_UNDECIDED, pp_origin_address(counter));
	if (to == wanted && skipped && counter->landmarks->body->has_markers &&
	    skips_store(counter, from))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, pp_origin_address(counter));
	if (through <= around)
		*out = through < around ? PASSES : MAY_PASS;
	if (skipped && (*out != MISSES || from == wanted))
		pp_leg_finds(counter, PP_RUNS_ARE_LIKELY, pp_origin_address(counter));
	return 0;
}

/*
 * The source has a shorter way between the leg's ends, as through a macro that may return. But the
 * leg has a store that no way past the wanted statement has. GCC's stores trail their markers.
 */
static bool stores_on_way(const struct pp_counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	if (counter->landmarks->body->has_markers || from == PP_NO_STATEMENT || from == to ||
	    ways->sides[from] || ways->before[from] > PP_MOST_SKIPPED ||
	    (to != PP_CALLER && (ways->sides[to] || !ways->follows_wanted[to])))
		return false;
	PP_EACH(index, &counter->path) {
		struct pp_tie tie = counter->landmarks->ties[*index];

		if (!(counter->blocks->pieces.items[*index].traits & PP_TRAIT_STORE) ||
		    !tie.is_own || tie.statement == PP_NO_STATEMENT || tie.statement == from)
			continue;
		if (ways->sides[tie.statement] ||
		    (ways->after[tie.statement] <= PP_MOST_SKIPPED && ways->around_from == from &&
		     ways->around[tie.statement] >= PP_FAR) ||
		    (ways->before[tie.statement] <= PP_MOST_SKIPPED &&
		     pp_must_lead_to_wanted(ways, tie.statement)))
			return true;
	}
	return false;
}

/* The scheduler lifts no call or store above a branch, though it does their markers. */
static bool holds_effect(const struct pp_counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	uint32_t last = counter->origin_piece->block;

	PP_EACH(index, &counter->path) {
		uint32_t at = blocks->pieces.items[*index].block;

		if (at == last || pp_post_dominates(blocks, at, counter->origin_piece->block))
			continue;
		last = at;
		for (uint32_t i = blocks->items[at].first_piece; i < blocks->items[at].end_piece;
		     i++) {
			const struct pp_piece *piece = &blocks->pieces.items[i];
			uint32_t statement = counter->landmarks->ties[i].statement;

			if (statement != PP_NO_STATEMENT && counter->ways.sides[statement] &&
			    (pp_is_fixed(piece) || (piece->traits & PP_TRAIT_STORE)))
				return true;
		}
	}
	return false;
}

/* Loose code shows a way of a branch, unless it was lifted above that or sunk below its join. */
static bool shows_statement(const struct pp_counter *counter)
{
	if (counter->origin_piece && is_lifted(counter))
		return holds_effect(counter);
	if (!counter->origin_piece || counter->landmarks->body->has_markers ||
	    !counter->origin_piece->branches)
		return false;
	PP_EACH(index, &counter->path) {
		const struct pp_piece *piece = &counter->blocks->pieces.items[*index];
		uint32_t statement = counter->landmarks->ties[*index].statement;

		/* Ways were merged there, and what follows has the line of any one of them. */
		if (piece->calls && !piece->row->line)
			return false;
		if (statement != PP_NO_STATEMENT && counter->ways.sides[statement] &&
		    !pp_post_dominates(counter->blocks, piece->block, counter->origin_piece->block))
			return true;
	}
	return false;
}

/* Newer versions of LLVM leave one statement's line on a call that its twin also goes to. */
static bool shows_twin(const struct pp_counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;

	if (landmarks->body->has_markers ||
	    !(landmarks->presence[counter->ways.wanted] & PP_HAS_CALL))
		return false;
	PP_EACH(index, &counter->path) {
		uint32_t other = landmarks->ties[*index].statement;

		if (other != PP_NO_STATEMENT && !(landmarks->presence[other] & PP_HAS_CALL) &&
		    pp_are_twins(landmarks->graph, counter->ways.wanted, other))
			return true;
	}
	return false;
}

/* Whether the leg is one way of a branch, so that another may show the statement. */
static bool starts_at_choice(const struct pp_counter *counter, uint32_t from)
{
	if (!counter->origin_piece)
		return false;
	if (!counter->landmarks->body->has_markers)
		return counter->origin_piece->branches;
	return is_lifted(counter) && pp_statement_of(counter, from)->successors.count > 1;
}

int pp_weigh_leg(struct pp_counter *counter, uint32_t from, uint32_t to, uint32_t count)
{
	struct pp_choice *choice = &counter->choices[counter->origin.instance];
	enum passing passing;

	if (judge(counter, from, to, &passing))
		return -1;
	if (passing == MAY_PASS && !shows_statement(counter)) {
		choice->open = pp_origin_address(counter);
		if (!starts_at_choice(counter, from))
			pp_leg_finds(counter, PP_FOUND_UNDECIDED, choice->open);
		return 0;
	}
	if (passing == MISSES) {
		if (stores_on_way(counter, from, to))
			pp_leg_finds(counter, PP_FOUND_UNDECIDED, pp_origin_address(counter));
		return 0;
	}
	if (shows_twin(counter))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, pp_origin_address(counter));
	choice->is_taken |= passing == MAY_PASS;

	struct pp_leg leg = { count, counter->out->pieces.count,
			      counter->out->pieces.count + counter->path.count,
			      counter->origin_piece };

	PP_EACH(index, &counter->path)
		if (pp_vec_push(&counter->out->pieces, *index, counter->err))
			return -1;
	counter->out->count = pp_traffic_add(counter->out->count, count);
	return pp_vec_push(&counter->out->legs, leg, counter->err);
}
