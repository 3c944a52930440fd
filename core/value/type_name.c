#include "value/type_name.h"

#include "base/errno_name.h"
#include "dwarf/find.h"
#include "type/btf.h"
#include "value/lookup.h"

enum {
	MAX_SEARCH_DEPTH = 32 /* of namespaces, blocks and imported units */
};

struct search {
	struct pp_scope *scope;
	enum pp_type_keyword keyword;
	bool takes_any_enum; /* whatever its name */
	bool follows_imports;
	struct pp_dies found;
	struct pp_error *err;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->found);
}

static bool is_wanted_kind(const struct search *search, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	if (dwarf_hasattr(die, DW_AT_declaration))
		return false;
	if (pp_is_aggregate_tag(tag))
		return search->keyword != PP_KEYWORD_ENUM;
	if (tag == DW_TAG_enumeration_type)
		return search->keyword != PP_KEYWORD_RECORD;
	return !search->keyword && (tag == DW_TAG_typedef || tag == DW_TAG_base_type);
}

/* What follows `own` and "::" in a qualified name; "" if that is all of it; else NULL. */
static const char *rest_of_name(const char *name, const char *own)
{
	if (!own || !pp_starts_with(name, own))
		return NULL;
	name += strlen(own);
	return pp_starts_with(name, "::") ? name + 2 : *name ? NULL : name;
}

static int search_children(struct search *search, Dwarf_Die *parent, const char *name,
			   unsigned depth)
{
	uint64_t pc = search->scope->site.moment.pc;
	Dwarf_Die child, inner;

	pp_for_each_child(child, parent) {
		const char *own = dwarf_diename(&child), *rest = rest_of_name(name, own);
		int tag = dwarf_tag(&child);

		if ((search->takes_any_enum || (rest && !*rest)) &&
		    is_wanted_kind(search, &child) &&
		    pp_vec_push(&search->found, child, search->err))
			return -1;
		inner = child;
		if ((tag == DW_TAG_namespace &&
		     (!own || pp_die_flag(&child, DW_AT_export_symbols))) ||
		    (tag == DW_TAG_lexical_block && dwarf_haspc(&child, pc) > 0) ||
		    (tag == DW_TAG_imported_unit && search->follows_imports &&
		     pp_die_follow(&inner, DW_AT_import)))
			rest = name;
		else if (!rest || !*rest)
			continue;
		if (depth < MAX_SEARCH_DEPTH && search_children(search, &inner, rest, depth + 1))
			return -1;
	}
	return 0;
}

/* From the site's function outwards, to its unit. */
static int search_near(struct search *search, const char *name)
{
	struct pp_scope *scope = search->scope;
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	Dwarf_Die unit, origin;

	if (!pp_scope_unit(scope, &unit))
		return 0;
	origin = pp_die_origin(&scope->site.instance.die);
	search->follows_imports = true;
	if (search_children(search, &origin, name, 0) ||
	    pp_enclosing_scopes(pp_dwarf_scope_cache(scope->dwarf), &origin, &scopes, search->err))
		return -1;
	PP_EACH(outer, &scopes)
		if (!search->found.count && search_children(search, outer, name, 0))
			return -1;
	return search->found.count ? 0 : search_children(search, &unit, name, 0);
}

static int search_everywhere(struct search *search, const char *name)
{
	const struct pp_dies *units;

	if (!search->scope->dwarf)
		return 0;
	search->follows_imports = false;
	if (pp_units_list(&pp_dwarf_finder(search->scope->dwarf)->units, &units, search->err))
		return -1;
	PP_EACH(unit, units)
		if (search_children(search, unit, name, 0))
			return -1;
	return 0;
}

static bool is_same_definition(Dwarf_Die *a, Dwarf_Die *b)
{
	uint64_t lines[2] = { 0 };
	Dwarf_Word sizes[2] = { 0 };

	pp_die_number(a, DW_AT_decl_line, &lines[0]);
	pp_die_number(b, DW_AT_decl_line, &lines[1]);
	dwarf_aggregate_size(a, &sizes[0]);
	dwarf_aggregate_size(b, &sizes[1]);
	return lines[0] == lines[1] && sizes[0] == sizes[1];
}

/* 1, 0 or -1. A name alone means a typedef before it means a tag. */
static int choose_found(struct search *search, const char *name, struct pp_type_view *out)
{
	Dwarf_Die *chosen = NULL;

	PP_EACH(die, &search->found)
		if (!chosen ||
		    (dwarf_tag(die) == DW_TAG_typedef && dwarf_tag(chosen) != DW_TAG_typedef))
			chosen = die;
	if (!chosen)
		return 0;
	PP_EACH(die, &search->found)
		if (dwarf_tag(die) == dwarf_tag(chosen) && !is_same_definition(die, chosen))
			return pp_fail(search->err, PP_AMBIGUOUS,
				       "needs the type '%s', which has several definitions", name);
	return pp_type_of_definition(search->scope->dwarf, chosen, out, search->err) ?: 1;
}

/* A module's BTF holds the kernel's types too. */
static const struct btf *btf_of(const struct pp_scope *scope)
{
	const char *module = scope->site.symbol.module ?: pp_image_info(scope->image)->module;

	if (pp_image_probe_kind(scope->image) != PP_KPROBE)
		return NULL;
	PP_EACH(each, &scope->target->module_btfs)
		if (module && !strcmp(each->module, module))
			return each->btf;
	return scope->target->btf;
}

