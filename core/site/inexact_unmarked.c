/*
 * Signs of a miscount in optimised code without markers. Calls stay where the source has them, so
 * most checks are for lines that make none, and compare them with the calls and branches around.
 */
#include "base/names.h"
#include "dwarf/language.h"
#include "site/runs.h"

static bool is_call(const struct pp_start *start)
{
	return start->anchor && start->anchor->calls;
}

/* The piece that ends a block, or NULL. */
static const struct pp_piece *last_of(const struct pp_blocks *blocks, uint32_t index)
{
	const struct pp_block *block = &blocks->items[index];

	return block->end_piece > block->first_piece ? &blocks->pieces.items[block->end_piece - 1]
						     : NULL;
}

static bool holds_start(const struct pp_runs *runs, uint32_t block)
{
	PP_EACH(start, &runs->starts)
		if (start->piece->block == block)
			return true;
	return false;
}

static enum pp_visit take_lookalikes(const struct pp_runs *runs, const struct pp_piece *from,
				     const struct pp_piece *piece)
{
	(void)runs;
	return pp_look_alike(from, piece) && !(from->traits & ~piece->traits & PP_TRAIT_STORE)
		       ? PP_TAKE_AND_PASS
		       : PP_PASS;
}

static enum pp_visit take_repeats(const struct pp_runs *runs, const struct pp_piece *from,
				  const struct pp_piece *piece)
{
	return pp_is_start(runs, piece) ? PP_STOP : take_lookalikes(runs, from, piece);
}

/* All the code of a macro has one position. */
static bool may_be_macro(const struct pp_runs *runs, const struct pp_piece *own)
{
	for (const struct pp_piece *piece = pp_piece_at(runs, runs->extent.first);
	     piece < pp_piece_at(runs, runs->extent.end); piece++)
		if (pp_is_own(runs, piece) && pp_line_of(runs, piece) == runs->line &&
		    piece->row->column && piece->row->column != own->row->column)
			return false;
	return true;
}

/*
 * Copies of a short loop's body follow each other with nothing between that would part them. The
 * branches of a switch also share a position, and so does arithmetic that the scheduler cut in two.
 */
static int check_repeats(struct pp_runs *runs, const struct pp_start *start,
			 struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list again = { 0 };
	bool is_anchored = start->anchor && !start->anchor->branches;
	const struct pp_piece *piece = is_anchored ? start->anchor : start->piece;
	size_t harmless = is_anchored ? 0 : 1;

	if (!pp_is_own(runs, piece) || piece->branches ||
	    (!piece->calls && may_be_macro(runs, piece)))
		return 0;
	if (pp_runs_walk_until(runs, piece, runs->extent.end, take_repeats, &again))
		return -1;
	return again.count > harmless ? pp_found(out, PP_UNROLLED, again.items[0]) : 0;
}

/* A view of the calls and branches on that line, in their order. */
static struct pp_fixed_pieces fixed_on(const struct pp_runs *runs, int line)
{
	const struct pp_fixed_pieces *all = &runs->own->fixed;
	size_t first = PP_COUNT_LEADING(i, all->count, all->items[i].line < line);
	size_t end = PP_COUNT_LEADING(i, all->count, all->items[i].line <= line);

	return (struct pp_fixed_pieces){ .items = first < end ? all->items + first : NULL,
					 .count = end - first };
}

/* The nearest line on one side that has a call or a branch; 0 if there is none. */
static int fixed_neighbour(const struct pp_runs *runs, bool is_after)
{
	const struct pp_fixed_pieces *all = &runs->own->fixed;
	size_t at = PP_COUNT_LEADING(i, all->count,
				     all->items[i].line < (int64_t)runs->line + is_after);

	if (is_after)
		return at < all->count ? all->items[at].line : 0;
	return at ? all->items[at - 1].line : 0;
}

static enum pp_visit take_placed(const struct pp_runs *runs, const struct pp_piece *from,
				 const struct pp_piece *piece)
{
	(void)from;
	return pp_line_of(runs, piece) && pp_is_fixed(piece) ? PP_TAKE_AND_STOP : PP_PASS;
}

