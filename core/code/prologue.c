/* Where a function's frame is ready, by its line table. */
#include "code/analysis.h"

/* GCC marks no end, but gives the unoptimised prologue one row. */
static uint64_t second_row(const struct pp_rows *rows, uint64_t entry)
{
	PP_EACH(row, rows)
		if (row->address > entry)
			return row->address;
	return 0;
}

/* An optimiser mixes the prologue into the first block, but leaves it the opening line or none. */
static uint64_t end_of_opening_line(const struct pp_rows *rows, const struct pp_flow_graph *graph,
				    uint64_t entry)
{
	uint64_t limit = pp_flow_block_end(graph, entry), end = entry;
	const struct pp_row *opening = NULL;
	bool in_opening = false;

	PP_EACH(row, rows) {
		if (row->address < entry)
			continue;
		opening = opening ? opening : row;
		if (in_opening)
			end = row->address;
		if (row->address >= limit)
			break;
		in_opening =
			row->owns_instruction && (!row->line || pp_same_position(row, opening));
	}
	return end;
}

int pp_find_prologue(struct pp_function *function, struct pp_prologue *out, struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	const struct pp_rows *rows;

	if (!function->entry)
		return 0;
	if (pp_function_rows(function, &rows, err))
		return -1;
	PP_EACH(row, rows) {
		if (row->address < function->entry)
			continue;
		out->opening = out->opening ? out->opening : row;
		if (row->prologue_end) {
			out->marked = row;
			out->end = row->address;
			return 0;
		}
	}
	if (function->is_unoptimized || !rows->count) {
		out->end = second_row(rows, function->entry);
		return 0;
	}
	if (pp_function_flow(function, &graph, err))
		return -1;
	out->end = end_of_opening_line(rows, graph, function->entry);
	return 0;
}
