#include "site/merged_instance.h"

#include <limits.h>

#include "code/piece_index.h"
#include "dwarf/die.h"

struct search {
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	const struct pp_body_instance *merged;
	int first_line;
	bool *is_seen; /* for each block */
	struct pp_indexes pending;
};

static void search_fini(struct search *search)
{
	free(search->is_seen);
	pp_vec_fini(&search->pending);
}

/* The instance of the merged function that holds the piece, or NULL; and its line there. */
static const struct pp_body_instance *instance_of(const struct search *search,
						  const struct pp_piece *piece, int *line)
{
	const struct pp_body_instance *all = search->body->copies.items, *copy = &all[piece->copy];

	for (*line = piece->row->line; copy != all; copy = &all[copy->outer]) {
		if (copy->first_alike == search->merged->first_alike)
			return copy;
		*line = copy->call_line;
	}
	return NULL;
}

/* Goes back from before `end`. 1 if a call starts anew there, 0 if not or not yet, -1 on failure.
 */
static int search_block(struct search *search, uint32_t index, uint32_t end, struct pp_error *err)
{
	const struct pp_block *block = &search->blocks->items[index];
	int line;

	while (end-- > block->first_piece) {
		const struct pp_piece *piece = &search->blocks->pieces.items[end];
		const struct pp_body_instance *copy = instance_of(search, piece, &line);

		if (!line || copy == search->merged)
			continue;
		/* After a later line, that call is over. */
		if (copy)
			return line > search->first_line && (piece->calls || piece->branches);
		if (piece->calls || piece->branches)
			return 1;
	}
	if (block->first->address == search->body->copies.items->entry)
		return 1;
	/* What nothing leads to is a handler, which cleans up after some call. */
	PP_EACH(source, &block->predecessors) {
		if (*source && !search->is_seen[*source] &&
		    pp_vec_push(&search->pending, *source, err))
			return -1;
		search->is_seen[*source] = true;
	}
	return 0;
}

static int find_first_line(const struct search *search, const struct pp_piece_index *index)
{
	struct pp_line_rows pieces =
		pp_pieces_within(index, search->merged - search->body->copies.items);
	int first = INT_MAX, line;

	PP_EACH(at, &pieces) {
		instance_of(search, &search->blocks->pieces.items[*at], &line);
		first = line && line < first ? line : first;
	}
	return first;
}

/* 1 if every way to it comes from another instance of that call, 0 if not, -1 on failure. */
static int is_end(struct pp_function *function, const struct pp_match *match, struct pp_error *err)
{
	PP_CLEANUP(search_fini) struct search search = { 0 };
	struct pp_piece_index *index;

	if (pp_function_body(function, &search.body, err) ||
	    pp_function_blocks(function, &search.blocks, err) ||
	    pp_piece_index_of(search.body, search.blocks, &index, err))
		return -1;

	const struct pp_piece *start = pp_piece_holding(index, match->entry);

	search.merged = pp_body_instance_of(search.body, &match->instance.die);
	if (!start || !search.merged)
		return 0;
	search.first_line = find_first_line(&search, index);
	search.is_seen = calloc(search.blocks->count, sizeof(*search.is_seen));
	if (!search.is_seen)
		return pp_fail_no_memory(err);

	int is_fresh =
		search_block(&search, start->block, start - search.blocks->pieces.items, err);

	while (!is_fresh && search.pending.count) {
		uint32_t block = search.pending.items[--search.pending.count];

		is_fresh = search_block(&search, block, search.blocks->items[block].end_piece, err);
	}
	return is_fresh < 0 ? -1 : !is_fresh;
}

static bool is_merged(struct pp_match *match)
{
	uint64_t line;

	return pp_die_number(&match->instance.die, DW_AT_call_line, &line) && !line;
}

int pp_drop_merged_ends(struct pp_locator *locator, struct pp_searched *searched,
			struct pp_match *matches, size_t count)
{
	bool has_others = false;

	if (!pp_quirk_is_on(&searched->quirks, PP_LLVM_MERGED_INSTANCE))
		return 0;
	for (size_t i = 0; i < count && !has_others; i++)
		has_others = !is_merged(&matches[i]);
	for (struct pp_match *match = matches; has_others && match < matches + count; match++) {
		if (match->is_continuation || !is_merged(match))
			continue;

		int found = is_end(searched->function, match, locator->err);

		if (found < 0 ||
		    (!found && pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT,
						 match->entry, locator->err,
						 "several inlined calls share this code: one that "
						 "has code of its own too fires twice")))
			return -1;
		match->is_continuation =
			found && pp_quirk_apply(&searched->quirks, PP_LLVM_MERGED_INSTANCE);
	}
	return 0;
}
