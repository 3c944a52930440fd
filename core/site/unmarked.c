/*
 * Without markers, only the instructions have lines, and a line's code is scattered. A *stretch* is
 * the part of it that no call or branch of another line interrupts. The first stretch on each path
 * starts a run, unless it was only lifted ahead of one that has the line's call, branch or store. A
 * later one starts a run if it repeats an earlier one's call or branch, as in an unrolled loop.
 */
#include <sys/param.h>

#include "site/runs.h"

/* The states in which paths come to a piece; a bit for each. */
enum {
	FRESH = 1, /* the line has not run */
	INSIDE = 2,
	AFTER = 4,
};

struct stretch {
	const struct pp_piece *first, *anchor;
	uint8_t arrivals;
	bool only_jumps;
};

PP_VEC(stretches, struct stretch);

static bool interrupts(const struct pp_runs *runs, const struct pp_piece *piece)
{
	int line = pp_line_of(runs, piece);

	return line && line != runs->line && pp_is_fixed(piece);
}

/* No path has met the line before this block. */
static uint32_t first_block(const struct pp_runs *runs)
{
	return pp_piece_at(runs, runs->extent.first)->block;
}

/* The states on entry to a block, given those in which each earlier one is left. */
static uint8_t arrivals_at(const struct pp_runs *runs, uint32_t block, const uint8_t *left)
{
	uint8_t states = 0;

	PP_EACH(source, &runs->blocks->items[block].predecessors)
		if (*source < block)
			states |= *source < first_block(runs) ? FRESH : left[*source];
	return states;
}

static int find_stretches(struct pp_runs *runs, const struct pp_quirks *quirks, uint8_t *left,
			  struct stretches *out)
{
	const struct pp_blocks *blocks = runs->blocks;
	uint32_t last_block = pp_piece_at(runs, runs->extent.end - 1)->block;

	for (uint32_t block = first_block(runs); block <= last_block; block++) {
		uint8_t states = arrivals_at(runs, block, left);

		for (uint32_t i = MAX(blocks->items[block].first_piece, runs->extent.first);
		     i < MIN(blocks->items[block].end_piece, runs->extent.end); i++) {
			const struct pp_piece *piece = &blocks->pieces.items[i];
			struct stretch stretch = { piece, .arrivals = states };

			if (pp_line_of(runs, piece) == runs->line &&
			    pp_may_start(quirks, runs->body, piece->row)) {
				if (states != INSIDE && pp_vec_push(out, stretch, runs->err))
					return -1;
				states = INSIDE;
			} else if ((states & INSIDE) && interrupts(runs, piece)) {
				states = (states & FRESH) | AFTER;
			}
		}
		left[block] = states;
	}
	return 0;
}

static enum pp_visit take_stretch(const struct pp_runs *runs, const struct pp_piece *from,
				  const struct pp_piece *piece)
{
	(void)from;
	if (interrupts(runs, piece))
		return PP_STOP;
	return pp_line_of(runs, piece) == runs->line ? PP_TAKE_AND_PASS : PP_PASS;
}

static int firmness(const struct pp_piece *piece)
{
	if (!piece)
		return 0;
	return pp_is_fixed(piece) ? 2 : !!(piece->traits & PP_TRAIT_STORE);
}

static bool only_jumps(const struct pp_piece *piece)
{
	return piece->last->address == piece->address && !pp_is_fixed(piece) &&
	       piece->last->step.flow == PP_FLOW_JUMP;
}

/* What follows a join may be another stretch's, so the anchor is sought before any. */
static int describe(struct pp_runs *runs, struct stretch *stretch)
{
	PP_AUTO_VEC struct pp_piece_list rest = { 0 };
	const struct pp_piece *first = stretch->first;

	if (pp_runs_walk_until(runs, first, runs->extent.end, take_stretch, &rest))
		return -1;
	stretch->anchor = firmness(first) ? first : NULL;
	stretch->only_jumps = only_jumps(first) && !rest.count;
	PP_EACH(piece, &rest)
		if (firmness(*piece) > firmness(stretch->anchor) &&
		    pp_dominates(runs->blocks, first->block, (*piece)->block))
			stretch->anchor = *piece;
	return 0;
}

