#include "cli/calls/table.h"

#include "spec/spec.h"

void pp_call_table_fini(struct pp_call_table *table)
{
	pp_vec_fini(&table->rows);
	free(table->listed);
	pp_arena_fini(&table->arena);
}

/* Empties `text`. */
static int keep(struct pp_call_table *table, struct pp_text *text, const char **out,
		struct pp_error *err)
{
	bool failed = text->failed;

	*out = pp_arena_printf(&table->arena, "%s", pp_text_chars(text));
	pp_text_fini(text);
	return failed || !*out ? pp_fail_no_memory(err) : 0;
}

/* A name that several functions share would probe them all. */
static int add_spec(struct pp_image *image, const struct pp_symbol *function, uint64_t address,
		    struct pp_text *text, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 };
	bool shared = false;

	if (pp_image_symbols_named(image, function->name, &namesakes, err))
		return -1;
	PP_EACH(symbol, &namesakes)
		shared |= symbol->address != function->address;
	if (shared && pp_image_info(image)->kind != PP_IMAGE_MODULE) {
		pp_text_add(text, "0x%" PRIx64, address);
		return 0;
	}
	pp_spec_print_function(function->name, text);
	if (shared && function->file)
		pp_text_add(text, "@%s", function->file);
	pp_text_add(text, "+0x%" PRIx64, address - function->address);
	return 0;
}

static int add_row(struct pp_call_table *table, const struct pp_graph_node *node,
		   const struct pp_listed *call, struct pp_error *err)
{
	struct pp_cli_session *session = table->session;
	PP_AUTO_TEXT struct pp_text text = { 0 };
	struct pp_call_row row = { .node = node, .call = call };
	struct pp_error why;

	pp_cli_add_name(&text, session->graph.nodes.items[node->owner].listing.function.name);
	if (keep(table, &text, &row.caller, err))
		return -1;
	pp_cli_add_destination(session, &text, call);
	if (keep(table, &text, &row.target, err) ||
	    pp_cli_check_probe(session, &node->listing, call, &why, err))
		return -1;
	row.reason = why.reason;
	if (why.reason != PP_OK)
		pp_text_add(&text, "%s", why.message);
	else if (add_spec(session->opened.image, &node->listing.function, call->insn.address, &text,
			  err))
		return -1;
	if (keep(table, &text, why.reason == PP_OK ? &row.spec : &row.refusal, err))
		return -1;
	return pp_vec_push(&table->rows, row, err);
}

/* A function's calls are listed once, under the first of its shallowest callers. */
static int add_rows(struct pp_call_table *table, size_t function, struct pp_error *err)
{
	const struct pp_graph *graph = &table->session->graph;

	if (table->listed[function])
		return 0;
	table->listed[function] = true;
	for (size_t i = function; i < graph->nodes.count && graph->nodes.items[i].owner == function;
	     i++) {
		const struct pp_graph_node *node = &graph->nodes.items[i], *callee;

		PP_EACH(listed, &node->listing.insns) {
			if (!listed->call)
				continue;
			callee = pp_graph_find(graph, &listed->destination);
			if (add_row(table, node, listed, err) ||
			    (callee && callee->depth > node->depth &&
			     add_rows(table, callee->owner, err)))
				return -1;
		}
	}
	return 0;
}

int pp_call_table_fill(struct pp_call_table *table, struct pp_error *err)
{
	struct pp_cli_session *session = table->session;
	struct pp_graph *graph = &session->graph;

	if (pp_cli_session_open(session, err) ||
	    pp_graph_expand(graph, session->depth ? (unsigned)session->depth - 1 : 0, SIZE_MAX,
			    err))
		return -1;
	table->listed = calloc(graph->nodes.count, sizeof(*table->listed));
	if (!table->listed)
		return pp_fail_no_memory(err);
	PP_EACH(node, &graph->nodes)
		if (node->depth == 0 && add_rows(table, node->owner, err))
			return -1;
	return 0;
}
