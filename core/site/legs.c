#include "site/legs.h"

#include <sys/param.h>

#include "code/piece_index.h"
#include "site/markers.h"
#include "site/runs.h"
#include "site/unrolled.h"

enum {
	MAX_LEG_PIECES = 512,
	MAX_STEPS_FROM_LANDMARK = 8192,
};

enum passing {
	MISSES,
	PASSES,
	MAY_PASS,
};

struct choice {
	uint64_t open; /* where a leg may pass, and shows no sign of it */
	bool is_taken; /* another leg shows one */
};

struct counter {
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

	struct choice *choices; /* for each instance */
	bool skips_beside;	/* a leg into or out of its straight-line source skips a landmark */
	struct pp_statement_runs *out;
	struct pp_error *err;
};

static void counter_fini(struct counter *counter)
{
	pp_ways_fini(&counter->ways);
	pp_vec_fini(&counter->own_calls);
	free(counter->has_own_call);
	free(counter->choices);
	pp_vec_fini(&counter->path);
	free(counter->is_marked_loop);
	free(counter->loop_ends);
}

static const struct pp_statement *statement_of(const struct counter *counter, uint32_t index)
{
	return &counter->landmarks->graph->statements.items[index];
}

static void find(struct counter *counter, enum pp_finding_kind kind, uint64_t address)
{
	pp_note_finding(&counter->out->finding, kind, address);
}

static bool is_lifted(const struct counter *counter)
{
	return counter->ways.beside & PP_HAS_LIFTED_MARKER;
}

static const struct pp_piece *end_piece(const struct counter *counter)
{
	return &counter->blocks->pieces.items[counter->path.items[counter->path.count - 1]];
}

static uint64_t origin_address(const struct counter *counter)
{
	const struct pp_piece *piece = counter->origin_piece;

	if (!piece)
		return counter->landmarks->body->copies.items->entry;
	return piece->is_marker ? piece->address : piece->last->address;
}

/* The wanted statement has no marker, and is counted by that of this one, which leads to it. */
static bool stands_for_wanted(const struct counter *counter, uint32_t statement)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers && statement != PP_CALLER &&
	       !(counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       !ways->before[statement] && pp_must_lead_to_wanted(ways, statement);
}

static bool has_merged_call(const struct counter *counter)
{
	PP_EACH(index, &counter->path)
		if (counter->blocks->pieces.items[*index].calls &&
		    !counter->blocks->pieces.items[*index].row->line)
			return true;
	return false;
}

/* The source has no such way, so code was merged or a macro jumps. */
static void judge_foreign(struct counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;
	bool is_known = from != PP_NO_STATEMENT;
	/* A leg that avoids its straight-line source would have met any landmark with a line. */
	bool is_apart = !ways->sides[to] && !(is_known && ways->sides[from]);
	bool is_marked = ((is_apart ? ways->beside : counter->landmarks->presence[ways->wanted]) &
			  PP_HAS_LANDMARK) &&
			 !((ways->beside & PP_HAS_CALL) && has_merged_call(counter));
	/* A loop-invariant test may be lifted far ahead, and then runs once for all passes. */
	bool has_left_loop = to == ways->wanted && statement_of(counter, to)->loop &&
			     !counter->blocks->items[end_piece(counter)->block].loop;
	bool may_be_between = (is_known && !ways->before[from]) || !ways->after[to];

	if (to == ways->wanted || (!is_marked && may_be_between) || stands_for_wanted(counter, to))
		/* A call stays where the source has it, even if the code around it was merged. */
		find(counter,
		     counter->landmarks->body->has_markers || has_left_loop ? PP_FOUND_FOREIGN
									    : PP_RUNS_ARE_UNREAD,
		     origin_address(counter));
}

/* A statement may have many landmarks. Two at one position may also be passes of its loop. */
static void judge_repeat(struct counter *counter, uint32_t statement, unsigned through)
{
	const struct pp_piece *end = end_piece(counter);

	/* A switch may test its cases one by one. */
	if (through && end != counter->origin_piece &&
	    pp_opens_with(counter->landmarks->graph, statement, "switch"))
		return;
	if (!through || (through == 1 && !statement_of(counter, statement)->may_jump &&
			 (end->is_marker ? end == counter->origin_piece
					 : pp_look_alike(counter->origin_piece, end))))
		find(counter, PP_FOUND_BARE_LOOP, origin_address(counter));
}

