/* The calls as a Graphviz graph. */
#include "cli/calls/table.h"
#include "cli/print.h"

/* Namesakes in one file get their addresses too, since Graphviz would merge them. */
static int add_dot_node(const struct pp_call_table *table, const char *name,
			const char *local_symbol, uint64_t address, struct pp_text *line,
			struct pp_error *err)
{
	size_t namesakes = 0;

	if (local_symbol &&
	    pp_image_count_symbols(table->session->image, local_symbol, &namesakes, err))
		return -1;
	pp_text_add(line, "\"");
	for (; *name; name++)
		pp_text_add(line,
			    *name == '&'	    ? "%camp;"
			    : strchr("\"\\", *name) ? "\\%c"
						    : "%c",
			    *name);
	if (namesakes > 1)
		pp_text_add(line, " (0x%" PRIx64 ")", address);
	pp_text_add(line, "\"");
	return 0;
}

static int add_function(const struct pp_call_table *table, const struct pp_function_info *function,
			struct pp_text *line, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };

	pp_cli_add_name(&name, function->symbol);
	return pp_text_check(&name, err)
		       ?: add_dot_node(table, pp_text_chars(&name),
				       function->is_global ? NULL : function->symbol,
				       function->address, line, err);
}

static bool repeats_edge(const struct pp_call_table *table, const struct pp_call_row *row)
{
	for (const struct pp_call_row *other = table->rows.items; other < row; other++)
		if (other->function->owner == row->function->owner &&
		    other->call.call == row->call.call &&
		    other->call.symbol_address == row->call.symbol_address &&
		    strcmp(other->target, row->target) == 0)
			return true;
	return false;
}

int pp_call_table_print_dot(const struct pp_call_table *table, struct pp_error *err)
{
	static const char *const styles[] = { [PP_CALL_DIRECT] = "",
					      [PP_CALL_INDIRECT] = " [style=dotted]",
					      [PP_CALL_TAIL] = " [style=dashed]" };
	const struct pp_cli_functions *functions = &table->session->functions;

	puts("digraph calls {\n\trankdir=LR;\n\tnode [shape=box];");
	PP_EACH(function, functions) {
		PP_AUTO_TEXT struct pp_text line = { 0 };

		if (function->depth || function != &functions->items[function->owner])
			continue;
		if (add_function(table, function, &line, err) || pp_text_check(&line, err))
			return -1;
		pp_cli_line(stdout, "\t%s [style=bold];", pp_text_chars(&line));
	}
	PP_EACH(row, &table->rows) {
		const struct pp_instruction_info *call = &row->call;
		bool is_local = call->symbol_is_defined && !call->symbol_is_global;
		PP_AUTO_TEXT struct pp_text line = { 0 };

		if (repeats_edge(table, row))
			continue;
		if (add_function(table, &functions->items[row->function->owner], &line, err))
			return -1;
		pp_text_add(&line, " -> ");
		if (add_dot_node(table, *row->target ? row->target : "(indirect)",
				 is_local ? call->symbol : NULL, call->symbol_address, &line,
				 err) ||
		    pp_text_check(&line, err))
			return -1;
		pp_cli_line(stdout, "\t%s%s;", pp_text_chars(&line), styles[call->call]);
	}
	puts("}");
	return 0;
}