static enum pp_visit take_known(const struct pp_runs *runs, const struct pp_piece *from,
				const struct pp_piece *piece)
{
	(void)from;
	return pp_line_of(runs, piece) ? PP_TAKE_AND_STOP : PP_PASS;
}

/*
 * 1 if the piece lies where the source has the line, 0 if not, -1 on failure. After another line's
 * loose instructions, it is rather the end of that line.
 */
static int may_stand_for_line(struct pp_runs *runs, const struct pp_piece *piece)
{
	PP_AUTO_VEC struct pp_piece_list around = { 0 };
	int before = 0, later = 0;

	if (pp_runs_walk(runs, piece, PP_BACKWARD, take_known, &around))
		return -1;
	PP_EACH(other, &around) {
		int line = pp_line_of(runs, *other);

		if (pp_is_fixed(*other) && line <= runs->line && (!before || line > before))
			before = line;
		if (pp_is_fixed(*other) && line > runs->line && runs->starts.count > 1)
			later = line;
	}
	if (!before && !later)
		return 0;
	if (pp_runs_walk(runs, piece, PP_FORWARD, take_placed, &around))
		return -1;
	/* After a later line, the piece may be in the next pass of an unrolled loop. */
	PP_EACH(other, &around)
		if (pp_line_of(runs, *other) >= runs->line &&
		    (before || pp_line_of(runs, *other) <= later))
			return 1;
	/* The line may be the last of a loop's body, or of the function. */
	return before && before == fixed_neighbour(runs, false);
}

static bool is_after_start(const struct pp_runs *runs, const struct pp_piece *piece)
{
	PP_EACH(start, &runs->starts)
		if (start->piece < piece &&
		    pp_dominates(runs->blocks, start->piece->block, piece->block))
			return true;
	return false;
}

static bool is_merged_store(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return !piece->calls && (piece->traits & PP_TRAIT_STORE) && !is_after_start(runs, piece);
}

/* LLVM gives line 0 to a call or store that it has merged from several lines. */
static int check_lineless(struct pp_runs *runs, const struct pp_start *start,
			  struct pp_evidence *out)
{
	const struct pp_piece *anchor = start->anchor;

	if (!anchor || anchor->branches)
		return 0;
	PP_EACH(index, &runs->index->lineless) {
		const struct pp_piece *piece = pp_piece_at(runs, *index);

		if (anchor->calls ? !pp_may_be_merged_into(anchor, piece)
				  : !is_merged_store(runs, piece))
			continue;

		int may = may_stand_for_line(runs, piece);

		if (may)
			return may < 0 ? -1 : pp_found(out, PP_LINELESS, piece);
	}
	return 0;
}

static int check_sunk(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = start->piece->block;

	if (is_call(start))
		return 0;
	for (uint32_t block = blocks->items[own].dominator.parent;
	     block && !holds_start(runs, block) &&
	     pp_piece_may_follow(runs->index, runs->index->facts[block].latest_branch,
				 pp_place_of_line(runs));
	     block = blocks->items[block].dominator.parent) {
		const struct pp_piece *last = last_of(blocks, block);

		if (last && last->branches && pp_line_of(runs, last) > runs->line &&
		    !pp_post_dominates(blocks, own, block))
			return pp_found(out, PP_SUNK, last);
	}
	return 0;
}

/* A C function is taken not to throw. */
static bool may_throw(const struct pp_runs *runs, const struct pp_piece *call)
{
	const char *callee = pp_callee_name(runs->image, call->last);

	return !callee || pp_is_mangled(callee);
}

static int check_sunk_past_call(struct pp_runs *runs, const struct pp_start *start,
				struct pp_evidence *out)
{
	Dwarf_Die function = runs->copy->die;

