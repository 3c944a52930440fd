/*
 * Searches the scopes around the site's function, from the inside out. A namespace is known by its
 * prefix ("a::b::") and not by a DIE, since every unit has its own DIE for it, and lists there only
 * what it uses; clang does not even list what it uses and does not define.
 */
#include "value/lookup.h"

#include "code/body.h"
#include "dwarf/query.h"

enum {
	MAX_SCOPES_SEARCHED = 4096,
	MAX_CLASS_DEPTH = 64,
};

struct lookup {
	struct pp_scope *scope;
	struct pp_scope_cache *cache;
	struct pp_dies units;	      /* the site's, and those that it imports */
	struct pp_strings directives; /* the prefixes that using-directives nominate so far */
	struct pp_row position;	      /* of the site's function */
	struct pp_meaning found;      /* in the scope at hand */
	bool doubts_directives;	      /* one may come after the site */
	unsigned searched;
	struct pp_error *err;
};

static void lookup_fini(struct lookup *lookup)
{
	pp_vec_fini(&lookup->units);
	pp_vec_fini(&lookup->directives);
}

/* A thunk's code has no DIE, but it sees the names that its target sees. */
static bool has_source(const struct pp_scope *scope)
{
	return scope->site.has_dwarf || scope->site.has_prototype;
}

bool pp_scope_unit(struct pp_scope *scope, Dwarf_Die *out)
{
	if (!has_source(scope))
		return false;

	/* LTO puts the code in a separate unit, and dwz shared DIEs in partial units. */
	Dwarf_Die origin = pp_die_origin(&scope->site.instance.die);

	return (dwarf_diecu(&origin, out, NULL, NULL) && dwarf_tag(out) != DW_TAG_partial_unit) ||
	       dwarf_diecu(&scope->site.instance.die, out, NULL, NULL);
}

enum pp_language pp_scope_language(struct pp_scope *scope)
{
	Dwarf_Die unit;

	return pp_scope_unit(scope, &unit) ? pp_unit_language(&unit) : PP_LANGUAGE_OTHER;
}

static int join(struct lookup *lookup, const char *start, const char *end, const char **out)
{
	*out = pp_arena_printf(lookup->scope->builder.arena, "%s%s", start, end);
	return *out ? 0 : pp_fail_no_memory(lookup->err);
}

static int prefix_of(struct lookup *lookup, Dwarf_Die *scope, const char **out)
{
	return pp_qualified_name(lookup->scope, scope, out, lookup->err)
		       ?: join(lookup, *out, "::", out);
}

/* A qualified name, cut at its first "::" outside template arguments. */
struct path {
	const char *head, *rest; /* `rest` is NULL for a plain name */
};

static int split(struct lookup *lookup, const char *name, struct path *out)
{
	const char *at = name;

	for (int angles = 0; *at && (angles || !pp_starts_with(at, "::")); at++)
		angles += (*at == '<') - (*at == '>');
	out->head = pp_arena_strndup(lookup->scope->builder.arena, name, at - name);
	out->rest = *at ? at + 2 : NULL;
	return out->head ? 0 : pp_fail_no_memory(lookup->err);
}

static int declared_in(struct lookup *lookup, Dwarf_Die *scope, const char *name,
		       struct pp_declarations *out)
{
	return pp_declarations_named(lookup->cache, scope, name, out, lookup->err);
}

static int count_scope(struct lookup *lookup)
{
	if (++lookup->searched <= MAX_SCOPES_SEARCHED)
		return 0;
	return pp_fail(lookup->err, PP_LIMIT, "may be in any of more than %d scopes",
		       MAX_SCOPES_SEARCHED);
}

static bool comes_later(const struct lookup *lookup, Dwarf_Die *die)
{
	uint64_t line;

	return lookup->position.line && pp_die_number(die, DW_AT_decl_line, &line) &&
	       line > (uint64_t)lookup->position.line &&
	       pp_same_file(pp_die_file(die, DW_AT_decl_file), lookup->position.file);
}

static int spell(struct lookup *lookup, struct pp_meaning *meaning, const char **out)
{
	if (meaning->kind != PP_MEANS_SYMBOL)
		return pp_qualified_name(lookup->scope, &meaning->die, out, lookup->err);

	PP_AUTO_FREE char *demangled = pp_demangle(meaning->symbol, false);

	return join(lookup, demangled ?: meaning->symbol, "", out);
}

