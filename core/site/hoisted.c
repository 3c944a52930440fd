/*
 * Finds the markers that GCC's scheduler lifted above the branch of an earlier `if`. Such a marker
 * fires for both sides, though the side with the `if`'s block has a copy of its own.
 */
#include "site/locator.h"

static const struct pp_row *rows_end(const struct pp_body *body)
{
	return body->rows.items + body->rows.count;
}

/* The conditional jump that ends the marker's block, if no call comes first. */
static const struct pp_flow_node *branch_after(const struct pp_body *body,
					       const struct pp_row *marker)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, marker->address);
	uint64_t end = pp_flow_block_end(&body->graph, marker->address);

	while (node && node->step.flow == PP_FLOW_NEXT && node->address + node->step.length < end)
		node++;
	return node && node->step.flow == PP_FLOW_JUMP && node->step.conditional ? node : NULL;
}

static const struct pp_row *first_marker_in_block(const struct pp_body *body, uint64_t address)
{
	uint64_t end = pp_flow_block_end(&body->graph, address);

	for (const struct pp_row *row = pp_body_row_from(body, address);
	     row < rows_end(body) && row->address < end; row++)
		if (row->is_statement)
			return row;
	return NULL;
}

static bool lies_between(const struct pp_row *before, const struct pp_row *row,
			 const struct pp_row *after)
{
	return pp_same_file(before->file, row->file) && pp_same_file(row->file, after->file) &&
	       before->line < row->line && row->line < after->line;
}

/* 1 if the side runs statements that the marker skipped, and then has the marker again. */
static int repeats_marker(const struct pp_body *body, const struct pp_row *condition,
			  const struct pp_row *marker, uint64_t side, struct pp_error *err)
{
	const struct pp_row *skipped = first_marker_in_block(body, side);
	int repeats = 0;

	if (!skipped || !lies_between(condition, skipped, marker))
		return 0;
	for (const struct pp_row *row = skipped; !repeats && row < rows_end(body); row++)
		if (row != marker && row->is_statement && pp_same_position(row, marker))
			repeats = pp_flow_leads_to(&body->graph, side, row->address, err);
	return repeats;
}

/* The first code of the marker's line on that side, if no later statement has begun by then. */
static const struct pp_row *resumption(const struct pp_body *body, const struct pp_row *marker,
				       const struct pp_row *condition, uint64_t side)
{
	uint64_t end = pp_flow_block_end(&body->graph, side);

	for (const struct pp_row *row = marker + 1; row <= condition; row++)
		if (row->is_statement)
			return NULL;
	for (const struct pp_row *row = pp_body_row_from(body, side);
	     row < rows_end(body) && row->address < end && !row->is_statement; row++)
		if (pp_same_line(row, marker))
			return row;
	return NULL;
}

int pp_marker_is_hoisted(const struct pp_body *body, const struct pp_row *marker,
			 const struct pp_row **resumed, struct pp_error *err)
{
	const struct pp_flow_node *branch = body->has_markers ? branch_after(body, marker) : NULL;

	if (!branch)
		return 0;

	const struct pp_row *condition = pp_body_row_from(body, branch->address + 1) - 1;
	uint64_t sides[] = { branch->address + branch->step.length, branch->step.target };

	for (size_t i = 0; i < 2; i++) {
		int repeats = repeats_marker(body, condition, marker, sides[i], err);

		if (repeats) {
			*resumed = resumption(body, marker, condition, sides[!i]);
			return repeats;
		}
	}
	return 0;
}
