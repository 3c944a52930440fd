#include "dwarf/scopes.h"

#include <search.h>

#include "dwarf/children.h"
#include "dwarf/declarations.h"

struct children {
	const void *parent;
	struct pp_dies dies;
};

static void free_children(void *node)
{
	if (node)
		free(((struct children *)node)->dies.items);
	free(node);
}

void pp_scope_cache_fini(struct pp_scope_cache *cache)
{
	tdestroy(PP_TAKE(cache->children), free_children);
	pp_declarations_free(PP_TAKE(cache->declarations));
	pp_vec_fini(&cache->collected.dies);
	cache->collected.unit = NULL;
}

int pp_cached_collect(struct pp_scope_cache *cache, Dwarf_Die *unit, bool (*wanted)(Dwarf_Die *),
		      struct pp_dies *out, struct pp_error *err)
{
	struct pp_dies *dies = &cache->collected.dies;

	if (cache->collected.unit != unit->addr || cache->collected.wanted != wanted) {
		cache->collected.unit = NULL;
		dies->count = 0;
		if (pp_die_collect(unit, DW_TAG_namespace, wanted, dies, err))
			return -1;
		cache->collected.unit = unit->addr;
		cache->collected.wanted = wanted;
	}
	PP_EACH(die, dies)
		if (pp_vec_push(out, *die, err))
			return -1;
	return 0;
}

static int compare_parents(const void *a, const void *b)
{
	return PP_COMPARE(((const struct children *)a)->parent,
			  ((const struct children *)b)->parent);
}

/* NULL when out of memory. */
static const struct pp_dies *children_of(struct pp_scope_cache *cache, Dwarf_Die *parent)
{
	struct children **node = tfind(&(struct children){ .parent = parent->addr },
				       &cache->children, compare_parents);
	struct pp_error ignored;
	Dwarf_Die child;

	if (node)
		return &(*node)->dies;

	struct children *children = calloc(1, sizeof(*children));
	bool listed = true;

	if (!children)
		return NULL;
	children->parent = parent->addr;
	pp_for_each_child(child, parent)
		listed = listed && !pp_vec_push(&children->dies, child, &ignored);
	if (listed && tsearch(children, &cache->children, compare_parents))
		return &children->dies;
	free_children(children);
	return NULL;
}

/* Steps to the child of `at` that is `die` or holds it: the last that starts no later. */
static bool step_toward(struct pp_scope_cache *cache, Dwarf_Die *at, const Dwarf_Die *die)
{
	const struct pp_dies *children = cache ? children_of(cache, at) : NULL;
	Dwarf_Die parent = *at, child;

	if (children) {
		size_t before =
			PP_COUNT_LEADING(i, children->count, children->items[i].addr <= die->addr);

		if (before)
			*at = children->items[before - 1];
		return at->addr != parent.addr;
	}
	pp_for_each_child(child, &parent) {
		if (child.addr > die->addr)
			break;
		*at = child;
		if (child.addr == die->addr)
			break;
	}
	return at->addr != parent.addr;
}

int pp_cached_die_path(struct pp_scope_cache *cache, Dwarf_Die *ancestor, Dwarf_Die *die,
		       struct pp_dies *out, struct pp_error *err)
{
	Dwarf_Die at = *ancestor;

	for (unsigned depth = 0; depth < PP_MAX_DIE_DEPTH && at.cu == die->cu; depth++) {
		if (pp_vec_push(out, at, err))
			return -1;
		if (at.addr == die->addr)
			return 0;
		if (!step_toward(cache, &at, die))
			break;
	}
	return pp_fail(err, PP_CORRUPT, "the DWARF entry at %#" PRIx64 " is not inside %#" PRIx64,
		       (uint64_t)dwarf_dieoffset(die), (uint64_t)dwarf_dieoffset(ancestor));
}

/* Moves one link toward the declaration, which is nested in the source's scopes. */
static bool follow_to_declaration(Dwarf_Die *die)
{
	return pp_die_follow(die, DW_AT_abstract_origin) ||
	       pp_die_follow(die, DW_AT_specification) || pp_die_follow(die, DW_AT_signature);
}

Dwarf_Die pp_die_declaration(Dwarf_Die *die)
{
	Dwarf_Die declaration = *die;

	for (int i = 0; i < PP_MAX_DIE_LINKS && follow_to_declaration(&declaration); i++)
		;
	return declaration;
}

int pp_enclosing_scopes(struct pp_scope_cache *cache, Dwarf_Die *die, struct pp_dies *out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	Dwarf_Die at = *die, unit;

	for (unsigned depth = 0; depth < PP_MAX_DIE_DEPTH; depth++) {
		at = pp_die_declaration(&at);
		path.count = 0;
		if (!dwarf_diecu(&at, &unit, NULL, NULL))
			return pp_fail_dwarf(err);
		if (pp_cached_die_path(cache, &unit, &at, &path, err))
			return -1;
		if (path.count <= 2)
			return 0;
		at = path.items[path.count - 2];
		if (pp_vec_push(out, at, err))
			return -1;
	}
	return pp_fail(err, PP_CORRUPT, "DWARF scopes are nested more than %d deep",
		       PP_MAX_DIE_DEPTH);
}

static bool names_a_scope(Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_namespace:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_subprogram:
		return true;
	default:
		return false;
	}
}

/* `links` counts down, since references can lead in a circle. */
static int add_qualified(struct pp_scope_cache *cache, Dwarf_Die die, unsigned links,
			 struct pp_text *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	size_t first, start = out->length;
	Dwarf_Die unit, linked;

	for (; follow_to_declaration(&die); links--)
		if (!links)
			return pp_fail(err, PP_CORRUPT,
				       "the DWARF entry at %#" PRIx64 " refers back to itself",
				       (uint64_t)dwarf_dieoffset(&die));
	if (!dwarf_diecu(&die, &unit, NULL, NULL))
		return pp_fail_dwarf(err);
	if (pp_cached_die_path(cache, &unit, &die, &path, err))
		return -1;
	/* A scope that is declared elsewhere has its own outer scopes there. */
	for (first = path.count - 1; first > 1; first--) {
		linked = path.items[first - 1];
		if (follow_to_declaration(&linked)) {
			if (add_qualified(cache, path.items[first - 1], links, out, err))
				return -1;
			break;
		}
	}
	for (size_t i = first; i < path.count; i++) {
		Dwarf_Die *scope = &path.items[i];
		const char *name = pp_die_name(scope);

		if (!name && dwarf_tag(scope) == DW_TAG_namespace)
			name = PP_ANONYMOUS_NAMESPACE;
		if (name && (i + 1 == path.count || names_a_scope(scope)))
			pp_text_add(out, "%s%s", out->length > start ? "::" : "", name);
	}
	return pp_text_check(out, err);
}

int pp_cached_qualified_name(struct pp_scope_cache *cache, Dwarf_Die *die, struct pp_text *out,
			     struct pp_error *err)
{
	return add_qualified(cache, *die, 4 * PP_MAX_DIE_LINKS, out, err);
}

int pp_die_path(Dwarf_Die *ancestor, Dwarf_Die *die, struct pp_dies *out, struct pp_error *err)
{
	return pp_cached_die_path(NULL, ancestor, die, out, err);
}

int pp_die_qualified_name(Dwarf_Die *die, struct pp_text *out, struct pp_error *err)
{
	return pp_cached_qualified_name(NULL, die, out, err);
}