/* Refuses unless both name the same object. */
static int check_same(struct lookup *lookup, struct pp_meaning *a, struct pp_meaning *b)
{
	const char *first, *second;

	/* Of the members that several bases have, the class's type tells which is meant. */
	if (a->kind == PP_MEANS_MEMBER && b->kind == PP_MEANS_MEMBER)
		return 0;
	if (spell(lookup, a, &first) || spell(lookup, b, &second))
		return -1;

	int is_same = a->kind == PP_MEANS_SYMBOL || b->kind == PP_MEANS_SYMBOL
			      ? strcmp(first, second) == 0
			      : pp_is_same_object(lookup->scope, &a->die, &b->die, lookup->err);

	if (is_same)
		return is_same < 0 ? -1 : 0;
	return pp_fail(lookup->err, PP_AMBIGUOUS,
		       "may be ::%s or ::%s, and DWARF does not tell which is meant here", first,
		       second);
}

static int add_meaning(struct lookup *lookup, struct pp_meaning meaning)
{
	struct pp_meaning *found = &lookup->found;

	if (found->kind && check_same(lookup, found, &meaning))
		return -1;
	if (!found->kind || (found->is_doubtful && !meaning.is_doubtful))
		*found = meaning;
	return 0;
}

static bool is_namespace(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_namespace || dwarf_tag(die) == DW_TAG_module;
}

static bool is_in_function(Dwarf_Die *scope)
{
	return dwarf_tag(scope) == DW_TAG_subprogram || dwarf_tag(scope) == DW_TAG_lexical_block;
}

static bool is_inline_namespace(Dwarf_Die *die)
{
	return is_namespace(die) && pp_die_name(die) && pp_die_flag(die, DW_AT_export_symbols);
}

/* 1 if a variable has that qualified name once its inline namespaces are left out, 0, or -1. */
static int is_called(struct lookup *lookup, Dwarf_Die *variable, const char *wanted)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	const char *name = pp_die_name(variable);

	if (pp_enclosing_scopes(lookup->cache, variable, &scopes, lookup->err))
		return -1;
	for (size_t i = scopes.count; i--;) {
		const char *part = pp_die_name(&scopes.items[i]);

		if (part && pp_starts_with(wanted, part) &&
		    pp_starts_with(wanted + strlen(part), "::"))
			wanted += strlen(part) + 2;
		else if (!is_inline_namespace(&scopes.items[i]))
			return 0;
	}
	return name && strcmp(name, wanted) == 0;
}

/* What other units and files define. A header may or may not have declared it to this one. */
static int search_elsewhere(struct lookup *lookup, const char *prefix, const char *name)
{
	PP_AUTO_VEC struct pp_dies definitions = { 0 };
	struct pp_scope *scope = lookup->scope;
	struct pp_meaning meaning = { PP_MEANS_DECLARED, .is_doubtful = true };
	const char *qualified, *colon = strrchr(name, ':');

	if (join(lookup, prefix, name, &qualified) ||
	    (scope->dwarf && pp_dwarf_find_globals(scope->dwarf, colon ? colon + 1 : name,
						   &definitions, lookup->err)))
		return -1;
	PP_EACH(definition, &definitions) {
		int fits = pp_die_flag(definition, DW_AT_external)
				   ? is_called(lookup, definition, qualified)
				   : 0;

		meaning.die = *definition;
		if (fits)
			return fits < 0 ? -1 : add_meaning(lookup, meaning);
	}
	meaning.kind = PP_MEANS_SYMBOL;
	if (pp_find_external_symbol(scope, qualified, &meaning.symbol, lookup->err))
		return -1;
	return meaning.symbol ? add_meaning(lookup, meaning) : 0;
}

static int search_class(struct lookup *lookup, Dwarf_Die *type, const char *name, unsigned depth);
static int search_qualified(struct lookup *lookup, const char *prefix, const char *name);

static bool has_static_storage(Dwarf_Die *variable)
{
	return pp_die_flag(variable, DW_AT_external) || pp_is_static_variable(variable) ||
	       (dwarf_hasattr(variable, DW_AT_const_value) && pp_die_is_const(variable));
}

