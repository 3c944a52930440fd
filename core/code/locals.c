#include "code/locals.h"

#include "code/analysis.h"
#include "dwarf/declarations.h"

struct lister {
	struct pp_instance_locals *out;
	uint32_t block;
	unsigned nesting;
	const void **last; /* see pp_die_check_order */
	struct pp_error *err;
};

static int add_as(struct lister lister, Dwarf_Die *die, const char *name)
{
	struct pp_declared_locals *locals = &lister.out->by_name;
	bool is_escaped = name[0] == '&';
	struct pp_declared_local local = { name + is_escaped, *die, lister.block,
					   (uint32_t)locals->count, is_escaped };

	return pp_vec_push(locals, local, lister.err);
}

static int add_local(struct lister lister, Dwarf_Die *die)
{
	const char *name;

	if (pp_declared_name(die, &name, lister.err))
		return -1;
	return name && name[name[0] == '&'] ? add_as(lister, die, name) : 0;
}

static int add_children(struct lister lister, Dwarf_Die *parent);

static int add_block(struct lister lister, Dwarf_Die *die, enum pp_local_block_kind kind)
{
	struct pp_local_blocks *blocks = &lister.out->blocks;
	Dwarf_Die origin = pp_die_origin(die);

	if (pp_vec_push(blocks, ((struct pp_local_block){ *die, kind, lister.block }), lister.err))
		return -1;
	lister.block = (uint32_t)blocks->count - 1;

	struct lister abstract = lister;

	/* The abstract function has the true order, the statics, and what this instance lost. */
	abstract.last = &(const void *){ NULL };
	if ((kind == PP_BLOCK_INSTANCE || kind == PP_BLOCK_LEXICAL) && !pp_same_die(&origin, die) &&
	    add_block(abstract, &origin,
		      kind == PP_BLOCK_LEXICAL ? PP_BLOCK_ORIGIN : PP_BLOCK_ABSTRACT_FUNCTION))
		return -1;
	return add_children(lister, die);
}

static int add_child(struct lister lister, Dwarf_Die *child)
{
	bool has_blocks = lister.out->blocks.items[lister.block].kind != PP_BLOCK_ORIGIN;

	switch (dwarf_tag(child)) {
	case DW_TAG_variable:
	case DW_TAG_formal_parameter:
	case DW_TAG_constant:
	case DW_TAG_enumerator:
	case DW_TAG_template_value_parameter:
	case DW_TAG_imported_declaration:
		return add_local(lister, child);
	case DW_TAG_imported_module:
		return add_as(lister, child, PP_LINKS);
	case DW_TAG_enumeration_type:
		return pp_die_flag(child, DW_AT_enum_class) ? 0 : add_children(lister, child);
	case DW_TAG_GNU_formal_parameter_pack:
	case DW_TAG_common_block:
		return add_children(lister, child);
	case DW_TAG_lexical_block:
		return has_blocks ? add_block(lister, child, PP_BLOCK_LEXICAL) : 0;
	case DW_TAG_inlined_subroutine:
		return has_blocks && lister.out->with_inlined
			       ? add_block(lister, child, PP_BLOCK_INLINED)
			       : 0;
	default:
		return 0;
	}
}

static int add_children(struct lister lister, Dwarf_Die *parent)
{
	Dwarf_Die child;
	int end;

	if (++lister.nesting > PP_MAX_DIE_DEPTH)
		return pp_fail(lister.err, PP_CORRUPT, "DWARF scopes are nested more than %d deep",
			       PP_MAX_DIE_DEPTH);
	for (end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child))
		if (pp_die_check_order(&child, lister.last, lister.err) ||
		    add_child(lister, &child))
			return -1;
	return end < 0 ? pp_fail_dwarf(lister.err) : 0;
}

static int compare_locals(const void *left, const void *right)
{
	const struct pp_declared_local *a = left, *b = right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a->order, b->order);
}

int pp_function_locals(struct pp_function *function, Dwarf_Die *instance, bool with_inlined,
		       const struct pp_instance_locals **out, struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);
	struct pp_instance_locals *locals =
		&analysis->locals[!pp_same_die(instance, &function->die)];
	struct lister lister = { locals, .last = &(const void *){ NULL }, .err = err };

	*out = locals;
	if (locals->instance == instance->addr && locals->with_inlined == with_inlined)
		return 0;
	locals->instance = NULL;
	locals->with_inlined = with_inlined;
	locals->blocks.count = locals->by_name.count = 0;
	if (add_block(lister, instance, PP_BLOCK_INSTANCE))
		return -1;
	pp_vec_sort(&locals->by_name, compare_locals);
	locals->instance = instance->addr;
	return 0;
}

struct pp_declared_locals pp_locals_named(const struct pp_instance_locals *locals, const char *name)
{
	const struct pp_declared_locals *all = &locals->by_name;
	size_t start = PP_COUNT_LEADING(i, all->count, strcmp(all->items[i].name, name) < 0);
	size_t end = PP_COUNT_LEADING(i, all->count, strcmp(all->items[i].name, name) <= 0);

	return (struct pp_declared_locals){ start < end ? &all->items[start] : NULL, end - start,
					    0 };
}
