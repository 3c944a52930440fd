/* Looks for signs that a line's probe does not fire once for each run, and puts them in words. */
#include <sys/param.h>

#include "site/runs.h"

bool pp_ends_pass(const struct pp_blocks *blocks, const struct pp_piece *piece, uint32_t loop)
{
	if (!loop || !piece->branches)
		return false;
	PP_EACH(next, &blocks->items[piece->block].successors)
		if (*next == loop || !pp_loop_holds(blocks, loop, *next))
			return true;
	return blocks->items[piece->block].successors.count < 2;
}

/* If GCC wrote statement markers, only those rows are sure to be in source order. */
static bool tells_line(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return pp_line_of(runs, piece) && (piece->is_marker || !runs->body->has_markers);
}

/* Of the blocks that run together, which have one leader. */
struct company {
	int nearest, nearest_call;
};

static int find_companions(struct pp_runs *runs)
{
	const struct pp_blocks *blocks = runs->blocks;
	PP_AUTO_FREE struct company *companies = calloc(blocks->count, sizeof(*companies));

	if (!companies || !(runs->companions = calloc(blocks->count, sizeof(*runs->companions))))
		return pp_fail_no_memory(runs->err);
	PP_EACH(piece, &blocks->pieces) {
		struct company *company = &companies[runs->index->facts[piece->block].leader];
		int line = pp_line_of(runs, piece);
		int *best = piece->calls && !piece->is_marker ? &company->nearest_call
							      : &company->nearest;

		/* A call is also there in an instance that has no markers. */
		if (!(tells_line(runs, piece) || (line && piece->calls)) ||
		    !pp_is_own(runs, piece) || line == runs->line ||
		    line <= runs->copy->declared.line ||
		    (*best && abs(line - runs->line) >= abs(*best - runs->line)))
			continue;
		if (piece->is_marker || pp_is_fixed(piece) || (piece->traits & PP_TRAIT_STORE))
			*best = line;
	}
	for (uint32_t block = 0; block < blocks->count; block++) {
		const struct company *company = &companies[runs->index->facts[block].leader];

		runs->companions[block] = company->nearest_call ?: company->nearest;
	}
	return 0;
}

/* The first of a company's effects from that line on, or else what follows them. */
static size_t effect_from(const struct pp_effects *effects, uint32_t company, int64_t line)
{
	return PP_COUNT_LEADING(i, effects->count,
				(PP_COMPARE(effects->items[i].company, company)
					 ?: PP_COMPARE(effects->items[i].line, line)) < 0);
}

/* As find_companions would have it: of two that are as near, the one whose code comes first. */
static int nearest_effect(const struct pp_runs *runs, uint32_t company)
{
	const struct pp_effects *effects = &runs->own->effects;
	int declared = runs->copy->declared.line;
	size_t own = effect_from(effects, company, runs->line);
	size_t next = effect_from(effects, company, (int64_t)MAX(runs->line, declared) + 1);
	const struct pp_effect *before = NULL, *after = NULL;

	if (own && effects->items[own - 1].company == company &&
	    effects->items[own - 1].line > declared)
		before = &effects->items[effect_from(effects, company,
						     effects->items[own - 1].line)];
	if (next < effects->count && effects->items[next].company == company)
		after = &effects->items[next];
	if (!before || !after)
		return before ? before->line : after ? after->line : 0;
	return (PP_COMPARE(runs->line - before->line, after->line - runs->line)
			?: PP_COMPARE(before->piece, after->piece)) < 0
		       ? before->line
		       : after->line;
}

int pp_companion_line(struct pp_runs *runs, const struct pp_start *start)
{
	uint32_t leader = runs->index->facts[start->piece->block].leader;

	if (runs->own)
		return nearest_effect(runs, 2 * leader + 1) ?: nearest_effect(runs, 2 * leader);
	if (!runs->companions && find_companions(runs))
		return -1;
	return runs->companions[start->piece->block];
}

struct loop {
	bool has_start, has_earlier_line, has_other_line;
	int column;		     /* of the line's own code there; -1 if it has several */
	const struct pp_piece *test; /* a branch of the line that ends a pass */
};

