#include "dwarf/declarations.h"

#include <search.h>

#include "dwarf/children.h"
#include "dwarf/language.h"

PP_VEC(declaration_list, struct pp_declaration);

struct index;

typedef int filler(struct index *index, Dwarf_Die *scope, struct pp_error *err);

/* What is seldom asked for, such as the many enumerators, has an index of its own. */
struct index {
	const void *scope;
	filler *fill;
	struct declaration_list list;
};

int pp_find_attribute(Dwarf_Die *die, unsigned name, Dwarf_Attribute *out, struct pp_error *err)
{
	/* Reading the code clears it, and an absent attribute sets none. */
	dwarf_errno();
	if (dwarf_attr_integrate(die, name, out))
		return 1;

	int code = dwarf_errno();

	return code ? pp_fail(err, PP_CORRUPT, "cannot read the DWARF: %s", dwarf_errmsg(code)) : 0;
}

static bool is_import(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_imported_declaration || tag == DW_TAG_imported_module ||
	       tag == DW_TAG_imported_unit;
}

int pp_follow_imports(Dwarf_Die *die, struct pp_error *err)
{
	for (int links = 0; is_import(die); links++) {
		Dwarf_Die origin = pp_die_origin(die);

		/* LLVM leaves the target out when it has dropped it. */
		if (!dwarf_hasattr(&origin, DW_AT_import))
			return 0;
		if (links == PP_MAX_DIE_LINKS || !pp_die_reference(&origin, DW_AT_import, die))
			return pp_fail(err, PP_CORRUPT,
				       "the DWARF entry at %#" PRIx64 " imports nothing readable",
				       (uint64_t)dwarf_dieoffset(die));
	}
	return 0;
}

int pp_declared_name(Dwarf_Die *die, const char **out, struct pp_error *err)
{
	Dwarf_Die target = *die;
	Dwarf_Attribute name;
	int found = pp_find_attribute(die, DW_AT_name, &name, err);

	if (!found && dwarf_tag(die) == DW_TAG_imported_declaration)
		found = pp_follow_imports(&target, err)
				?: pp_find_attribute(&target, DW_AT_name, &name, err);
	*out = found > 0 ? dwarf_formstring(&name) : NULL;
	return found > 0 && !*out ? pp_fail_dwarf(err) : found < 0 ? -1 : 0;
}

static int add_as(struct index *index, const char *name, Dwarf_Die *die, struct pp_error *err)
{
	return pp_vec_push(&index->list, ((struct pp_declaration){ name, *die }), err);
}

static int add_named(struct index *index, Dwarf_Die *die, struct pp_error *err)
{
	const char *name;
	int tag = dwarf_tag(die);

	if (pp_declared_name(die, &name, err))
		return -1;

	bool is_link = tag == DW_TAG_namespace ? !name || pp_die_flag(die, DW_AT_export_symbols)
					       : tag == DW_TAG_member && !name;

	if (is_link && add_as(index, PP_LINKS, die, err))
		return -1;
	if (!name && tag == DW_TAG_namespace)
		name = PP_ANONYMOUS_NAMESPACE;
	return name && *name ? add_as(index, name, die, err) : 0;
}

static int add_declaration(struct index *index, Dwarf_Die *die, bool types_qualify,
			   struct pp_error *err)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_imported_module:
	case DW_TAG_imported_unit:
	case DW_TAG_inheritance:
		return add_as(index, PP_LINKS, die, err);
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_typedef:
		return types_qualify ? add_named(index, die, err) : 0;
	case DW_TAG_variable:
	case DW_TAG_formal_parameter:
	case DW_TAG_constant:
	case DW_TAG_member:
	case DW_TAG_enumerator:
	case DW_TAG_template_value_parameter:
	case DW_TAG_imported_declaration:
	case DW_TAG_namespace:
	case DW_TAG_module:
		return add_named(index, die, err);
	default:
		return 0;
	}
}

