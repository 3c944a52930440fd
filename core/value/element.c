/* From an array or a pointer to one element. */
#include "value/container.h"

struct array {
	struct pp_scope *scope;
	struct pp_type_view type;
	struct pp_array_layout layout;
	const struct pp_expr *descriptor; /* or NULL */
	struct pp_error *err;
};

static bool names_a_language(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) && dwarf_hasattr(&unit, DW_AT_language);
}

static int open_array(struct pp_scope *scope, const struct pp_type_view *type, struct array *out,
		      struct pp_error *err)
{
	struct pp_array_layout *layout = &out->layout;
	int64_t lower = 0;

	*out = (struct array){ scope, *type, .layout.rank = 1, .err = err };
	if (pp_check_no_obstacle(type, err))
		return -1;
	if (!type->ops->layout) {
		layout->dimensions->lower.kind = PP_PROPERTY_CONSTANT;
		return type->ops->target(type, &layout->element, err);
	}
	if (type->ops->layout(type, layout, err))
		return -1;
	/* dwz moves types to units that name no language. */
	for (struct pp_dimension *each = layout->dimensions;
	     each < layout->dimensions + layout->rank; each++) {
		if (each->lower.kind)
			continue;
		if (scope->site.has_dwarf && names_a_language(&scope->site.instance.function) &&
		    !pp_default_lower_bound(&scope->site.instance.function, &lower))
			return pp_fail(err, PP_UNSUPPORTED,
				       "is an array in a language whose first index is not known");
		each->lower = (struct pp_property){ PP_PROPERTY_CONSTANT, .value = lower };
	}
	return 0;
}

static int fail_no_size(const struct array *array)
{
	return pp_fail_type(&array->type, ", whose elements have no known size", array->err);
}

static int evaluate(struct array *array, const struct pp_property *property,
		    const struct pp_expr **out)
{
	return pp_property_value(array->scope, property, array->descriptor, out, array->err);
}

static int count_of(struct array *array, unsigned number, const struct pp_expr **out)
{
	const struct pp_dimension *dimension = &array->layout.dimensions[number];
	const struct pp_builder *b = &array->scope->builder;
	const struct pp_expr *lower, *upper;

	if (dimension->count.kind)
		return evaluate(array, &dimension->count, out);
	if (!dimension->upper.kind)
		return fail_no_size(array);
	if (evaluate(array, &dimension->lower, &lower) ||
	    evaluate(array, &dimension->upper, &upper))
		return -1;
	*out = pp_expr_offset(b, pp_expr_binary(b, PP_EXPR_SUB, upper, lower), 1);
	return pp_expr_check(*out, array->err);
}

static int stride_of(struct array *array, unsigned number, const struct pp_expr **out);

/* The bytes from a dimension's first element to just past its last. */
static int extent_of(struct array *array, unsigned number, const struct pp_expr **out)
{
	const struct pp_expr *stride, *count;

	if (stride_of(array, number, &stride) || count_of(array, number, &count))
		return -1;
	*out = pp_expr_binary(&array->scope->builder, PP_EXPR_MUL, stride, count);
	return pp_expr_check(*out, array->err);
}

/* The size of `element`, which is a part of `container`. */
static int size_of(struct pp_scope *scope, const struct pp_type_view *element,
		   const struct pp_type_view *container, const struct pp_expr **out,
		   struct pp_error *err)
{
	struct array inner = { .type = *container, .err = err };

	if (element->size) {
		*out = pp_expr_constant(&scope->builder, element->size);
		return pp_expr_check(*out, err);
	}
	if (element->kind != PP_SHAPE_ARRAY)
		return fail_no_size(&inner);
	if (open_array(scope, element, &inner, err))
		return -1;
	inner.type = *container;
	if (inner.layout.data.kind)
		return fail_no_size(&inner);
	return extent_of(&inner, inner.layout.is_column_major ? inner.layout.rank - 1 : 0, out);
}

