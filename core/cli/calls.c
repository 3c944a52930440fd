/* probeproof calls: the calls that a function makes, as a table, a graph or JSON. */
#include <sys/param.h>

#include "cli/calls_session.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/print.h"

static const char help[] =
	"Usage: probeproof calls (-x BIN | -k VMLINUX | -m MODULE) [OPTION]... FUNC...\n\n"
	"Lists each call instruction, with its source line and a spec that probes "
	"it.\n\n" PP_CLI_CALLS_HELP
	"      --depth N              Follow the calls to N levels, as a tree\n"
	"      --dot                  Print a Graphviz graph\n"
	"      --json                 Print JSON\n\n"
	"Example:\n"
	"  probeproof calls -k vmlinux --depth 2 vfs_read";

enum {
	/* A longer entry pushes the rest of its own row aside, and no other. */
	MAX_COLUMN = 48
};

static const char *const kind_names[] = {
	[PP_CALL_DIRECT] = "direct",
	[PP_CALL_INDIRECT] = "indirect",
	[PP_CALL_TAIL] = "tail",
};

struct row {
	const struct pp_graph_node *node;
	const struct pp_listed *call;
	const char *caller, *target; /* for people; the target is "" if unknown */
	const char *spec;	     /* NULL if it takes no probe */
	enum pp_reason reason;
	const char *refusal;
};

PP_VEC(rows, struct row);

struct table {
	struct pp_cli_session *session;
	struct rows rows;
	bool *listed; /* by node */
	struct pp_arena arena;
};

static void table_fini(struct table *table)
{
	pp_vec_fini(&table->rows);
	free(table->listed);
	pp_arena_fini(&table->arena);
}

/* Empties `text`. */
static int keep(struct table *table, struct pp_text *text, const char **out, struct pp_error *err)
{
	bool failed = text->failed;

	*out = pp_arena_printf(&table->arena, "%s", pp_text_chars(text));
	pp_text_fini(text);
	*text = (struct pp_text){ 0 };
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
	if (shared && pp_image_info(image)->kind != PP_IMAGE_MODULE)
		pp_text_add(text, "0x%" PRIx64, address);
	else if (shared && function->file)
		pp_text_add(text, "%s@%s+0x%" PRIx64, function->name, function->file,
			    address - function->address);
	else
		pp_text_add(text, "%s+0x%" PRIx64, function->name, address - function->address);
	return 0;
}

