/* Variables outside any function: from the site's unit, other units, or a symbol alone. */
#include "code/body.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "value/scope.h"

static bool has_place(Dwarf_Die *die)
{
	return dwarf_hasattr_integrate(die, DW_AT_location) ||
	       dwarf_hasattr_integrate(die, DW_AT_const_value);
}

/* With LTO, that is not the unit that holds the DIE. */
static bool source_unit(Dwarf_Die *die, Dwarf_Die *out)
{
	Dwarf_Die origin = pp_die_origin(die);

	return dwarf_diecu(&origin, out, NULL, NULL);
}

static bool is_c(Dwarf_Die *unit)
{
	return pp_unit_language(unit) == PP_LANGUAGE_C;
}

static int compare_globals(const void *left, const void *right)
{
	const struct pp_global *a = left, *b = right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a->die.addr, b->die.addr);
}

static int load_globals(struct pp_scope *scope, Dwarf_Die *unit, struct pp_error *err)
{
	Dwarf_Die child;

	if (scope->has_globals)
		return 0;
	scope->has_globals = true;
	pp_for_each_child(child, unit) {
		const char *name =
			dwarf_tag(&child) == DW_TAG_variable ? pp_die_name(&child) : NULL;

		if (name && pp_vec_push(&scope->globals, ((struct pp_global){ name, child }), err))
			return -1;
	}
	pp_vec_sort(&scope->globals, compare_globals);
	return 0;
}

/* The unit's definition of the variable, or else its declaration. */
static bool find_in_unit(const struct pp_globals *globals, const char *name, Dwarf_Die *out)
{
	bool found = false;

	for (size_t at =
		     PP_COUNT_LEADING(i, globals->count, strcmp(globals->items[i].name, name) < 0);
	     at < globals->count && strcmp(globals->items[at].name, name) == 0; at++) {
		*out = globals->items[at].die;
		found = true;
		if (has_place(out))
			break;
	}
	return found;
}

/*
 * Moves the address of a per-CPU symbol to this CPU's copy. A module's has a type of its own, and
 * two symbols bracket the kernel's. Where addresses are hidden, the order still shows that.
 */
static int localize(struct pp_scope *scope, struct pp_image *kallsyms,
		    const struct pp_symbol *wanted, const struct pp_expr **address,
		    struct pp_error *err)
{
	const struct pp_symbol *start = NULL, *end = NULL, *listed = NULL;
	const struct pp_symbols *symbols;

	if (pp_image_symbols(kallsyms, &symbols, err))
		return -1;
	PP_EACH(symbol, symbols) {
		if (strcmp(symbol->name, "__per_cpu_start") == 0)
			start = symbol;
		else if (strcmp(symbol->name, "__per_cpu_end") == 0)
			end = symbol;
		else if (symbol->address == wanted->address &&
			 strcmp(symbol->name, wanted->name) == 0)
			listed = symbol;
	}

	bool is_bracketed =
		start && end && listed &&
		(end->address ? start->address <= listed->address && listed->address < end->address
			      : start < listed && listed < end);

	if (is_bracketed || wanted->type == PP_SYMBOL_THREAD_LOCAL)
		*address = pp_expr_this_cpu(&scope->builder, *address);
	return pp_expr_check(*address, err);
}

/* The kernel's kallsyms resolves what a module only refers to. */
static int imported_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
			    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_image *kallsyms = NULL;

	if (pp_image_info(scope->image)->kind == PP_IMAGE_MODULE &&
	    pp_target_kallsyms(scope->target, &kallsyms, err))
		return -1;
	if (kallsyms && pp_image_symbols_named(kallsyms, name, &symbols, err))
		return -1;
	if (symbols.count != 1)
		return pp_fail(err, PP_NO_VARIABLE, "is not defined in %s",
			       pp_image_info(scope->image)->path);
	*out = pp_expr_symbol(&scope->builder, symbols.items->name);
	return localize(scope, kallsyms, symbols.items, out, err);
}

int pp_symbol_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
		      uint64_t *size, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	*size = 0;
	if (pp_image_symbols_named(scope->image, name, &symbols, err))
		return -1;
	if (!symbols.count)
		return imported_address(scope, name, out, err);

	const struct pp_symbol *chosen = symbols.items;

	PP_EACH(symbol, &symbols)
		if (symbol->global && (!chosen->global || symbol->default_version))
			chosen = symbol;
	if (symbols.count > 1 && !chosen->global)
		return pp_fail(err, PP_AMBIGUOUS, "is the name of %zu static objects",
			       symbols.count);
	if (chosen->type == PP_SYMBOL_THREAD_LOCAL && !pp_image_info(scope->image)->symbols_only)
		return pp_fail_missing(PP_THREAD_LOCAL, err);
	*size = chosen->size;
	if (!pp_image_info(scope->image)->symbols_only)
		return pp_data_address(scope, chosen->address, out, err);
	if (symbols.count > 1 && (chosen->module || pp_image_info(scope->image)->addresses_hidden))
		return pp_fail(err, PP_AMBIGUOUS, "is the name of %zu objects", symbols.count);
	*out = chosen->module || !chosen->address
		       ? pp_expr_symbol(&scope->builder, chosen->name)
		       : pp_expr_address(&scope->builder, chosen->address);
	return localize(scope, scope->image, chosen, out, err);
}