	if ((start->anchor && pp_is_fixed(start->anchor)) ||
	    pp_function_language(&function) != PP_LANGUAGE_CXX)
		return 0;
	for (const struct pp_piece *piece = start->piece;
	     piece > runs->blocks->pieces.items && (--piece)->block == start->piece->block;) {
		int line = piece->calls ? pp_line_of(runs, piece) : 0;

		if (line && line <= runs->line)
			break;
		if (line && may_throw(runs, piece))
			return pp_found(out, PP_SUNK_PAST_CALL, piece);
	}
	return 0;
}

static bool is_earlier(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return pp_line_of(runs, piece) && pp_line_of(runs, piece) < runs->line;
}

/*
 * The first call, branch or select after that piece which may be earlier, in a block that the
 * start's dominates or in a loop that it does. NULL if there is none.
 */
static const struct pp_piece *next_earlier(const struct pp_runs *runs, const struct pp_start *start,
					   const struct pp_piece *after)
{
	uint32_t next = pp_next_earlier_piece(runs->index, after + 1 - pp_piece_at(runs, 0),
					      pp_place_of_line(runs));
	uint32_t last = runs->index->facts[start->piece->block].last_dominated;

	return next < runs->blocks->items[last].end_piece ? pp_piece_at(runs, next) : NULL;
}

/* The test of a loop around the line is earlier too, and rightly comes after it. */
static int check_hoisted(struct pp_runs *runs, const struct pp_start *start,
			 struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = start->piece->block, loop = blocks->items[own].loop;

	if (is_call(start))
		return 0;
	for (const struct pp_piece *piece = start->piece;
	     (piece = next_earlier(runs, start, piece));) {
		if (!is_earlier(runs, piece) || !pp_dominates(blocks, own, piece->block))
			continue;
		if (piece->block == own && (piece->traits & PP_TRAIT_SELECT))
			return pp_found(out, PP_BRANCHLESS, piece);
		if (piece->branches && pp_loop_holds(blocks, loop, piece->block) &&
		    !(blocks->items[piece->block].loop == loop &&
		      pp_ends_pass(blocks, piece, loop)))
			return pp_found(out, PP_HOISTED, piece);
	}
	return 0;
}

/*
 * GCC leaves one of the lines on code that it merges. It shows where a later line goes on into this
 * one with no loop to explain it, or where another path joins just before the line's call.
 */
static int check_merged(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = start->piece->block;
	const struct pp_edges *sources = &blocks->items[own].predecessors;

	if (!runs->is_by_gcc || sources->count < 2)
		return 0;
	PP_EACH(source, sources) {
		const struct pp_piece *last = last_of(blocks, *source);

		if (*source >= own || !last)
			continue;
		if (pp_line_of(runs, last) > runs->line && pp_line_of(runs, last) != PP_LATER)
			return pp_found(out, PP_MERGED, last);
		for (const struct pp_piece *piece = last;
		     start->piece->calls && piece->block == *source && !piece->calls &&
		     piece > blocks->pieces.items;
		     piece--)
			if (pp_line_of(runs, piece) == runs->line)
				return pp_found(out, PP_MERGED, last);
	}
	return 0;
}

static bool runs_with_start(const struct pp_runs *runs, const struct pp_piece *piece)
{
	PP_EACH(start, &runs->starts)
		if (pp_run_together(runs->blocks, start->piece->block, piece->block) ||
		    pp_run_together(runs->blocks, piece->block, start->piece->block))
			return true;
	return false;
}

/* The neighbour was copied, and this line not with it. */
static int compare_with(struct pp_runs *runs, int neighbour, struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list again = { 0 };
	struct pp_fixed_pieces all = fixed_on(runs, neighbour);

	PP_EACH(fixed, &all) {
		const struct pp_piece *piece = pp_piece_at(runs, fixed->piece);

		if (pp_runs_walk_until(runs, piece, all.items[all.count - 1].piece + 1,
				       take_lookalikes, &again))
			return -1;
		if (again.count >= runs->starts.count && piece->calls)
			return pp_found(out, PP_AMONG_UNROLLED, again.items[0]);
		if (!runs_with_start(runs, piece))
			continue;
		PP_EACH(alike, &all) {
			const struct pp_piece *other = pp_piece_at(runs, alike->piece);

			if (pp_look_alike(piece, other) && !runs_with_start(runs, other) &&
			    !pp_dominates(runs->blocks, piece->block, other->block))
				return pp_found(out, PP_BYPASSED, other);
		}
	}
	return 0;
}

