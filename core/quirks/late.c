/*
 * Finds the markers that GCC's scheduler left behind. It may issue calls ahead of the markers of
 * their own statements, so that memory at such a marker is already that of a later statement.
 */
#include "quirks/quirks.h"

/* How far back a site is checked; it bounds the time spent in a huge block. */
enum {
	MAX_CALLS = 64
};

/* The row of a call instruction, or NULL. */
static const struct pp_row *row_of_call(const struct pp_body *body, const struct pp_flow_node *node)
{
	return node->step.flow == PP_FLOW_CALL ? pp_body_row_of(body, node->address) : NULL;
}

static size_t count_markers(const struct pp_row *from, const struct pp_row *to,
			    const struct pp_row *call)
{
	size_t count = 0;

	for (; from < to; from++)
		count += from->is_statement && pp_same_line(from, call);
	return count;
}

static size_t count_calls(const struct pp_body *body, const struct pp_flow_node *from, uint64_t end,
			  const struct pp_row *call)
{
	size_t count = 0;

	for (; from < body->graph.items + body->graph.count && from->address < end; from++) {
		const struct pp_row *row = row_of_call(body, from);

		count += row && pp_same_position(row, call);
	}
	return count;
}

/* Whether a later marker of the call's line is its own, and not that of another run of the line. */
static bool lacks_earlier_marker(const struct pp_body *body, const struct pp_flow_node *node,
				 const struct pp_row *call)
{
	size_t markers = count_markers(body->rows.items, call + 1, call);

	return !markers ||
	       (markers < count_calls(body, body->graph.items, node->address + 1, call) &&
		!count_calls(body, node + 1, pp_flow_block_end(&body->graph, node->address), call));
}

bool pp_moment_is_late(struct pp_quirks *quirks, const struct pp_body *body,
		       const struct pp_moment *moment)
{
	uint64_t address = moment->pc;
	uint32_t view = moment->view;
	const struct pp_flow_node *node = pp_flow_at(&body->graph, address);

	if (!body->has_markers || !node)
		return false;

	const struct pp_row *marker = pp_body_row_from(body, address);
	const struct pp_row *end = pp_body_row_from(body, pp_flow_block_end(&body->graph, address));

	while (view != PP_LAST_VIEW && marker < end && marker->address == address &&
	       marker->view < view)
		marker++;
	for (size_t calls = 0; calls < MAX_CALLS && node->fallen_into && !node->jumped_to;) {
		const struct pp_row *call = row_of_call(body, --node);

		if (node->step.flow != PP_FLOW_NEXT && node->step.flow != PP_FLOW_CALL)
			break;
		calls += call != NULL;
		if (call && count_markers(marker, end, call) &&
		    lacks_earlier_marker(body, node, call))
			return pp_quirk_apply(quirks, PP_GCC_LATE_STATEMENT);
	}
	return false;
}