/* `rest` is what follows the declaration's own name, or NULL. */
static int take(struct lookup *lookup, Dwarf_Die *scope, Dwarf_Die die, const char *rest)
{
	bool is_local = is_in_function(scope);
	bool is_class = pp_is_aggregate_tag(dwarf_tag(scope));
	struct pp_meaning meaning = { PP_MEANS_DECLARED,
				      .is_doubtful = !is_class && comes_later(lookup, &die) };
	bool is_imported = dwarf_tag(&die) == DW_TAG_imported_declaration;
	const char *prefix;

	/* Only a definition stands apart from its scope, and a local is declared only once. */
	if (dwarf_hasattr(&die, DW_AT_specification) ||
	    (is_local && meaning.is_doubtful && !pp_may_precede_site(lookup->scope, &die)))
		return 0;
	if (pp_follow_imports(&die, lookup->err))
		return -1;
	if (rest && is_namespace(&die))
		return prefix_of(lookup, &die, &prefix) ?: search_qualified(lookup, prefix, rest);
	if (rest)
		return search_class(lookup, &die, rest, 0);
	switch (dwarf_tag(&die)) {
	case DW_TAG_member:
		if (!dwarf_hasattr(&die, DW_AT_declaration))
			meaning.kind = PP_MEANS_MEMBER;
		break;
	case DW_TAG_variable:
	case DW_TAG_formal_parameter:
		if (is_local && !is_imported && !has_static_storage(&die))
			meaning.kind = PP_MEANS_OUTER_LOCAL;
		break;
	case DW_TAG_constant:
	case DW_TAG_enumerator:
	case DW_TAG_template_value_parameter:
		break;
	default:
		return 0;
	}
	meaning.die = die;
	return add_meaning(lookup, meaning);
}

static int search_own(struct lookup *lookup, Dwarf_Die *scope, const char *name)
{
	struct pp_declarations declarations;
	struct path path;

	if (count_scope(lookup) || split(lookup, name, &path) ||
	    declared_in(lookup, scope, path.head, &declarations))
		return -1;
	PP_EACH(declaration, &declarations)
		if (take(lookup, scope, declaration->die, path.rest))
			return -1;
	return 0;
}

static int search_members(struct lookup *lookup, Dwarf_Die *class, const char *name, unsigned depth)
{
	struct pp_meaning before = lookup->found;
	struct pp_declarations bases;

	lookup->found.kind = PP_MEANS_NOTHING;
	if (search_own(lookup, class, name) || declared_in(lookup, class, PP_LINKS, &bases))
		return -1;
	if (lookup->found.kind)
		bases.count = 0;
	PP_EACH(base, &bases) {
		Dwarf_Die type;

		if (pp_die_reference(&base->die, DW_AT_type, &type) &&
		    search_class(lookup, &type, name, depth + 1))
			return -1;
	}
	return before.kind ? add_meaning(lookup, before) : 0;
}

/* It takes any DIE, and finds nothing in those that are no class or enumeration. */
static int search_class(struct lookup *lookup, Dwarf_Die *type, const char *name, unsigned depth)
{
	Dwarf_Die class, complete;

	if (depth > MAX_CLASS_DEPTH)
		return pp_fail(lookup->err, PP_LIMIT, "may be in a base class more than %d deep",
			       MAX_CLASS_DEPTH);
	if (dwarf_peel_type(type, &class) < 0)
		return pp_fail_dwarf(lookup->err);
	if (!pp_is_aggregate_tag(dwarf_tag(&class)) && dwarf_tag(&class) != DW_TAG_enumeration_type)
		return 0;
	if (dwarf_hasattr(&class, DW_AT_declaration) || dwarf_hasattr(&class, DW_AT_signature)) {
		if (!pp_dwarf_complete_type(lookup->scope->dwarf, &class, &complete, lookup->err))
			class = complete;
		else if (lookup->err->reason != PP_NOT_FOUND)
			return -1;
	}
	return search_members(lookup, &class, name, depth);
}

/* The DIEs that the site's unit has for a namespace. */
static int open_namespace(struct lookup *lookup, Dwarf_Die *within, const char *prefix,
			  struct pp_dies *out)
{
	struct pp_declarations declarations;
	struct path path;