static int check_neighbours(struct pp_runs *runs, const struct pp_start *start,
			    struct pp_evidence *out)
{
	for (int is_after = 0; is_after < 2 && !is_call(start) && !out->kind; is_after++) {
		int neighbour = fixed_neighbour(runs, is_after);

		if (neighbour && compare_with(runs, neighbour, out))
			return -1;
	}
	return 0;
}

/* A view of the pieces from a loop's first to its last. It must have some. */
static struct pp_pieces span_of_loop(const struct pp_runs *runs, uint32_t loop)
{
	uint32_t first = runs->blocks->items[loop].first_piece;

	return (struct pp_pieces){ .items = runs->blocks->pieces.items + first,
				   .count = runs->index->facts[loop].loop_end - first };
}

static bool holds_later_line(const struct pp_runs *runs, uint32_t loop)
{
	struct pp_pieces span = span_of_loop(runs, loop);

	PP_EACH(piece, &span)
		if (pp_is_fixed(piece) && pp_line_of(runs, piece) > runs->line &&
		    pp_loop_holds(runs->blocks, loop, piece->block))
			return true;
	return false;
}

static bool is_first_line(const struct pp_runs *runs, uint32_t loop, int line)
{
	struct pp_pieces span = span_of_loop(runs, loop);

	PP_EACH(piece, &span)
		if (pp_is_fixed(piece) && pp_line_of(runs, piece) &&
		    pp_line_of(runs, piece) < line &&
		    pp_loop_holds(runs->blocks, loop, piece->block))
			return false;
	return true;
}

/*
 * A result that is used only after a loop is computed there, once. The loop is then left by a later
 * line, or by its head although it goes on past this line.
 */
static int check_below_loop(struct pp_runs *runs, const struct pp_start *start,
			    struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list before = { 0 };
	const struct pp_blocks *blocks = runs->blocks;

	if ((start->anchor && pp_is_fixed(start->anchor)) ||
	    start->piece < pp_piece_at(runs, runs->index->first_looped))
		return 0;
	if (pp_runs_walk(runs, start->piece, PP_BACKWARD, take_placed, &before))
		return -1;
	PP_EACH(piece, &before) {
		uint32_t loop = blocks->items[(*piece)->block].loop;
		int line = pp_line_of(runs, *piece);

		if (!pp_loop_holds(blocks, loop, start->piece->block) &&
		    (line > runs->line ||
		     (is_first_line(runs, loop, line) && holds_later_line(runs, loop))))
			return pp_found(out, PP_MOVED_FROM_LOOP, *piece);
	}
	return 0;
}

static bool starts_in_loop(const struct pp_runs *runs, uint32_t loop)
{
	PP_EACH(start, &runs->starts)
		if (pp_loop_holds(runs->blocks, loop, start->piece->block))
			return true;
	return false;
}

/*
 * What no pass changes is done once, ahead of the loop: even a test, with a copy of the loop for
 * each outcome. The loop then has lines from both sides of this one.
 */
static int check_above_loop(struct pp_runs *runs, const struct pp_start *start,
			    struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;

	if (is_call(start))
		return 0;
	for (const struct pp_piece *piece = last_of(blocks, start->piece->block);
	     (piece = next_earlier(runs, start, piece));) {
		uint32_t loop = blocks->items[piece->block].loop;

		if (pp_is_fixed(piece) && is_earlier(runs, piece) &&
		    pp_dominates(blocks, start->piece->block, loop) &&
		    !starts_in_loop(runs, loop) && holds_later_line(runs, loop))
			return pp_found(out, PP_MOVED_FROM_LOOP, piece);
	}
	return 0;
}