static struct loop survey(const struct pp_runs *runs, uint32_t head, bool ends_at_earlier_line)
{
	const struct pp_pieces *pieces = &runs->blocks->pieces;
	struct loop loop = { 0 };

	for (size_t i = runs->blocks->items[head].first_piece;
	     i < runs->index->facts[head].loop_end &&
	     !(ends_at_earlier_line && loop.has_earlier_line);
	     i++) {
		const struct pp_piece *piece = &pieces->items[i];
		int line = pp_line_of(runs, piece);

		if (!pp_loop_holds(runs->blocks, head, piece->block))
			continue;
		if (line == runs->line && pp_ends_pass(runs->blocks, piece, head))
			loop.test = piece;
		if (line == runs->line && pp_is_own(runs, piece) && piece->row->column)
			loop.column = !loop.column || loop.column == piece->row->column
					      ? piece->row->column
					      : -1;
		loop.has_start |= runs->is_start[i];
		loop.has_other_line |= tells_line(runs, piece) && line != runs->line;
		loop.has_earlier_line |= tells_line(runs, piece) && line < runs->line &&
					 (piece->is_marker || pp_is_fixed(piece));
	}
	return loop;
}

static int find_looped(struct pp_runs *runs)
{
	struct pp_line_rows candidates = { NULL, runs->extent.end - runs->extent.first };

	if (runs->body->has_markers)
		candidates = pp_pieces_on(runs, runs->line, runs->line);
	for (uint32_t i = 0; i < candidates.count; i++) {
		const struct pp_piece *piece = pp_piece_at(
			runs, candidates.items ? candidates.items[i] : runs->extent.first + i);

		if (pp_line_of(runs, piece) == runs->line &&
		    runs->blocks->items[piece->block].loop &&
		    pp_vec_push(&runs->looped, piece, runs->err))
			return -1;
	}
	runs->has_looped = true;
	return 0;
}

/* The line's test in that loop, unless an earlier line is in it too. */
static const struct pp_piece *find_heading_test(const struct pp_runs *runs, int head)
{
	struct loop loop = { 0 };
	bool may_have_test = runs->body->has_markers;

	for (uint32_t i = runs->extent.first; i < runs->extent.end && !may_have_test; i++)
		may_have_test = pp_ends_pass(runs->blocks, pp_piece_at(runs, i), (uint32_t)head);
	if (may_have_test)
		loop = survey(runs, (uint32_t)head, true);
	return loop.has_earlier_line ? NULL : loop.test;
}

/*
 * The line has the test of a loop, or goes on in one that its start is not in. A loop inside a
 * macro, which has a single column, or inside an inlined call is part of one run.
 */
static int check_loops(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = blocks->items[start->piece->block].loop, last = own;
	const struct pp_piece *test =
		own ? pp_search_once(find_heading_test, runs, (int)own) : NULL;

	if (test && (runs->body->has_markers || (start->anchor && start->anchor->branches)))
		return pp_found(out, PP_LOOP_HEAD, test);
	if (!runs->has_looped && find_looped(runs))
		return -1;
	PP_EACH(looped, &runs->looped) {
		const struct pp_piece *piece = *looped;
		uint32_t head = blocks->items[piece->block].loop;

		if (head == last || piece < start->piece || !tells_line(runs, piece) ||
		    pp_loop_holds(blocks, head, start->piece->block) ||
		    (start->anchor && !pp_is_fixed(piece) && !(piece->traits & PP_TRAIT_STORE)))
			continue;
		last = head;

		struct loop loop = survey(runs, head, false);

		if (!loop.has_start && (loop.has_other_line || loop.column < 0))
			return pp_found(out, loop.test ? PP_LOOP_HEAD : PP_MOVED_FROM_LOOP, piece);
	}
	return 0;
}

/* A vectorised loop makes no calls. Copying a struct also takes vectors, but no more than once. */
static int check_vectors(struct pp_runs *runs, const struct pp_start *start,
			 struct pp_evidence *out)
{
	uint32_t loop = runs->blocks->items[start->piece->block].loop;
	const struct pp_piece *vector = runs->index->facts[loop].vector;

	return vector && !runs->is_unoptimized ? pp_found(out, PP_VECTORISED, vector) : 0;
}