/* LLVM merges the equal ends of two inlined instances, and gives that code to the caller. */
static void check_torn(struct counter *counter, uint32_t from, uint32_t to)
{
	if (to == PP_CALLER && counter->landmarks->is_inlined &&
	    counter->landmarks->first->next_alike && !counter->landmarks->body->has_markers &&
	    counter->ways.before_exit[from] > PP_MOST_SKIPPED &&
	    counter->ways.leads_to_wanted[from] &&
	    !(statement_of(counter, from)->may_jump && counter->origin_piece->branches))
		find(counter, PP_FOUND_TORN, origin_address(counter));
}

/* Whether the leg, which starts at a landmark, passes no branch before its end. */
static bool is_straight(const struct counter *counter)
{
	for (size_t i = 0; i + 1 < counter->path.count; i++)
		if (counter->blocks->pieces.items[counter->path.items[i]].branches)
			return false;
	return !counter->origin_piece->branches;
}

/* GCC may copy markers: the code goes back in straight-line source, over the wanted statement. */
static bool marks_again(const struct counter *counter, uint32_t from, uint32_t to)
{
	const uint8_t *sides = counter->ways.sides;

	return sides[from] >= PP_ITSELF && sides[to] == PP_BEFORE && is_straight(counter);
}

/*
 * GCC merges equal tails, and the markers that are left then seem to follow another test. It also
 * lifts markers above a branch, and they then seem to lead to both of its sides.
 */
static void judge_markers(struct counter *counter, uint32_t from, uint32_t to, unsigned skipped)
{
	bool is_far = skipped > PP_MOST_SKIPPED, is_itself = counter->ways.sides[to] == PP_ITSELF;
	bool enters =
		is_itself || (counter->ways.sides[to] == PP_BEFORE && !counter->ways.sides[from]);
	bool leaves = counter->ways.sides[from] == PP_AFTER && counter->ways.after[from] < PP_FAR &&
		      !counter->ways.sides[to] && !pp_may_jump(&counter->ways, from);

	counter->skips_beside |= skipped && counter->origin_piece &&
				 counter->origin_piece->block == end_piece(counter)->block &&
				 !counter->ways.sides[from] != !counter->ways.sides[to];
	if (is_far && marks_again(counter, from, to))
		find(counter, PP_FOUND_FOREIGN, origin_address(counter));
	else if (enters && skipped && (is_itself || is_far) &&
		 pp_leads_to_lost_twin(&counter->ways, to))
		find(counter, PP_FOUND_FOREIGN, origin_address(counter));
	else if (is_far && (enters || leaves))
		find(counter, PP_RUNS_ARE_UNREAD, origin_address(counter));
}

/* If the leg is none of the source's, it brings another function's runs into merged code. */
static bool enters_ahead(const struct counter *counter, uint32_t from, uint32_t to)
{
	return counter->landmarks->body->has_markers && from == PP_CALLER && to != PP_CALLER &&
	       counter->ways.leads_to_wanted[to];
}

