#include "value/container.h"

#include "dwarf/die.h"
#include "dwarf/query.h"
#include "value/lookup.h"
#include "value/operator.h"

enum {
	MAX_DIG_DEPTH = 12,
	MAX_DUG_MEMBERS = 256,
};

/* Members may lie at any depth, in bases too: releases differ in what is wrapped around them. */
static const struct layout {
	const char *prefix; /* of the type's qualified name, without a library's inline namespace */
	enum pp_container_kind kind;
	const char *content, *count;
	const char *end;     /* in place of a count */
	const char *inside;  /* of a pointer: the member of its target that it stands for */
	bool has_bare_bytes; /* `content` need not have the elements' type, which is then T */
	/* It keeps a short text in itself, says so in a flag, and has that record for a long one.
	 */
	const char *if_long;
} layouts[] = {
	/* libstdc++ */
	{ "std::basic_string<char,", PP_CONTAINER_TEXT, "_M_p", .count = "_M_string_length" },
	{ "std::basic_string_view<char,", PP_CONTAINER_TEXT, "_M_str", .count = "_M_len" },
	{ "std::vector<", PP_CONTAINER_SEQUENCE, "_M_start", .end = "_M_finish" },
	{ "std::span<", PP_CONTAINER_SEQUENCE, "_M_ptr", .count = "_M_extent_value" },
	{ "std::array<", PP_CONTAINER_WRAPPER, .content = "_M_elems" },
	{ "std::unique_ptr<", PP_CONTAINER_POINTER, .content = "_M_head_impl" },
	{ "std::shared_ptr<", PP_CONTAINER_POINTER, .content = "_M_ptr" },
	{ "std::optional<", PP_CONTAINER_OPTIONAL, "_M_value", .count = "_M_engaged" },
	{ "std::list<", PP_CONTAINER_LIST, "_M_next", .count = "_M_size" },
	{ "std::map<", PP_CONTAINER_TREE, "_M_left", .count = "_M_node_count" },
	{ "std::set<", PP_CONTAINER_TREE, "_M_left", .count = "_M_node_count" },
	/* libc++, whose releases differ in some names */
	{ "std::basic_string<char,", PP_CONTAINER_TEXT, "__data_", "__size_", .if_long = "__l" },
	{ "std::basic_string_view<char,", PP_CONTAINER_TEXT, "__data_", .count = "__size_" },
	{ "std::basic_string_view<char,", PP_CONTAINER_TEXT, "__data", .count = "__size" },
	{ "std::vector<", PP_CONTAINER_SEQUENCE, "__begin_", .end = "__end_" },
	{ "std::span<", PP_CONTAINER_SEQUENCE, "__data_", .count = "__size_" },
	{ "std::span<", PP_CONTAINER_SEQUENCE, "__data", .count = "__size" },
	{ "std::array<", PP_CONTAINER_WRAPPER, .content = "__elems_" },
	{ "std::unique_ptr<", PP_CONTAINER_POINTER, .content = "__value_" },
	{ "std::unique_ptr<", PP_CONTAINER_POINTER, .content = "__ptr_" },
	{ "std::shared_ptr<", PP_CONTAINER_POINTER, .content = "__ptr_" },
	{ "std::optional<", PP_CONTAINER_OPTIONAL, "__val_", .count = "__engaged_" },
	{ "std::list<", PP_CONTAINER_LIST, "__next_", .count = "__value_" },
	{ "std::list<", PP_CONTAINER_LIST, "__next_", .count = "__size_" },
	{ "std::map<", PP_CONTAINER_TREE, "__begin_node_", .count = "__value_" },
	{ "std::map<", PP_CONTAINER_TREE, "__begin_node_", .count = "__size_" },
	{ "std::set<", PP_CONTAINER_TREE, "__begin_node_", .count = "__value_" },
	{ "std::set<", PP_CONTAINER_TREE, "__begin_node_", .count = "__size_" },
	/* Rust */
	{ "&str", PP_CONTAINER_TEXT, "data_ptr", .count = "length" },
	{ "&mut str", PP_CONTAINER_TEXT, "data_ptr", .count = "length" },
	{ "alloc::boxed::Box<str,", PP_CONTAINER_TEXT, "data_ptr", .count = "length" },
	{ "&[", PP_CONTAINER_SEQUENCE, "data_ptr", .count = "length" },
	{ "&mut [", PP_CONTAINER_SEQUENCE, "data_ptr", .count = "length" },
	{ "alloc::boxed::Box<[", PP_CONTAINER_SEQUENCE, "data_ptr", .count = "length" },
	{ "alloc::string::String", PP_CONTAINER_TEXT, "pointer", .count = "len" },
	{ "alloc::vec::Vec<", PP_CONTAINER_SEQUENCE, "pointer", "len", .has_bare_bytes = true },
	{ "alloc::rc::Rc<", PP_CONTAINER_POINTER, "pointer", .inside = "value" },
	{ "alloc::sync::Arc<", PP_CONTAINER_POINTER, "pointer", .inside = "data" },
	/* Go, whose own types have a package in their names */
	{ "string", PP_CONTAINER_TEXT, "str", .count = "len" },
	{ "[]", PP_CONTAINER_SEQUENCE, "array", .count = "len" },
};

