/* probeproof calls: the calls that a function makes, as a table, a graph or JSON. */
#include <limits.h>
#include <sys/param.h>

#include "cli/calls/table.h"
#include "cli/commands.h"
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

static void format_source(const struct pp_instruction_info *call, char *out, size_t size)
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

static void print_text(const struct pp_call_table *table)
{
	int address_width = 7, target_width = 6, source_width = 6;
	char source[NAME_MAX + 16], address[24];

	PP_EACH(row, &table->rows) {
		format_source(&row->call, source, sizeof(source));
		snprintf(address, sizeof(address), "0x%" PRIx64, row->call.address);
		address_width = widen(address_width, strlen(address));
		target_width =
			widen(target_width, 2 * row->function->depth + MAX(strlen(row->target), 1));
		source_width = widen(source_width, strlen(source));
	}
	printf("%-*s  KIND      %-*s  %-*s  SPEC\n", address_width, "ADDRESS", target_width,
	       "TARGET", source_width, "SOURCE");
	PP_EACH(row, &table->rows) {
		int indent = 2 * (int)row->function->depth;

		format_source(&row->call, source, sizeof(source));
		pp_cli_line(stdout, "0x%-*" PRIx64 "  %-8s  %*s%-*s  %-*s  %s%s%s",
			    address_width - 2, row->call.address, kind_names[row->call.call],
			    indent, "", MAX(target_width - indent, 0),
			    *row->target ? row->target : "?", source_width, source,
			    row->spec ? "" : "[", row->spec ?: pp_reason_name(row->reason),
			    row->spec ? "" : "]");
	}
}

static json_t *address_json(bool known, uint64_t address)
{
	return known ? pp_json_hex(address) : json_null();
}

static json_t *row_json(const struct pp_call_row *row)
{
	const struct pp_instruction_info *call = &row->call;
	PP_AUTO_TEXT struct pp_text name = { 0 };

	if (call->symbol)
		pp_cli_add_name(&name, call->symbol);
	if (name.failed)
		return NULL;
	return json_pack(
		"{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:i, s:o, s:o, s:o, s:o}", "address",
		address_json(true, call->address), "kind", kind_names[call->call], "target",
		pp_json_text(call->symbol ? pp_text_chars(&name) : NULL), "target_address",
		address_json(call->has_target && !call->is_indirect, call->target), "symbol",
		pp_json_text(call->symbol), "symbol_address",
		address_json(call->symbol_is_defined, call->symbol_address), "symbol_offset",
		call->symbol ? pp_json_hex(call->symbol_offset) : json_null(), "function",
		pp_json_text(row->caller), "depth", (int)row->function->depth + 1, "file",
		pp_json_text(call->file), "line",
		call->file ? json_integer(call->line) : json_null(), "spec",
		pp_json_text(row->spec), "refusal",
		row->spec ? json_null()
			  : json_pack("{s:s, s:o}", "reason", pp_reason_name(row->reason),
				      "message", pp_json_text(row->refusal)));
}

static int print_json(const struct pp_call_table *table, struct pp_error *err)
{
	json_t *calls = json_array();

	PP_EACH(row, &table->rows)
		pp_json_append(&calls, row_json(row));
	return pp_cli_json(stdout,
			   json_pack("{s:i, s:s, s:o}", "schema", PP_JSON_SCHEMA, "arch",
				     pp_arch_name(pp_image_arch(table->session->image)), "calls",
				     calls),
			   err);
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
	PP_CLEANUP(pp_call_table_fini) struct pp_call_table table = { .session = &session };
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
	if (pp_call_table_fill(&table, err))
		return -1;
	if (json || dot)
		return json ? print_json(&table, err) : pp_call_table_print_dot(&table, err);
	print_text(&table);
	return 0;
}

int pp_cli_calls(int argc, char **argv)
{
	bool json = pp_cli_wants_json(argc, argv);
	struct pp_error err;

	return run(argc, argv, json, &err) ? pp_cli_fail(&err, json) : 0;
}
