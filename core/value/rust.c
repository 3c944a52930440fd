/*
 * Rust's statics. A module does not see its parent's names, and DWARF does not record `use`. Each
 * module, impl, function and closure is a namespace, in whichever unit its items ended up.
 */
#include "dwarf/query.h"
#include "value/lookup.h"

struct search {
	struct pp_scope *scope;
	struct pp_dies statics; /* all that have the last part of the name */
	struct pp_meaning *out;
	struct pp_error *err;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->statics);
}

/* The function's own namespace goes by its name without generic arguments. */
static int search_within(struct search *search, Dwarf_Die *outer, const char *name)
{
	PP_AUTO_TEXT struct pp_text wanted = { 0 };
	const char *prefix = "", *qualified;

	if (outer && pp_qualified_name(search->scope, outer, &prefix, search->err))
		return -1;
	pp_text_add(&wanted, "%.*s%s%s", (int)strcspn(prefix, "<"), prefix, outer ? "::" : "",
		    name);
	if (pp_text_check(&wanted, search->err))
		return -1;
	PP_EACH(variable, &search->statics) {
		struct pp_meaning *out = search->out;

		if (pp_qualified_name(search->scope, variable, &qualified, search->err))
			return -1;
		if (strcmp(qualified, wanted.chars) != 0)
			continue;

		int is_same = out->kind ? pp_is_same_object(search->scope, &out->die, variable,
							    search->err)
					: 1;

		if (is_same <= 0)
			return is_same
				       ?: pp_fail(search->err, PP_AMBIGUOUS,
						  "is the name of several statics in %s", prefix);
		*out = (struct pp_meaning){ PP_MEANS_DECLARED, .die = *variable };
	}
	return 0;
}

/* rustc's own names, as "{impl#0}" and "{closure#0}", are in braces. */
static bool has_name_with(Dwarf_Die *die, const char *start)
{
	const char *name = pp_die_name(die);

	return name && pp_starts_with(name, start);
}

static bool is_module(const struct pp_dies *scopes, size_t index)
{
	Dwarf_Die *scope = &scopes->items[index];

	/* What holds a closure or an async body is a function. */
	return index && dwarf_tag(scope) == DW_TAG_namespace && !has_name_with(scope, "{") &&
	       (!has_name_with(scope - 1, "{") || has_name_with(scope - 1, "{impl"));
}

static bool take(const char **name, const char *keyword)
{
	if (!pp_starts_with(*name, keyword))
		return false;
	*name += strlen(keyword);
	return true;
}

int pp_look_up_rust(struct pp_scope *scope, const char *name, struct pp_meaning *out,
		    struct pp_error *err)
{
	PP_CLEANUP(search_fini) struct search search = { scope, .out = out, .err = err };
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	Dwarf_Die *function = &scope->site.instance.die;
	const char *colon = strrchr(name, ':'), *rest = name;
	size_t module = 0;

	*out = (struct pp_meaning){ .kind = PP_MEANS_NOTHING };
	if (pp_dwarf_find_globals(scope->dwarf, colon ? colon + 1 : name, &search.statics, err) ||
	    pp_vec_push(&scopes, *function, err) ||
	    pp_enclosing_scopes(pp_dwarf_scope_cache(scope->dwarf), function, &scopes, err))
		return -1;
	while (module + 1 < scopes.count && !is_module(&scopes, module))
		module++;
	if (take(&rest, "::"))
		return search_within(&search, NULL, rest);
	if (take(&rest, "crate::"))
		module = scopes.count - 1;
	take(&rest, "self::");
	while (module + 1 < scopes.count && take(&rest, "super::"))
		module++;
	for (size_t i = rest == name ? 0 : module; i <= module && !out->kind; i++)
		if (search_within(&search, &scopes.items[i], rest))
			return -1;
	return out->kind || rest != name ? 0 : search_within(&search, NULL, name);
}