static bool has_name(const struct layout *layout, const char *name)
{
	size_t length = strlen(layout->prefix);

	return pp_starts_with(name, layout->prefix) &&
	       (!name[length] || !pp_is_word_char(layout->prefix[length - 1]));
}

/* It stays empty for what cannot be a container. */
static int find_name(struct pp_scope *scope, const struct pp_type_view *type, struct pp_text *out,
		     struct pp_error *err)
{
	Dwarf_Die die = type->die;

	/* Only DWARF has layouts of arrays, and C has no containers. */
	if (type->kind != PP_SHAPE_RECORD || !type->ops->layout || !type->size || type->obstacle ||
	    !dwarf_diename(&die) || pp_scope_language(scope) == PP_LANGUAGE_C)
		return 0;
	/* C++ may have a struct of that name too. */
	if (!strcmp(dwarf_diename(&die), "string") && pp_scope_language(scope) != PP_LANGUAGE_GO)
		return 0;
	if (pp_die_qualified_name(&die, out, err) || pp_text_check(out, err))
		return -1;
	if (pp_starts_with(out->chars, "std::__")) {
		char *inline_namespace = out->chars + strlen("std::");
		const char *rest = inline_namespace + strcspn(inline_namespace, ":<");

		if (pp_starts_with(rest, "::"))
			memmove(inline_namespace, rest + 2, strlen(rest + 2) + 1);
	}
	return 0;
}

struct dig {
	struct pp_scope *scope;
	const char *name;
	int shape; /* an enum pp_type_shape, or -1 for any */
	unsigned budget;
	struct pp_error *err;
};

static bool is_wanted(const struct dig *dig, const struct pp_member *member)
{
	return member->name && !strcmp(member->name, dig->name) &&
	       (dig->shape < 0 || member->type.kind == (enum pp_type_shape)dig->shape);
}

/* 1 if `object` has moved to the member, 0 if there is none, or -1. A record's own come first. */
static int dig_in(struct dig *dig, struct pp_object *object, unsigned depth)
{
	PP_AUTO_VEC struct pp_members members = { 0 };

	if (object->type.kind != PP_SHAPE_RECORD || object->type.obstacle || depth == MAX_DIG_DEPTH)
		return 0;
	if (object->type.ops->members(&object->type, &members, dig->err))
		return -1;
	PP_EACH(member, &members)
		if (is_wanted(dig, member))
			return pp_step_into(dig->scope, object, member, dig->err) ?: 1;
	PP_EACH(member, &members) {
		struct pp_object inner = *object;

		if (!dig->budget || member->has_computed_offset)
			continue;
		dig->budget--;

		int found = pp_step_into(dig->scope, &inner, member, dig->err)
				    ?: dig_in(dig, &inner, depth + 1);

		if (found) {
			*object = inner;
			return found;
		}
	}
	return 0;
}

static int dig_for(struct pp_scope *scope, const struct pp_object *record, const char *name,
		   int shape, struct pp_object *out, struct pp_error *err)
{
	*out = *record;
	return dig_in(&(struct dig){ scope, name, shape, MAX_DUG_MEMBERS, err }, out, 0);
}

/* 1, 0 or -1. */
static int type_parameter(const struct pp_type_view *type, unsigned index, struct pp_type_view *out,
			  struct pp_error *err)
{
	Dwarf_Die die = type->die, child;

	pp_for_each_child(child, &die)
		if (dwarf_tag(&child) == DW_TAG_template_type_parameter && !index--)
			return pp_type_of_die(type->dwarf, &child, out, err) ?: 1;
	return 0;
}