/* Returns and other jumps share their code, and the marker of one then stands for them all. */
static bool ends_in_shared_jump(const struct counter *counter, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers &&
	       statement_of(counter, to)->kind == PP_JUMP && to != ways->wanted &&
	       (counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       pp_leads_to_lost_twin(ways, to);
}

/*
 * The wanted test is the `else` of the leg's origin. A leg past it may be that of the first test's
 * body, unless the body's code is elsewhere.
 */
static bool may_skip_else_if(const struct counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_statement *test = statement_of(counter, from);
	const struct pp_edges *next = &test->successors;

	if (test->kind != PP_TEST || next->count != 2 || next->items[1] != counter->ways.wanted ||
	    statement_of(counter, counter->ways.wanted)->kind != PP_TEST || next->items[0] == to ||
	    statement_of(counter, next->items[0])->kind != PP_SIMPLE)
		return false;
	PP_EACH(index, &counter->path)
		if (counter->landmarks->ties[*index].statement == next->items[0])
			return false;
	return true;
}

static bool is_marked_in(const struct counter *counter, const struct pp_piece *piece)
{
	const struct pp_block *block = &counter->blocks->items[piece->block];

	return pp_first_landmark(counter->landmarks, block, counter->ways.wanted) <
	       block->end_piece;
}

/* The leg may start towards the wanted statement, has code of it, and ends right after it. */
static bool passes_its_code(const struct counter *counter, uint32_t from, uint32_t to)
{
	if (!counter->landmarks->body->has_markers ||
	    counter->ways.before[from] > PP_MOST_SKIPPED || counter->ways.sides[to] != PP_AFTER)
		return false;
	PP_EACH(index, &counter->path)
		if (counter->landmarks->ties[*index].statement == counter->ways.wanted)
			return true;
	return false;
}

/*
 * Whether the source must have gone through the wanted statement on a leg that it cannot otherwise
 * explain. Within a block, landmarks may merely have been reordered.
 */
static bool is_bound_to_pass(const struct counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->origin_piece && from != PP_CALLER && from != ways->wanted &&
	       (counter->landmarks->presence[ways->wanted] & PP_HAS_LANDMARK) &&
	       (pp_must_lead_to_wanted(ways, from) || passes_its_code(counter, from, to)) &&
	       (to == PP_CALLER || !pp_must_lead_to_wanted(ways, to)) &&
	       !is_marked_in(counter, counter->origin_piece) &&
	       !is_marked_in(counter, end_piece(counter));
}

/* Jump threading skips tests. A leg that makes no store has not run a statement that has one. */
static bool skips_store(const struct counter *counter, uint32_t from)
{
	const struct pp_ways *ways = &counter->ways;
	const struct pp_edges *before = &statement_of(counter, ways->wanted)->predecessors;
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
static bool goes_to_twin(const struct counter *counter, uint32_t from, uint32_t to)
{
	return to != counter->ways.wanted && !counter->ways.before[from] &&
	       pp_are_twins(counter->landmarks->graph, counter->ways.wanted, to);
}

/* Whether the leg has instructions of the wanted statement. */
static bool has_own_code(const struct counter *counter)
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
static bool may_be_threaded_through(const struct counter *counter, uint32_t from, uint32_t to,
				    unsigned through, unsigned around)
{
	const struct pp_statement *wanted = statement_of(counter, counter->ways.wanted);

	if (!around || from == counter->ways.wanted || through >= PP_FAR ||
	    (counter->origin_piece && counter->origin_piece->block == end_piece(counter)->block) ||
	    statement_of(counter, from)->first_token > wanted->first_token ||
	    (to != PP_CALLER && statement_of(counter, to)->first_token < wanted->first_token))
		return false;
	if (counter->ways.before[from] && counter->ways.before[from] <= PP_MOST_SKIPPED &&
	    has_own_code(counter))
		return true;
	return counter->landmarks->body->has_markers && around == PP_MOST_SKIPPED &&
	       through <= 2 * PP_MOST_SKIPPED && wanted->kind == PP_SIMPLE;
}

/* A test has its marker here and no branch, and the statement under it need leave no trace. */
static bool hides_choice(const struct counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_ways *ways = &counter->ways;

	return counter->landmarks->body->has_markers && counter->origin_piece &&
	       from != ways->wanted && statement_of(counter, from)->kind == PP_TEST &&
	       !ways->before[from] && !ways->after[to] && to != ways->wanted &&
	       ways->around[to] <= PP_MOST_SKIPPED &&
	       !(ways->anywhere[ways->wanted] & (PP_HAS_CALL | PP_HAS_STORE)) &&
	       is_straight(counter);
}

/*
 * LLVM folds the first test of a loop into that of an `if` just before it. Both branches then have
 * the position of the `if`.
 */
static bool holds_first_test(const struct counter *counter, uint32_t from, uint32_t to)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_piece *origin = counter->origin_piece;

	if (!origin || !origin->branches || counter->ways.before[from] ||
	    statement_of(counter, from)->kind != PP_TEST ||
	    !pp_is_loop_test(statement_of(counter, counter->ways.wanted)) ||
	    to == counter->ways.wanted || pp_has_choice(counter->landmarks->graph, from))
		return false;
	PP_EACH(before, &blocks->items[origin->block].predecessors)
		if (blocks->items[*before].end_piece > blocks->items[*before].first_piece &&
		    pp_look_alike(origin, &blocks->pieces.items[blocks->items[*before].end_piece - 1]))
			return true;
	return false;
}

/* A leg from a statement back to itself, which the code of others shows to be a loop's pass. */
static bool is_whole_pass(const struct counter *counter, uint32_t statement)
{
	const struct pp_piece *origin = counter->origin_piece, *end = end_piece(counter);

	if (counter->landmarks->body->has_markers || !statement_of(counter, statement)->loop ||
	    !pp_dominates(counter->blocks, end->block, origin->block) ||
	    (end->block == origin->block && end > origin))
		return false;
	PP_EACH(index, &counter->path)
		if (counter->landmarks->ties[*index].statement ==
		    statement_of(counter, statement)->loop)
			return true;
	return false;
}

static int judge(struct counter *counter, uint32_t from, uint32_t to, enum passing *out)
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
	    !(is_lifted(counter) && end_piece(counter) == counter->origin_piece) &&
	    !is_whole_pass(counter, from)) {
		judge_repeat(counter, from, through);
		return 0;
	}
	check_torn(counter, from, to);
	if (through > PP_MOST_SKIPPED && is_bound_to_pass(counter, from, to))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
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
			find(counter, PP_FOUND_FOREIGN, origin_address(counter));
		if (ends_in_shared_jump(counter, to))
			return 0;
		judge_foreign(counter, from, to);
		if (goes_to_twin(counter, from, to))
			find(counter, PP_FOUND_UNDECIDED, origin_address(counter));

		/* With no other way at all, one more landmark may have been threaded. */
		bool is_close = counter->ways.before[from] + counter->ways.after[to] <=
				(around < PP_FAR ? 0 : 1);

		if ((through < around && !pp_may_jump(&counter->ways, from)) ||
		    (to != wanted && is_close))
			find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
		return 0;
	}
	if (around < through && through <= PP_MOST_SKIPPED && may_skip_else_if(counter, from, to))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
	if (around < through && may_be_threaded_through(counter, from, to, through, around))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
	if (hides_choice(counter, from, to))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
	if (through < around && holds_first_test(counter, from, to))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
	if (to == wanted && skipped && counter->landmarks->body->has_markers &&
	    skips_store(counter, from))
		find(counter, PP_FOUND_FOREIGN, origin_address(counter));
	if (through <= around)
		*out = through < around ? PASSES : MAY_PASS;
	if (skipped && (*out != MISSES || from == wanted))
		find(counter, PP_RUNS_ARE_LIKELY, origin_address(counter));
	return 0;
}