static const char *take_keyword(const char *name, enum pp_type_keyword *out)
{
	static const char *const keywords[] = { "enum ", "struct ", "class ", "union " };

	*out = PP_KEYWORD_NONE;
	for (size_t i = 0; i < PP_COUNT(keywords); i++) {
		if (pp_starts_with(name, keywords[i])) {
			*out = i ? PP_KEYWORD_RECORD : PP_KEYWORD_ENUM;
			name += strlen(keywords[i]);
		}
	}
	return name + (pp_starts_with(name, "::") ? 2 : 0);
}

/* The cheap searches come first. */
static int find_type(struct search *search, const char *name, struct pp_type_view *out)
{
	struct pp_scope *scope = search->scope;
	const struct btf *btf = btf_of(scope);
	int found = search_near(search, name) ?: choose_found(search, name, out);

	if (!found && btf)
		found = pp_btf_type_named(btf, search->keyword, name, out, search->err);
	if (!found && !search->keyword)
		found = pp_builtin_type(scope->builder.arch, name, out);
	if (!found && scope->dwarf && search->keyword == PP_KEYWORD_RECORD)
		found = pp_dwarf_struct_named(scope->dwarf, name, NULL, out, search->err);
	return found ?: search_everywhere(search, name) ?: choose_found(search, name, out);
}

int pp_scope_type_named(struct pp_scope *scope, const char *name, struct pp_type_view *out,
			struct pp_error *err)
{
	PP_CLEANUP(search_fini) struct search search = { scope, .err = err };
	int found = find_type(&search, take_keyword(name, &search.keyword), out);

	if (found)
		return found < 0 ? -1 : 0;
	if (scope->dwarf || btf_of(scope))
		return pp_fail(err, PP_BAD_TYPE, "needs the type '%s', which is not defined in %s",
			       name, scope->dwarf ? pp_image_info(scope->image)->path : "the BTF");
	return pp_fail_hint(err, PP_NO_DEBUG_INFO,
			    pp_image_probe_kind(scope->image) == PP_KPROBE ? PP_HINT_GIVE_BTF
									   : PP_HINT_NONE,
			    "needs the type '%s': %s", name, scope->no_dwarf.message);
}

/* 1 with its value, 0 or -1. */
static int value_in(const struct pp_type_view *enumeration, const char *name, uint64_t *out,
		    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members enumerators = { 0 };

	if (!enumeration->ops || enumeration->ops->kind(enumeration) != PP_TYPE_ENUM)
		return 0;
	if (enumeration->ops->cases(enumeration, &enumerators, err))
		return -1;
	PP_EACH(enumerator, &enumerators) {
		if (enumerator->name && !strcmp(enumerator->name, name)) {
			*out = enumerator->value;
			return 1;
		}
	}
	return 0;
}

static int make_constant(struct pp_scope *scope, const struct pp_type_view *type, uint64_t value,
			 struct pp_object *out, struct pp_error *err)
{
	return pp_object_of(scope, type, pp_expr_constant(&scope->builder, value), out, err) ?: 1;
}

int pp_enumerator_of(struct pp_scope *scope, const struct pp_type_view *enumeration,
		     const char *name, struct pp_object *out, struct pp_error *err)
{
	uint64_t value;
	int found = value_in(enumeration, name, &value, err);

	return found > 0 ? make_constant(scope, enumeration, value, out, err) : found;
}

static int list_enums(struct pp_scope *scope, struct pp_type_views *out, struct pp_error *err)
{
	PP_CLEANUP(search_fini)
	struct search search = { scope, PP_KEYWORD_ENUM, .takes_any_enum = true, .err = err };
	struct pp_type_view type;

	if (btf_of(scope))
		return pp_btf_enums(btf_of(scope), out, err);
	if (search_everywhere(&search, ""))
		return -1;
	PP_EACH(die, &search.found)
		if (!pp_die_flag(die, DW_AT_enum_class) &&
		    (pp_type_of_definition(scope->dwarf, die, &type, err) ||
		     pp_vec_push(out, type, err)))
			return -1;
	return 0;
}

static int find_enumerator(struct pp_scope *scope, const char *name, struct pp_object *out,
			   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_type_views enums = { 0 };
	const struct pp_type_view *holder = NULL;
	uint64_t value = 0, other;

	if (list_enums(scope, &enums, err))
		return -1;
	PP_EACH(enumeration, &enums) {
		int found = value_in(enumeration, name, &other, err);

		if (found < 0)
			return -1;
		if (found && holder && other != value)
			return pp_fail(err, PP_AMBIGUOUS,
				       "is an enumerator that files give different values");
		if (found) {
			holder = enumeration;
			value = other;
		}
	}
	return holder ? make_constant(scope, holder, value, out, err) : 0;
}

int pp_find_constant(struct pp_scope *scope, const char *name, struct pp_object *out,
		     struct pp_error *err)
{
	struct pp_type_view type = pp_integer_type(scope, "int");
	unsigned number = pp_errno_named(name) ?: !strcmp(name, "true");

	if (number || !strcmp(name, "false") || !strcmp(name, "NULL") || !strcmp(name, "nullptr"))
		return make_constant(scope, &type, number, out, err);
	return find_enumerator(scope, name, out, err);
}
