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
	bool has_bare_bytes; /* `content` need not have the elements' type, which is then T */
} layouts[] = {
	{ "std::basic_string<char,", PP_CONTAINER_TEXT, "_M_p", .count = "_M_string_length" },
	{ "std::basic_string_view<char,", PP_CONTAINER_TEXT, "_M_str", .count = "_M_len" },
	{ "std::vector<", PP_CONTAINER_SEQUENCE, "_M_start", .end = "_M_finish" },
	{ "std::span<", PP_CONTAINER_SEQUENCE, "_M_ptr", .count = "_M_extent_value" },
	{ "std::array<", PP_CONTAINER_WRAPPER, .content = "_M_elems" },
	{ "std::unique_ptr<", PP_CONTAINER_POINTER, .content = "_M_head_impl" },
	{ "std::shared_ptr<", PP_CONTAINER_POINTER, .content = "_M_ptr" },
	{ "std::optional<", PP_CONTAINER_OPTIONAL, "_M_value", .count = "_M_engaged" },
	/* Rust */
	{ "&str", PP_CONTAINER_TEXT, "data_ptr", .count = "length" },
	{ "&mut str", PP_CONTAINER_TEXT, "data_ptr", .count = "length" },
	{ "&[", PP_CONTAINER_SEQUENCE, "data_ptr", .count = "length" },
	{ "&mut [", PP_CONTAINER_SEQUENCE, "data_ptr", .count = "length" },
	{ "alloc::string::String", PP_CONTAINER_TEXT, "pointer", .count = "len" },
	{ "alloc::vec::Vec<", PP_CONTAINER_SEQUENCE, "pointer", "len", .has_bare_bytes = true },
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

/* *out is NULL if the type has none. */
static int find_layout(struct pp_scope *scope, const struct pp_type_view *type,
		       const struct layout **out, struct pp_error *err)
{
	static const char inline_namespace[] = "__cxx11::";
	PP_AUTO_TEXT struct pp_text name = { 0 };
	Dwarf_Die die = type->die;
	char *inside;

	*out = NULL;
	/* Only DWARF has layouts of arrays, and C has no containers. */
	if (type->kind != PP_SHAPE_RECORD || !type->ops->layout || !type->size || type->obstacle ||
	    !dwarf_diename(&die) || pp_scope_language(scope) == PP_LANGUAGE_C)
		return 0;
	if (pp_die_qualified_name(&die, &name, err) || pp_text_check(&name, err))
		return -1;
	inside = name.chars + (pp_starts_with(name.chars, "std::") ? strlen("std::") : 0);
	if (pp_starts_with(inside, inline_namespace))
		memmove(inside, inside + strlen(inline_namespace),
			strlen(inside + strlen(inline_namespace)) + 1);
	for (size_t i = 0; i < PP_COUNT(layouts) && !*out; i++)
		if (has_name(&layouts[i], name.chars))
			*out = &layouts[i];
	/* C++ may have a struct of that name too. */
	if (*out && !strcmp((*out)->prefix, "string") && pp_scope_language(scope) != PP_LANGUAGE_GO)
		*out = NULL;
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
static int first_type_parameter(const struct pp_type_view *type, struct pp_type_view *out,
				struct pp_error *err)
{
	Dwarf_Die die = type->die, child;

	pp_for_each_child(child, &die)
		if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
			return pp_type_of_die(type->dwarf, &child, out, err) ?: 1;
	return 0;
}

/* Another argument, such as a deleter or an array's bounds, may change what the pointer means. */
static bool is_plain_pointer(const struct pp_type_view *type)
{
	Dwarf_Die die = type->die;
	const char *name = dwarf_diename(&die);

	return !strstr(name, "[]") &&
	       (!pp_starts_with(name, "unique_ptr<") || strstr(name, "std::default_delete<"));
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
	out->count = count.expr;
	if (layout->kind == PP_CONTAINER_OPTIONAL)
		return 1;
	if (pp_object_follow(scope, &out->content, false, err))
		return -1;

	int is_typed = layout->has_bare_bytes
			       ? first_type_parameter(&record->type, &out->content.type, err)
			       : 1;

	if (is_typed <= 0)
		return is_typed;
	return layout->kind == PP_CONTAINER_TEXT ? out->content.type.size == 1
						 : out->content.type.size > 0;
}

/* 1 if the record has that layout, 0 if not, or -1. */
static int open_as(struct pp_scope *scope, const struct pp_object *record,
		   const struct layout *layout, struct pp_container *out, struct pp_error *err)
{
	bool holds_content =
		layout->kind == PP_CONTAINER_OPTIONAL || layout->kind == PP_CONTAINER_WRAPPER;
	int found = dig_for(scope, record, layout->content,
			    holds_content ? -1 : (int)PP_SHAPE_POINTER, &out->content, err);
	struct pp_object counter;

	if (found <= 0 || layout->kind == PP_CONTAINER_WRAPPER)
		return found;
	if (layout->kind == PP_CONTAINER_POINTER)
		return is_plain_pointer(&record->type);
	found = dig_for(scope, record, layout->count ?: layout->end,
			layout->end ? PP_SHAPE_POINTER : PP_SHAPE_INTEGER, &counter, err);
	return found <= 0 ? found : open_elements(scope, record, layout, &counter, out, err);
}

int pp_open_container(struct pp_scope *scope, const struct pp_object *object,
		      struct pp_container *out, struct pp_error *err)
{
	const struct layout *layout;
	int fits;

	*out = (struct pp_container){ .kind = PP_CONTAINER_NONE };
	if (find_layout(scope, &object->type, &layout, err))
		return -1;
	fits = layout ? open_as(scope, object, layout, out, err) : 0;
	if (fits > 0)
		out->kind = layout->kind;
	/* As with elements that are only declared: the members can still be shown. */
	return fits < 0 && err->reason != PP_BAD_TYPE ? -1 : 0;
}
