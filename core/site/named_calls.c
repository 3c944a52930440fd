#include "site/named_calls.h"

#include "dwarf/die.h"
#include "dwarf/query.h"

enum {
	/* A call among a macro's arguments has the macro's first line. */
	MAX_LINES_IN_MACRO = 2,
	NEARBY_LINES = 6,
};

struct instances {
	struct pp_addresses call_lines; /* of the inlined ones */
	bool has_own_body;
	struct pp_addresses lines_with_code; /* in the unit of one of them; read when needed */
};

static void instances_fini(struct instances *instances)
{
	pp_vec_fini(&instances->call_lines);
	pp_vec_fini(&instances->lines_with_code);
}

static int list_instances(struct pp_locator *locator, const struct pp_source_function *function,
			  struct instances *out)
{
	PP_EACH(holder, &function->holders) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		const struct pp_body *body;

		if (pp_locator_search(locator, holder, &searched) ||
		    pp_function_body(searched.function, &body, locator->err))
			return -1;
		out->has_own_body |= pp_is_instance_of(body->copies.items, function);
		PP_EACH(copy, &body->copies)
			if (copy->call_line > 0 && pp_is_instance_of(copy, function) &&
			    pp_vec_push(&out->call_lines, (uint64_t)copy->call_line, locator->err))
				return -1;
	}
	pp_addresses_normalize(&out->call_lines);
	return 0;
}

/* Declarations are not indented. Comments and assertions leave no code. */
static bool has_call(const char *text, const char *name)
{
	const char *at = strstr(text, name);

	if (!at || at == text || !strchr(" \t", *text) || pp_is_word_char(at[-1]) ||
	    pp_is_continued(text) || pp_directive_of(text))
		return false;

	const char *after = at + strlen(name), *start = text + strspn(text, " \t");
	const char *asides[] = { strstr(text, "/*"), strstr(text, "//"),
				 strcasestr(text, "assert") };

	for (size_t i = 0; i < PP_COUNT(asides); i++)
		if (asides[i] && asides[i] < at)
			return false;
	return after[strspn(after, " \t")] == '(' && !(*start == '*' && strchr(" *", start[1]));
}

static bool is_inlined_at(const struct instances *instances,
			  const struct pp_source_function *function, int line)
{
	for (int first = line; first > 0 && first >= line - MAX_LINES_IN_MACRO; first--) {
		if (first < line &&
		    has_call(function->source->lines.items[first - 1], function->name))
			return false;
		if (pp_addresses_contain(&instances->call_lines, (uint64_t)first))
			return true;
	}
	return false;
}

static int list_lines_with_code(const struct pp_source_function *function, struct pp_addresses *out,
				struct pp_error *err)
{
	PP_AUTO_VEC struct pp_rows rows = { 0 };
	Dwarf_Die unit;

	if (pp_die_line_unit(function->holders.items, &unit) && pp_rows_of(&unit, &rows, err))
		return -1;
	PP_EACH(row, &rows)
		if (row->line > 0 && pp_same_file(row->file, function->declared.file) &&
		    pp_vec_push(out, (uint64_t)row->line, err))
			return -1;
	pp_addresses_normalize(out);
	return 0;
}

/* Whether the line was compiled, and cannot hold a real call. */
static bool has_vanished(const struct instances *instances, uint64_t line)
{
	const struct pp_addresses *lines = &instances->lines_with_code;
	size_t next = PP_COUNT_LEADING(i, lines->count, lines->items[i] < line);

	if (!next || next == lines->count)
		return false;
	if (lines->items[next] == line)
		return !instances->has_own_body;
	return lines->items[next - 1] + NEARBY_LINES >= line &&
	       lines->items[next] <= line + NEARBY_LINES;
}

int pp_find_vanished_call(struct pp_locator *locator, const struct pp_source_function *function,
			  int *out)
{
	PP_CLEANUP(instances_fini) struct instances instances = { 0 };
	const struct pp_strings *lines = &function->source->lines;

	*out = 0;
	if (list_instances(locator, function, &instances))
		return -1;
	for (int line = 1; instances.call_lines.count && (size_t)line <= lines->count && !*out;
	     line++) {
		if (line == function->declared.line ||
		    !has_call(lines->items[line - 1], function->name) ||
		    is_inlined_at(&instances, function, line))
			continue;
		if (!instances.lines_with_code.count &&
		    list_lines_with_code(function, &instances.lines_with_code, locator->err))
			return -1;
		*out = has_vanished(&instances, (uint64_t)line) ? line : 0;
	}
	return 0;
}