/* Whether the piece is in a loop that the start is not in, though it always runs with that loop. */
static bool is_beside_loop(const struct pp_runs *runs, const struct pp_start *start,
			   const struct pp_piece *piece)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = start->piece->block, loop = blocks->items[piece->block].loop;

	return !pp_loop_holds(blocks, loop, own) &&
	       (pp_dominates(blocks, own, loop) || pp_post_dominates(blocks, own, loop));
}

/* A line that only computes is trusted if it runs with a neighbour, or right under its test. */
static int check_adrift(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t own = start->piece->block;
	const struct pp_piece *neighbour = NULL, *in_loop = NULL;
	bool is_held = start->anchor;

	if (start->anchor && pp_is_fixed(start->anchor))
		return 0;
	for (int is_after = 0; is_after < 2; is_after++) {
		struct pp_fixed_pieces all = fixed_on(runs, fixed_neighbour(runs, is_after));

		PP_EACH(fixed, &all) {
			const struct pp_piece *piece = pp_piece_at(runs, fixed->piece);

			if (pp_run_together(blocks, own, piece->block) ||
			    pp_run_together(blocks, piece->block, own))
				return 0;
			if (!is_after && is_beside_loop(runs, start, piece) &&
			    holds_later_line(runs, blocks->items[piece->block].loop))
				in_loop = piece;
			is_held |= !is_after && piece->branches &&
				   piece->block == blocks->items[own].dominator.parent;
			if (!neighbour || piece > neighbour)
				neighbour = piece;
		}
	}
	if (in_loop)
		return pp_found(out, PP_MOVED_FROM_LOOP, in_loop);
	return neighbour && !is_held ? pp_found(out, PP_ADRIFT, neighbour) : 0;
}

static enum pp_visit take_other_line(const struct pp_runs *runs, const struct pp_piece *from,
				     const struct pp_piece *piece)
{
	int line = pp_line_of(runs, piece);

	(void)from;
	return line && line != runs->line && (piece->block != from->block || pp_is_fixed(piece))
		       ? PP_TAKE_AND_STOP
		       : PP_PASS;
}

static enum pp_visit take_way_around(const struct pp_runs *runs, const struct pp_piece *from,
				     const struct pp_piece *piece)
{
	int line = pp_line_of(runs, piece);

	if (!line || piece->block == from->block)
		return PP_PASS;
	if (line >= runs->line)
		return PP_STOP;
	PP_EACH(start, &runs->starts)
		if (pp_dominates(runs->blocks, start->piece->block, piece->block))
			return PP_STOP;
	return PP_TAKE_AND_STOP;
}

/* Jump threading skips a test whose outcome is known, and goes straight to what it guards. */
static int check_threaded(struct pp_runs *runs, const struct pp_start *start,
			  struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list next = { 0 }, around = { 0 };
	const struct pp_piece *guarded = NULL;

	if (!start->anchor || !start->anchor->branches)
		return 0;
	if (pp_runs_walk(runs, start->anchor, PP_FORWARD, take_other_line, &next))
		return -1;
	PP_EACH(piece, &next)
		if (pp_line_of(runs, *piece) > runs->line &&
		    (!guarded || pp_line_of(runs, *piece) < pp_line_of(runs, guarded)))
			guarded = *piece;
	PP_EACH(piece, &next) {
		if (pp_runs_walk(runs, *piece, PP_BACKWARD, take_way_around, &around))
			return -1;
		PP_EACH(way, &around)
			if (*piece == guarded ||
			    !pp_dominates(runs->blocks, (*way)->block, start->piece->block))
				return pp_found(out, PP_BYPASSED, *way);
	}
	return 0;
}

pp_count_check *const pp_unmarked_checks[] = {
	check_sunk,	  check_hoisted,  check_merged,		check_repeats,
	check_neighbours, check_threaded, check_lineless,	check_below_loop,
	check_above_loop, check_adrift,	  check_sunk_past_call, NULL,
};

/* Go's compiler neither unrolls loops nor lifts code out of them, and gives all code a line. */
pp_count_check *const pp_go_checks[] = {
	check_sunk, check_hoisted, check_threaded, check_below_loop, check_adrift, NULL,
};
