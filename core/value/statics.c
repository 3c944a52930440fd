/*
 * LLVM leaves a function's statics out of its abstract DIE. They stand in its out-of-line instance,
 * or if it has none, in a subprogram that has no name. So an inlined instance does not list them,
 * and their names would mean the globals that they hide.
 */
#include <sys/param.h>

#include "code/body.h"
#include "dwarf/declarations.h"
#include "value/lookup.h"

/* The last line that is known to be in the site's function. */
static int find_last_line(struct pp_scope *scope, const struct pp_row *declared, int *out,
			  struct pp_error *err)
{
	const struct pp_body *body;

	*out = scope->site.line;
	if (scope->site.moment.kind == PP_MOMENT_LINE)
		return 0;
	if (pp_function_body(scope->function, &body, err))
		return -1;
	PP_EACH(row, &body->rows)
		if (pp_same_file(row->file, declared->file) &&
		    pp_same_line(&pp_body_function_of(body, row)->declared, declared))
			*out = MAX(*out, row->line);
	return 0;
}

/* 1 if the site's function declares it, 0 if not, -1 on failure. */
static int is_own(struct pp_scope *scope, Dwarf_Die *variable, struct pp_error *err)
{
	Dwarf_Die *instance = &scope->site.instance.die, unit;
	struct pp_row function = pp_declared_position(instance),
		      own = pp_declared_position(variable);
	PP_AUTO_VEC struct pp_dies path = { 0 };
	int last;

	/* One that was optimised out hides the global all the same. */
	if (dwarf_hasattr(variable, DW_AT_location) && !pp_is_static_variable(variable))
		return 0;
	if (!pp_same_file(own.file, function.file) || own.line < function.line ||
	    !dwarf_diecu(variable, &unit, NULL, NULL))
		return 0;
	if (pp_cached_die_path(pp_dwarf_scope_cache(scope->dwarf), &unit, variable, &path, err))
		return -1;

	Dwarf_Die *holder = &path.items[path.count - 2];

	if (dwarf_hasattr(holder, DW_AT_abstract_origin))
		return pp_die_origin(holder).addr == pp_die_origin(instance).addr;
	return find_last_line(scope, &function, &last, err) ?: own.line <= last;
}

int pp_find_stray_statics(struct pp_scope *scope, const char *name, struct pp_dies *out,
			  struct pp_error *err)
{
	struct pp_declarations found;
	Dwarf_Die unit;

	if (scope->quirks.producer.compiler != PP_COMPILER_LLVM || !scope->site.has_dwarf ||
	    dwarf_tag(&scope->site.instance.die) != DW_TAG_inlined_subroutine ||
	    !pp_scope_unit(scope, &unit))
		return 0;
	if (pp_stray_statics_named(pp_dwarf_scope_cache(scope->dwarf), &unit, name, &found, err))
		return -1;
	PP_EACH(variable, &found) {
		int fits = is_own(scope, &variable->die, err);

		if (fits < 0 || (fits && pp_vec_push(out, variable->die, err)))
			return -1;
	}
	return 0;
}
