#include "site/source_function.h"

#include <sys/param.h>

#include "base/names.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "image/debug/source.h"

enum {
	NEARBY_LINES = 16,
	MAX_UNITS_READ = 8,
};

/*
 * Keeps in `out` the last function that starts at or before the point. A file that is included
 * several times defines one under each of several names.
 */
static int find_last_before(Dwarf_Die *unit, const struct pp_point *point, struct pp_dies *out,
			    struct pp_error *err)
{
	uint64_t best = 0, line;
	Dwarf_Die child;

	if (out->count)
		pp_die_number(out->items, DW_AT_decl_line, &best);
	pp_for_each_child(child, unit) {
		if (dwarf_tag(&child) != DW_TAG_subprogram ||
		    dwarf_hasattr(&child, DW_AT_declaration) ||
		    !pp_die_number(&child, DW_AT_decl_line, &line) || line < best ||
		    line > (uint64_t)point->line ||
		    !pp_path_matches(point->file, pp_die_file(&child, DW_AT_decl_file) ?: ""))
			continue;
		if (line > best)
			out->count = 0;
		best = line;
		if (pp_vec_push(out, child, err))
			return -1;
	}
	return 0;
}

/* A file that is included several times defines a function under each name that a macro makes. */
static int add_namesakes(const struct pp_point *point, const struct pp_source_function *function,
			 struct pp_dies *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies found = { 0 };
	const struct pp_strings *lines = &function->source->lines;
	Dwarf_Die unit;

	if (point->function || function->is_cpp || (size_t)function->declared.line > lines->count ||
	    strstr(lines->items[function->declared.line - 1], function->name) ||
	    !dwarf_diecu(out->items, &unit, NULL, NULL))
		return 0;
	if (find_last_before(&unit, point, &found, err))
		return -1;
	PP_EACH(die, &found) {
		struct pp_row other = pp_declared_position(die);

		if (pp_same_line(&other, &function->declared) && pp_vec_push(out, *die, err))
			return -1;
	}
	return 0;
}

/* Appends DIEs of every function that the point may mean. */
static int find_candidates(struct pp_locator *locator, struct pp_dies *out)
{
	const struct pp_point *point = locator->query->point;
	PP_AUTO_VEC struct pp_matches matches = { 0 };
	PP_AUTO_VEC struct pp_dies units = { 0 };

	PP_EACH(site, &locator->sites)
		if (site->has_dwarf && pp_vec_push(out, site->instance.die, locator->err))
			return -1;
	if (locator->sites.count)
		return 0;
	if (point->function ? pp_match_functions(locator, &matches)
			    : pp_dwarf_units_with_lines(locator->dwarf, point->file,
							MAX(point->line - NEARBY_LINES, 1),
							(uint32_t)point->line + NEARBY_LINES,
							&units, locator->err))
		return -1;
	PP_EACH(match, &matches)
		if (match->has_dwarf && pp_vec_push(out, match->instance.die, locator->err))
			return -1;
	for (size_t i = 0; i < units.count && i < MAX_UNITS_READ; i++)
		if (find_last_before(&units.items[i], point, out, locator->err))
			return -1;
	return 0;
}

static bool are_all_declared_at(struct pp_dies *dies, const struct pp_row *declared)
{
	PP_EACH(die, dies) {
		struct pp_row other = pp_declared_position(die);

		if (!pp_same_line(&other, declared))
			return false;
	}
	return true;
}

static int compare_dies(const void *a, const void *b)
{
	return PP_COMPARE(((const Dwarf_Die *)a)->addr, ((const Dwarf_Die *)b)->addr);
}

/* It was neither inlined nor cloned. If it is also external, no other unit has a copy. */
static bool stands_alone(struct pp_image *image, Dwarf_Die *function)
{
	return dwarf_tag(function) == DW_TAG_subprogram &&
	       !dwarf_hasattr(function, DW_AT_abstract_origin) &&
	       pp_image_is_code(image, pp_entry_of(image, function));
}

static bool is_call_operator(const char *name)
{
	return pp_starts_with(name, "operator()");
}

static int add_if_holder(struct pp_locator *locator, struct pp_instance *instance,
			 struct pp_source_function *out)
{
	struct pp_row declared = pp_declared_position(&instance->die);

	if (!pp_image_is_code(locator->image, pp_entry_of(locator->image, &instance->function)))
		return 0;
	/* GCC gives an inlined lambda no position. */
	out->may_lack_holders |= !declared.line && is_call_operator(out->name);
	return pp_same_line(&declared, &out->declared)
		       ? pp_vec_push(&out->holders, instance->function, locator->err)
		       : 0;
}

static int add_holders(struct pp_locator *locator, Dwarf_Die *function, const char *name,
		       struct pp_source_function *out)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };

	if (!out->is_cpp && stands_alone(locator->image, function) &&
	    pp_die_flag(function, DW_AT_external))
		return pp_vec_push(&out->holders, *function, locator->err);
	if (pp_dwarf_find_instances(locator->dwarf, name, &instances, locator->err))
		return -1;
	PP_EACH(instance, &instances)
		if (add_if_holder(locator, instance, out))
			return -1;
	return 0;
}

static bool is_in_units(Dwarf_Die *die, const struct pp_dies *units)
{
	PP_EACH(unit, units)
		if (unit->cu == die->cu)
			return true;
	return false;
}

/* Every lambda has that name, so positions are read only in units with code near the line. */
static int add_call_operators(struct pp_locator *locator, struct pp_source_function *out)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };
	PP_AUTO_VEC struct pp_dies units = { 0 };

	if (pp_dwarf_units_with_lines(locator->dwarf, out->declared.file, out->declared.line,
				      (uint32_t)out->declared.line + NEARBY_LINES, &units,
				      locator->err) ||
	    pp_dwarf_find_instances(locator->dwarf, "operator()", &instances, locator->err))
		return -1;
	out->may_lack_holders = !units.count;
	PP_EACH(instance, &instances)
		if (is_in_units(&instance->function, &units) &&
		    add_if_holder(locator, instance, out))
			return -1;
	return 0;
}

