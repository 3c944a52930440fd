/* The line that declares a function stands for its entry, though it may have no code. */
#include "base/names.h"
#include "dwarf/die.h"
#include "site/locator.h"

enum {
	MAX_UNITS_READ = 8
};

static bool is_declared_at(Dwarf_Die *die, const struct pp_point *point)
{
	uint64_t line;

	if (dwarf_tag(die) != DW_TAG_subprogram || dwarf_hasattr(die, DW_AT_declaration) ||
	    !pp_die_number(die, DW_AT_decl_line, &line) || line != (uint64_t)point->line)
		return false;

	const char *file = pp_die_file(die, DW_AT_decl_file);

	return file && pp_path_matches(point->file, file);
}

static int find_names(struct pp_locator *locator, struct pp_dies *units, struct pp_strings *out)
{
	const struct pp_point *point = locator->query->point;
	Dwarf_Die child;

	/* Any unit with code from a function describes it, so not all need be read. */
	for (size_t i = 0; i < units->count && i < MAX_UNITS_READ && !out->count; i++)
		pp_for_each_child(child, &units->items[i]) {
			const char *name =
				is_declared_at(&child, point) ? pp_die_name(&child) : NULL;

			if (name && !pp_strings_contain(out, name) &&
			    pp_vec_push(out, name, locator->err))
				return -1;
		}
	return 0;
}

int pp_add_declared_entries(struct pp_locator *locator, struct pp_dies *units)
{
	const struct pp_site_query *asked = locator->query;
	struct pp_point point = { .kind = PP_POINT_ENTRY, .file = asked->point->file };
	PP_AUTO_VEC struct pp_strings names = { 0 };
	struct pp_site_query query = *asked;
	int status = 0;

	if (find_names(locator, units, &names))
		return -1;
	query.point = &point;
	locator->query = &query;
	locator->declared_line = asked->point->line;
	for (size_t i = 0; i < names.count && !status; i++) {
		point.function = names.items[i];
		if (pp_find_entry_sites(locator) && locator->err->reason != PP_NOT_FOUND)
			status = -1;
	}
	locator->query = asked;
	locator->declared_line = 0;
	return status ? status : locator->sites.count || locator->report->omissions.count;
}