static enum pp_visit take_line(const struct pp_runs *runs, const struct pp_piece *from,
			       const struct pp_piece *piece)
{
	(void)from;
	if (piece < pp_piece_at(runs, runs->extent.first) ||
	    piece >= pp_piece_at(runs, runs->extent.end))
		return PP_STOP;
	return pp_line_of(runs, piece) == runs->line ? PP_TAKE_AND_PASS : PP_PASS;
}

static const struct stretch *stretch_from(const struct stretches *stretches,
					  const struct pp_piece *piece)
{
	size_t at = PP_COUNT_LEADING(i, stretches->count, stretches->items[i].first < piece);

	return at < stretches->count && stretches->items[at].first == piece ? &stretches->items[at]
									    : NULL;
}

/* Whether an earlier line makes a call between the two. */
static bool has_earlier_call(const struct pp_runs *runs, const struct pp_piece *from,
			     const struct pp_piece *to)
{
	for (; from < to; from++)
		if (from->calls && pp_line_of(runs, from) && pp_line_of(runs, from) < runs->line)
			return true;
	return false;
}

/* 1 if a later stretch stands for the line better, 0 if not, -1 on failure. */
static int is_only_early(struct pp_runs *runs, const struct stretches *stretches,
			 const struct stretch *early)
{
	PP_AUTO_VEC struct pp_piece_list later = { 0 };
	uint32_t loop = runs->blocks->items[early->first->block].loop;

	/* As in "} else if (c)", where the line ends one branch and starts another. */
	PP_EACH(other, stretches)
		if (early->only_jumps && !other->only_jumps && (other->arrivals & FRESH))
			return 1;
	if (firmness(early->anchor) > 1 || early == &stretches->items[stretches->count - 1])
		return 0;
	if (pp_runs_walk(runs, early->first, PP_FORWARD, take_line, &later))
		return -1;
	PP_EACH(piece, &later) {
		const struct stretch *late = stretch_from(stretches, *piece);

		if (!late)
			continue;
		if (pp_run_together(runs->blocks, early->first->block, (*piece)->block)) {
			if (!early->anchor && late->anchor &&
			    has_earlier_call(runs, early->first, *piece))
				return 1;
			continue;
		}
		/* What was sunk out of a loop does not stand for its passes. */
		if (loop && !pp_loop_holds(runs->blocks, loop, (*piece)->block) &&
		    early->first->row->is_statement && !(late->arrivals & FRESH))
			continue;
		if ((late->arrivals & FRESH) && firmness(late->anchor) >= firmness(early->anchor))
			return 1;
		if (!runs->is_unoptimized && !early->anchor && late->anchor &&
		    !pp_ends_pass(runs->blocks, late->anchor,
				  runs->blocks->items[late->anchor->block].loop))
			return 1;
	}
	return 0;
}

static enum pp_visit take_until_start(const struct pp_runs *runs, const struct pp_piece *from,
				      const struct pp_piece *piece)
{
	return pp_is_start(runs, piece) ? PP_TAKE_AND_STOP : take_line(runs, from, piece);
}

/* 1 if code like the piece has run since the last start on some path, 0 if not, -1 on failure. */
static int is_repeat(struct pp_runs *runs, const struct pp_piece *piece)
{
	PP_AUTO_VEC struct pp_piece_list before = { 0 };

	if (pp_runs_walk(runs, piece, PP_BACKWARD, take_until_start, &before))
		return -1;
	PP_EACH(earlier, &before)
		if (pp_look_alike(*earlier, piece))
			return 1;
	return 0;
}

static bool is_line_in_other_copy(const struct pp_runs *runs, const struct pp_piece *piece)
{
	const struct pp_body_instance *copy = &runs->body->copies.items[piece->copy];

	return copy != runs->copy && copy->first_alike == runs->copy->first_alike &&
	       piece->row->line == runs->line && pp_same_file(piece->row->file, runs->file);
}

static enum pp_visit take_last_of_path(const struct pp_runs *runs, const struct pp_piece *from,
				       const struct pp_piece *piece)
{
	(void)from;
	return is_line_in_other_copy(runs, piece) || pp_is_fixed(piece) ? PP_TAKE_AND_STOP
									: PP_PASS;
}