/* The scheduler lifts no call or store above a branch, though it does their markers. */
static bool holds_effect(const struct counter *counter)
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
static bool shows_statement(const struct counter *counter)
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
static bool shows_twin(const struct counter *counter)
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
static bool starts_at_choice(const struct counter *counter, uint32_t from)
{
	if (!counter->origin_piece)
		return false;
	if (!counter->landmarks->body->has_markers)
		return counter->origin_piece->branches;
	return is_lifted(counter) && statement_of(counter, from)->successors.count > 1;
}

static int weigh(struct counter *counter, uint32_t from, uint32_t to, uint32_t count)
{
	struct choice *choice = &counter->choices[counter->origin.instance];
	enum passing passing;

	if (judge(counter, from, to, &passing))
		return -1;
	if (passing == MAY_PASS && !shows_statement(counter)) {
		choice->open = origin_address(counter);
		if (!starts_at_choice(counter, from))
			find(counter, PP_FOUND_UNDECIDED, choice->open);
		return 0;
	}
	if (passing == MISSES)
		return 0;
	if (shows_twin(counter))
		find(counter, PP_FOUND_FOREIGN, origin_address(counter));
	choice->is_taken |= passing == MAY_PASS;

	struct pp_leg leg = { count, counter->out->pieces.count,
			      counter->out->pieces.count + counter->path.count };

	PP_EACH(index, &counter->path)
		if (pp_vec_push(&counter->out->pieces, *index, counter->err))
			return -1;
	counter->out->count = pp_traffic_add(counter->out->count, count);
	return pp_vec_push(&counter->out->legs, leg, counter->err);
}

