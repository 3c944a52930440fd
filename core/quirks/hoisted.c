/*
 * Finds the markers that GCC's scheduler lifted above the branch of an earlier `if`. Such a marker
 * fires for both sides, though the side with the `if`'s block has a copy of its own.
 */
#include "quirks/quirks.h"

/* The first call after the marker, or else the last instruction of its block. */
static const struct pp_flow_node *end_of_run(const struct pp_body *body,
					     const struct pp_row *marker)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, marker->address);
	uint64_t end = pp_flow_block_end(&body->graph, marker->address);

	while (node && node->step.flow == PP_FLOW_NEXT && node->address + node->step.length < end)
		node++;
	return node;
}

static bool is_last_marker(const struct pp_body *body, const struct pp_row *marker,
			   const struct pp_flow_node *until)
{
	for (const struct pp_row *row = marker + 1;
	     row < pp_body_rows_end(body) && row->address <= until->address; row++)
		if (row->is_statement)
			return false;
	return true;
}

static const struct pp_row *first_marker_in_block(const struct pp_body *body, uint64_t address)
{
	uint64_t end = pp_flow_block_end(&body->graph, address);

	for (const struct pp_row *row = pp_body_row_from(body, address);
	     row < pp_body_rows_end(body) && row->address < end; row++)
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
	for (const struct pp_row *row = skipped; !repeats && row < pp_body_rows_end(body); row++)
		if (row != marker && row->is_statement && pp_same_position(row, marker))
			repeats = pp_flow_leads_to(&body->graph, side, row->address, err);
	return repeats;
}

/* The first code of the marker's line on that side, unless another statement comes first. */
static const struct pp_row *resumption(const struct pp_body *body, const struct pp_row *marker,
				       uint64_t side)
{
	uint64_t end = pp_flow_block_end(&body->graph, side);

	for (const struct pp_row *row = pp_body_row_from(body, side);
	     row < pp_body_rows_end(body) && row->address < end && !row->is_statement; row++)
		if (pp_same_line(row, marker))
			return row;
	return NULL;
}

int pp_statement_is_hoisted(struct pp_quirks *quirks, const struct pp_body *body,
			    const struct pp_row *statement, const struct pp_row **resumed,
			    struct pp_error *err)
{
	const struct pp_flow_node *branch = end_of_run(body, statement);

	if (!pp_quirk_is_on(quirks, PP_GCC_HOISTED_STATEMENT) || !branch ||
	    branch->step.flow != PP_FLOW_JUMP || !branch->step.conditional)
		return 0;

	/* The marker is at or below the branch, so there is a row. */
	const struct pp_row *condition = pp_body_row_of(body, branch->address);
	uint64_t sides[] = { branch->address + branch->step.length, branch->step.target };

	for (size_t i = 0; i < 2; i++) {
		int repeats = repeats_marker(body, condition, statement, sides[i], err);

		if (repeats) {
			pp_quirk_apply(quirks, PP_GCC_HOISTED_STATEMENT);
			*resumed = is_last_marker(body, statement, branch)
					   ? resumption(body, statement, sides[!i])
					   : NULL;
			return repeats;
		}
	}
	return 0;
}

bool pp_statement_runs_into(const struct pp_body *body, const struct pp_row *statement,
			    const struct pp_row *resumed)
{
	const struct pp_flow_node *last = end_of_run(body, statement);

	if (!last || last->step.conditional || !is_last_marker(body, statement, last) ||
	    (last->step.flow != PP_FLOW_JUMP && last->step.flow != PP_FLOW_NEXT))
		return false;

	uint64_t next = last->step.flow == PP_FLOW_JUMP ? last->step.target
							: last->address + last->step.length;

	return next <= resumed->address && resumed->address < pp_flow_block_end(&body->graph, next);
}