/* Another argument, such as a deleter or an array's bounds, may change what the pointer means. */
static bool is_plain_pointer(const struct pp_type_view *type)
{
	Dwarf_Die die = type->die;
	const char *name = dwarf_diename(&die);

	return !strstr(name, "[]") &&
	       (!pp_starts_with(name, "unique_ptr<") || strstr(name, "::default_delete<"));
}

static int open_nodes(struct pp_scope *scope, const struct pp_object *record,
		      const struct layout *layout, struct pp_container *out, struct pp_error *err);

static const struct pp_expr *fault_if_absurd(const struct pp_builder *b,
					     const struct pp_expr *count)
{
	return pp_expr_or_fault(
		b, pp_expr_binary(b, PP_EXPR_LESS, count, pp_expr_constant(b, PP_ABSURD_COUNT)),
		count);
}

static int open_elements(struct pp_scope *scope, const struct pp_object *record,
			 const struct layout *layout, const struct pp_object *counter,
			 struct pp_container *out, struct pp_error *err)
{
	struct pp_number count, start;

	if (pp_number_of(scope, counter, &count, err) ||
	    (layout->end && (pp_number_of(scope, &out->content, &start, err) ||
			     pp_apply_binary(scope, PP_TERM_SUB, &count, start, err))))
		return -1;
	/* One that is not yet made, or has ended, must not pass for an empty one. */
	out->count = layout->if_long ? count.expr : fault_if_absurd(&scope->builder, count.expr);
	out->stored_count = layout->if_long ? NULL : count.expr;
	if (layout->kind == PP_CONTAINER_OPTIONAL)
		return 1;
	if (layout->kind == PP_CONTAINER_LIST || layout->kind == PP_CONTAINER_TREE)
		return open_nodes(scope, record, layout, out, err);
	if (pp_object_follow(scope, &out->content, false, err))
		return -1;

	int is_typed = layout->has_bare_bytes
			       ? type_parameter(&record->type, 0, &out->content.type, err)
			       : 1;

	if (is_typed <= 0)
		return is_typed;
	return layout->kind == PP_CONTAINER_TEXT ? out->content.type.size == 1
						 : out->content.type.size > 0;
}

/* Before libc++ 15 the flag is a bit of the size's byte, at the end where the string starts. */
static int read_short_size(struct pp_scope *scope, const struct pp_object *brief,
			   const struct pp_expr **size, const struct pp_expr **is_long,
			   struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_object byte, flag;
	struct pp_number number;
	int found = dig_for(scope, brief, "__size_", PP_SHAPE_INTEGER, &byte, err);

	if (found <= 0 || pp_number_of(scope, &byte, &number, err))
		return found <= 0 ? found : -1;
	*size = number.expr;
	found = dig_for(scope, brief, "__is_long_", PP_SHAPE_INTEGER, &flag, err);
	if (found < 0 || (found && pp_number_of(scope, &flag, &number, err)))
		return -1;
	*is_long = number.expr;
	if (found)
		return 1;
	*is_long = pp_expr_bits(b, *size, b->arch->big_endian ? 7 : 0, 1, false);
	*size = pp_expr_bits(b, *size, !b->arch->big_endian, 7, false);
	return byte.bit_offset == brief->bit_offset;
}

/* `out` has the text as it is if it is long. */
static int allow_short_text(struct pp_scope *scope, const struct pp_object *record,
			    struct pp_container *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_expr *size = NULL, *is_long = NULL, *inside, *outside;
	struct pp_object brief, characters;
	int found = dig_for(scope, record, "__s", PP_SHAPE_RECORD, &brief, err);

	if (found > 0)
		found = dig_for(scope, &brief, "__data_", PP_SHAPE_ARRAY, &characters, err);
	if (found > 0)
		found = read_short_size(scope, &brief, &size, &is_long, err);
	if (found <= 0)
		return found;
	if (pp_object_address(scope, &characters, &inside, err) ||
	    pp_object_address(scope, &out->content, &outside, err))
		return -1;
	out->count = pp_expr_select(b, is_long, out->count, size);
	return pp_object_move_to(scope, &out->content, pp_expr_select(b, is_long, outside, inside),
				 err)
		       ?: 1;
}

static int point_inside(struct pp_scope *scope, struct pp_object *pointer, const char *member,
			struct pp_error *err)
{
	struct pp_object target = *pointer;
	struct pp_number address;

	if (pp_object_follow(scope, &target, false, err) ||
	    pp_select_member(scope, &target, member, err))
		return err->reason == PP_NO_MEMBER ? 0 : -1;
	if (pp_take_address(scope, &target, &address, err))
		return -1;
	return pp_object_of(scope, &address.type, address.expr, pointer, err) ?: 1;
}