/* If its first instruction has a condition, that is another line's, whose branch is gone. */
static int check_condition(struct pp_runs *runs, const struct pp_start *start,
			   struct pp_evidence *out)
{
	const struct pp_block *block = &runs->blocks->items[start->piece->block];

	for (uint32_t i = MAX(block->first_piece, runs->extent.first);
	     i < block->end_piece && !runs->is_unoptimized; i++) {
		const struct pp_piece *piece = &runs->blocks->pieces.items[i];

		if (!piece->last || pp_line_of(runs, piece) != runs->line)
			continue;

		const struct pp_flow_node *first = pp_flow_at(&runs->body->graph, piece->address);

		return first && (pp_traits_at(runs->image, first) & PP_TRAIT_SELECT)
			       ? pp_found(out, PP_BRANCHLESS, piece)
			       : 0;
	}
	return 0;
}

static int check_starts(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	if (runs->overlapping == start->piece)
		return pp_found(out, PP_OVERLAPPING, start->piece);
	return runs->uncounted && runs->uncounted > start->piece
		       ? pp_found(out, PP_UNROLLED, runs->uncounted)
		       : 0;
}

static int run_checks(pp_count_check *const *checks, struct pp_runs *runs,
		      const struct pp_start *start, struct pp_evidence *out)
{
	for (; *checks && !out->kind; checks++)
		if ((*checks)(runs, start, out))
			return -1;
	return 0;
}

static pp_count_check *const *optimized_checks(const struct pp_runs *runs)
{
	if (runs->is_by_go)
		return pp_go_checks;
	return runs->body->has_markers ? pp_marked_checks : pp_unmarked_checks;
}

int pp_explain_miscount(struct pp_runs *runs, const struct pp_start *start, struct pp_text *out)
{
	static pp_count_check *const common[] = { check_vectors, check_loops, check_starts,
						  check_condition, NULL };
	/* What comes before the address of the evidence, and what after. */
	static const char *const words[][2] = {
		[PP_LOOP_HEAD] = { "heads the loop at",
				   "the probe may fire once for the loop, or once for a pass" },
		[PP_MOVED_FROM_LOOP] = { "may have been moved out of the loop at",
					 "the probe would not fire for each pass" },
		[PP_VECTORISED] = { "is in a loop with vector code at",
				    "one hit may stand for several passes" },
		[PP_UNROLLED] = { "has the same code again at",
				  "if a loop was unrolled, the probe misses those runs" },
		[PP_AMONG_UNROLLED] = { "is next to code that is repeated at",
					"if its loop was unrolled, the probe misses some passes" },
		[PP_SUNK] = { "comes only after a later line's branch at",
			      "the probe misses runs that go the other way" },
		[PP_SUNK_PAST_CALL] = { "comes only after a later line's call at",
					"the probe misses runs in which that throws" },
		[PP_HOISTED] = { "comes before an earlier line's branch at",
				 "the probe may fire when the line does not run" },
		[PP_BRANCHLESS] = { "may depend on the conditional move at",
				    "the probe may fire when the line does not run" },
		[PP_MERGED] = { "shares its code with a path from",
				"the probe may fire for other lines too" },
		[PP_BYPASSED] = { "has no code on the path through",
				  "the probe may miss runs that the compiler simplified" },
		[PP_LINELESS] = { "may have been merged into code that has no line, at",
				  "the probe misses the runs that go there" },
		[PP_ADRIFT] = { "has only movable code, away from that of the line next to it at",
				"the probe may not fire for each run" },
		[PP_OVERLAPPING] = { "may have started already when it comes to",
				     "one run may fire twice" },
	};
	struct pp_evidence evidence = { PP_COUNT_IS_EXACT, NULL };

	if (run_checks(common, runs, start, &evidence) ||
	    (!runs->is_unoptimized && run_checks(optimized_checks(runs), runs, start, &evidence)))
		return -1;
	if (evidence.kind)
		pp_text_add(out, "line %d %s 0x%" PRIx64 ": %s", runs->line,
			    words[evidence.kind][0],
			    evidence.piece->last ? evidence.piece->last->address
						 : evidence.piece->address,
			    words[evidence.kind][1]);
	return pp_text_check(out, runs->err);
}
