/* From the declaration of a variable outside any frame to the object that the linker gave it. */
#include "code/body.h"
#include "dwarf/query.h"
#include "image/imports.h"
#include "value/lookup.h"

enum {
	MAX_NAMESAKES_LISTED = 3
};

/* clang gives the first value of a mutable inline member as a constant of its declaration. */
static bool has_place(Dwarf_Die *die)
{
	if (pp_die_flag(die, DW_AT_declaration) && !pp_die_is_const(die))
		return false;
	return dwarf_hasattr_integrate(die, DW_AT_location) ||
	       dwarf_hasattr_integrate(die, DW_AT_const_value);
}

static bool is_external(Dwarf_Die *die)
{
	return pp_die_flag(die, DW_AT_external);
}

int pp_qualified_name(struct pp_scope *scope, Dwarf_Die *die, const char **out,
		      struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };

	if (pp_cached_qualified_name(pp_dwarf_scope_cache(scope->dwarf), die, &name, err))
		return -1;
	*out = pp_arena_printf(scope->builder.arena, "%s", pp_text_chars(&name));
	return *out ? 0 : pp_fail_no_memory(err);
}

int pp_is_same_object(struct pp_scope *scope, Dwarf_Die *a, Dwarf_Die *b, struct pp_error *err)
{
	Dwarf_Die first = pp_die_declaration(a), second = pp_die_declaration(b);
	const char *name_a = pp_die_linkage_name(a), *name_b = pp_die_linkage_name(b);

	if (pp_same_die(&first, &second))
		return 1;
	if (!is_external(a) || !is_external(b))
		return 0;
	if ((!name_a || !name_b) && (pp_qualified_name(scope, a, &name_a, err) ||
				     pp_qualified_name(scope, b, &name_b, err)))
		return -1;
	return strcmp(name_a, name_b) == 0;
}

/* By the Itanium C++ ABI. Template arguments are not mangled, and match no symbol. */
static void mangle(const char *qualified, struct pp_text *out)
{
	bool is_standard = pp_starts_with(qualified, "std::");
	const char *part = qualified + (is_standard ? strlen("std::") : 0);
	bool is_nested = strchr(part, ':');

	if (!is_standard && !is_nested) {
		pp_text_add(out, "%s", qualified);
		return;
	}
	pp_text_add(out, "_Z%s%s", is_nested ? "N" : "", is_standard ? "St" : "");
	for (int length; (length = (int)strcspn(part, ":")); part += strspn(part, ":")) {
		pp_text_add(out, "%d%.*s", length, length, part);
		part += length;
	}
	pp_text_add(out, "%s", is_nested ? "E" : "");
}

static int symbol_of_name(struct pp_scope *scope, const char *qualified, const char **out,
			  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text mangled = { 0 };

	mangle(qualified, &mangled);
	*out = pp_arena_printf(scope->builder.arena, "%s", pp_text_chars(&mangled));
	return *out ? pp_text_check(&mangled, err) : pp_fail_no_memory(err);
}

/* clang gives no linkage name to a static member's declaration, or to a function's static. */
static int symbol_of_die(struct pp_scope *scope, Dwarf_Die *die, const char **out,
			 struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };

	*out = pp_die_linkage_name(die);
	if (*out)
		return 0;
	if (pp_enclosing_scopes(pp_dwarf_scope_cache(scope->dwarf), die, &scopes, err))
		return -1;
	/* What is left has C's linkage, even in a namespace or as a block's `extern`. */
	if (!scopes.count || dwarf_tag(scopes.items) == DW_TAG_namespace ||
	    (!pp_is_aggregate_tag(dwarf_tag(scopes.items)) && !has_place(die)))
		return pp_declared_name(die, out, err);
	return pp_qualified_name(scope, die, out, err) ?: symbol_of_name(scope, *out, out, err);
}

/* What the file's symbols say of the data that has one name. */
struct linkage {
	bool is_global, is_imported;
	size_t locals; /* statics, and what the linker has hidden */
};

