/*
 * GCC's scheduler may issue calls ahead of the is_stmt rows of their own statements. Memory at such
 * a row is then already that of a later statement:
 *
 *	10  first();		call of line 10; call of line 11; is_stmt 10; is_stmt 11
 *	11  second();
 *
 * The evidence is a call in the moment's basic block, before the moment, whose line starts at or
 * after it, when no earlier start of that line accounts for the call.
 */
#include "quirks/paths.h"
#include "quirks/quirks.h"

/* How far back a moment is checked; it bounds the time spent in a huge block. */
enum {
	MAX_CALLS = 64
};

struct block {
	const struct pp_body *body;
	const struct pp_flow_node *first, *moment;
	uint64_t end;
	const struct pp_row *first_row, *moment_row, *end_row;
	const struct pp_row *call; /* the row of the call in question */
};

/* The row of a call instruction, or NULL. */
static const struct pp_row *row_of_call(const struct pp_body *body, const struct pp_flow_node *node)
{
	return node->step.flow == PP_FLOW_CALL ? pp_body_row_of(body, node->address) : NULL;
}

static bool is_same_call(const struct block *block, const struct pp_flow_node *node)
{
	const struct pp_row *row = row_of_call(block->body, node);

	return row && pp_same_position(row, block->call);
}

/* The statements of one line, such as a `for`, are one start of it. */
static size_t count_starts(const struct block *block, const struct pp_row *from,
			   const struct pp_row *to)
{
	bool was_inside = false;
	size_t count = 0;

	for (; from < to; from++) {
		if (!from->is_statement)
			continue;
		count += !was_inside && pp_same_line(from, block->call);
		was_inside = pp_same_line(from, block->call);
	}
	return count;
}

static size_t count_calls(const struct block *block, const struct pp_flow_node *from, uint64_t end)
{
	const struct pp_flow_graph *graph = &block->body->graph;
	size_t count = 0;

	for (; from < graph->items + graph->count && from->address < end; from++)
		count += is_same_call(block, from);
	return count;
}

/* Another statement ends this run of the line, unless it is inlined into the line. */
static enum pp_verdict stop_at_next_start(const void *context, const struct pp_row *row, bool *flag)
{
	const struct block *block = context;
	const struct pp_body_instance *function = pp_body_function_of(block->body, block->call);

	(void)flag;
	if (row->address == block->first->address)
		return PP_FOUND;
	return !pp_same_die(&pp_body_function_of(block->body, row)->origin, &function->origin) &&
			       pp_body_is_within(block->body, row, function)
		       ? PP_GO_ON
		       : PP_MISSED;
}

static enum pp_verdict stop_at_call(const void *context, const struct pp_flow_node *node)
{
	const struct block *block = context;

	if (node == block->first)
		return PP_FOUND;
	return is_same_call(block, node) ? PP_MISSED : PP_GO_ON;
}

/* Whether the line starts in another block and may reach this one before making its call. */
static bool is_entered_running(const struct block *block)
{
	struct pp_path_search search = { block->body, stop_at_next_start, stop_at_call,
					 .context = block };
	struct pp_error ignored; /* without the memory to tell, the value is refused */

	PP_EACH(row, &block->body->rows)
		if (row->is_statement && pp_same_line(row, block->call) &&
		    (row < block->first_row || row >= block->end_row) &&
		    !pp_search_paths(&search, row->address, row, &ignored) && search.some_found)
			return true;
	return false;
}

static bool call_is_early(const struct block *block)
{
	size_t later_starts = count_starts(block, block->moment_row, block->end_row);

	if (!later_starts)
		return false;

	size_t starts = count_starts(block, block->first_row, block->moment_row);
	size_t calls = count_calls(block, block->first, block->moment->address);

	if (calls <= starts)
		return false;
	starts += is_entered_running(block);
	/* A macro's line may make many calls, so also require a later start without one. */
	return !starts ||
	       (calls > starts && count_calls(block, block->moment, block->end) < later_starts);
}

bool pp_moment_is_late(struct pp_quirks *quirks, const struct pp_body *body,
		       const struct pp_moment *moment)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, moment->pc);
	struct block block = { body, .first = node, .moment = node };

	if (!body->has_markers || !node || !pp_quirk_is_on(quirks, PP_GCC_LATE_STATEMENT))
		return false;
	while (block.first->fallen_into && !block.first->jumped_to &&
	       (block.first[-1].step.flow == PP_FLOW_NEXT ||
		block.first[-1].step.flow == PP_FLOW_CALL))
		block.first--;
	block.end = pp_flow_block_end(&body->graph, moment->pc);
	block.first_row = pp_body_row_from(body, block.first->address);
	block.moment_row = pp_body_row_from(body, moment->pc);
	block.end_row = pp_body_row_from(body, block.end);
	while (moment->view != PP_LAST_VIEW && block.moment_row < block.end_row &&
	       block.moment_row->address == moment->pc && block.moment_row->view < moment->view)
		block.moment_row++;
	for (size_t calls = 0; calls < MAX_CALLS && node > block.first;) {
		block.call = row_of_call(body, --node);
		calls += block.call != NULL;
		if (block.call && call_is_early(&block))
			return pp_quirk_apply(quirks, PP_GCC_LATE_STATEMENT);
	}
	return false;
}
