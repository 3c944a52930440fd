/*
 * Signs of a miscount among GCC's markers. They keep the source's order, but a pass that merges
 * blocks keeps those of only one, and a pass that skips a block drops them. Their columns show how
 * the statements nest, and so which of them the source has in a row.
 */
#include "site/runs.h"

/* The leftmost marker of the nearest line on one side of `line`, or NULL. */
static const struct pp_piece *adjacent(const struct pp_runs *runs, int line, bool is_after)
{
	const struct pp_piece *nearest = NULL;

	PP_EACH(piece, &runs->blocks->pieces) {
		int other = pp_line_of(runs, piece);

		if (!piece->is_marker || other <= 0 || (is_after ? other <= line : other >= line))
			continue;
		if (!nearest ||
		    (other == nearest->row->line ? piece->row->column < nearest->row->column
						 : (other < nearest->row->line) == is_after))
			nearest = piece;
	}
	return nearest;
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
		if (pp_line_of(runs, *source) > marker->row->line)
			*out = *source;
	/* Paths join after a nested statement, but not after one at the same level or further out.
	 */
	if (!*out && previous && previous->row->column <= marker->row->column &&
	    with_line(runs, sources, previous->row->line, true))
		*out = with_line(runs, sources, previous->row->line, false);
	return 0;
}

/* Cross-jumping gives equal tails of several blocks one copy, so it goes back to their join. */
static int check_merged(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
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

/* The statement after this one, or the first inside it, is reached without it. */
static int check_next(struct pp_runs *runs, const struct pp_start *start, struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list found = { 0 };
	const struct pp_piece *next = adjacent(runs, runs->line, true);
	int column = start->piece->row->column;

	for (bool is_first = true; next && next->row->column >= column; is_first = false) {
		bool is_sibling = next->row->column == column, follows = false;
		const struct pp_piece *around = NULL;

		PP_EACH(piece, &runs->blocks->pieces) {
			if (!(is_first || is_sibling) || !piece->is_marker ||
			    !pp_same_position(piece->row, next->row))
				continue;
			if (pp_runs_walk(runs, piece, PP_BACKWARD, take_marker, &found))
				return -1;
			PP_EACH(source, &found) {
				int line = pp_line_of(runs, *source);

				follows |= line >= runs->line && line < next->row->line;
				if (line < runs->line)
					around = *source;
			}
		}
		if (follows && around)
			return pp_found(out, PP_BYPASSED, around);
		if (is_sibling)
			break;
		next = adjacent(runs, next->row->line, true);
	}
	return 0;
}

static bool has_branch(const struct pp_runs *runs, int line)
{
	PP_EACH(piece, &runs->blocks->pieces)
		if (piece->branches && pp_line_of(runs, piece) == line)
			return true;
	return false;
}

/* The plain statement before this one goes on, somewhere, to another. */
static int check_previous(struct pp_runs *runs, const struct pp_start *start,
			  struct pp_evidence *out)
{
	PP_AUTO_VEC struct pp_piece_list found = { 0 };
	const struct pp_piece *previous = adjacent(runs, runs->line, false), *astray = NULL;
	bool leads_here = false;

	if (!previous || previous->row->column != start->piece->row->column ||
	    has_branch(runs, previous->row->line))
		return 0;
	PP_EACH(piece, &runs->blocks->pieces) {
		if (!piece->is_marker || !pp_same_position(piece->row, previous->row))
			continue;
		if (pp_runs_walk(runs, piece, PP_FORWARD, take_marker, &found))
			return -1;
		leads_here |= !!with_line(runs, &found, runs->line, true);
		if (!found.count || with_line(runs, &found, runs->line, false))
			astray = piece;
	}
	return leads_here && astray ? pp_found(out, PP_BYPASSED, astray) : 0;
}

pp_count_check *const pp_marked_checks[] = { check_merged, check_next, check_previous, NULL };