	if (!*prefix)
		return pp_vec_push(out, *within, lookup->err);
	if (split(lookup, prefix, &path) || declared_in(lookup, within, path.head, &declarations))
		return -1;
	PP_EACH(declaration, &declarations)
		if (path.rest && is_namespace(&declaration->die) &&
		    open_namespace(lookup, &declaration->die, path.rest, out))
			return -1;
	return 0;
}

/* The same, with the namespaces that are inline in it. */
static int list_parts(struct lookup *lookup, const char *prefix, struct pp_dies *out)
{
	struct pp_declarations links;

	PP_EACH(unit, &lookup->units)
		if (open_namespace(lookup, unit, prefix, out))
			return -1;
	for (size_t i = 0; i < out->count; i++) {
		if (count_scope(lookup) || declared_in(lookup, &out->items[i], PP_LINKS, &links))
			return -1;
		PP_EACH(link, &links)
			if (is_inline_namespace(&link->die) &&
			    pp_vec_push(out, link->die, lookup->err))
				return -1;
	}
	return 0;
}

/* Without following its using-directives. */
static int search_namespace(struct lookup *lookup, const char *prefix, const char *name)
{
	PP_AUTO_VEC struct pp_dies parts = { 0 };
	struct pp_meaning before = lookup->found;

	lookup->found.kind = PP_MEANS_NOTHING;
	if (list_parts(lookup, prefix, &parts))
		return -1;
	PP_EACH(part, &parts)
		if (search_own(lookup, part, name))
			return -1;
	if (!lookup->found.kind && search_elsewhere(lookup, prefix, name))
		return -1;
	return before.kind ? add_meaning(lookup, before) : 0;
}

/* Appends the namespace that a using-directive nominates. An anonymous one nominates itself. */
static int nominate(struct lookup *lookup, Dwarf_Die link, struct pp_strings *prefixes)
{
	const char *prefix;

	if (pp_follow_imports(&link, lookup->err))
		return -1;
	if (!is_namespace(&link))
		return 0;
	if (prefix_of(lookup, &link, &prefix))
		return -1;
	return pp_strings_contain(prefixes, prefix) ? 0
						    : pp_vec_push(prefixes, prefix, lookup->err);
}

static int nominate_from_die(struct lookup *lookup, Dwarf_Die *scope, struct pp_strings *prefixes)
{
	struct pp_declarations links;

	if (declared_in(lookup, scope, PP_LINKS, &links))
		return -1;
	PP_EACH(link, &links) {
		bool is_later = !is_namespace(&link->die) && comes_later(lookup, &link->die);

		if (is_inline_namespace(&link->die) ||
		    (is_later &&
		     !(is_in_function(scope) && pp_may_precede_site(lookup->scope, &link->die))))
			continue;
		lookup->doubts_directives |= is_later;
		if (nominate(lookup, link->die, prefixes))
			return -1;
	}
	return 0;
}

static int nominate_from(struct lookup *lookup, const char *prefix, struct pp_strings *prefixes)
{
	PP_AUTO_VEC struct pp_dies parts = { 0 };

	if (list_parts(lookup, prefix, &parts))
		return -1;
	PP_EACH(part, &parts)
		if (nominate_from_die(lookup, part, prefixes))
			return -1;
	return 0;
}

/* For "N::name": the using-directives of N count only if it has no such name itself. */
static int search_qualified(struct lookup *lookup, const char *prefix, const char *name)
{
	PP_AUTO_VEC struct pp_strings prefixes = { 0 };
	struct pp_meaning all = lookup->found;

	if (pp_vec_push(&prefixes, prefix, lookup->err))
		return -1;
	for (size_t i = 0; i < prefixes.count; i++) {
		lookup->found.kind = PP_MEANS_NOTHING;
		if (search_namespace(lookup, prefixes.items[i], name) ||
		    (!lookup->found.kind && nominate_from(lookup, prefixes.items[i], &prefixes)) ||
		    (all.kind && add_meaning(lookup, all)))
			return -1;
		all = lookup->found;
	}
	return 0;
}

/* A directive's names appear in the nearest namespace that holds both it and what it nominates. */
static int search_around(struct lookup *lookup, const char *prefix, const char *name)
{
	struct pp_strings *directives = &lookup->directives;

	if (search_namespace(lookup, prefix, name) || nominate_from(lookup, prefix, directives))
		return -1;

	bool is_direct = lookup->found.kind;

	for (size_t i = 0; i < directives->count; i++)
		if (nominate_from(lookup, directives->items[i], directives) ||
		    (pp_starts_with(directives->items[i], prefix) &&
		     search_namespace(lookup, directives->items[i], name)))
			return -1;
	lookup->found.is_doubtful |= !is_direct && lookup->doubts_directives;
	return 0;
}

