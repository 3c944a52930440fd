#include "site/named_calls.h"

#include "base/names.h"
#include "dwarf/die.h"
#include "dwarf/query.h"

enum {
	/* A call among a macro's arguments has the macro's first line. */
	MAX_LINES_IN_MACRO = 2,
	NEARBY_LINES = 6,
	MAX_INCLUDERS = 8,
};

/* What DWARF has of the function. */
struct instances {
	struct pp_locator *locator;
	const struct pp_source_function *function;
	struct pp_rows inlined_at; /* only their positions are set */
	bool has_own_body;
	struct pp_dies units;
};

/* A source file that may call it. */
struct calling_file {
	const char *name; /* as the line table spells it */
	const struct pp_source *source;
	struct pp_tokens callees;	/* the function's name, and the macros that stand for it */
	struct pp_addresses call_lines; /* of the inlined instances */
	/* Of one unit that compiled it; read when needed. */
	Dwarf_Die unit;
	struct pp_rows rows;
	struct pp_addresses lines_with_code;
};

/* A call may be merged with another line's, so any that goes to the function will do. */
struct sought_call {
	const char *name;
	int line;
	int column; /* 0, unless only a call with this very position will do */
};

static void instances_fini(struct instances *instances)
{
	pp_vec_fini(&instances->inlined_at);
	pp_vec_fini(&instances->units);
}

static void calling_file_fini(struct calling_file *file)
{
	pp_vec_fini(&file->callees);
	pp_vec_fini(&file->call_lines);
	pp_vec_fini(&file->rows);
	pp_vec_fini(&file->lines_with_code);
}

/* The holders of a unit lie together. */
static int add_unit(struct instances *instances, Dwarf_Die *holder)
{
	struct pp_dies *units = &instances->units;
	Dwarf_Die unit;

	if (units->count == MAX_INCLUDERS || !dwarf_diecu(holder, &unit, NULL, NULL) ||
	    (units->count && pp_same_die(&units->items[units->count - 1], &unit)))
		return 0;
	return pp_vec_push(units, unit, instances->locator->err);
}

static int list_instances(struct instances *out)
{
	struct pp_locator *locator = out->locator;

	PP_EACH(holder, &out->function->holders) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		const struct pp_body *body;

		if (add_unit(out, holder) || pp_locator_search(locator, holder, &searched) ||
		    pp_function_body(searched.function, &body, locator->err))
			return -1;
		out->has_own_body |= pp_is_instance_of(body->copies.items, out->function);
		PP_EACH(copy, &body->copies) {
			struct pp_row call = {
				.file = body->copies.items[copy->outer].declared.file,
				.line = copy->call_line
			};

			if (call.line > 0 && pp_is_instance_of(copy, out->function) &&
			    pp_vec_push(&out->inlined_at, call, locator->err))
				return -1;
		}
	}
	return 0;
}

/* Declarations are not indented. Comments and assertions leave no code. */
static bool has_call_of(const char *text, const struct pp_token *name)
{
	const char *at = memmem(text, strlen(text), name->text, name->length);

	if (!at || at == text || !strchr(" \t", *text) || pp_is_word_char(at[-1]) ||
	    pp_is_continued(text) || pp_directive_of(text))
		return false;

	const char *after = at + name->length, *start = text + strspn(text, " \t");
	const char *asides[] = { strstr(text, "/*"), strstr(text, "//"),
				 strcasestr(text, "assert") };

	for (size_t i = 0; i < PP_COUNT(asides); i++)
		if (asides[i] && asides[i] < at)
			return false;
	return after[strspn(after, " \t")] == '(' && !(*start == '*' && strchr(" *", start[1]));
}

static bool has_call(const struct calling_file *file, int line)
{
	const char *const *text = &file->source->lines.items[line - 1];

	PP_EACH(name, &file->callees)
		if (has_call_of(*text, name))
			return line == 1 || !pp_is_continued(text[-1]);
	return false;
}

static bool is_inlined_at(const struct calling_file *file, int line)
{
	for (int first = line; first > 0 && first >= line - MAX_LINES_IN_MACRO; first--) {
		if (first < line && has_call(file, first))
			return false;
		if (pp_addresses_contain(&file->call_lines, (uint64_t)first))
			return true;
	}
	return false;
}

/* A function whose lines are all inlined calls has no row, so its first line counts too. */
static int read_unit(struct calling_file *file, struct pp_error *err)
{
	Dwarf_Die child;

	if (pp_rows_of(&file->unit, &file->rows, err) ||
	    pp_add_lines_of(&file->rows, file->name, &file->lines_with_code, err))
		return -1;
	pp_for_each_child(child, &file->unit) {
		if (dwarf_tag(&child) != DW_TAG_subprogram || !dwarf_hasattr(&child, DW_AT_inline))
			continue;

		struct pp_row declared = pp_declared_position(&child);

		if (pp_same_file(declared.file, file->name) && declared.line > 0 &&
		    pp_vec_push(&file->lines_with_code, (uint64_t)declared.line, err))
			return -1;
	}
	pp_addresses_normalize(&file->lines_with_code);
	return 0;
}

/*
 * A call through a pointer or the PLT, or one that awaits a relocation, may go anywhere. A program
 * calls its own functions directly, so there such a call must at least have the line.
 */
