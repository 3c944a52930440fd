#include "site/legs.h"

#include "code/piece_index.h"
#include "site/counter.h"
#include "site/markers.h"
#include "site/runs.h"
#include "site/unrolled.h"

enum {
	MAX_LEG_PIECES = 512,
	MAX_STEPS_FROM_LANDMARK = 8192,
};

static void counter_fini(struct pp_counter *counter)
{
	pp_ways_fini(&counter->ways);
	pp_vec_fini(&counter->own_calls);
	free(counter->has_own_call);
	free(counter->choices);
	pp_vec_fini(&counter->path);
	free(counter->is_marked_loop);
	free(counter->loop_ends);
}

static bool is_near(const struct pp_counter *counter)
{
	uint32_t from = counter->origin.statement;

	return from != PP_NO_STATEMENT && (from != PP_CALLER || !counter->landmarks->is_inlined) &&
	       counter->ways.before[from] <= PP_MOST_SKIPPED;
}

/* A leg from one instance into another ends the first and starts the second. */
static int end_leg(struct pp_counter *counter, struct pp_tie end, uint32_t count)
{
	struct pp_tie origin = counter->origin;

	if (!origin.instance && !end.instance && counter->landmarks->is_inlined)
		return 0;
	if (is_near(counter))
		pp_leg_finds(counter, pp_merged_call_sign(counter, end),
			     pp_origin_address(counter));
	if (!origin.instance || !end.instance || origin.instance == end.instance)
		return pp_weigh_leg(counter, origin.statement, end.statement, count);
	return pp_weigh_leg(counter, origin.statement, PP_CALLER, count)
		       ?: pp_weigh_leg(counter, PP_CALLER, end.statement, count);
}

static bool returns(const struct pp_block *block)
{
	const struct pp_step *step = &block->last->step;

	return step->flow != PP_FLOW_NEXT && step->flow != PP_FLOW_CALL && !step->is_trap;
}

/* A way round a loop that has no landmark gives legs without end. */
static bool has_come_round(const struct pp_counter *counter, uint32_t piece)
{
	PP_EACH(passed, &counter->path)
		if (*passed == piece)
			return true;
	return false;
}

static int follow(struct pp_counter *counter, uint32_t index, uint32_t first, uint32_t count);

/* A loop without a landmark, as in an inlined call, is one step: only its ways out matter. */
static int leave_loop(struct pp_counter *counter, uint32_t head, uint32_t count)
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
static int follow(struct pp_counter *counter, uint32_t index, uint32_t first, uint32_t count)
{
	const struct pp_block *block = &counter->blocks->items[index];
	const struct pp_traffic *traffic = counter->traffic;
	uint32_t whole = traffic->through[index];

	counter->steps += 1 + block->end_piece - first;
	bool is_too_long =
		counter->steps > MAX_STEPS_FROM_LANDMARK || counter->path.count > MAX_LEG_PIECES;

	if (is_too_long || has_come_round(counter, first)) {
		if (is_near(counter))
			pp_leg_finds(counter, is_too_long ? PP_RUNS_ARE_UNREAD : PP_FOUND_BARE_LOOP,
				     0);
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

static int follow_from(struct pp_counter *counter, struct pp_tie origin,
		       const struct pp_piece *piece, uint32_t block, uint32_t count)
{
	counter->origin = origin;
	counter->origin_piece = piece;
	counter->path.count = counter->steps = 0;
	return follow(counter, block,
		      piece ? (uint32_t)(piece - counter->blocks->pieces.items) + 1
			    : counter->blocks->items[block].first_piece,
		      count);
}

static int survey_loops(struct pp_counter *counter)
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

static int follow_all(struct pp_counter *counter)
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

static int check_bare_instances(struct pp_counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;
	PP_AUTO_FREE bool *has_landmark = calloc(landmarks->body->copies.count + 1, sizeof(bool));

	if (!has_landmark)
		return pp_fail_no_memory(counter->err);
	for (size_t i = 0; i < counter->blocks->pieces.count; i++)
		has_landmark[landmarks->ties[i].instance] |= landmarks->ties[i].is_landmark;
	for (size_t i = 0; i < counter->blocks->pieces.count && landmarks->is_inlined; i++)
		if (landmarks->ties[i].instance && !has_landmark[landmarks->ties[i].instance])
			pp_leg_finds(counter, PP_FOUND_BARE_COPY,
				     counter->blocks->pieces.items[i].address);
	return 0;
}

static bool is_on_line(const struct pp_counter *counter, uint32_t statement)
{
	int line = pp_statement_of(counter, counter->ways.wanted)->line;

	return line && statement != PP_NO_STATEMENT &&
	       pp_statement_of(counter, statement)->line == line;
}

/* A loop that has a branch of the line, and no landmark of another, is in a macro. */
static int check_own_loop(struct pp_counter *counter)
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
			pp_leg_finds(counter, PP_FOUND_OWN_LOOP, piece->last->address);
	}
	return 0;
}

/* Its legs count the passes of the code, and each of those may be several of the source. */
static int check_vectorised(struct pp_counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;
	const struct pp_statement *wanted = pp_statement_of(counter, counter->ways.wanted);
	struct pp_piece_index *index;

	if (!counter->landmarks->body->has_markers ||
	    !(wanted->loop || pp_is_loop_test(wanted) || counter->landmarks->is_inlined))
		return 0;
	if (pp_piece_index_of(counter->landmarks->body, blocks, &index, counter->err))
		return -1;
	PP_EACH(piece, &blocks->pieces) {
		uint32_t loop = blocks->items[piece->block].loop;

		if (loop && index->facts[loop].vector &&
		    counter->landmarks->ties[piece - blocks->pieces.items].statement ==
			    counter->ways.wanted)
			pp_leg_finds(counter, PP_FOUND_BARE_LOOP,
				     index->facts[loop].vector->address);
	}
	return 0;
}