static int stride_of(struct array *array, unsigned number, const struct pp_expr **out)
{
	const struct pp_array_layout *layout = &array->layout;

	if (layout->dimensions[number].stride.kind)
		return evaluate(array, &layout->dimensions[number].stride, out);
	if (number != (layout->is_column_major ? 0 : layout->rank - 1))
		return extent_of(array, layout->is_column_major ? number - 1 : number + 1, out);
	if (layout->stride.kind)
		return evaluate(array, &layout->stride, out);
	return size_of(array->scope, &layout->element, &array->type, out, array->err);
}

/* Moves the object by `steps` times `stride` bytes, in either direction. */
static int advance(struct pp_scope *scope, struct pp_object *object, const struct pp_expr *steps,
		   const struct pp_expr *stride, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_value_piece *piece = object->location.pieces;
	const struct pp_expr *bytes = pp_expr_binary(b, PP_EXPR_MUL, stride, steps), *address;
	bool is_constant = steps->kind == PP_EXPR_CONSTANT && stride->kind == PP_EXPR_CONSTANT;
	int32_t distance = 0;

	if (is_constant &&
	    __builtin_mul_overflow((int64_t)steps->value, (int64_t)stride->value, &distance))
		return pp_fail(err, PP_LIMIT, "cannot be indexed more than 2 GiB away");
	if (piece->bit_count == PP_WHOLE)
		return pp_location_in_memory(b, pp_expr_binary(b, PP_EXPR_ADD, piece->expr, bytes),
					     piece->user, &object->location, err);
	/* This fails, with the reason why the object has no address. */
	if (!is_constant)
		return pp_object_address(scope, object, &address, err);
	object->bit_offset += 8 * (uint64_t)(int64_t)distance;
	return 0;
}

static int check_index(const struct array *array, int64_t index)
{
	const struct pp_property *lower = &array->layout.dimensions[array->layout.next].lower;
	uint64_t count = array->type.count;

	if (lower->kind != PP_PROPERTY_CONSTANT)
		return 0;
	/* In C, an array of one element is the old way to write an open one. */
	if (index >= lower->value &&
	    (count <= !lower->value || (uint64_t)index - (uint64_t)lower->value < count))
		return 0;
	if (!lower->value)
		return pp_fail(array->err, PP_BAD_TYPE,
			       "has %" PRIu64 " elements, so no index %" PRId64, count, index);
	if (!count)
		return pp_fail(array->err, PP_BAD_TYPE,
			       "is indexed from %" PRId64 ", so has no index %" PRId64,
			       lower->value, index);
	return pp_fail(array->err, PP_BAD_TYPE,
		       "is indexed from %" PRId64 " to %" PRId64 ", so has no index %" PRId64,
		       lower->value, (int64_t)((uint64_t)lower->value + count - 1), index);
}

/* An array with a descriptor is located at that descriptor until it is first indexed. */
static int leave_descriptor(struct array *array, struct pp_object *object)
{
	const struct pp_expr *data;

	if (!array->layout.data.kind)
		return 0;
	if (array->layout.next) {
		array->descriptor = object->descriptor;
		return 0;
	}
	if (pp_object_address(array->scope, object, &array->descriptor, array->err) ||
	    evaluate(array, &array->layout.data, &data))
		return -1;
	object->descriptor = array->descriptor;
	return pp_object_move_to(array->scope, object, data, array->err);
}

static int index_array(struct pp_scope *scope, struct pp_object *object,
		       const struct pp_expr *index, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	bool is_constant = index->kind == PP_EXPR_CONSTANT;
	const struct pp_expr *lower, *steps, *stride;
	struct array array;

	if (open_array(scope, &object->type, &array, err) ||
	    (is_constant && check_index(&array, (int64_t)index->value)) ||
	    leave_descriptor(&array, object) ||
	    evaluate(&array, &array.layout.dimensions[array.layout.next].lower, &lower))
		return -1;
	steps = pp_expr_binary(b, PP_EXPR_SUB, index, lower);
	if (!is_constant && array.type.count > 1)
		steps = pp_expr_or_fault(b,
					 pp_expr_binary(b, PP_EXPR_LESS, steps,
							pp_expr_constant(b, array.type.count)),
					 steps);
	if (pp_expr_check(steps, err) || array.type.ops->target(&array.type, &object->type, err))
		return -1;
	object->bit_count = 0;
	if (steps->kind == PP_EXPR_CONSTANT && !steps->value)
		return 0;
	if (stride_of(&array, array.layout.next, &stride))
		return -1;
	return advance(scope, object, steps, stride, err);
}