static bool may_call(const struct pp_function *caller, const struct pp_piece *call,
		     const struct sought_call *sought)
{
	const struct pp_row *row = call->row;
	struct pp_symbol callee;
	struct pp_error ignored;
	bool is_named =
		!pp_image_symbol_at(caller->image, call->last->step.target, &callee, &ignored) &&
		callee.name;

	if (sought->column && row->line && row->line != sought->line)
		return false;
	if (is_named && callee.address != caller->entry)
		return pp_starts_with(callee.name, sought->name) &&
		       strchr(".@", callee.name[strlen(sought->name)]);
	if (!row->line)
		return is_named || pp_image_info(caller->image)->is_library;
	if (sought->column)
		return !row->column || row->column == sought->column;
	return abs(row->line - sought->line) <= MAX_LINES_IN_MACRO;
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
		      const struct sought_call *sought)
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
		if (piece->calls && may_call(searched.function, piece, sought))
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

/* The column of a call with only numbers and names in capitals, which may fold it; or 0. */
static int find_constant_call(const char *text, const char *name)
{
	const char *call = strstr(text, name), *open = call ? strchr(call, '(') : NULL;
	size_t length = open ? strspn(open + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789-, ") : 0;

	return length && open[length + 1] == ')' ? (int)(call - text) + 1 : 0;
}

/* 1 if the line was compiled and holds no real call, 0 if not, -1 on failure. */
static int has_vanished(const struct instances *instances, const struct calling_file *file,
			uint64_t line)
{
	const struct pp_addresses *lines = &file->lines_with_code;
	size_t next = PP_COUNT_LEADING(i, lines->count, lines->items[i] < line);

	if (!next || next == lines->count)
		return 0;

	uint64_t before = lines->items[next - 1], after = lines->items[next];
	bool is_near = before + NEARBY_LINES >= line;
	bool is_compiled = after == line || (is_near && after <= line + NEARBY_LINES) ||
			   ((is_near || !instances->has_own_body) &&
			    is_straight_on(file->source, before, line));

	if (!is_compiled)
		return 0;
	if (!instances->has_own_body || (after != line && instances->inlined_at.count))
		return 1;

	const char *name = instances->function->name;
	int column = find_constant_call(file->source->lines.items[line - 1], name);
	struct sought_call sought = { name, (int)(column ? line : after), column };

	PP_EACH(row, &file->rows)
		if ((uint64_t)row->line == after && pp_same_file(row->file, file->name))
			return lacks_call(instances->locator, file->unit, row, &sought);
	return 0;
}

static int search_file(const struct instances *instances, const char *name,
		       const struct pp_source *source, Dwarf_Die unit, struct pp_row *out)
{
	PP_CLEANUP(calling_file_fini) struct calling_file file = { name, source, .unit = unit };
	const struct pp_source_function *function = instances->function;
	struct pp_token callee = { .text = function->name, .length = strlen(function->name) };
	struct pp_error *err = instances->locator->err;

	if (pp_vec_push(&file.callees, callee, err) ||
	    pp_macros_that_use(function->macros, callee, &file.callees, err) ||
	    pp_add_lines_of(&instances->inlined_at, name, &file.call_lines, err))
		return -1;
	pp_addresses_normalize(&file.call_lines);
	for (int line = 1; (size_t)line <= source->lines.count; line++) {
		struct pp_row call = { .file = name, .line = line };

		if (!has_call(&file, line) || is_inlined_at(&file, line) ||
		    pp_same_line(&call, &function->declared))
			continue;
		if (!file.rows.count && read_unit(&file, err))
			return -1;

		int is_lost = has_vanished(instances, &file, (uint64_t)line);

		if (is_lost > 0)
			*out = call;
		if (is_lost)
			return is_lost < 0 ? -1 : 0;
	}
	return 0;
}

/* The file that the unit was compiled from, if an instance is called there; else NULL. */
static const char *includer_of(const struct instances *instances, Dwarf_Die *unit)
{
	const char *name = basename(pp_die_name(unit) ?: "");

	PP_EACH(call, &instances->inlined_at)
		if (call->file && !strcmp(basename(call->file), name))
			return pp_same_file(call->file, instances->function->declared.file)
				       ? NULL
				       : call->file;
	return NULL;
}

static int search_includer(const struct instances *instances, Dwarf_Die unit, struct pp_row *out)
{
	PP_CLEANUP(pp_source_fini) struct pp_source source = { 0 };
	struct pp_locator *locator = instances->locator;
	const char *name = includer_of(instances, &unit);

	if (!name)
		return 0;
	if (pp_source_read(name, pp_die_build_dir(&unit), locator->query->source_dir, UINT64_MAX,
			   &source, locator->err))
		return locator->err->reason == PP_NO_MEMORY ? -1 : 0;
	return search_file(instances, name, &source, unit, out);
}

int pp_find_vanished_call(struct pp_locator *locator, const struct pp_source_function *function,
			  struct pp_row *out)
{
	PP_CLEANUP(instances_fini) struct instances instances = { locator, .function = function };

	if (list_instances(&instances) ||
	    (instances.units.count && search_file(&instances, function->declared.file,
						  function->source, *instances.units.items, out)))
		return -1;
	PP_EACH(unit, &instances.units)
		if (!out->line && search_includer(&instances, *unit, out))
			return -1;
	return 0;
}