/* `scope` is NULL for the global namespace. */
static int search_scope(struct lookup *lookup, Dwarf_Die *scope, const char *name)
{
	const char *prefix;

	if (!scope)
		return search_around(lookup, "", name);
	if (is_namespace(scope))
		return prefix_of(lookup, scope, &prefix) ?: search_around(lookup, prefix, name);
	if (pp_is_aggregate_tag(dwarf_tag(scope)))
		return search_class(lookup, scope, name, 0);
	return search_own(lookup, scope, name)
		       ?: nominate_from_die(lookup, scope, &lookup->directives);
}

static int search_outward(struct lookup *lookup, const char *name)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	struct pp_scope *scope = lookup->scope;

	if (has_source(scope) &&
	    pp_enclosing_scopes(lookup->cache, &scope->site.instance.die, &scopes, lookup->err))
		return -1;
	lookup->doubts_directives = scope->has_doubtful_directive;
	PP_EACH(directive, &scope->directives)
		if (nominate(lookup, *directive, &lookup->directives))
			return -1;
	/* After a doubtful match keep searching, so that a second one is ambiguous. */
	for (size_t i = 0; i <= scopes.count; i++) {
		if (search_scope(lookup, i < scopes.count ? &scopes.items[i] : NULL, name))
			return -1;
		if (lookup->found.kind && !lookup->found.is_doubtful)
			break;
	}
	return 0;
}

static bool is_listed(const struct pp_dies *dies, const Dwarf_Die *die)
{
	PP_EACH(listed, dies)
		if (pp_same_die(listed, die))
			return true;
	return false;
}

static int list_units(struct lookup *lookup)
{
	struct pp_dies *units = &lookup->units;
	struct pp_declarations links;
	Dwarf_Die unit;

	if (pp_scope_unit(lookup->scope, &unit) && pp_vec_push(units, unit, lookup->err))
		return -1;
	for (size_t i = 0; i < units->count; i++) {
		if (declared_in(lookup, &units->items[i], PP_LINKS, &links))
			return -1;
		PP_EACH(link, &links) {
			unit = link->die;
			if (dwarf_tag(&unit) != DW_TAG_imported_unit)
				continue;
			if (pp_follow_imports(&unit, lookup->err) ||
			    (dwarf_tag(&unit) == DW_TAG_partial_unit && !is_listed(units, &unit) &&
			     pp_vec_push(units, unit, lookup->err)))
				return -1;
		}
	}
	return 0;
}

/* A lambda that GCC compiled has no line, but its class has. */
static int find_position(struct lookup *lookup)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	Dwarf_Die *function = &lookup->scope->site.instance.die;

	if (!has_source(lookup->scope))
		return 0;
	if (!dwarf_hasattr_integrate(function, DW_AT_decl_line)) {
		if (pp_enclosing_scopes(lookup->cache, function, &scopes, lookup->err))
			return -1;
		function = scopes.count ? scopes.items : function;
	}
	lookup->position = pp_declared_position(function);
	return 0;
}

int pp_look_up(struct pp_scope *scope, const char *name, struct pp_meaning *out,
	       struct pp_error *err)
{
	PP_CLEANUP(lookup_fini) struct lookup lookup = { .scope = scope, .err = err };

	scope->variable = name;
	scope->member = NULL;
	scope->is_thread_local = false;
	/* C++ code that DWARF leaves out may be in any scope of any unit. */
	*out = (struct pp_meaning){ .kind = PP_MEANS_NOTHING };
	if (!has_source(scope) && pp_is_mangled(scope->site.symbol.name ?: "") && scope->dwarf &&
	    !pp_starts_with(name, "::"))
		return 0;
	lookup.cache = scope->dwarf ? pp_dwarf_scope_cache(scope->dwarf) : NULL;
	if (list_units(&lookup) || find_position(&lookup) ||
	    (pp_starts_with(name, "::") ? search_qualified(&lookup, "", name + 2)
					: search_outward(&lookup, name)))
		return -1;
	*out = lookup.found;
	return 0;
}