/* Each use of the count repeats the container's address, which adds up in nested ones. */
static const struct pp_expr *has_element(const struct pp_builder *b,
					 const struct pp_container *container,
					 const struct pp_expr *index)
{
	if (!container->stored_count || index->kind != PP_EXPR_CONSTANT ||
	    index->value >= PP_ABSURD_COUNT)
		return pp_expr_binary(b, PP_EXPR_LESS, index, container->count);

	uint64_t fewest = index->value + 1;

	return pp_expr_binary(b, PP_EXPR_LESS,
			      pp_expr_binary(b, PP_EXPR_SUB, container->stored_count,
					     pp_expr_constant(b, fewest)),
			      pp_expr_constant(b, PP_ABSURD_COUNT - fewest));
}

/* 1 if the record is a container, and the object has moved into it; 0 if it is none; or -1. */
static int index_container(struct pp_scope *scope, struct pp_object *object,
			   const struct pp_expr *index, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_container container;

	if (pp_open_container(scope, object, &container, err))
		return -1;
	if (!container.kind || container.kind == PP_CONTAINER_OPTIONAL || pp_has_nodes(&container))
		return 0;
	*object = container.content;
	if (!container.count)
		return pp_select_computed_element(scope, object, index, false, err) ?: 1;
	index = pp_expr_or_fault(b, has_element(b, &container, index), index);
	return pp_expr_check(index, err) ?: advance(scope, object, index, pp_expr_constant(b, object->type.size), err) ?: 1;
}

int pp_select_computed_element(struct pp_scope *scope, struct pp_object *object,
			       const struct pp_expr *index, bool user, struct pp_error *err)
{
	struct pp_type_view container = object->type;
	const struct pp_expr *stride;

	if (pp_expr_check(index, err))
		return -1;
	if (container.kind == PP_SHAPE_ARRAY)
		return index_array(scope, object, index, err);

	int is_inside = index_container(scope, object, index, err);

	if (is_inside)
		return is_inside < 0 ? -1 : 0;
	if (container.kind != PP_SHAPE_POINTER)
		return pp_fail_type(&container, ", which is neither an array nor a pointer", err);
	if (pp_object_follow(scope, object, user, err))
		return -1;
	if (index->kind == PP_EXPR_CONSTANT && !index->value)
		return 0;
	if (size_of(scope, &object->type, &container, &stride, err))
		return -1;
	return advance(scope, object, index, stride, err);
}

int pp_select_element(struct pp_scope *scope, struct pp_object *object, int64_t index, bool user,
		      struct pp_error *err)
{
	return pp_select_computed_element(
		scope, object, pp_expr_constant(&scope->builder, (uint64_t)index), user, err);
}

int pp_count_elements(struct pp_scope *scope, const struct pp_object *object,
		      const struct pp_expr **out, struct pp_error *err)
{
	struct pp_object moved = *object;
	struct array array;

	if (open_array(scope, &object->type, &array, err) || leave_descriptor(&array, &moved))
		return -1;
	return count_of(&array, array.layout.next, out);
}

int pp_move_to_elements(struct pp_scope *scope, struct pp_object *object, struct pp_error *err)
{
	struct array array;

	if (open_array(scope, &object->type, &array, err))
		return -1;

	const struct pp_array_layout *layout = &array.layout;
	bool has_gaps =
		(layout->is_column_major && layout->next) ||
		(layout->stride.kind && (uint64_t)layout->stride.value != layout->element.size);

	for (unsigned i = layout->next; i < layout->rank; i++)
		has_gaps |= layout->dimensions[i].stride.kind != PP_PROPERTY_ABSENT;
	if (has_gaps)
		return pp_fail_type(&object->type,
				    ", whose elements need not be adjacent; fetch single ones",
				    err);
	return leave_descriptor(&array, object);
}
