#include "value/omitted.h"

#include "code/assignments.h"
#include "code/body.h"

static bool is_c_family(enum pp_language language)
{
	return language == PP_LANGUAGE_C || language == PP_LANGUAGE_CXX;
}

/* Unoptimised code may have no DIE for a struct that comes by address and is never read. */
static int check_parameters(struct pp_scope *scope, const char *name, struct pp_error *err)
{
	int is_omitted =
		scope->function->is_unoptimized
			? pp_source_has_parameter(scope->function, &scope->site.instance.die,
						  scope->site.source_dir, name, err)
			: 0;

	return is_omitted > 0 ? pp_fail(err, PP_OPTIMIZED_OUT,
					"is a parameter that the compiler has left out of DWARF")
			      : is_omitted;
}

/* A declaration that no path passes has no DIE, as before the first case of a switch. */
static int check_blocks(struct pp_scope *scope, const char *name, struct pp_local *local,
			struct pp_error *err)
{
	const struct pp_body *body;
	int line = 0;

	if (scope->site.moment.kind != PP_MOMENT_LINE)
		return 0;
	if (pp_function_body(scope->function, &body, err))
		return -1;

	struct pp_body_instance *copy = pp_body_instance_of(body, &scope->site.instance.die);

	if (copy && pp_function_skipped_declaration(scope->function, copy, scope->site.source_dir,
						    name, scope->site.line, &line, err))
		return -1;
	if (line <= (local ? pp_local_line(local) : 0))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is declared at line %d, and the compiler has left it out of DWARF", line);
}

int pp_check_is_not_omitted(struct pp_scope *scope, const char *name, struct pp_local *local,
			    struct pp_error *err)
{
	if (!scope->function || scope->quirks.producer.compiler != PP_COMPILER_LLVM ||
	    !is_c_family(pp_scope_language(scope)))
		return 0;
	if (check_blocks(scope, name, local, err))
		return -1;
	return local ? 0 : check_parameters(scope, name, err);
}

static bool has_types(Dwarf_Die *unit)
{
	Dwarf_Die child;

	pp_for_each_child(child, unit)
		if (dwarf_tag(&child) == DW_TAG_base_type ||
		    dwarf_tag(&child) == DW_TAG_imported_unit ||
		    dwarf_hasattr_integrate(&child, DW_AT_type) ||
		    dwarf_hasattr_integrate(&child, DW_AT_prototyped))
			return true;
	return false;
}

int pp_doubt_global(struct pp_scope *scope, const char *name, struct pp_object *global,
		    struct pp_error *err)
{
	Dwarf_Die unit;

	if (!scope->dwarf || strstr(name, "::"))
		return 0;
	if (!pp_scope_unit(scope, &unit) &&
	    pp_dwarf_unit_at(scope->dwarf, scope->site.moment.pc, &unit, err))
		return pp_is_refusal(err) ? 0 : -1;

	enum pp_language language = pp_unit_language(&unit);

	if (!global->caution && is_c_family(language) && !has_types(&unit))
		global->caution =
			"is read as a global, but a local may hide it: this code's DWARF has "
			"only lines. Build with -g, or put '::' before the name";
	return 0;
}
