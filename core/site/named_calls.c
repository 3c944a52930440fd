#include "site/named_calls.h"

#include "base/names.h"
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
	/* Of the unit of one of them; read when needed. */
	Dwarf_Die unit;
	struct pp_rows rows;
	struct pp_addresses lines_with_code;
};

static void instances_fini(struct instances *instances)
{
	pp_vec_fini(&instances->call_lines);
	pp_vec_fini(&instances->rows);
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

static int read_unit(const struct pp_source_function *function, struct instances *out,
		     struct pp_error *err)
{
	if ((pp_die_line_unit(function->holders.items, &out->unit) &&
	     pp_rows_of(&out->unit, &out->rows, err)) ||
	    pp_add_lines_of(&out->rows, function->declared.file, &out->lines_with_code, err))
		return -1;
	pp_addresses_normalize(&out->lines_with_code);
	return 0;
}

/* A call through a pointer or the PLT, or one that awaits a relocation, may go anywhere. */
static bool may_call(const struct pp_function *caller, const struct pp_piece *call,
		     const struct pp_row *row, const char *name)
{
	struct pp_symbol callee;
	struct pp_error ignored;

	if (pp_image_symbol_at(caller->image, call->last->step.target, &callee, &ignored) ||
	    !callee.name || callee.address == caller->entry)
		return !call->row->line || abs(call->row->line - row->line) <= MAX_LINES_IN_MACRO;
	return pp_starts_with(callee.name, name) && strchr(".@", callee.name[strlen(name)]);
}

/* A search of the whole file would inflate units that are not otherwise needed. */
static bool find_function_at(Dwarf_Die unit, uint64_t address, Dwarf_Die *out)
{
	Dwarf_Die child;

	pp_for_each_child(child, &unit) {
		*out = child;
		if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) > 0)
			return true;
	}
	return false;
}

/* 1 if the function that has the row makes no such call, 0 if it may, -1 on failure. */
static int lacks_call(struct pp_locator *locator, Dwarf_Die unit, const struct pp_row *row,
		      const char *name)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_blocks *blocks;
	Dwarf_Die caller;

	if (!find_function_at(unit, row->address, &caller))
		return 0;
	if (pp_locator_search(locator, &caller, &searched) ||
	    pp_function_blocks(searched.function, &blocks, locator->err))
		return pp_is_refusal(locator->err) ? 0 : -1;
	PP_EACH(piece, &blocks->pieces)
		if (piece->calls && may_call(searched.function, piece, row, name))
			return 0;
	return 1;
}

/* Whether no directive and no end of a function lies between the two lines. */
static bool is_straight_on(const struct pp_source *source, uint64_t from, uint64_t to)
{
	for (uint64_t line = from; line < to; line++)
		if (pp_directive_of(source->lines.items[line - 1]) ||
		    *source->lines.items[line - 1] == '}')
			return false;
	return true;
}

/* 1 if the line was compiled and holds no real call, 0 if not, -1 on failure. */
static int has_vanished(struct pp_locator *locator, const struct pp_source_function *function,
			const struct instances *instances, uint64_t line)
{
	const struct pp_addresses *lines = &instances->lines_with_code;
	size_t next = PP_COUNT_LEADING(i, lines->count, lines->items[i] < line);

	if (!next || next == lines->count)
		return 0;

	uint64_t before = lines->items[next - 1], after = lines->items[next];
	bool is_compiled =
		after == line ||
		(before + NEARBY_LINES >= line &&
		 (after <= line + NEARBY_LINES || is_straight_on(function->source, before, line)));

	if (!is_compiled)
		return 0;
	if (!instances->has_own_body || (after != line && instances->call_lines.count))
		return 1;
	PP_EACH(row, &instances->rows)
		if ((uint64_t)row->line == after &&
		    pp_same_file(row->file, function->declared.file))
			return lacks_call(locator, instances->unit, row, function->name);
	return 0;
}

int pp_find_vanished_call(struct pp_locator *locator, const struct pp_source_function *function,
			  int *out)
{
	PP_CLEANUP(instances_fini) struct instances instances = { 0 };
	const struct pp_strings *lines = &function->source->lines;

	*out = 0;
	if (list_instances(locator, function, &instances))
		return -1;
	for (int line = 1; (size_t)line <= lines->count && !*out; line++) {
		if (line == function->declared.line ||
		    !has_call(lines->items[line - 1], function->name) ||
		    is_inlined_at(&instances, function, line))
			continue;
		if (!instances.rows.count && read_unit(function, &instances, locator->err))
			return -1;

		int is_lost = has_vanished(locator, function, &instances, (uint64_t)line);

		if (is_lost < 0)
			return -1;
		*out = is_lost ? line : 0;
	}
	return 0;
}
