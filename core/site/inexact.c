/* Looks for signs that a line's probe does not fire once for each run, and puts them in words. */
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

int pp_companion_line(const struct pp_runs *runs, const struct pp_start *start)
{
	uint32_t block = start->piece->block;
	int nearest = 0, nearest_call = 0;

	PP_EACH(piece, &runs->blocks->pieces) {
		int line = pp_line_of(runs, piece);
		int *best = piece->calls && !piece->is_marker ? &nearest_call : &nearest;

		/* A call is also there in an instance that has no markers. */
		if (!(tells_line(runs, piece) || (line && piece->calls)) ||
		    !pp_is_own(runs, piece) || line == runs->line ||
		    line <= runs->copy->declared.line ||
		    (*best && abs(line - runs->line) >= abs(*best - runs->line)))
			continue;
		if ((piece->is_marker || pp_is_fixed(piece) || (piece->traits & PP_TRAIT_STORE)) &&
		    (pp_run_together(runs->blocks, block, piece->block) ||
		     pp_run_together(runs->blocks, piece->block, block)))
			*best = line;
	}
	return nearest_call ?: nearest;
}

struct loop {
	bool has_start, has_earlier_line, has_other_line;
	int column;		     /* of the line's own code there; -1 if it has several */
	const struct pp_piece *test; /* a branch of the line that ends a pass */
};

static struct loop survey(const struct pp_runs *runs, uint32_t head)
{
	const struct pp_pieces *pieces = &runs->blocks->pieces;
	struct loop loop = { 0 };

	for (size_t i = runs->blocks->items[head].first_piece; i < pieces->count; i++) {
		const struct pp_piece *piece = &pieces->items[i];
		int line = runs->lines[i];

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

/*
 * The line has the test of a loop, or goes on in one that its start is not in. A loop inside a
 * macro, which has a single column, or inside an inlined call is part of one run.
 */
static int check_loops(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = blocks->items[start->piece->block].loop, last = own;
	struct loop loop = own ? survey(runs, own) : (struct loop){ 0 };

	if (loop.test && !loop.has_earlier_line &&
	    (runs->body->has_markers || (start->anchor && start->anchor->branches)))
		return pp_found(out, PP_LOOP_HEAD, loop.test);
	PP_EACH(piece, &blocks->pieces) {
		uint32_t head = blocks->items[piece->block].loop;

		if (pp_line_of(runs, piece) != runs->line || head == last || piece < start->piece ||
		    !tells_line(runs, piece) || pp_loop_holds(blocks, head, start->piece->block) ||
		    (start->anchor && !pp_is_fixed(piece) && !(piece->traits & PP_TRAIT_STORE)))
			continue;
		last = head;
		loop = survey(runs, head);
		if (!loop.has_start && (loop.has_other_line || loop.column < 0))
			return pp_found(out, loop.test ? PP_LOOP_HEAD : PP_MOVED_FROM_LOOP, piece);
	}
	return 0;
}

/* A vectorised loop makes no calls. Copying a struct also takes vectors, but no more than once. */
static int check_vectors(struct pp_runs *runs, const struct pp_start *start,
			 struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t loop = blocks->items[start->piece->block].loop;
	const struct pp_piece *vector = NULL;

	if (!loop || runs->is_unoptimized)
		return 0;
	PP_EACH(piece, &blocks->pieces) {
		if (!pp_loop_holds(blocks, loop, piece->block))
			continue;
		if (piece->calls || blocks->items[piece->block].loop != loop)
			return 0;
		if (piece->traits & PP_TRAIT_VECTOR)
			vector = piece;
	}
	return vector ? pp_found(out, PP_VECTORISED, vector) : 0;
}

/* If its first instruction has a condition, that is another line's, whose branch is gone. */
static int check_condition(struct pp_runs *runs, const struct pp_start *start,
			   struct pp_evidence *out)
{
	const struct pp_block *block = &runs->blocks->items[start->piece->block];

	for (uint32_t i = block->first_piece; i < block->end_piece && !runs->is_unoptimized; i++) {
		const struct pp_piece *piece = &runs->blocks->pieces.items[i];

		if (!piece->last || runs->lines[i] != runs->line)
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
	    (!runs->is_unoptimized &&
	     run_checks(runs->body->has_markers ? pp_marked_checks : pp_unmarked_checks, runs,
			start, &evidence)))
		return -1;
	if (evidence.kind)
		pp_text_add(out, "line %d %s 0x%" PRIx64 ": %s", runs->line,
			    words[evidence.kind][0],
			    evidence.piece->last ? evidence.piece->last->address
						 : evidence.piece->address,
			    words[evidence.kind][1]);
	return pp_text_check(out, runs->err);
}
