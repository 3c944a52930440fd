#include "site/cross_checks.h"

#include "site/runs.h"
#include "site/witnesses.h"

static const struct pp_statement *statement_of(const struct pp_counted *counted, uint32_t index)
{
	return &counted->landmarks->graph->statements.items[index];
}

/* The statement that the straight-line source starts with, if that is near. */
static const struct pp_statement *first_beside(const struct pp_counted *counted)
{
	uint32_t first = counted->runs->statement;

	for (int steps = 0; steps < PP_MAX_NEIGHBOURS; steps++) {
		uint32_t before =
			pp_straight_neighbour(counted->landmarks->graph, first, PP_BEFORE);

		if (before == PP_NO_STATEMENT)
			break;
		first = before;
	}
	return statement_of(counted, first);
}

/*
 * GCC may combine a test with the next one, or leave the last marker of a macro past the end of
 * its `if`. The guarded statement then seems to run whenever the test does. A test that was found
 * to be always true looks the same, but has no code, and seldom guards another.
 */
static int check_against_test(const struct pp_counted *counted, struct pp_finding *out,
			      struct pp_error *err)
{
	PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs tests = { 0 };
	const struct pp_statement *first = first_beside(counted);

	if (!counted->landmarks->body->has_markers || first->predecessors.count != 1)
		return 0;

	uint32_t test = first->predecessors.items[0];

	if (statement_of(counted, test)->kind != PP_TEST ||
	    (first->kind != PP_TEST && !(counted->landmarks->presence[test] & PP_HAS_CODE)))
		return 0;
	if (pp_count_runs(counted->landmarks, counted->traffic, counted->anywhere, test, &tests,
			  err))
		return -1;
	if (tests.count == counted->runs->count)
		pp_note_finding(out, PP_FOUND_LOST_TEST, 0);
	return 0;
}

/* The first statement with a landmark in a later case that this one falls into; or PP_NO_STATEMENT.
 */
static uint32_t find_next_case(const struct pp_counted *counted)
{
	uint32_t at = counted->runs->statement;
	bool has_passed_label = false;

	for (int steps = 0; steps < PP_MAX_NEIGHBOURS; steps++) {
		const struct pp_statement *statement = statement_of(counted, at);

		if (statement->successors.count != 1 || statement->kind == PP_JUMP ||
		    (!steps && statement->kind >= PP_CASE))
			break;
		at = statement->successors.items[0];
		if (statement_of(counted, at)->kind == PP_CASE)
			has_passed_label = true;
		else if (has_passed_label && (counted->landmarks->presence[at] & PP_HAS_LANDMARK))
			return at;
	}
	return PP_NO_STATEMENT;
}

/* GCC merges a case with the next if their code is the same, and may keep the markers of both. */
static int check_against_next_case(const struct pp_counted *counted, struct pp_finding *out,
				   struct pp_error *err)
{
	PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs later = { 0 };
	uint32_t next =
		counted->landmarks->body->has_markers ? find_next_case(counted) : PP_NO_STATEMENT;

	if (next == PP_NO_STATEMENT)
		return 0;
	if (pp_count_runs(counted->landmarks, counted->traffic, counted->anywhere, next, &later,
			  err))
		return -1;
	if (later.count == counted->runs->count)
		pp_note_finding(out, PP_FOUND_FOREIGN, 0);
	return 0;
}

static bool is_loop_head(const struct pp_counted *counted, uint32_t loop, uint32_t index)
{
	/* A `for` has its step after its test, and a `do` has its top before. */
	return index == loop ||
	       (index == loop + 1 && statement_of(counted, index)->kind == PP_LOOP_PART) ||
	       (index == loop - 1 && statement_of(counted, index)->kind == PP_JOIN);
}

static bool is_in_loop(const struct pp_counted *counted, uint32_t loop, uint32_t index)
{
	while (index > loop && !is_loop_head(counted, loop, index))
		index = statement_of(counted, index)->loop;
	return is_loop_head(counted, loop, index);
}

/* 1 if the source comes back to the statement without leaving the loop, 0 if not, -1 on failure. */
static int comes_round(const struct pp_counted *counted, uint32_t loop, struct pp_error *err)
{
	PP_AUTO_FREE bool *is_seen =
		calloc(counted->landmarks->graph->statements.count, sizeof(*is_seen));
	PP_AUTO_VEC struct pp_indexes pending = { 0 };

	if (!is_seen)
		return pp_fail_no_memory(err);
	for (uint32_t at = counted->runs->statement;; at = pending.items[--pending.count]) {
		PP_EACH(next, &statement_of(counted, at)->successors) {
			if (!is_seen[*next] && is_in_loop(counted, loop, *next) &&
			    pp_vec_push(&pending, *next, err))
				return -1;
			is_seen[*next] = true;
		}
		if (is_seen[counted->runs->statement] || !pending.count)
			return is_seen[counted->runs->statement];
	}
}