/* `declaration` gives the type, if there is one. */
static int locate_symbol(struct pp_scope *scope, const char *name, Dwarf_Die *declaration,
			 struct pp_object *out, struct pp_error *err)
{
	const struct pp_expr *address = NULL;
	uint64_t size;

	if (pp_symbol_address(scope, name, &address, &size, err))
		return -1;
	*out = (struct pp_object){ .type = pp_untyped(size) };
	if (declaration && pp_type_of_die(scope->dwarf, declaration, &out->type, err))
		return -1;
	return pp_location_in_memory(&scope->builder, address, false, &out->location, err);
}

/* What a linker script or assembly defines has a type only where another unit declares it. */
static int locate_undeclared(struct pp_scope *scope, const char *name, struct pp_object *out,
			     struct pp_error *err)
{
	Dwarf_Die declaration;

	if (locate_symbol(scope, name, NULL, out, err))
		return -1;
	if (!scope->dwarf)
		return 0;
	if (pp_dwarf_find_declaration(scope->dwarf, name, &declaration, err))
		return err->reason == PP_NOT_FOUND ? 0 : -1;
	return pp_type_of_die(scope->dwarf, &declaration, &out->type, err);
}

/* How well a variable fits the site: by the namespaces that they share, then by the unit. */
static int rank_of(struct pp_scope *scope, Dwarf_Die *variable, const char *function, long *out,
		   struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	Dwarf_Die own_unit, unit;

	if (pp_die_qualified_name(variable, &name, err) || pp_text_check(&name, err))
		return -1;

	const char *chars = pp_text_chars(&name), *last = strrchr(chars, ':');
	size_t prefix = last ? (size_t)(last + 1 - chars) : 0;
	bool is_near = scope->site.has_dwarf && source_unit(&scope->site.instance.die, &own_unit) &&
		       source_unit(variable, &unit) && pp_same_die(&unit, &own_unit);
	bool is_external = pp_die_flag(variable, DW_AT_external);

	*out = 2L * is_near + is_external;
	if ((is_near || is_external) && !strncmp(chars, function, prefix))
		*out += 4 * ((long)prefix + 1);
	return 0;
}

static int choose_definition(struct pp_scope *scope, struct pp_dies *candidates, Dwarf_Die *out,
			     struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text function = { 0 };
	long best = -1, rank;
	size_t ties = 0;

	if (scope->site.has_dwarf &&
	    pp_die_qualified_name(&scope->site.instance.die, &function, err))
		return -1;
	PP_EACH(candidate, candidates) {
		if (rank_of(scope, candidate, pp_text_chars(&function), &rank, err))
			return -1;
		ties = rank > best ? 1 : ties + (rank == best);
		if (rank > best)
			*out = *candidate;
		best = rank > best ? rank : best;
	}
	/* Visible external definitions that tie are one object, which each unit describes. */
	if (ties > 1 && best < 4)
		return pp_fail(
			err, PP_AMBIGUOUS,
			"is the name of %zu variables elsewhere, and of none that is visible here",
			ties);
	return 0;
}

int pp_locate_global(struct pp_scope *scope, const char *name, bool own_unit_only,
		     struct pp_object *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies definitions = { 0 };
	Dwarf_Die unit, own, chosen, chosen_unit;
	bool has_unit = scope->site.has_dwarf && source_unit(&scope->site.instance.die, &unit);

	if (has_unit && load_globals(scope, &unit, err))
		return -1;

	bool has_own = has_unit && find_in_unit(&scope->globals, name, &own);
	bool is_extern = has_own && pp_die_flag(&own, DW_AT_external);

	if (!has_own && own_unit_only)
		return pp_fail(err, PP_NO_VARIABLE, "is not declared in this file");
	/* Without namespaces, the unit's own word is final. The linker chose among weak
	 * definitions. */
	if (has_own && is_c(&unit)) {
		if (is_extern && !locate_symbol(scope, name, &own, out, err))
			return 0;
		if (is_extern && err->reason != PP_NO_VARIABLE)
			return -1;
		if (has_place(&own))
			return pp_locate_variable(scope, &own, out, err);
	}
	if (scope->dwarf && pp_dwarf_find_globals(scope->dwarf, name, &definitions, err))
		return -1;
	if (definitions.count && choose_definition(scope, &definitions, &chosen, err))
		return -1;
	if (definitions.count &&
	    (!has_own || is_extern || !is_c(&unit) ||
	     (source_unit(&chosen, &chosen_unit) && pp_same_die(&chosen_unit, &unit))))
		return pp_locate_variable(scope, &chosen, out, err);
	if (!has_own)
		return locate_undeclared(scope, name, out, err);
	if (is_extern)
		return locate_symbol(scope, name, &own, out, err);
	/* A static that DWARF does not place: LLVM does that for thread-local ones, too. */
	if (locate_symbol(scope, name, &own, out, err) && err->reason == PP_THREAD_LOCAL)
		return -1;
	return pp_fail_missing(PP_OPTIMIZED_OUT, err);
}
