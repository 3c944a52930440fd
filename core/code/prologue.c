/* Where a function's frame is ready, by its line table. */
#include "code/analysis.h"
#include "dwarf/die.h"

bool pp_declares_parameter(Dwarf_Die *function, const struct pp_row *row)
{
	Dwarf_Die child;

	pp_for_each_child(child, function) {
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;

		struct pp_row declared = pp_declared_position(&child);

		if (declared.column && pp_same_position(&declared, row))
			return true;
	}
	return false;
}

/*
 * GCC sets no prologue_end, but gives the plain prologue one row. What a sanitizer, a stack
 * protector or a profiler adds has the position of that row, or of the parameter that it copies.
 */
static uint64_t first_statement(struct pp_function *function, const struct pp_rows *rows,
				const struct pp_row *opening)
{
	if (!opening)
		return 0;

	const struct pp_row *end = rows->items + rows->count, *second = opening;

	while (second < end && second->address <= function->entry)
		second++;
	if (second == end)
		return 0;
	/* Without columns, only a line above the opening brace shows a parameter. */
	while (!opening->column && second + 1 < end && second->line < opening->line &&
	       pp_same_file(second->file, opening->file))
		second++;
	/* In a function that a macro defines, all rows have one position and tell nothing. */
	if (!opening->column || pp_declares_parameter(&function->die, opening) ||
	    !pp_die_count_children(&function->die, DW_TAG_formal_parameter))
		return second->address;
	for (const struct pp_row *row = second; row < end; row++)
		if (!pp_same_position(row, opening) && !pp_declares_parameter(&function->die, row))
			return row->address;
	return second->address;
}

/*
 * LLVM sets prologue_end before the call that -pg or -finstrument-functions adds, and stores the
 * parameters after that call. Such code has the opening line and no column.
 */
static int pass_profiling_call(struct pp_function *function, const struct pp_rows *rows,
			       struct pp_prologue *out, struct pp_error *err)
{
	const struct pp_row *end = rows->items + rows->count, *body = out->marked;
	const struct pp_flow_graph *graph;

	while (body < end && !body->column && (!body->line || body->line == out->opening->line))
		body++;
	if (!function->is_unoptimized || body == out->marked || body == end || !body->column)
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;
	PP_EACH(node, graph)
		if (node->step.flow == PP_FLOW_CALL && node->address >= out->marked->address &&
		    node->address < body->address)
			out->end = body->address;
	return 0;
}

/* Optimised prologue code is mixed into the first block, but keeps the opening line or line 0. */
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
			return pass_profiling_call(function, rows, out, err);
		}
	}
	if (function->is_unoptimized || !rows->count) {
		out->end = first_statement(function, rows, out->opening);
		return 0;
	}
	if (pp_function_flow(function, &graph, err))
		return -1;
	out->end = end_of_opening_line(rows, graph, function->entry);
	return 0;
}