/* Whether the innermost loop around the block is that of the source, and not one further out. */
static bool repeats_as(const struct pp_counted *counted, uint32_t block, uint32_t source_loop)
{
	const struct pp_blocks *blocks = counted->landmarks->blocks;
	uint32_t loop = blocks->items[block].loop;
	bool has_test = pp_is_loop_test(statement_of(counted, source_loop)), has_other = !loop;

	PP_EACH(piece, &blocks->pieces) {
		uint32_t index = counted->landmarks->ties[piece - blocks->pieces.items].statement;

		if (!loop || !pp_is_fixed(piece) || index == PP_NO_STATEMENT ||
		    !pp_loop_holds(blocks, loop, piece->block))
			continue;
		if (!is_in_loop(counted, source_loop, index))
			has_other |= statement_of(counted, index)->loop_test != source_loop;
		else if ((index == source_loop || !has_test) && pp_ends_pass(blocks, piece, loop))
			return true;
	}
	return !has_other;
}

static bool has_vector_code(const struct pp_counted *counted, const struct pp_block *block,
			    uint32_t loop)
{
	for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
		uint32_t index = counted->landmarks->ties[i].statement;

		if ((counted->landmarks->blocks->pieces.items[i].traits & PP_TRAIT_VECTOR) &&
		    index != PP_NO_STATEMENT && is_in_loop(counted, loop, index))
			return true;
	}
	return false;
}

/*
 * A statement that the source repeats has a place that the code does not. That is a peeled pass, or
 * else all passes at once: if it is the only place, or has vector instructions. unrolled.c has the
 * loops that have lost their test.
 */
static int check_against_loop(const struct pp_counted *counted, struct pp_finding *out,
			      struct pp_error *err)
{
	const struct pp_landmarks *landmarks = counted->landmarks;
	const struct pp_addresses *places = counted->stand_ins ?: counted->sites;
	uint32_t loop = statement_of(counted, counted->runs->statement)->loop;
	int is_repeated = loop ? comes_round(counted, loop, err) : 0;
	const struct pp_block *last = NULL;
	size_t count = 0;

	if (is_repeated <= 0)
		return is_repeated;
	for (uint32_t index = 1; index < landmarks->blocks->count; index++) {
		const struct pp_block *block = &landmarks->blocks->items[index];
		size_t here = pp_addresses_in(block, places);

		count += here;
		last = here ? block : last;
		if (here && landmarks->body->has_markers && has_vector_code(counted, block, loop) &&
		    pp_is_loop_test(statement_of(counted, loop)) &&
		    !repeats_as(counted, index, loop))
			pp_note_finding(out, PP_FOUND_LOST_PASS, block->first->address);
	}

	bool keeps_test = pp_is_loop_test(statement_of(counted, loop))
				  ? landmarks->presence[loop] & PP_HAS_BRANCH
				  : !landmarks->body->has_markers;

	if (count == 1 && keeps_test && !repeats_as(counted, last - landmarks->blocks->items, loop))
		pp_note_finding(out, PP_FOUND_LOST_PASS, last->first->address);
	return 0;
}

/*
 * LLVM makes a loop's tests on whole vectors, and then has a branch for each element. Those pass
 * for landmarks, though the statement's own code runs once for several.
 */
static void check_against_vectors(const struct pp_counted *counted, struct pp_finding *out)
{
	const struct pp_landmarks *landmarks = counted->landmarks;
	uint32_t wanted = counted->runs->statement, loop = statement_of(counted, wanted)->loop;
	bool has_vector_test = false;
	uint64_t own = 0;

	if (!loop || landmarks->body->has_markers)
		return;
	PP_EACH(piece, &landmarks->blocks->pieces) {
		struct pp_tie tie = landmarks->ties[piece - landmarks->blocks->pieces.items];

		if (!(piece->traits & PP_TRAIT_VECTOR) || !tie.is_own ||
		    tie.statement == PP_NO_STATEMENT ||
		    statement_of(counted, tie.statement)->loop != loop)
			continue;
		has_vector_test |= statement_of(counted, tie.statement)->kind == PP_TEST;
		own = tie.statement == wanted ? piece->address : own;
	}
	if (own && has_vector_test)
		pp_note_finding(out, PP_FOUND_LOST_PASS, own);
}

/* No leg of an inlined instance seems to run the statement, though the line starts in it. */
static int check_against_sites(const struct pp_counted *counted, struct pp_finding *out,
			       struct pp_error *err)
{
	const struct pp_landmarks *landmarks = counted->landmarks;

	if (!counted->stand_ins || landmarks->body->has_markers)
		return 0;

	PP_AUTO_FREE bool *has_leg = calloc(landmarks->body->copies.count + 1, sizeof(*has_leg));

	if (!has_leg)
		return pp_fail_no_memory(err);
	PP_EACH(index, &counted->runs->pieces)
		has_leg[landmarks->ties[*index].instance] = true;
	PP_EACH(piece, &landmarks->blocks->pieces) {
		struct pp_tie tie = landmarks->ties[piece - landmarks->blocks->pieces.items];

		if (tie.statement == counted->runs->statement && !has_leg[tie.instance] &&
		    pp_addresses_contain(counted->sites, piece->address))
			pp_note_finding(out, PP_FOUND_MISCOUNT, piece->address);
	}
	return 0;
}

int pp_cross_check(const struct pp_counted *counted, struct pp_finding *out, struct pp_error *err)
{
	if (!counted->runs->count)
		return 0;
	pp_check_against_witnesses(counted, out);
	check_against_vectors(counted, out);
	if (check_against_test(counted, out, err) || check_against_next_case(counted, out, err) ||
	    check_against_loop(counted, out, err))
		return -1;
	return check_against_sites(counted, out, err);
}