static bool is_near(const struct counter *counter)
{
	uint32_t from = counter->origin.statement;

	return from != PP_NO_STATEMENT && (from != PP_CALLER || !counter->landmarks->is_inlined) &&
	       counter->ways.before[from] <= PP_MOST_SKIPPED;
}

static bool has_callee_of(const struct counter *counter, const struct pp_piece *call)
{
	PP_EACH(index, &counter->own_calls)
		if (counter->blocks->pieces.items[*index].last->step.target ==
		    call->last->step.target)
			return true;
	return false;
}

static int survey_calls(struct counter *counter)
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

/* LLVM gives no line to a call that it has merged from several statements. */
static bool has_lineless_call(const struct counter *counter)
{
	PP_EACH(index, &counter->path) {
		const struct pp_piece *piece = &counter->blocks->pieces.items[*index];

		if (piece->calls && !piece->row->line && has_callee_of(counter, piece))
			return true;
	}
	return false;
}

/* This instance lacks a call that goes with the line, and the leg has a call with no line. */
static bool may_hide_call(const struct counter *counter, struct pp_tie end)
{
	return has_merged_call(counter) && counter->needs_call &&
	       !counter->has_own_call[counter->origin.instance ?: end.instance];
}

/*
 * Without markers, GCC leaves one statement's line on a call that several share. The wanted one
 * then keeps only the code that prepares the call, at the end of a block that leads nowhere else.
 */
static bool ends_in_shared_call(const struct counter *counter, struct pp_tie end)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_indexes *path = &counter->path;

	if (counter->landmarks->body->has_markers || end.statement == counter->ways.wanted ||
	    counter->origin.statement == counter->ways.wanted || path->count < 2 ||
	    !end_piece(counter)->calls || !has_callee_of(counter, end_piece(counter)))
		return false;
	for (size_t i = path->count - 1; i--;) {
		uint32_t block = blocks->pieces.items[path->items[i]].block;

		if (block != end_piece(counter)->block)
			return blocks->items[block].successors.count == 1 &&
			       blocks->items[end_piece(counter)->block].predecessors.count > 1 &&
			       counter->landmarks->ties[path->items[i]].statement ==
				       counter->ways.wanted;
	}
	return false;
}

/* With markers, the leg has the wanted statement's code, and joins another's call past its marker.
 */
static bool joins_other_call(const struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	uint32_t wanted = counter->ways.wanted;
	bool has_code = false;

	if (!counter->landmarks->body->has_markers || !counter->origin_piece ||
	    counter->origin.statement == wanted)
		return false;
	PP_EACH(index, &counter->path) {
		const struct pp_piece *piece = &blocks->pieces.items[*index];
		uint32_t statement = counter->landmarks->ties[*index].statement;

		if (has_code && piece->calls && statement != wanted &&
		    statement != counter->origin.statement &&
		    piece->block != counter->origin_piece->block &&
		    blocks->items[piece->block].predecessors.count > 1)
			return has_callee_of(counter, piece);
		has_code |= statement == wanted;
	}
	return false;
}

/* A leg from one instance into another ends the first and starts the second. */
static int end_leg(struct counter *counter, struct pp_tie end, uint32_t count)
{
	struct pp_tie origin = counter->origin;

	if (!origin.instance && !end.instance && counter->landmarks->is_inlined)
		return 0;
	if (is_near(counter) && has_lineless_call(counter))
		find(counter, PP_RUNS_ARE_UNREAD, origin_address(counter));
	if (is_near(counter) && (may_hide_call(counter, end) || ends_in_shared_call(counter, end) ||
				 joins_other_call(counter)))
		find(counter, PP_FOUND_UNDECIDED, origin_address(counter));
	if (!origin.instance || !end.instance || origin.instance == end.instance)
		return weigh(counter, origin.statement, end.statement, count);
	return weigh(counter, origin.statement, PP_CALLER, count)
		       ?: weigh(counter, PP_CALLER, end.statement, count);
}

static bool returns(const struct pp_block *block)
{
	const struct pp_step *step = &block->last->step;

	return step->flow != PP_FLOW_NEXT && step->flow != PP_FLOW_CALL && !step->is_trap;
}

/* A way round a loop that has no landmark gives legs without end. */
static bool has_come_round(const struct counter *counter, uint32_t piece)
{
	PP_EACH(passed, &counter->path)
		if (*passed == piece)
			return true;
	return false;
}