static int add_children(struct index *index, Dwarf_Die *scope, struct pp_error *err)
{
	bool types_qualify = pp_unit_language(scope) != PP_LANGUAGE_C;
	Dwarf_Die child;
	int end;

	for (end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
		if (add_declaration(index, &child, types_qualify, err))
			return -1;
	return end < 0 ? pp_fail_dwarf(err) : 0;
}

static int add_enumerators(struct index *index, Dwarf_Die *scope, struct pp_error *err)
{
	Dwarf_Die child;
	int end;

	for (end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_enumeration_type &&
		    !pp_die_flag(&child, DW_AT_enum_class) && add_children(index, &child, err))
			return -1;
	return end < 0 ? pp_fail_dwarf(err) : 0;
}

static int add_own_variables(struct index *index, Dwarf_Die *function, struct pp_error *err)
{
	Dwarf_Die child;

	pp_for_each_child(child, function)
		if (dwarf_tag(&child) == DW_TAG_variable && dwarf_hasattr(&child, DW_AT_name) &&
		    add_named(index, &child, err))
			return -1;
	return 0;
}

static bool may_hold_strays(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_name) &&
	       !dwarf_hasattr(die, DW_AT_specification);
}

static int add_stray_statics(struct index *index, Dwarf_Die *unit, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies holders = { 0 };

	if (pp_die_collect(unit, DW_TAG_namespace, may_hold_strays, &holders, err))
		return -1;
	PP_EACH(holder, &holders)
		if (add_own_variables(index, holder, err))
			return -1;
	return 0;
}

static int compare_declarations(const void *left, const void *right)
{
	const struct pp_declaration *a = left, *b = right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a->die.addr, b->die.addr);
}

static int compare_indexes(const void *left, const void *right)
{
	const struct index *a = left, *b = right;

	return PP_COMPARE(a->scope, b->scope) ?: PP_COMPARE((uintptr_t)a->fill, (uintptr_t)b->fill);
}

static void free_index(void *index)
{
	free(((struct index *)index)->list.items);
	free(index);
}

void pp_declarations_free(void *tree)
{
	tdestroy(tree, free_index);
}

static int index_of(struct pp_scope_cache *cache, Dwarf_Die *scope, filler *fill,
		    struct index **out, struct pp_error *err)
{
	struct index key = { scope->addr, .fill = fill };
	struct index **node = tfind(&key, &cache->declarations, compare_indexes);

	if (node) {
		*out = *node;
		return 0;
	}

	struct index *index = malloc(sizeof(*index));

	if (!index)
		return pp_fail_no_memory(err);
	*index = key;
	if (fill(index, scope, err) ||
	    (!tsearch(index, &cache->declarations, compare_indexes) && pp_fail_no_memory(err))) {
		free_index(index);
		return -1;
	}
	pp_vec_sort(&index->list, compare_declarations);
	*out = index;
	return 0;
}

static struct pp_declarations named(const struct declaration_list *list, const char *name)
{
	size_t first = PP_COUNT_LEADING(i, list->count, strcmp(list->items[i].name, name) < 0);
	size_t end = PP_COUNT_LEADING(i, list->count, strcmp(list->items[i].name, name) <= 0);

	return (struct pp_declarations){ first < end ? list->items + first : NULL, end - first };
}

int pp_declarations_named(struct pp_scope_cache *cache, Dwarf_Die *scope, const char *name,
			  struct pp_declarations *out, struct pp_error *err)
{
	struct index *index;

	if (index_of(cache, scope, add_children, &index, err))
		return -1;
	*out = named(&index->list, name);
	if (out->count || !*name)
		return 0;
	if (index_of(cache, scope, add_enumerators, &index, err))
		return -1;
	*out = named(&index->list, name);
	return 0;
}

int pp_stray_statics_named(struct pp_scope_cache *cache, Dwarf_Die *unit, const char *name,
			   struct pp_declarations *out, struct pp_error *err)
{
	struct index *index;

	if (index_of(cache, unit, add_stray_statics, &index, err))
		return -1;
	*out = name ? named(&index->list, name)
		    : (struct pp_declarations){ index->list.items, index->list.count };
	return 0;
}
