/*
 * Signs of a miscount among GCC's is_stmt rows (statement markers). They are in source order, but a
 * pass that merges blocks keeps the markers of only one, and a pass that skips a block drops them.
 * Their columns show how the statements nest, and so which are consecutive in the source.
 */
#include "site/runs.h"

/* The leftmost marker of the nearest line on one side of `line`, or NULL. */
static const struct pp_piece *find_adjacent(const struct pp_runs *runs, int line, bool is_after)
{
	struct pp_line_rows side =
		is_after ? pp_pieces_on(runs, line, INT_MAX) : pp_pieces_on(runs, 1, line);
	const struct pp_piece *nearest = NULL;

	for (size_t i = 0; i < side.count; i++) {
		const struct pp_piece *piece =
			pp_piece_at(runs, side.items[is_after ? i : side.count - 1 - i]);
		int other = pp_line_of(runs, piece);

		if (nearest && piece->row->line != nearest->row->line)
			break;
		if (piece->is_marker && other > 0 && other != line &&
		    (!nearest || (PP_COMPARE(piece->row->column, nearest->row->column)
					  ?: PP_COMPARE(piece, nearest)) < 0))
			nearest = piece;
	}
	return nearest;
}

static const struct pp_piece *find_before(const struct pp_runs *runs, int line)
{
	return find_adjacent(runs, line, false);
}

static const struct pp_piece *find_after(const struct pp_runs *runs, int line)
{
	return find_adjacent(runs, line, true);
}

static const struct pp_piece *adjacent(struct pp_runs *runs, int line, bool is_after)
{
	return pp_search_once(is_after ? find_after : find_before, runs, line);
}

static enum pp_visit take_marker(const struct pp_runs *runs, const struct pp_piece *from,
				 const struct pp_piece *piece)
{
	int line = pp_line_of(runs, piece);

	return piece->is_marker && line && line != pp_line_of(runs, from) ? PP_TAKE_AND_STOP
									  : PP_PASS;
}

static const struct pp_piece *with_line(const struct pp_runs *runs,
					const struct pp_piece_list *pieces, int line, bool is_it)
{
	PP_EACH(piece, pieces)
		if ((pp_line_of(runs, *piece) == line) == is_it)
			return *piece;
	return NULL;
}

/* Sets `out` to a way into the marker that the source does not have, or leaves it alone. */
static int find_stranger(struct pp_runs *runs, const struct pp_piece *marker,
			 const struct pp_piece_list *sources, const struct pp_piece **out)
{
	const struct pp_piece *previous = adjacent(runs, marker->row->line, false);

	PP_EACH(source, sources)
		if (pp_line_of(runs, *source) > marker->row->line ||
		    (previous && pp_line_of(runs, *source) == PP_EARLIER))
			*out = *source;
	/* Paths may join only after a more deeply nested statement. */
	if (!*out && previous && previous->row->column <= marker->row->column &&
	    with_line(runs, sources, previous->row->line, true))
		*out = with_line(runs, sources, previous->row->line, false);
	return 0;
}

/* Cross-jumping gives equal tails of several blocks one copy, so it goes back to their join. */
int pp_check_merged_marker(struct pp_runs *runs, const struct pp_start *start,
			   struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list sources = { 0 };
	const struct pp_piece *marker = start->piece, *stranger = NULL;

	for (;;) {
		if (pp_runs_walk(runs, marker, PP_BACKWARD, take_marker, &sources))
			return -1;
		if (sources.count != 1)
			break;

		const struct pp_piece *source = sources.items[0];

		if (pp_line_of(runs, source) <= 0 || source->row->line > marker->row->line)
			return 0;
		marker = source;
		if (marker->row->column > start->piece->row->column &&
		    pp_line_of(runs, marker) != runs->line)
			return 0;
	}
	if (find_stranger(runs, marker, &sources, &stranger))
		return -1;
	return stranger ? pp_found(out, PP_MERGED, stranger) : 0;
}