static bool has_piece(const struct pp_counter *counter)
{
	for (size_t i = 0; i < counter->blocks->pieces.count; i++)
		if (counter->landmarks->ties[i].statement == counter->ways.wanted)
			return true;
	return false;
}

/* A loop may have become a call of memset or the like, or have been unrolled. */
static void check_loop_is_left(struct pp_counter *counter)
{
	const struct pp_blocks *blocks = counter->blocks;

	PP_EACH(piece, &blocks->pieces)
		if (counter->landmarks->ties[piece - blocks->pieces.items].statement ==
			    counter->ways.wanted &&
		    pp_ends_pass(blocks, piece, blocks->items[piece->block].loop))
			return;
	pp_leg_finds(counter, PP_FOUND_LOOP_HEAD, 0);
}

/* The ways in which GCC's markers mislead, though every leg fits. */
static void check_markers(struct pp_counter *counter)
{
	const struct pp_landmarks *landmarks = counter->landmarks;
	const struct pp_ways *ways = &counter->ways;
	uint64_t address;

	/* GCC keeps the markers of statements that it has made conditional, of both sides too. */
	if (pp_is_under_branchless_test(ways))
		pp_leg_finds(counter,
			     counter->skips_beside ? PP_FOUND_LOST_TEST : PP_RUNS_ARE_LIKELY, 0);
	if ((address = pp_find_other_side(ways)))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, address);
	if (pp_has_vanished_twin(ways))
		pp_leg_finds(counter, PP_FOUND_TWIN, 0);
	/* The way out of the loop would seem to pass its body, and so the test once more. */
	if (pp_is_loop_test(pp_statement_of(counter, ways->wanted)) &&
	    pp_has_lifted_marker(landmarks, ways->wanted))
		pp_leg_finds(counter, PP_FOUND_LOOP_HEAD, 0);
	if (!landmarks->is_inlined)
		return;
	if ((address = pp_find_label_after_call(landmarks, ways->wanted)))
		pp_leg_finds(counter, PP_FOUND_FOREIGN, address);
	if ((address = pp_find_unmarked_call(landmarks, ways->wanted)))
		pp_leg_finds(counter, PP_FOUND_MISCOUNT, address);
	if (pp_has_unmarked_instance(landmarks, ways->wanted))
		pp_leg_finds(counter, PP_FOUND_LOST_COPY, landmarks->body->copies.items->entry);
}

int pp_count_runs(const struct pp_landmarks *landmarks, const struct pp_traffic *traffic,
		  const uint8_t *anywhere, uint32_t statement, struct pp_statement_runs *out,
		  struct pp_error *err)
{
	PP_CLEANUP(counter_fini)
	struct pp_counter counter = { .landmarks = landmarks,
				      .blocks = landmarks->blocks,
				      .traffic = traffic,
				      .choices = calloc(landmarks->body->copies.count + 1,
							sizeof(struct pp_choice)),
				      .out = out,
				      .err = err };

	if (!counter.choices)
		return pp_fail_no_memory(err);
	out->statement = statement;
	if (pp_ways_init(landmarks, anywhere, statement, &counter.ways, err) ||
	    check_bare_instances(&counter) || survey_loops(&counter) || pp_survey_calls(&counter) ||
	    follow_all(&counter))
		return -1;
	out->may_vanish =
		counter.ways.before[PP_CALLER] +
			(statement == PP_ENTRY ? 0 : pp_cost_of(&counter.ways, statement)) +
			counter.ways.after[PP_CALLER] <
		PP_FAR;
	if (!out->legs.count && has_piece(&counter))
		pp_leg_finds(&counter, PP_FOUND_UNDECIDED, 0);
	/* With no code, it stands at the next case. */
	if (landmarks->blocks->has_unread_table && pp_falls_into_case(&counter.ways))
		pp_leg_finds(&counter,
			     landmarks->presence[statement] & PP_HAS_CODE ? PP_RUNS_ARE_UNREAD
									  : PP_FOUND_FOREIGN,
			     0);
	if (pp_is_loop_test(pp_statement_of(&counter, statement)))
		check_loop_is_left(&counter);
	out->may_be_bypassed = landmarks->is_inlined && pp_opens_early_exit(&counter.ways);
	for (size_t i = 0; i <= landmarks->body->copies.count; i++)
		if (counter.choices[i].open && !counter.choices[i].is_taken)
			pp_leg_finds(&counter, PP_FOUND_UNDECIDED, counter.choices[i].open);
	/* Two tests may share one branch, which then also runs when the first leads elsewhere. */
	if (!landmarks->body->has_markers && pp_follows_lost_test(&counter.ways))
		pp_leg_finds(&counter, PP_FOUND_LOST_TEST, 0);
	if (pp_has_combined_test(&counter.ways))
		pp_leg_finds(&counter, PP_FOUND_COMBINED, 0);
	if (landmarks->body->has_markers)
		check_markers(&counter);

	uint64_t lost_pass = pp_find_lost_pass(&counter.ways);

	if (lost_pass)
		pp_leg_finds(&counter, PP_FOUND_LOST_PASS, lost_pass);
	return check_vectorised(&counter) ?: check_own_loop(&counter);
}
