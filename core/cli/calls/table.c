#include "cli/calls/table.h"

#include "cli/hints.h"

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

static int add_row(struct pp_call_table *table, size_t function, size_t instruction,
		   const struct pp_instruction_info *call, struct pp_error *err)
{
	const struct pp_function_info *functions = table->session->functions.items;
	struct pp_call_row row = { .function = &functions[function], .call = *call };
	PP_AUTO_TEXT struct pp_text text = { 0 };
	PP_AUTO_FREE char *spec = NULL;

	pp_cli_add_name(&text, functions[row.function->owner].symbol);
	if (keep(table, &text, &row.caller, err))
		return -1;
	pp_cli_add_destination(&text, call);
	if (keep(table, &text, &row.target, err))
		return -1;
	if (pp_disassembly_spec(table->session->code, function, instruction, &spec, err)) {
		if (!pp_is_refusal(err))
			return -1;
		row.reason = err->reason;
	}
	pp_text_add(&text, "%s", spec ?: PP_CLI_MESSAGE(err));
	if (keep(table, &text, spec ? &row.spec : &row.refusal, err))
		return -1;
	return pp_vec_push(&table->rows, row, err);
}

/* A function's calls are listed once, under the first of its shallowest callers. */
static int add_rows(struct pp_call_table *table, size_t owner, struct pp_error *err)
{
	const struct pp_cli_functions *functions = &table->session->functions;
	PP_SIZED(pp_instruction_info, insn);

	if (table->listed[owner])
		return 0;
	table->listed[owner] = true;
	for (size_t part = owner; part < functions->count && functions->items[part].owner == owner;
	     part++) {
		for (size_t i = 0; pp_disassembly_instruction(table->session->code, part, i, &insn);
		     i++) {
			if (!insn.call)
				continue;
			if (add_row(table, part, i, &insn, err) ||
			    (insn.callee != PP_NO_INDEX &&
			     functions->items[insn.callee].depth > functions->items[part].depth &&
			     add_rows(table, functions->items[insn.callee].owner, err)))
				return -1;
		}
	}
	return 0;
}

int pp_call_table_fill(struct pp_call_table *table, struct pp_error *err)
{
	struct pp_cli_session *session = table->session;

	if (pp_cli_session_open(session, 0, err))
		return -1;
	table->listed = calloc(session->functions.count, sizeof(*table->listed));
	if (!table->listed)
		return pp_fail_no_memory(err);
	PP_EACH(function, &session->functions)
		if (function->depth == 0 && add_rows(table, function->owner, err))
			return -1;
	return 0;
}
