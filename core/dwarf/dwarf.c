#include "dwarf/dwarf.h"

#include "dwarf/find.h"
#include "dwarf/statements.h"
#include "dwarf/walk.h"

struct pp_dwarf {
	struct pp_finder finder;
	struct pp_statement_tally statements;
};

int pp_dwarf_new(Dwarf *handle, struct pp_bytes mapping, const struct pp_work *work,
		 struct pp_dwarf **out, struct pp_error *err)
{
	struct pp_dwarf *dwarf = calloc(1, sizeof(*dwarf));

	if (!dwarf)
		return pp_fail_no_memory(err);
	dwarf->finder.units.handle = handle;
	dwarf->finder.mapping = mapping;
	dwarf->finder.work = work;
	*out = dwarf;
	return 0;
}

void pp_dwarf_set_partial(struct pp_dwarf *dwarf, const struct pp_partial_info *partial)
{
	dwarf->finder.units.partial = partial;
}

void pp_dwarf_free(struct pp_dwarf *dwarf)
{
	if (!dwarf)
		return;
	pp_finder_fini(&dwarf->finder);
	free(dwarf);
}

Dwarf *pp_dwarf_handle(const struct pp_dwarf *dwarf)
{
	return dwarf->finder.units.handle;
}

struct pp_finder *pp_dwarf_finder(struct pp_dwarf *dwarf)
{
	return &dwarf->finder;
}

struct pp_scope_cache *pp_dwarf_scope_cache(struct pp_dwarf *dwarf)
{
	return &dwarf->finder.scopes;
}

int pp_dwarf_prefetch(struct pp_dwarf *dwarf, const struct pp_strings *patterns,
		      struct pp_error *err)
{
	return pp_finder_prefetch(&dwarf->finder, PP_QUERY_FUNCTION, patterns, err);
}

int pp_dwarf_find_instances(struct pp_dwarf *dwarf, const char *pattern, struct pp_instances *out,
			    struct pp_error *err)
{
	return pp_finder_find(&dwarf->finder, PP_QUERY_FUNCTION, pattern, out, err);
}

int pp_dwarf_find_instances_near(struct pp_dwarf *dwarf, const char *pattern, uint64_t address,
				 struct pp_instances *out, struct pp_error *err)
{
	dwarf->finder.likely_address = address;

	int failed = pp_dwarf_find_instances(dwarf, pattern, out, err);

	dwarf->finder.likely_address = 0;
	return failed;
}

int pp_dwarf_function_at(struct pp_dwarf *dwarf, uint64_t address, Dwarf_Die *out,
			 struct pp_error *err)
{
	return pp_units_function_at(&dwarf->finder.units, address, out, err);
}

int pp_dwarf_unit_at(struct pp_dwarf *dwarf, uint64_t address, Dwarf_Die *out, struct pp_error *err)
{
	return pp_units_unit_at(&dwarf->finder.units, address, out, err);
}

int pp_dwarf_find_globals(struct pp_dwarf *dwarf, const char *name, struct pp_dies *out,
			  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_instances found = { 0 };

	if (pp_finder_find(&dwarf->finder, PP_QUERY_GLOBAL, name, &found, err))
		return -1;
	PP_EACH(variable, &found)
		if (pp_vec_push(out, variable->die, err))
			return -1;
	return 0;
}

int pp_dwarf_find_declaration(struct pp_dwarf *dwarf, const char *name, Dwarf_Die *out,
			      struct pp_error *err)
{
	PP_AUTO_VEC struct pp_instances found = { 0 };

	if (pp_finder_find(&dwarf->finder, PP_QUERY_EXTERN, name, &found, err))
		return -1;
	if (!found.count)
		return pp_fail(err, PP_NOT_FOUND, "the DWARF declares no variable '%s'", name);
	*out = found.items->die;
	return 0;
}

static bool same_number(Dwarf_Die *a, Dwarf_Die *b, unsigned attribute)
{
	uint64_t in_a = 0, in_b = 0;

	return pp_die_number(a, attribute, &in_a) == pp_die_number(b, attribute, &in_b) &&
	       in_a == in_b;
}

/* Advances `die` to a data member. `end` is the result of the libdw call that set `die`. */
static bool seek_member(Dwarf_Die *die, int end)
{
	while (!end && (dwarf_tag(die) != DW_TAG_member || dwarf_hasattr(die, DW_AT_declaration)))
		end = dwarf_siblingof(die, die);
	return !end;
}

