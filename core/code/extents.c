#include "code/extents.h"

#include <sys/param.h>

#include "code/index.h"

static uint64_t key_of(size_t copy, int line)
{
	return (uint64_t)copy << 32 | (uint32_t)line;
}

static void cover(struct pp_extent *extent, uint32_t piece)
{
	extent->first = extent->end ? MIN(extent->first, piece) : piece;
	extent->end = MAX(extent->end, piece + 1);
}

static int add_piece(struct pp_line_pieces *list, struct pp_extent *extents, size_t copy, int line,
		     uint32_t piece, struct pp_error *err)
{
	cover(&extents[copy], piece);
	return pp_vec_push(list, ((struct pp_keyed){ key_of(copy, line), piece }), err);
}

/* Each piece is listed under its own line, and an instance's first and last under its call's. */
static int list_pieces(const struct pp_body *body, const struct pp_pieces *pieces,
		       struct pp_line_pieces *out, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_extent *extents = calloc(body->copies.count, sizeof(*extents));

	if (!extents)
		return pp_fail_no_memory(err);
	for (uint32_t i = 0; i < pieces->count; i++)
		if (add_piece(out, extents, pieces->items[i].copy, pieces->items[i].row->line, i,
			      err))
			return -1;
	for (size_t i = body->copies.count; --i;) {
		const struct pp_body_instance *copy = &body->copies.items[i];

		if (extents[i].end &&
		    (add_piece(out, extents, copy->outer, copy->call_line, extents[i].first, err) ||
		     add_piece(out, extents, copy->outer, copy->call_line, extents[i].end - 1,
			       err)))
			return -1;
	}
	return pp_sort_keyed(out->items, out->count, err);
}

int pp_find_line_extent(const struct pp_body *body, const struct pp_blocks *blocks,
			const struct pp_body_instance *copy, int line, struct pp_extent *out,
			struct pp_error *err)
{
	struct pp_line_pieces *list = &body->index->line_pieces;
	uint64_t key = key_of((size_t)(copy - body->copies.items), line);

	if (!list->count && list_pieces(body, &blocks->pieces, list, err)) {
		list->count = 0;
		return -1;
	}
	*out = (struct pp_extent){ 0 };
	for (size_t at = PP_COUNT_LEADING(i, list->count, list->items[i].key < key);
	     at < list->count && list->items[at].key == key; at++)
		cover(out, (uint32_t)list->items[at].rest);
	return 0;
}