/* 1 if nothing in the type asks for a stricter alignment than that, 0 if something may, or -1. */
static int is_aligned_within(const struct pp_type_view *type, uint64_t most, unsigned *budget,
			     struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members members = { 0 };
	struct pp_type_view element;
	Dwarf_Die die = type->die;
	uint64_t alignment = 0;
	int is_within = 1;

	if (type->size <= most)
		return 1;
	pp_die_number(&die, DW_AT_alignment, &alignment);
	if (alignment > most || !*budget || dwarf_hasattr(&die, DW_AT_GNU_vector))
		return 0;
	--*budget;
	if (type->kind == PP_SHAPE_ARRAY)
		return type->ops->target(type, &element, err)
			       ?: is_aligned_within(&element, most, budget, err);
	if (type->kind != PP_SHAPE_RECORD || type->ops->members(type, &members, err))
		return type->kind != PP_SHAPE_RECORD ? 0 : -1;
	for (size_t i = 0; i < members.count && is_within > 0; i++)
		is_within = is_aligned_within(&members.items[i].type, most, budget, err);
	return is_within;
}

/* 1 with the offset of a node's pointer of that name, 0 if it has none, or -1. */
static int find_link(struct pp_scope *scope, const struct pp_object *node, const char *name,
		     int64_t *out, struct pp_error *err)
{
	struct pp_object link;
	int found = dig_for(scope, node, name, PP_SHAPE_POINTER, &link, err);

	*out = (int64_t)(link.bit_offset - node->bit_offset) / 8;
	return found;
}

/* A map's elements are pairs, which only its tree has as a parameter. */
static int open_tree(struct pp_scope *scope, const struct pp_object *record,
		     const struct pp_object *node, struct pp_container *out, struct pp_error *err)
{
	struct pp_object tree;
	int found = dig_for(scope, record, "_M_t", PP_SHAPE_RECORD, &tree, err);

	out->nodes.left = out->nodes.next;
	if (found > 0)
		found = type_parameter(&tree.type, 1, &out->content.type, err);
	if (found > 0)
		found = find_link(scope, node, "_M_right", &out->nodes.next, err);
	return found <= 0 ? found : find_link(scope, node, "_M_parent", &out->nodes.parent, err);
}

/* 1, 0 or -1. */
static int nested_typedef(const struct pp_type_view *type, const char *name,
			  struct pp_type_view *out, struct pp_error *err)
{
	Dwarf_Die die = type->die, child;

	pp_for_each_child(child, &die)
		if (dwarf_tag(&child) == DW_TAG_typedef &&
		    !strcmp(dwarf_diename(&child) ?: "", name))
			return pp_type_of_die(type->dwarf, &child, out, err) ?: 1;
	return 0;
}

/* Some releases of libc++ wrap a map's pair, under one of two names. */
static int unwrap_pair(struct pp_scope *scope, struct pp_object *element, struct pp_error *err)
{
	Dwarf_Die die = element->type.die;
	const struct pp_object wrapper = *element;

	if (wrapper.type.kind != PP_SHAPE_RECORD ||
	    !pp_starts_with(dwarf_diename(&die) ?: "", "__value_type<"))
		return 1;
	return dig_for(scope, &wrapper, "__cc_", PP_SHAPE_RECORD, element, err)
		       ?: dig_for(scope, &wrapper, "__cc", PP_SHAPE_RECORD, element, err);
}

/* libc++ may start an element in the padding of the links, so only the whole node's type tells. */
static int open_packed_tree(struct pp_scope *scope, const struct pp_object *tree,
			    struct pp_container *out, struct pp_error *err)
{
	struct pp_object node = out->content;
	struct pp_nodes *nodes = &out->nodes;
	int found = nested_typedef(&tree->type, "__node_pointer", &node.type, err);

	if (found <= 0)
		return found;
	if (pp_object_follow(scope, &node, false, err))
		return -1;
	found = find_link(scope, &node, "__left_", &nodes->left, err);
	if (found > 0)
		found = find_link(scope, &node, "__right_", &nodes->next, err);
	if (found > 0)
		found = find_link(scope, &node, "__parent_", &nodes->parent, err);
	if (found > 0)
		found = dig_for(scope, &node, "__value_", -1, &out->content, err);
	if (found > 0)
		found = unwrap_pair(scope, &out->content, err);
	nodes->element = (int64_t)(out->content.bit_offset - node.bit_offset) / 8;
	return found;
}

