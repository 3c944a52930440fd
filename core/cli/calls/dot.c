/* The calls as a Graphviz graph. */
#include "cli/calls/table.h"
#include "cli/print.h"

/* Namesakes in one file get their addresses too, since Graphviz would merge them. */
static int add_dot_node(const struct pp_call_table *table, const char *name,
			const struct pp_symbol *symbol, struct pp_text *line, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 };

	if (symbol->name &&
	    pp_image_symbols_named(table->session->opened.image, symbol->name, &namesakes, err))
		return -1;
	pp_text_add(line, "\"");
	for (; *name; name++)
		pp_text_add(line,
			    *name == '&'	    ? "%camp;"
			    : strchr("\"\\", *name) ? "\\%c"
						    : "%c",
			    *name);
	if (namesakes.count > 1 && !symbol->global)
		pp_text_add(line, " (0x%" PRIx64 ")",
			    pp_cli_shown_address(table->session, symbol->address));
	pp_text_add(line, "\"");
	return 0;
}

static bool repeats_edge(const struct pp_call_table *table, const struct pp_call_row *row)
{
	for (const struct pp_call_row *other = table->rows.items; other < row; other++)
		if (other->node->owner == row->node->owner &&
		    other->call->call == row->call->call &&
		    other->call->destination.symbol.address ==
			    row->call->destination.symbol.address &&
		    strcmp(other->target, row->target) == 0)
			return true;
	return false;
}

int pp_call_table_print_dot(const struct pp_call_table *table, struct pp_error *err)
{
	static const char *const styles[] = { [PP_CALL_DIRECT] = "",
					      [PP_CALL_INDIRECT] = " [style=dotted]",
					      [PP_CALL_TAIL] = " [style=dashed]" };
	const struct pp_graph_nodes *nodes = &table->session->graph.nodes;

	puts("digraph calls {\n\trankdir=LR;\n\tnode [shape=box];");
	PP_EACH(node, nodes) {
		PP_AUTO_TEXT struct pp_text name = { 0 }, line = { 0 };

		if (node->depth || node != &nodes->items[node->owner])
			continue;
		pp_cli_add_name(&name, node->listing.function.name);
		if (pp_text_check(&name, err) ||
		    add_dot_node(table, pp_text_chars(&name), &node->listing.function, &line,
				 err) ||
		    pp_text_check(&line, err))
			return -1;
		pp_cli_line(stdout, "\t%s [style=bold];", pp_text_chars(&line));
	}
	PP_EACH(row, &table->rows) {
		PP_AUTO_TEXT struct pp_text line = { 0 };

		if (repeats_edge(table, row))
			continue;
		if (add_dot_node(table, row->caller,
				 &nodes->items[row->node->owner].listing.function, &line, err))
			return -1;
		pp_text_add(&line, " -> ");
		if (add_dot_node(table, *row->target ? row->target : "(indirect)",
				 &row->call->destination.symbol, &line, err) ||
		    pp_text_check(&line, err))
			return -1;
		pp_cli_line(stdout, "\t%s%s;", pp_text_chars(&line), styles[row->call->call]);
	}
	puts("}");
	return 0;
}