static int find_linkage(struct pp_scope *scope, const char *name, struct linkage *out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_import import;

	*out = (struct linkage){ .locals = 0 };
	if (pp_image_symbols_named(scope->image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols) {
		out->is_global |= symbol->global && !pp_symbol_is_code(symbol);
		out->locals += !symbol->global && !pp_symbol_is_code(symbol);
	}
	out->is_imported = !out->is_global && pp_image_find_import(scope->image, name, &import);
	return 0;
}

int pp_find_external_symbol(struct pp_scope *scope, const char *qualified, const char **out,
			    struct pp_error *err)
{
	struct linkage linkage;

	if (symbol_of_name(scope, qualified, out, err) || find_linkage(scope, *out, &linkage, err))
		return -1;
	if (!linkage.is_global && !linkage.is_imported)
		*out = NULL;
	return 0;
}

/* `declaration` gives the type, if there is one. */
static int locate_by_symbol(struct pp_scope *scope, const char *name, bool is_imported,
			    Dwarf_Die *declaration, struct pp_object *out, struct pp_error *err)
{
	const struct pp_expr *address = NULL;
	uint64_t size = 0;

	if (is_imported ? pp_imported_address(scope, name, &address, err)
			: pp_symbol_address(scope, name, &address, &size, err))
		return -1;
	*out = (struct pp_object){ .type = pp_untyped(size) };
	if (declaration && (pp_check_variable_attributes(declaration, err) ||
			    pp_type_of_die(scope->dwarf, declaration, &out->type, err)))
		return -1;
	return pp_location_in_memory(&scope->builder, address, false, &out->location, err);
}

int pp_locate_symbol(struct pp_scope *scope, const char *name, struct pp_object *out,
		     struct pp_error *err)
{
	struct linkage linkage;
	Dwarf_Die declaration;

	if (find_linkage(scope, name, &linkage, err) ||
	    locate_by_symbol(scope, name, linkage.is_imported, NULL, out, err))
		return -1;
	if (!scope->dwarf)
		return 0;
	if (pp_dwarf_find_declaration(scope->dwarf, name, &declaration, err))
		return err->reason == PP_NOT_FOUND ? 0 : -1;
	return pp_type_of_die(scope->dwarf, &declaration, &out->type, err);
}

/* Moves to the DIE that completes the declaration in its own unit, if there is one. */
static int complete_in_unit(struct pp_scope *scope, Dwarf_Die *die, const char *name,
			    struct pp_error *err)
{
	struct pp_declarations namesakes;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return pp_fail_dwarf(err);
	if (pp_declarations_named(pp_dwarf_scope_cache(scope->dwarf), &unit, name, &namesakes, err))
		return -1;
	PP_EACH(namesake, &namesakes) {
		Dwarf_Die completed = namesake->die;

		if (pp_die_follow(&completed, DW_AT_specification) && pp_same_die(&completed, die))
			*die = namesake->die;
	}
	return 0;
}

/* On some ABIs compilers give a thread-local static no location, but its symbol names its unit. */
static int locate_unplaced_static(struct pp_scope *scope, Dwarf_Die *die, const char *name,
				  struct pp_object *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	const struct pp_symbol *own = NULL;
	const struct pp_expr *address;
	size_t count = 0;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return pp_fail_dwarf(err);
	if (pp_image_symbols_named(scope->image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols) {
		if (symbol->type == PP_SYMBOL_THREAD_LOCAL && symbol->file &&
		    !strcmp(basename(symbol->file), basename(dwarf_diename(&unit) ?: ""))) {
			own = symbol;
			count++;
		}
	}
	if (count != 1)
		return pp_fail_missing(count ? PP_THREAD_LOCAL : PP_OPTIMIZED_OUT, err);
	*out = (struct pp_object){ .bit_count = 0 };
	if (pp_type_of_die(scope->dwarf, die, &out->type, err) ||
	    pp_thread_local_address(scope, own->address, &address, err))
		return -1;
	return pp_location_in_memory(&scope->builder, address, false, &out->location, err);
}

/* For what its own unit does not place: LTO moves definitions, and the linker hides symbols. */
static int locate_defined_elsewhere(struct pp_scope *scope, Dwarf_Die *die, const char *name,
				    const char *symbol, struct pp_object *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies namesakes = { 0 };
	struct linkage linkage;
	size_t statics = 0;

	if (pp_dwarf_find_globals(scope->dwarf, name, &namesakes, err) ||
	    find_linkage(scope, symbol, &linkage, err))
		return -1;
	PP_EACH(namesake, &namesakes) {
		int is_same = pp_is_same_object(scope, die, namesake, err);

		if (is_same)
			return is_same < 0 ? -1 : pp_locate_variable(scope, namesake, out, err);
		statics += dwarf_hasattr(namesake, DW_AT_location) &&
			   strcmp(pp_die_linkage_name(namesake) ?: name, symbol) == 0;
	}
	if (!is_external(die))
		return locate_unplaced_static(scope, die, symbol, out, err);
	if (!statics || linkage.locals > statics) {
		if (!locate_by_symbol(scope, symbol, false, die, out, err))
			return 0;
		if (err->reason != PP_NO_VARIABLE || pp_image_info(scope->image)->module)
			return -1;
	}
	return pp_fail(err, PP_OPTIMIZED_OUT, "is declared, but %s neither holds nor refers to it",
		       pp_image_info(scope->image)->path);
}

static int locate_enumerator(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *out,
			     struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	Dwarf_Attribute value;
	uint64_t size;

	if (pp_enclosing_scopes(pp_dwarf_scope_cache(scope->dwarf), die, &scopes, err))
		return -1;
	if (!scopes.count || !pp_die_number(scopes.items, DW_AT_byte_size, &size) ||
	    !dwarf_attr(die, DW_AT_const_value, &value))
		return pp_fail(err, PP_UNSUPPORTED, "is an enumerator without a size or a value");
	*out = (struct pp_object){ .type = pp_untyped(size) };
	if (dwarf_hasattr(scopes.items, DW_AT_type) &&
	    pp_type_of_die(scope->dwarf, scopes.items, &out->type, err))
		return -1;
	return pp_locate_constant(scope, &value, out, err);
}

int pp_locate_declared(struct pp_scope *scope, Dwarf_Die *declaration, struct pp_object *out,
		       struct pp_error *err)
{
	struct linkage linkage = { .locals = 0 };
	Dwarf_Die die = *declaration;
	const char *name, *symbol;

	if (pp_follow_imports(&die, err) || pp_declared_name(&die, &name, err))
		return -1;
	if (dwarf_tag(&die) == DW_TAG_enumerator)
		return locate_enumerator(scope, &die, out, err);
	if (!name || (dwarf_tag(&die) != DW_TAG_variable && dwarf_tag(&die) != DW_TAG_member))
		return pp_locate_variable(scope, &die, out, err);
	if (complete_in_unit(scope, &die, name, err) || symbol_of_die(scope, &die, &symbol, err))
		return -1;

	bool is_placed = dwarf_hasattr(&die, DW_AT_location);

	if (has_place(&die) && !(is_placed && is_external(&die)))
		return pp_locate_variable(scope, &die, out, err);
	if (is_external(&die) && find_linkage(scope, symbol, &linkage, err))
		return -1;
	/* The symbol shows which of several weak definitions the linker chose. */
	if (linkage.is_global || linkage.is_imported ||
	    (linkage.locals == 1 && is_placed && pp_is_at_one_address(&die)))
		return locate_by_symbol(scope, symbol, linkage.is_imported, &die, out, err);
	if (is_placed)
		return pp_locate_variable(scope, &die, out, err);
	return locate_defined_elsewhere(scope, &die, name, symbol, out, err);
}

static int fail_namesakes(struct pp_scope *scope, struct pp_dies *namesakes, size_t count,
			  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_strings names = { 0 };
	PP_AUTO_TEXT struct pp_text listed = { 0 };
	const char *name;

	PP_EACH(namesake, namesakes) {
		if (names.count == MAX_NAMESAKES_LISTED)
			break;
		if (pp_qualified_name(scope, namesake, &name, err))
			return -1;
		if (!strchr(name, ':') || pp_strings_contain(&names, name))
			continue;
		pp_text_add(&listed, "%s%s", names.count ? ", " : "; qualify it, as in ", name);
		if (pp_vec_push(&names, name, err))
			return -1;
	}
	return pp_fail(err, PP_AMBIGUOUS,
		       "is the name of %zu variables elsewhere, and of none that is visible here%s",
		       count, pp_text_chars(&listed));
}

int pp_locate_anywhere(struct pp_scope *scope, const char *name, struct pp_object *out,
		       struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies namesakes = { 0 };
	struct linkage linkage;
	size_t count = 1;

	if (scope->dwarf && pp_dwarf_find_globals(scope->dwarf, name, &namesakes, err))
		return -1;
	if (!namesakes.count)
		return pp_locate_symbol(scope, name, out, err);
	PP_EACH(namesake, &namesakes) {
		int is_same = pp_is_same_object(scope, namesakes.items, namesake, err);

		if (is_same < 0)
			return -1;
		count += !is_same;
	}
	/* A symbol that DWARF does not account for may be what the site's unit refers to. */
	if (find_linkage(scope, name, &linkage, err))
		return -1;
	if (count > 1 || linkage.locals > 1)
		return fail_namesakes(scope, &namesakes, count > 1 ? count : linkage.locals, err);
	return pp_locate_declared(scope, namesakes.items, out, err);
}
