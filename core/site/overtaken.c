/*
 * A scheduler starts a line while the lines before it are unfinished, and a probe there would show
 * their variables as they were before:
 *
 *	2888:	mov w0, #1659		line 996
 *	288c:	add w27, w8, #17	line 995
 *	2890:	bl consume		line 996
 *
 * So the site goes on through its block, to the line's next instruction after such code.
 */
#include "arch/dataflow.h"
#include "site/runs.h"

/* With key instructions, LLVM sets is_stmt only where a statement takes effect. */
static bool is_before_key(const struct pp_start *start)
{
	return !start->piece->row->is_statement;
}

static bool only_sets_arguments(const struct pp_runs *runs, const struct pp_piece *piece)
{
	struct pp_image *image = runs->image;
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_dataflow data;

	for (const struct pp_flow_node *node = pp_flow_at(&runs->body->graph, piece->address);
	     piece->last && node <= piece->last; node++) {
		if (!pp_decode_node(image, node, &data) || data.kind == PP_DATA_STORE)
			return false;
		/* A constant has no line of its own, and may be for another line's code. */
		if (!data.reads && data.kind == PP_DATA_OTHER)
			continue;
		for (uint64_t rest = data.sets; rest; rest &= rest - 1) {
			const struct pp_reg *reg = pp_reg_by_dwarf(arch, __builtin_ctzll(rest));

			if (!reg || !pp_may_hold_argument(arch, reg))
				return false;
		}
	}
	return true;
}

/* Whether the line's variables may be other ones after this piece of it. */
static bool may_assign(const struct pp_runs *runs, const struct pp_start *start,
		       const struct pp_piece *own)
{
	if (is_before_key(start))
		return own->row->is_statement;
	return !start->anchor->calls || !only_sets_arguments(runs, own);
}

/* A loop's step has the line of its head, like the branch that ends the block. */
static bool may_be_step(const struct pp_runs *runs, const struct pp_piece *piece)
{
	const struct pp_block *block = &runs->blocks->items[piece->block];

	return block->loop &&
	       pp_line_of(runs, piece) == pp_line_of(runs, pp_piece_at(runs, block->end_piece - 1));
}

/* Code on the line of an inlined call fills its parameters. Code with no line may too. */
static bool is_unfinished(const struct pp_runs *runs, const struct pp_start *start,
			  const struct pp_piece *other)
{
	if (!pp_line_of(runs, other))
		return start->anchor->calls && (other->row->line || is_before_key(start));
	return !may_be_step(runs, other) && (other->row->is_statement || start->anchor->calls);
}

const struct pp_piece *pp_past_earlier_code(const struct pp_runs *runs,
					    const struct pp_start *start)
{
	const struct pp_piece *best = start->piece;
	/* Only a store is worth passing what may give a variable a later value. */
	bool is_stale = false, only_stores = runs->body->has_markers;

	if (runs->is_unoptimized || !start->anchor || start->anchor->block != best->block)
		return best;
	for (const struct pp_piece *piece = best; piece <= start->anchor; piece++) {
		int line = pp_line_of(runs, piece);

		if (is_stale && line == runs->line &&
		    (pp_is_own(runs, piece) || !pp_is_own(runs, start->piece))) {
			best = piece;
			is_stale = false;
		}
		if (line && (piece->traits & PP_TRAIT_STORE)) {
			if (line >= runs->line)
				break;
			is_stale = true;
		} else if (line >= runs->line) {
			only_stores =
				only_stores || line > runs->line || may_assign(runs, start, piece);
		} else if (!only_stores && is_unfinished(runs, start, piece)) {
			is_stale = true;
		}
	}
	return best;
}