static int follow(struct counter *counter, uint32_t index, uint32_t first, uint32_t count);

/* A loop without a landmark, as in an inlined call, is one step: only its ways out matter. */
static int leave_loop(struct counter *counter, uint32_t head, uint32_t count)
{
	const struct pp_blocks *blocks = counter->blocks;
	const uint32_t *along = counter->traffic->along;
	size_t length = counter->path.count;
	PP_AUTO_VEC struct pp_indexes exits = { 0 };
	uint32_t whole = 0;

	counter->steps += counter->loop_ends[head] - head;
	for (uint32_t block = head; block <= counter->loop_ends[head]; block++) {
		if (!pp_loop_holds(blocks, head, block))
			continue;
		whole = pp_traffic_add(whole, counter->traffic->out[block]);
		PP_EACH(next, &blocks->items[block].successors) {
			if (pp_loop_holds(blocks, head, *next))
				continue;
			whole = pp_traffic_add(whole, along[next - blocks->edges]);
			if (pp_vec_push(&exits, next - blocks->edges, counter->err))
				return -1;
		}
	}
	PP_EACH(edge, &exits) {
		uint32_t next = blocks->edges[*edge];

		counter->path.count = length;
		if (follow(counter, next, blocks->items[next].first_piece,
			   pp_traffic_share(count, along[*edge], whole)))
			return -1;
	}
	return 0;
}

/* Follows every leg on from the piece `first` of a block, which `count` has come to. */
static int follow(struct counter *counter, uint32_t index, uint32_t first, uint32_t count)
{
	const struct pp_block *block = &counter->blocks->items[index];
	const struct pp_traffic *traffic = counter->traffic;
	uint32_t whole = traffic->through[index];

	counter->steps += 1 + block->end_piece - first;
	bool is_too_long =
		counter->steps > MAX_STEPS_FROM_LANDMARK || counter->path.count > MAX_LEG_PIECES;

	if (is_too_long || has_come_round(counter, first)) {
		if (is_near(counter))
			find(counter, is_too_long ? PP_RUNS_ARE_UNREAD : PP_FOUND_BARE_LOOP, 0);
		return 0;
	}
	for (uint32_t i = first; i < block->end_piece; i++) {
		if (pp_vec_push(&counter->path, i, counter->err))
			return -1;
		if (counter->landmarks->ties[i].is_landmark)
			return end_leg(counter, counter->landmarks->ties[i], count);
	}

	size_t length = counter->path.count;

	if (block->loop == index && !counter->is_marked_loop[index])
		return leave_loop(counter, index, count);
	if (traffic->out[index] && returns(block) &&
	    end_leg(counter, (struct pp_tie){ PP_CALLER },
		    pp_traffic_share(count, traffic->out[index], whole)))
		return -1;
	PP_EACH(next, &block->successors) {
		uint32_t along = traffic->along[next - counter->blocks->edges];

		counter->path.count = length;
		if (follow(counter, *next, counter->blocks->items[*next].first_piece,
			   pp_traffic_share(count, along, whole)))
			return -1;
	}
	return 0;
}

static int follow_from(struct counter *counter, struct pp_tie origin, const struct pp_piece *piece,
		       uint32_t block, uint32_t count)
{
	counter->origin = origin;
	counter->origin_piece = piece;
	counter->path.count = counter->steps = 0;
	return follow(counter, block,
		      piece ? (uint32_t)(piece - counter->blocks->pieces.items) + 1
			    : counter->blocks->items[block].first_piece,
		      count);
}

static int survey_loops(struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;

	counter->is_marked_loop = calloc(blocks->count, sizeof(*counter->is_marked_loop));
	counter->loop_ends = calloc(blocks->count, sizeof(*counter->loop_ends));
	if (!counter->is_marked_loop || !counter->loop_ends)
		return pp_fail_no_memory(counter->err);
	for (uint32_t index = 1; index < blocks->count; index++) {
		const struct pp_block *block = &blocks->items[index];
		bool is_marked = false;

		for (uint32_t i = block->first_piece; i < block->end_piece; i++)
			is_marked |= counter->landmarks->ties[i].is_landmark;
		for (uint32_t loop = block->loop; loop; loop = blocks->items[loop].outer_loop) {
			counter->is_marked_loop[loop] |= is_marked;
			counter->loop_ends[loop] = index;
		}
	}
	return 0;
}