/* The links are a node's base class, and its element follows them. */
static int open_nodes(struct pp_scope *scope, const struct pp_object *record,
		      const struct layout *layout, struct pp_container *out, struct pp_error *err)
{
	uint64_t two_words = 2UL * scope->builder.arch->word_size;
	struct pp_object node = out->content, tree;
	struct pp_number first;

	if (pp_number_of(scope, &node, &first, err) || pp_object_follow(scope, &node, false, err))
		return -1;
	out->nodes = (struct pp_nodes){ first.expr, (int64_t)node.type.size, .next = 0 };

	int found = layout->kind == PP_CONTAINER_TREE
			    ? dig_for(scope, record, "__tree_", PP_SHAPE_RECORD, &tree, err)
			    : 0;

	if (found)
		return found < 0 ? -1 : open_packed_tree(scope, &tree, out, err);
	found = find_link(scope, &node, layout->content, &out->nodes.next, err);
	if (found > 0)
		found = layout->kind == PP_CONTAINER_TREE
				? open_tree(scope, record, &node, out, err)
				: type_parameter(&record->type, 0, &out->content.type, err);
	if (found <= 0 || node.type.size % two_words || !out->content.type.size)
		return found < 0 ? -1 : 0;
	return is_aligned_within(&out->content.type, two_words, &(unsigned){ MAX_DUG_MEMBERS },
				 err);
}

/* A span of a fixed size has that only in its type. 1, 0 or -1. */
static int find_fixed_extent(struct pp_scope *scope, const struct pp_type_view *span,
			     struct pp_object *out, struct pp_error *err)
{
	const struct pp_type_view type = pp_integer_type(scope, "int");
	Dwarf_Die die = span->die, child;
	uint64_t extent;

	pp_for_each_child(child, &die)
		if (dwarf_tag(&child) == DW_TAG_template_value_parameter &&
		    pp_die_number(&child, DW_AT_const_value, &extent) && extent <= INT32_MAX)
			return pp_object_of(scope, &type, pp_expr_constant(&scope->builder, extent),
					    out, err)
				       ?: 1;
	return 0;
}

/* 1 if the record has that layout, 0 if not, or -1. */
static int open_as(struct pp_scope *scope, const struct pp_object *record,
		   const struct layout *layout, struct pp_container *out, struct pp_error *err)
{
	bool holds_content =
		layout->kind == PP_CONTAINER_OPTIONAL || layout->kind == PP_CONTAINER_WRAPPER;
	struct pp_object holder = *record, counter;
	int found = layout->if_long
			    ? dig_for(scope, record, layout->if_long, PP_SHAPE_RECORD, &holder, err)
			    : 1;

	if (found > 0)
		found = dig_for(scope, &holder, layout->content,
				holds_content ? -1 : (int)PP_SHAPE_POINTER, &out->content, err);
	if (found <= 0 || layout->kind == PP_CONTAINER_WRAPPER)
		return found;
	if (layout->kind == PP_CONTAINER_POINTER)
		return layout->inside ? point_inside(scope, &out->content, layout->inside, err)
				      : is_plain_pointer(&record->type);
	found = dig_for(scope, &holder, layout->count ?: layout->end,
			layout->end ? PP_SHAPE_POINTER : PP_SHAPE_INTEGER, &counter, err);
	if (!found && strcmp(layout->prefix, "std::span<") == 0)
		found = find_fixed_extent(scope, &record->type, &counter, err);
	if (found > 0)
		found = open_elements(scope, record, layout, &counter, out, err);
	return found > 0 && layout->if_long ? allow_short_text(scope, record, out, err) : found;
}

int pp_open_container(struct pp_scope *scope, const struct pp_object *object,
		      struct pp_container *out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	int fits = 0;

	*out = (struct pp_container){ .kind = PP_CONTAINER_NONE };
	if (find_name(scope, &object->type, &name, err))
		return -1;
	for (size_t i = 0; i < PP_COUNT(layouts) && name.length && !fits; i++) {
		fits = has_name(&layouts[i], name.chars)
			       ? open_as(scope, object, &layouts[i], out, err)
			       : 0;
		if (fits > 0)
			out->kind = layouts[i].kind;
	}
	/* As with elements that are only declared: the members can still be shown. */
	return fits < 0 && err->reason != PP_BAD_TYPE ? -1 : 0;
}