static bool has_branch(const struct pp_runs *runs, int line)
{
	struct pp_line_rows pieces = pp_pieces_on(runs, line, line);

	PP_EACH(index, &pieces)
		if (pp_piece_at(runs, *index)->branches && runs->lines[*index] == line)
			return true;
	return false;
}

/* The first line after this one that is not nested in it; PP_LATER if there is none. */
static int end_of_statement(struct pp_runs *runs, int column)
{
	const struct pp_piece *first = adjacent(runs, runs->line, true);
	struct pp_line_rows later = pp_pieces_on(runs, runs->line, INT_MAX);

	/* After "else", a test stands further right than what it guards. */
	if (first && first->row->column < column && has_branch(runs, runs->line))
		return first->row->line;
	PP_EACH(index, &later) {
		const struct pp_piece *piece = pp_piece_at(runs, *index);

		if (piece->is_marker && pp_line_of(runs, piece) > runs->line &&
		    piece->row->column <= column)
			return piece->row->line;
	}
	return PP_LATER;
}

/* A statement inside this one, or the next at its level, is reached without it. */
static int find_bypass(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list sources = { 0 };
	const struct pp_piece *around = NULL, *first = adjacent(runs, runs->line, true);
	int column = start->piece->row->column, end = end_of_statement(runs, column);
	bool is_guarded = first && first->row->line == end && has_branch(runs, runs->line);
	bool follows = false; /* the end is not in an "else" beside the statement */
	struct pp_line_rows within = pp_pieces_on(runs, runs->line, end);
	const struct pp_piece *bypassed = NULL;

	PP_EACH(index, &within) {
		const struct pp_piece *piece = pp_piece_at(runs, *index);
		int line = pp_line_of(runs, piece);

		if (!piece->is_marker || line <= runs->line || line > end ||
		    (line == end && piece->row->column != column && !is_guarded))
			continue;
		if (pp_runs_walk(runs, piece, PP_BACKWARD, take_marker, &sources))
			return -1;
		PP_EACH(source, &sources) {
			int from = pp_line_of(runs, *source);

			follows |= from >= runs->line && from < line &&
				   (line == end || from == runs->line);
			if (from < runs->line && (!bypassed || piece >= bypassed)) {
				bypassed = piece;
				around = *source;
			}
		}
	}
	return follows && around ? pp_found(out, PP_BYPASSED, around) : 0;
}

static int check_next(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	return pp_check_once(find_bypass, start->piece->row->column, runs, start, out);
}

static enum pp_visit take_any_marker(const struct pp_runs *runs, const struct pp_piece *from,
				     const struct pp_piece *piece)
{
	(void)from;
	return piece->is_marker && pp_line_of(runs, piece) ? PP_TAKE_AND_STOP : PP_PASS;
}

/* Follows each copy of a statement that leads to this one. Only a test has a choice. */
static int compare_copies(struct pp_runs *runs, const struct pp_start *before,
			  struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list next = { 0 };
	const struct pp_piece *previous = before->piece;
	bool is_test = has_branch(runs, previous->row->line);
	struct pp_line_rows copies = pp_pieces_on(runs, previous->row->line, previous->row->line);

	PP_EACH(index, &copies) {
		const struct pp_piece *piece = pp_piece_at(runs, *index);

		if (!piece->is_marker || !pp_same_position(piece->row, previous->row))
			continue;
		if (pp_runs_walk(runs, piece, PP_FORWARD, take_any_marker, &next))
			return -1;
		if (runs->has_returned)
			return pp_found(out, PP_BYPASSED, piece);
		PP_EACH(other, &next) {
			int line = pp_line_of(runs, *other);

			if (line == PP_EARLIER ||
			    (!is_test && line != runs->line && line != previous->row->line))
				return pp_found(out, PP_BYPASSED, piece);
		}
	}
	return 0;
}