/* A name without its arguments finds those of all templates. */
static int add_instantiations(struct pp_locator *locator, Dwarf_Die *function,
			      struct pp_source_function *out)
{
	bool is_operator = pp_starts_with(out->name, "operator");
	PP_AUTO_FREE char *name = strndup(out->name, strcspn(out->name, is_operator ? "" : "<"));

	if (!name)
		return pp_fail_no_memory(locator->err);
	return is_call_operator(name) ? add_call_operators(locator, out)
				      : add_holders(locator, function, name, out);
}

static int find_holders(struct pp_locator *locator, struct pp_dies *candidates,
			struct pp_source_function *out)
{
	PP_AUTO_VEC struct pp_strings names = { 0 };
	struct pp_dies *holders = &out->holders;
	/* An entry has a site in every holder already. */
	bool must_search = !locator->is_local && locator->query->point->kind != PP_POINT_ENTRY;
	size_t kept = 0;

	PP_EACH(candidate, candidates) {
		const char *name = pp_die_name(candidate);

		if (name && must_search && !out->is_cpp && !pp_strings_contain(&names, name) &&
		    (pp_vec_push(&names, name, locator->err) ||
		     add_holders(locator, candidate, name, out)))
			return -1;
	}
	if (out->is_cpp && must_search && add_instantiations(locator, candidates->items, out))
		return -1;
	PP_EACH(site, &locator->sites)
		if (site->has_dwarf && pp_vec_push(holders, site->instance.function, locator->err))
			return -1;
	pp_vec_sort(holders, compare_dies);
	PP_EACH(holder, holders)
		if (!kept || !pp_same_die(holder, &holders->items[kept - 1]))
			holders->items[kept++] = *holder;
	holders->count = kept;
	return 0;
}

/* They show which branch of an #if was compiled. None are added for unoptimised code. */
static int find_lines_with_code(struct pp_locator *locator, struct pp_source_function *function,
				struct pp_addresses *out)
{
	PP_EACH(holder, &function->holders) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		const struct pp_body *body;

		if (pp_locator_search(locator, holder, &searched) ||
		    pp_function_body(searched.function, &body, locator->err))
			return -1;
		if (searched.function->is_unoptimized) {
			out->count = 0;
			return 0;
		}
		if (pp_add_lines_of(&body->rows, function->declared.file, out, locator->err))
			return -1;
		PP_EACH(copy, &body->copies)
			if (copy->call_line > 0 &&
			    pp_is_instance_of(&body->copies.items[copy->outer], function) &&
			    pp_vec_push(out, (uint64_t)copy->call_line, locator->err))
				return -1;
	}
	pp_addresses_normalize(out);
	return 0;
}

/* For a function that has its source and holders. */
static int read_graph(struct pp_locator *locator, struct pp_source_function *function)
{
	PP_AUTO_VEC struct pp_addresses lines_with_code = { 0 };

	if (find_lines_with_code(locator, function, &lines_with_code))
		return -1;
	if (!lines_with_code.count)
		return 0;
	return pp_image_macros(locator->image, function->source, &function->macros, locator->err)
		       ?: pp_read_source_graph(&function->source->lines, function->macros,
					       function->declared.line, &lines_with_code,
					       &function->graph, locator->err);
}

int pp_read_source_function(struct pp_locator *locator, const struct pp_body_instance *copy,
			    Dwarf_Die *holder, struct pp_source_function *out)
{
	Dwarf_Die origin = copy->origin;

	out->name = pp_die_name(&origin);
	out->declared = copy->declared;
	if (!out->declared.file || out->declared.line <= 0)
		return 0;
	if (pp_image_source_if_any(locator->image, out->declared.file, pp_die_build_dir(&origin),
				   locator->query->source_dir, &out->source, locator->err))
		return -1;
	if (!out->source->lines.count)
		return 0;
	return pp_vec_push(&out->holders, *holder, locator->err) ?: read_graph(locator, out);
}

int pp_find_source_function(struct pp_locator *locator, struct pp_source_function *out)
{
	PP_AUTO_VEC struct pp_dies candidates = { 0 };
	const struct pp_source *source;

	if (find_candidates(locator, &candidates))
		return -1;
	if (!candidates.count || !pp_die_name(candidates.items))
		return 0;
	out->declared = pp_declared_position(candidates.items);
	if (!out->declared.file || out->declared.line <= 0)
		return 0;

	enum pp_language language = pp_function_language(candidates.items);

	out->is_cpp = language == PP_LANGUAGE_CXX;
	if (!out->is_cpp && language != PP_LANGUAGE_C)
		return 0;
	if (pp_image_source_if_any(locator->image, out->declared.file,
				   pp_die_build_dir(candidates.items), locator->query->source_dir,
				   &source, locator->err))
		return -1;
	/* The second test reads the file table of every unit that has an instance. */
	if (!source->lines.count || !are_all_declared_at(&candidates, &out->declared))
		return 0;
	out->name = pp_die_name(candidates.items);
	out->source = source;
	if (locator->sites.count && !locator->is_local &&
	    add_namesakes(locator->query->point, out, &candidates, locator->err))
		return -1;
	return find_holders(locator, &candidates, out) ?: read_graph(locator, out);
}

void pp_source_function_fini(struct pp_source_function *function)
{
	pp_vec_fini(&function->holders);
	pp_source_graph_fini(&function->graph);
}