static int follow_all(struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;

	PP_EACH(root, &blocks->items[0].successors) {
		bool is_entry = pp_is_entry_block(counter->landmarks, *root);

		if (follow_from(
			    counter,
			    (struct pp_tie){ .statement = is_entry ? PP_CALLER : PP_NO_STATEMENT },
			    NULL, *root, counter->traffic->along[root - blocks->edges]))
			return -1;
	}
	PP_EACH(piece, &blocks->pieces) {
		struct pp_tie tie = counter->landmarks->ties[piece - blocks->pieces.items];

		if (tie.is_landmark && follow_from(counter, tie, piece, piece->block,
						   counter->traffic->through[piece->block]))
			return -1;
	}
	return 0;
}

static int check_bare_instances(struct counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;
	PP_AUTO_FREE bool *has_landmark = calloc(landmarks->body->copies.count + 1, sizeof(bool));

	if (!has_landmark)
		return pp_fail_no_memory(counter->err);
	for (size_t i = 0; i < counter->blocks->pieces.count; i++)
		has_landmark[landmarks->ties[i].instance] |= landmarks->ties[i].is_landmark;
	for (size_t i = 0; i < counter->blocks->pieces.count && landmarks->is_inlined; i++)
		if (landmarks->ties[i].instance && !has_landmark[landmarks->ties[i].instance])
			find(counter, PP_FOUND_BARE_COPY, counter->blocks->pieces.items[i].address);
	return 0;
}

static bool is_on_line(const struct counter *counter, uint32_t statement)
{
	int line = statement_of(counter, counter->ways.wanted)->line;

	return line && statement != PP_NO_STATEMENT &&
	       statement_of(counter, statement)->line == line;
}

/* A loop that has a branch of the line, and no landmark of another, is in a macro. */
static int check_own_loop(struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_tie *ties = counter->landmarks->ties;
	PP_AUTO_FREE bool *has_other = calloc(blocks->count, sizeof(*has_other));

	if (!has_other)
		return pp_fail_no_memory(counter->err);
	for (size_t i = 0; i < blocks->pieces.count; i++)
		for (uint32_t loop = blocks->items[blocks->pieces.items[i].block].loop;
		     loop && !has_other[loop] && ties[i].is_landmark &&
		     !is_on_line(counter, ties[i].statement);
		     loop = blocks->items[loop].outer_loop)
			has_other[loop] = true;
	for (size_t i = 0; i < blocks->pieces.count; i++) {
		const struct pp_piece *piece = &blocks->pieces.items[i];
		uint32_t loop = blocks->items[piece->block].loop;

		if (is_on_line(counter, ties[i].statement) && ties[i].is_own && !has_other[loop] &&
		    !(piece->traits & PP_TRAIT_RESUME) && pp_ends_pass(blocks, piece, loop))
			find(counter, PP_FOUND_OWN_LOOP, piece->last->address);
	}
	return 0;
}

/* Its legs count the passes of the code, and each of those may be several of the source. */
static int check_vectorised(struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	struct pp_piece_index *index;

	if (!counter->landmarks->body->has_markers ||
	    !statement_of(counter, counter->ways.wanted)->loop)
		return 0;
	if (pp_piece_index_of(counter->landmarks->body, blocks, &index, counter->err))
		return -1;
	PP_EACH(piece, &blocks->pieces) {
		uint32_t loop = blocks->items[piece->block].loop;

		if (loop && index->facts[loop].vector &&
		    counter->landmarks->ties[piece - blocks->pieces.items].statement ==
			    counter->ways.wanted)
			find(counter, PP_FOUND_BARE_LOOP, index->facts[loop].vector->address);
	}
	return 0;
}

static bool has_piece(const struct counter *counter)
{
	for (size_t i = 0; i < counter->blocks->pieces.count; i++)
		if (counter->landmarks->ties[i].statement == counter->ways.wanted)
			return true;
	return false;
}