static int check_previous(struct pp_runs *runs, const struct pp_start *start,
			  struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list sources = { 0 };

	if (pp_runs_walk(runs, start->piece, PP_BACKWARD, take_any_marker, &sources))
		return -1;
	PP_EACH(source, &sources) {
		const struct pp_row *row = (*source)->row;

		if (pp_same_position(row, start->piece->row))
			return pp_found(out, PP_OVERLAPPING, start->piece);
		if (out->kind || pp_line_of(runs, *source) <= 0 || row->line >= runs->line)
			continue;
		/* A statement that holds this one need not lead to it. */
		if (adjacent(runs, row->line + 1, false)->row->column >=
			    start->piece->row->column &&
		    pp_check_once(compare_copies, (int64_t)row->line << 32 | (uint32_t)row->column,
				  runs, &(struct pp_start){ .piece = *source }, out))
			return -1;
	}
	return 0;
}

/* Where a loop was unrolled, its head's step and test still follow the body. */
static int find_head(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list sources = { 0 };
	struct pp_line_rows own = pp_pieces_on(runs, runs->line, runs->line);

	PP_EACH(index, &own) {
		const struct pp_piece *piece = pp_piece_at(runs, *index);

		if (!piece->is_marker || pp_line_of(runs, piece) != runs->line ||
		    piece->row->column == start->piece->row->column)
			continue;
		if (pp_runs_walk(runs, piece, PP_BACKWARD, take_any_marker, &sources))
			return -1;
		PP_EACH(source, &sources)
			if (pp_line_of(runs, *source) > runs->line)
				return pp_found(out, PP_LOOP_HEAD, piece);
	}
	return 0;
}

static int check_head(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	return pp_check_once(find_head, start->piece->row->column, runs, start, out);
}

static const struct pp_piece *find_code(const struct pp_runs *runs, int line)
{
	struct pp_line_rows pieces = pp_pieces_on(runs, line, line);

	PP_EACH(index, &pieces)
		if (pp_piece_at(runs, *index)->last && runs->lines[*index] == line)
			return pp_piece_at(runs, *index);
	return NULL;
}

/* The scheduler has put the marker ahead of an earlier test's, which ends the same block. */
static int check_order(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_block *block = &runs->blocks->items[start->piece->block];
	const struct pp_piece *first = &runs->blocks->pieces.items[block->first_piece];
	const struct pp_piece *last = &runs->blocks->pieces.items[block->end_piece - 1];
	int test = pp_line_of(runs, last);
	const struct pp_piece *before = NULL, *after = NULL;

	if (!last->branches || test <= 0 || test >= runs->line)
		return 0;
	/* The markers on either side, but for others that were lifted with it. */
	for (const struct pp_piece *piece = first; piece <= last && !after; piece++) {
		int line = piece->is_marker ? pp_line_of(runs, piece) : 0;

		if (line && line <= test)
			*(piece < start->piece ? &before : &after) = piece;
	}
	/* It came between that test's marker and its branch, and has no code to tell its side. */
	if (before && !after && before->row->line == test &&
	    !pp_search_once(find_code, runs, runs->line))
		return pp_found(out, PP_HOISTED, last);
	/* A loop's head rightly follows its body, and then no line before it is in between. */
	return before && after && pp_line_of(runs, before) > 0 && before->row->line < test &&
			       pp_line_of(runs, after) > before->row->line
		       ? pp_found(out, PP_HOISTED, last)
		       : 0;
}

/* Two copies at a label may be from either side of it. */
static int check_twins(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	const struct pp_block *block = &runs->blocks->items[start->piece->block];
	const struct pp_start *end = runs->starts.items + runs->starts.count;
	uint64_t address = start->piece->address;
	bool has_twin = (start > runs->starts.items && start[-1].piece->address == address) ||
			(start + 1 < end && start[1].piece->address == address);

	return has_twin && block->first->address == address && block->predecessors.count > 1
		       ? pp_found(out, PP_OVERLAPPING, start->piece)
		       : 0;
}

pp_count_check *const pp_marked_checks[] = {
	check_head, check_order,    check_twins, pp_check_merged_marker,
	check_next, check_previous, NULL,
};