static bool same_layout(Dwarf_Die *a, Dwarf_Die *b)
{
	Dwarf_Die in_a, in_b;
	bool more_a = seek_member(&in_a, dwarf_child(a, &in_a));
	bool more_b = seek_member(&in_b, dwarf_child(b, &in_b));

	while (more_a && more_b) {
		const char *name_a = pp_die_name(&in_a), *name_b = pp_die_name(&in_b);

		if (strcmp(name_a ? name_a : "", name_b ? name_b : "") != 0 ||
		    !same_number(&in_a, &in_b, DW_AT_bit_size) ||
		    (!dwarf_hasattr(&in_a, DW_AT_bit_size) &&
		     !same_number(&in_a, &in_b, DW_AT_data_member_location)))
			return false;
		more_a = seek_member(&in_a, dwarf_siblingof(&in_a, &in_a));
		more_b = seek_member(&in_b, dwarf_siblingof(&in_b, &in_b));
	}
	return more_a == more_b && same_number(a, b, DW_AT_byte_size);
}

/* 1 if `definition` is of the type that `declaration`, called `qualified`, names; else 0, or -1. */
static int defines(Dwarf_Die *definition, Dwarf_Die *declaration, const char *qualified,
		   struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };

	if ((dwarf_tag(definition) == DW_TAG_union_type) !=
	    (dwarf_tag(declaration) == DW_TAG_union_type))
		return 0;
	if (pp_die_qualified_name(definition, &name, err))
		return -1;
	return strcmp(pp_text_chars(&name), qualified) == 0;
}

static uint64_t shape_of(Dwarf_Die *type)
{
	uint64_t line = 0, size = 0;

	pp_die_number(type, DW_AT_decl_line, &line);
	pp_die_number(type, DW_AT_byte_size, &size);
	return pp_type_shape(line, size);
}

/* The one definition among `found`: 1 if there is one, 0 if there is none, or -1. */
static int choose_definition(const struct pp_instances *found, Dwarf_Die *declaration,
			     const char *qualified, Dwarf_Die *out, struct pp_error *err)
{
	Dwarf_Die *chosen = NULL;

	PP_EACH(type, found) {
		if (chosen && ((shape_of(chosen) && shape_of(chosen) == shape_of(&type->die)) ||
			       same_layout(chosen, &type->die)))
			continue;

		int fits = defines(&type->die, declaration, qualified, err);

		if (fits < 0)
			return -1;
		/* In C, each file may give a tag its own members. */
		if (fits && chosen)
			return pp_fail(err, PP_AMBIGUOUS,
				       "'%s' is only declared here, and other files define it in "
				       "different ways",
				       qualified);
		if (fits)
			chosen = &type->die;
	}
	if (chosen)
		*out = *chosen;
	return chosen != NULL;
}

int pp_dwarf_complete_type(struct pp_dwarf *dwarf, Dwarf_Die *declaration, Dwarf_Die *out,
			   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_instances found = { 0 };
	PP_AUTO_TEXT struct pp_text qualified = { 0 };
	const char *name = pp_die_name(declaration);
	Dwarf_Die unit;

	if (pp_die_reference(declaration, DW_AT_signature, out))
		return 0;
	if (!name)
		return pp_fail(err, PP_NOT_FOUND, "the DWARF does not define an unnamed type");
	if (!dwarf_diecu(declaration, &unit, NULL, NULL))
		return pp_fail_dwarf(err);

	struct pp_query query = pp_query_of(PP_QUERY_TYPE, name);

	if (pp_die_qualified_name(declaration, &qualified, err) ||
	    pp_walk_find(&unit, &query, &found, err))
		return -1;

	int chosen = choose_definition(&found, declaration, pp_text_chars(&qualified), out, err);

	if (!chosen) {
		found.count = 0;
		if (pp_finder_find(&dwarf->finder, PP_QUERY_TYPE, name, &found, err))
			return -1;
		chosen =
			choose_definition(&found, declaration, pp_text_chars(&qualified), out, err);
	}
	if (!chosen)
		return pp_fail(err, PP_NOT_FOUND, "the DWARF declares '%s' but does not define it",
			       pp_text_chars(&qualified));
	return chosen < 0 ? -1 : 0;
}

int pp_dwarf_units_with_lines(struct pp_dwarf *dwarf, const char *file, uint32_t first_line,
			      uint32_t last_line, struct pp_dies *out, struct pp_error *err)
{
	struct pp_row_query rows = { file, first_line, last_line };

	return pp_finder_find_rows(&dwarf->finder, &rows, out, err);
}

int pp_dwarf_statement_bounds(struct pp_dwarf *dwarf, const struct pp_instances *instances,
			      size_t *out, struct pp_error *err)
{
	return pp_statement_bounds(&dwarf->statements, dwarf->finder.file, dwarf->finder.work,
				   instances, out, err);
}

int pp_dwarf_units_with_file(struct pp_dwarf *dwarf, const char *file, struct pp_dies *out,
			     struct pp_error *err)
{
	return pp_dwarf_units_with_lines(dwarf, file, 0, UINT32_MAX, out, err);
}