/*
 * Where LLVM merges the ends of inlined calls, it makes up one more instance, with no call line.
 * Gives the states in which paths come to its piece from the others; -1 on failure.
 */
static int arrivals_from_copies(struct pp_runs *runs, const struct pp_piece *piece)
{
	PP_AUTO_VEC struct pp_piece_list before = { 0 };
	int states = 0;

	if (runs->copy->call_line || runs->copy == runs->body->copies.items ||
	    runs->blocks->items[piece->block].predecessors.count < 2)
		return FRESH;
	if (pp_runs_walk(runs, piece, PP_BACKWARD, take_last_of_path, &before))
		return -1;
	PP_EACH(last, &before)
		states |= is_line_in_other_copy(runs, *last) ? INSIDE : FRESH;
	return states ?: FRESH;
}

/* `states` are FRESH and AFTER, as paths have passed a start. */
static int consider(struct pp_runs *runs, const struct stretches *stretches,
		    const struct stretch *stretch, uint8_t states)
{
	const struct pp_piece *telling = stretch->anchor ? stretch->anchor : stretch->first;
	int repeats = (states & AFTER) && !runs->is_unoptimized ? is_repeat(runs, telling) : 0;

	if (repeats < 0)
		return -1;
	if (repeats && pp_is_fixed(telling)) {
		if (stretch->arrivals & INSIDE)
			runs->overlapping = stretch->first;
		return pp_runs_add_start(runs, stretch->first, stretch->anchor);
	}
	if (!(states & FRESH)) {
		if (repeats)
			runs->uncounted = telling;
		return 0;
	}

	int is_early = is_only_early(runs, stretches, stretch);

	if (is_early)
		return is_early < 0 ? -1 : 0;

	int arrivals = arrivals_from_copies(runs, stretch->first);

	if (arrivals < 0)
		return -1;
	if (arrivals == INSIDE) {
		runs->only_continues = true;
		return 0;
	}
	if ((states & AFTER) || (arrivals & INSIDE))
		runs->overlapping = stretch->first;
	return pp_runs_add_start(runs, stretch->first, stretch->anchor);
}

int pp_find_unmarked_starts(struct pp_runs *runs, const struct pp_quirks *quirks)
{
	const struct pp_blocks *blocks = runs->blocks;
	PP_AUTO_FREE uint8_t *left = calloc(blocks->count, 1);
	PP_AUTO_VEC struct stretches stretches = { 0 };
	size_t next = 0;

	if (!left)
		return pp_fail_no_memory(runs->err);
	if (!runs->extent.end)
		return 0;
	if (find_stretches(runs, quirks, left, &stretches))
		return -1;
	PP_EACH(stretch, &stretches)
		if (describe(runs, stretch))
			return -1;
	for (uint32_t block = first_block(runs); next < stretches.count; block++) {
		left[block] = arrivals_at(runs, block, left);
		for (; next < stretches.count && stretches.items[next].first->block == block;
		     next++) {
			if (consider(runs, &stretches, &stretches.items[next], left[block]))
				return -1;
			if (pp_is_start(runs, stretches.items[next].first))
				left[block] = AFTER;
		}
	}
	return 0;
}

static enum pp_visit take_later_effect(const struct pp_runs *runs, const struct pp_piece *from,
				       const struct pp_piece *piece)
{
	int line = pp_line_of(runs, piece);

	(void)from;
	if (!line || !(piece->calls || (piece->traits & PP_TRAIT_STORE)))
		return PP_PASS;
	if (line > runs->line)
		return PP_TAKE_AND_STOP;
	return piece->calls ? PP_STOP : PP_PASS;
}

int pp_start_is_late(struct pp_runs *runs, const struct pp_start *start)
{
	PP_AUTO_VEC struct pp_piece_list effects = { 0 };

	if (runs->is_unoptimized || (start->anchor && pp_is_fixed(start->anchor)) ||
	    !pp_piece_may_follow(runs->index, pp_latest_effect_before(runs->index, start->piece),
				 pp_place_of_line(runs)))
		return 0;
	if (pp_runs_walk(runs, start->piece, PP_BACKWARD, take_later_effect, &effects))
		return -1;
	return effects.count > 0;
}