static int add_row(struct table *table, const struct pp_graph_node *node,
		   const struct pp_listed *call, struct pp_error *err)
{
	struct pp_cli_session *session = table->session;
	PP_AUTO_TEXT struct pp_text text = { 0 };
	struct row row = { .node = node, .call = call };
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
static int add_rows(struct table *table, size_t function, struct pp_error *err)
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

static void format_source(const struct pp_listed *call, char *out, size_t size)
{
	if (call->file)
		snprintf(out, size, "%s:%d", basename(call->file), call->line);
	else
		snprintf(out, size, "-");
}

static int widen(int column, size_t length)
{
	return length > MAX_COLUMN ? column : MAX(column, (int)length);
}

static void print_text(const struct table *table)
{
	int address_width = 7, target_width = 6, source_width = 6;
	char source[NAME_MAX + 16], address[24];

	PP_EACH(row, &table->rows) {
		format_source(row->call, source, sizeof(source));
		snprintf(address, sizeof(address), "0x%" PRIx64,
			 pp_cli_shown_address(table->session, row->call->insn.address));
		address_width = widen(address_width, strlen(address));
		target_width =
			widen(target_width, 2 * row->node->depth + MAX(strlen(row->target), 1));
		source_width = widen(source_width, strlen(source));
	}
	printf("%-*s  KIND      %-*s  %-*s  SPEC\n", address_width, "ADDRESS", target_width,
	       "TARGET", source_width, "SOURCE");
	PP_EACH(row, &table->rows) {
		int indent = 2 * (int)row->node->depth;

		format_source(row->call, source, sizeof(source));
		pp_cli_line(stdout, "0x%-*" PRIx64 "  %-8s  %*s%-*s  %-*s  %s%s%s",
			    address_width - 2,
			    pp_cli_shown_address(table->session, row->call->insn.address),
			    kind_names[row->call->call], indent, "", MAX(target_width - indent, 0),
			    *row->target ? row->target : "?", source_width, source,
			    row->spec ? "" : "[", row->spec ?: pp_reason_name(row->reason),
			    row->spec ? "" : "]");
	}
}

static json_t *address_json(const struct table *table, bool known, uint64_t address)
{
	return known ? pp_cli_json_hex(pp_cli_shown_address(table->session, address)) : json_null();
}

static json_t *row_json(const struct table *table, const struct row *row)
{
	const struct pp_listed *call = row->call;
	const struct pp_destination *to = &call->destination;
	PP_AUTO_TEXT struct pp_text name = { 0 };

	if (to->name)
		pp_cli_add_name(&name, to->name);
	if (name.failed)
		return NULL;
	return json_pack(
		"{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:i, s:o, s:o, s:o, s:o}", "address",
		address_json(table, true, call->insn.address), "kind", kind_names[call->call],
		"target", pp_cli_json_text(to->name ? pp_text_chars(&name) : NULL),
		"target_address",
		address_json(table, call->insn.has_target && !call->is_indirect, call->insn.target),
		"symbol", pp_cli_json_text(to->name), "symbol_address",
		address_json(table, to->symbol.name, to->symbol.address), "symbol_offset",
		to->name ? pp_cli_json_hex(to->offset) : json_null(), "function",
		pp_cli_json_text(row->caller), "depth", (int)row->node->depth + 1, "file",
		pp_cli_json_text(call->file), "line",
		call->file ? json_integer(call->line) : json_null(), "spec",
		pp_cli_json_text(row->spec), "refusal",
		row->spec ? json_null()
			  : json_pack("{s:s, s:o}", "reason", pp_reason_name(row->reason),
				      "message", pp_cli_json_text(row->refusal)));
}

static int print_json(const struct table *table, struct pp_error *err)
{
	json_t *calls = json_array();

	PP_EACH(row, &table->rows)
		pp_cli_json_append(&calls, row_json(table, row));
	return pp_cli_json_write(stdout,
				 json_pack("{s:i, s:s, s:o}", "schema", PP_JSON_SCHEMA, "arch",
					   pp_image_arch(table->session->opened.image)->name,
					   "calls", calls),
				 err);
}

/* Namesakes in one file get their addresses too, since Graphviz would merge them. */
static int add_dot_node(const struct table *table, const char *name, const struct pp_symbol *symbol,
			struct pp_text *line, struct pp_error *err)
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

static bool repeats_edge(const struct table *table, const struct row *row)
{
	for (const struct row *other = table->rows.items; other < row; other++)
		if (other->node->owner == row->node->owner &&
		    other->call->call == row->call->call &&
		    other->call->destination.symbol.address ==
			    row->call->destination.symbol.address &&
		    strcmp(other->target, row->target) == 0)
			return true;
	return false;
}

static int print_dot(const struct table *table, struct pp_error *err)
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

static int fill_table(struct table *table, struct pp_error *err)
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

static int run(int argc, char **argv, bool json, struct pp_error *err)
{
	enum {
		DOT = PP_OPTION_AFTER_CALLS,
		JSON
	};
	static const struct option names[] = { PP_CLI_CALLS_NAMES,
					       { "dot", no_argument, NULL, DOT },
					       { "json", no_argument, NULL, JSON },
					       { 0 } };
	struct pp_cli_options options = {
		.argc = argc, .argv = argv, .letters = PP_CLI_INPUT_LETTERS "h", .names = names
	};
	PP_CLEANUP(pp_cli_session_fini) struct pp_cli_session session = { 0 };
	PP_CLEANUP(table_fini) struct table table = { .session = &session };
	bool dot = false;

	for (int option; (option = pp_cli_next_option(&options, err)) != PP_OPTION_END;) {
		if (option == DOT)
			dot = true;
		else if (option != JSON &&
			 pp_cli_session_take(&session, option, options.value, err))
			return -1;
	}
	if (session.help) {
		puts(help);
		return 0;
	}
	if (dot && json)
		return pp_fail(err, PP_USAGE, "--dot and --json exclude each other");
	if (fill_table(&table, err))
		return -1;
	if (json || dot)
		return json ? print_json(&table, err) : print_dot(&table, err);
	print_text(&table);
	return 0;
}

int pp_cli_calls(int argc, char **argv)
{
	bool json = pp_cli_wants_json(argc, argv);
	struct pp_error err;

	return run(argc, argv, json, &err) ? pp_cli_fail(&err, json) : 0;
}