/* A loop may have become a call of memset or the like, or have been unrolled. */
static void check_loop_is_left(struct counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;

	PP_EACH(piece, &blocks->pieces)
		if (counter->landmarks->ties[piece - blocks->pieces.items].statement ==
			    counter->ways.wanted &&
		    pp_ends_pass(blocks, piece, blocks->items[piece->block].loop))
			return;
	find(counter, PP_FOUND_LOOP_HEAD, 0);
}

/* The ways in which GCC's markers mislead, though every leg fits. */
static void check_markers(struct counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;
	const struct pp_ways *ways = &counter->ways;
	uint64_t address;

	/* GCC keeps the markers of statements that it has made conditional, of both sides too. */
	if (pp_is_under_branchless_test(ways))
		find(counter, counter->skips_beside ? PP_FOUND_LOST_TEST : PP_RUNS_ARE_LIKELY, 0);
	if ((address = pp_find_other_side(ways)))
		find(counter, PP_FOUND_FOREIGN, address);
	if (pp_has_vanished_twin(ways))
		find(counter, PP_FOUND_FOREIGN, 0);
	/* The way out of the loop would seem to pass its body, and so the test once more. */
	if (pp_is_loop_test(statement_of(counter, ways->wanted)) &&
	    pp_has_lifted_marker(landmarks, ways->wanted))
		find(counter, PP_FOUND_LOOP_HEAD, 0);
	if (!landmarks->is_inlined)
		return;
	if ((address = pp_find_label_after_call(landmarks, ways->wanted)))
		find(counter, PP_FOUND_FOREIGN, address);
	if (pp_has_unmarked_instance(landmarks, ways->wanted))
		find(counter, PP_FOUND_LOST_COPY, landmarks->body->copies.items->entry);
}

int pp_count_runs(const struct pp_landmarks *landmarks, const struct pp_traffic *traffic,
		  const uint8_t *anywhere, uint32_t statement, struct pp_statement_runs *out,
		  struct pp_error *err)
{
	PP_CLEANUP(counter_fini)
	struct counter counter = { .landmarks = landmarks,
				   .blocks = landmarks->blocks,
				   .traffic = traffic,
				   .choices = calloc(landmarks->body->copies.count + 1,
						     sizeof(struct choice)),
				   .out = out,
				   .err = err };

	if (!counter.choices)
		return pp_fail_no_memory(err);
	out->statement = statement;
	if (pp_ways_init(landmarks, anywhere, statement, &counter.ways, err) ||
	    check_bare_instances(&counter) || survey_loops(&counter) || survey_calls(&counter) ||
	    follow_all(&counter))
		return -1;
	out->may_vanish =
		counter.ways.before[PP_CALLER] +
			(statement == PP_ENTRY ? 0 : pp_cost_of(&counter.ways, statement)) +
			counter.ways.after[PP_CALLER] <
		PP_FAR;
	if (!out->legs.count && has_piece(&counter))
		find(&counter, PP_FOUND_UNDECIDED, 0);
	/* With no code, it stands at the next case. */
	if (landmarks->blocks->has_unread_table && pp_falls_into_case(&counter.ways))
		find(&counter,
		     landmarks->presence[statement] & PP_HAS_CODE ? PP_RUNS_ARE_UNREAD
								  : PP_FOUND_FOREIGN,
		     0);
	if (pp_is_loop_test(statement_of(&counter, statement)))
		check_loop_is_left(&counter);
	if (landmarks->is_inlined && pp_opens_early_exit(&counter.ways))
		find(&counter, PP_FOUND_EARLY_EXIT, 0);
	for (size_t i = 0; i <= landmarks->body->copies.count; i++)
		if (counter.choices[i].open && !counter.choices[i].is_taken)
			find(&counter, PP_FOUND_UNDECIDED, counter.choices[i].open);
	/* Two tests may share one branch, which then also runs when the first leads elsewhere. */
	if (!landmarks->body->has_markers && pp_follows_lost_test(&counter.ways))
		find(&counter, PP_FOUND_LOST_TEST, 0);
	if (pp_has_combined_test(&counter.ways))
		find(&counter, PP_FOUND_COMBINED, 0);
	if (landmarks->body->has_markers)
		check_markers(&counter);

	uint64_t lost_pass = pp_find_lost_pass(&counter.ways);

	if (lost_pass)
		find(&counter, PP_FOUND_LOST_PASS, lost_pass);
	return check_vectorised(&counter) ?: check_own_loop(&counter);
}
