#include "value/operator.h"

#include "value/container.h"

static const struct pp_expr *binary(struct pp_scope *scope, enum pp_expr_kind kind,
				    const struct pp_expr *left, const struct pp_expr *right)
{
	return pp_expr_binary(&scope->builder, kind, left, right);
}

static const struct pp_expr *constant(struct pp_scope *scope, uint64_t value)
{
	return pp_expr_constant(&scope->builder, value);
}

static struct pp_type_view integer_of(struct pp_scope *scope, uint64_t size, bool is_signed)
{
	if (size > sizeof(uint32_t))
		return pp_integer_type(scope, is_signed ? "s64" : "u64");
	return pp_integer_type(scope, is_signed ? "int" : "unsigned");
}

static bool is_pointer(const struct pp_number *number)
{
	return number->type.kind == PP_SHAPE_POINTER;
}

static struct pp_number wrap(struct pp_scope *scope, const struct pp_expr *expr,
			     struct pp_type_view type)
{
	return (struct pp_number){
		pp_expr_bits(&scope->builder, expr, 0, 8 * type.size, type.is_signed), type
	};
}

static bool is_comparison(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_EQUAL || expr->kind == PP_EXPR_LESS ||
	       expr->kind == PP_EXPR_SIGNED_LESS || expr->kind == PP_EXPR_TEXT_EQUAL ||
	       expr->kind == PP_EXPR_BYTES_EQUAL;
}

struct pp_number pp_truth(struct pp_scope *scope, const struct pp_expr *expr, bool negates)
{
	const struct pp_expr *zero = constant(scope, 0);

	if (negates)
		expr = binary(scope, PP_EXPR_EQUAL, expr, zero);
	else if (expr && !is_comparison(expr))
		expr = binary(scope, PP_EXPR_LESS, zero, expr);
	return (struct pp_number){ expr, pp_integer_type(scope, "int") };
}

int pp_take_address(struct pp_scope *scope, const struct pp_object *object, struct pp_number *out,
		    struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_object target = *object;

	if (pp_follow_reference(scope, &target, err))
		return -1;
	if (target.bit_count)
		return pp_fail(err, PP_BAD_TYPE, "is a bitfield, which has no address");
	if (!target.type.ops)
		target.type = pp_integer_type(scope, "void");
	if (pp_object_address(scope, &target, &out->expr, err) ||
	    pp_pointer_to(b->arena, &target.type, b->arch->word_size, &out->type, err))
		return -1;
	out->type.points_to_user = target.location.pieces->user;
	*out = wrap(scope, out->expr, out->type);
	return pp_expr_check(out->expr, err);
}

int pp_number_of(struct pp_scope *scope, const struct pp_object *object, struct pp_number *out,
		 struct pp_error *err)
{
	struct pp_object plain = *object;
	const struct pp_type_view *type = &plain.type;
	struct pp_value value;

	if (pp_follow_reference(scope, &plain, err))
		return -1;
	if (type->kind == PP_SHAPE_ARRAY)
		return pp_select_element(scope, &plain, pp_first_index(type), false, err)
			       ?: pp_take_address(scope, &plain, out, err);
	if (type->kind == PP_SHAPE_FLOAT)
		return pp_fail(err, PP_UNSUPPORTED,
			       "is a floating-point number, which the kernel cannot compute with");
	if (type->kind != PP_SHAPE_INTEGER && type->kind != PP_SHAPE_POINTER)
		return pp_fail_type(type, ", which is no number", err);
	if (pp_object_value(scope, &plain, &(struct pp_cast){ .kind = PP_CAST_NONE }, false, &value,
			    err))
		return -1;

	uint64_t bits = plain.bit_count ?: 8 * type->size;

	out->expr = value.expr;
	if (type->kind == PP_SHAPE_POINTER)
		out->type = *type;
	else
		out->type = integer_of(scope, bits > 32 ? 8 : 4, type->is_signed || bits < 32);
	return 0;
}

int pp_convert(struct pp_scope *scope, struct pp_number *number, const struct pp_type_view *type,
	       struct pp_error *err)
{
	bool points_to_user = number->type.points_to_user;

	if ((type->kind != PP_SHAPE_INTEGER && type->kind != PP_SHAPE_POINTER) ||
	    type->ops->kind(type) == PP_TYPE_UNKNOWN || !type->size ||
	    type->size > sizeof(uint64_t))
		return pp_fail_type(type, ", but a cast makes only integers and pointers", err);
	if (type->ops->kind(type) == PP_TYPE_BOOL)
		*number = pp_truth(scope, number->expr, false);
	*number = wrap(scope, number->expr, *type);
	number->type.points_to_user |= points_to_user;
	return pp_expr_check(number->expr, err);
}

/* The first of C's candidate types that holds it. */
struct pp_number pp_literal_number(struct pp_scope *scope, const struct pp_term *literal)
{
	uint64_t value = literal->number.value;
	bool may_be_signed = !literal->number.is_unsigned;
	bool may_be_unsigned = literal->number.is_unsigned || !literal->number.is_decimal;
	bool may_be_narrow = !literal->number.longs ||
			     (literal->number.longs == 1 && scope->builder.arch->word_size == 4);
	struct pp_type_view type = integer_of(scope, 8, may_be_signed && value <= INT64_MAX);

	if (may_be_narrow && may_be_signed && value <= INT32_MAX)
		type = integer_of(scope, 4, true);
	else if (may_be_narrow && may_be_unsigned && value <= UINT32_MAX)
		type = integer_of(scope, 4, false);
	return (struct pp_number){ constant(scope, value), type };
}

static int fail_pointer(struct pp_error *err)
{
	return pp_fail(err, PP_BAD_TYPE,
		       "does with a pointer what C does only with an integer; cast it");
}

int pp_apply_unary(struct pp_scope *scope, enum pp_term_kind kind, struct pp_number *number,
		   struct pp_error *err)
{
	if (kind == PP_TERM_NOT)
		*number = pp_truth(scope, number->expr, true);
	else if (is_pointer(number))
		return fail_pointer(err);
	else if (kind == PP_TERM_NEGATIVE)
		*number = wrap(scope, binary(scope, PP_EXPR_SUB, constant(scope, 0), number->expr),
			       number->type);
	else
		*number =
			wrap(scope,
			     binary(scope, PP_EXPR_XOR, number->expr, constant(scope, UINT64_MAX)),
			     number->type);
	return pp_expr_check(number->expr, err);
}

/* C's usual arithmetic conversions. A pointer is compared as an unsigned word. */
static void balance(struct pp_scope *scope, struct pp_number *left, struct pp_number *right)
{
	const struct pp_type_view *a = &left->type, *b = &right->type;
	struct pp_type_view common =
		a->size == b->size  ? integer_of(scope, a->size, a->is_signed && b->is_signed)
		: a->size > b->size ? integer_of(scope, a->size, a->is_signed)
				    : integer_of(scope, b->size, b->is_signed);

	*left = wrap(scope, left->expr, common);
	*right = wrap(scope, right->expr, common);
}

static struct pp_number compare(struct pp_scope *scope, enum pp_term_kind kind,
				struct pp_number left, struct pp_number right)
{
	bool swaps = kind == PP_TERM_GREATER || kind == PP_TERM_AT_MOST;
	enum pp_expr_kind test = PP_EXPR_EQUAL;

	balance(scope, &left, &right);
	if (kind != PP_TERM_EQUAL && kind != PP_TERM_UNEQUAL)
		test = left.type.is_signed ? PP_EXPR_SIGNED_LESS : PP_EXPR_LESS;
	return pp_truth(
		scope,
		binary(scope, test, swaps ? right.expr : left.expr, swaps ? left.expr : right.expr),
		kind == PP_TERM_UNEQUAL || kind == PP_TERM_AT_MOST || kind == PP_TERM_AT_LEAST);
}

static int stride_of(struct pp_scope *scope, const struct pp_type_view *pointer,
		     const struct pp_expr **out, struct pp_error *err)
{
	struct pp_type_view target;

	if (pointer->ops->target(pointer, &target, err))
		return -1;
	if (!target.size && target.kind != PP_SHAPE_VOID)
		return pp_fail_type(pointer, ", whose elements have no known size", err);
	*out = constant(scope, target.size ?: 1);
	return 0;
}

static int apply_to_pointer(struct pp_scope *scope, enum pp_term_kind kind, struct pp_number *left,
			    struct pp_number right, struct pp_error *err)
{
	struct pp_number pointer = is_pointer(left) ? *left : right;
	struct pp_number other = is_pointer(left) ? right : *left;
	const struct pp_expr *stride;

	if (kind == PP_TERM_ADD ? is_pointer(&other) : kind != PP_TERM_SUB || !is_pointer(left))
		return fail_pointer(err);
	if (stride_of(scope, &pointer.type, &stride, err))
		return -1;
	if (is_pointer(&other)) {
		*left = wrap(scope, binary(scope, PP_EXPR_SUB, pointer.expr, other.expr),
			     pp_integer_type(scope, "long"));
		left->expr = binary(scope, PP_EXPR_SIGNED_DIV, left->expr, stride);
		return 0;
	}
	*left = wrap(scope,
		     binary(scope, kind == PP_TERM_ADD ? PP_EXPR_ADD : PP_EXPR_SUB, pointer.expr,
			    binary(scope, PP_EXPR_MUL, other.expr, stride)),
		     pointer.type);
	return 0;
}

static const struct pp_expr *divide(struct pp_scope *scope, bool takes_rest, struct pp_number left,
				    const struct pp_expr *divisor)
{
	const struct pp_expr *result;

	if (!left.type.is_signed) {
		result = binary(scope, takes_rest ? PP_EXPR_MOD : PP_EXPR_DIV, left.expr, divisor);
	} else {
		result = binary(scope, PP_EXPR_SIGNED_DIV, left.expr, divisor);
		if (takes_rest)
			result = binary(scope, PP_EXPR_SUB, left.expr,
					binary(scope, PP_EXPR_MUL, result, divisor));
	}
	return pp_expr_or_fault(&scope->builder, divisor, result);
}

static struct pp_number compute(struct pp_scope *scope, enum pp_term_kind kind,
				struct pp_number left, struct pp_number right)
{
	static const enum pp_expr_kind operations[] = {
		[PP_TERM_MUL] = PP_EXPR_MUL, [PP_TERM_ADD] = PP_EXPR_ADD,
		[PP_TERM_SUB] = PP_EXPR_SUB, [PP_TERM_SHL] = PP_EXPR_SHL,
		[PP_TERM_SHR] = PP_EXPR_SHR, [PP_TERM_AND] = PP_EXPR_AND,
		[PP_TERM_XOR] = PP_EXPR_XOR, [PP_TERM_OR] = PP_EXPR_OR,
	};
	enum pp_expr_kind operation = operations[kind];

	if (kind != PP_TERM_SHL && kind != PP_TERM_SHR)
		balance(scope, &left, &right);
	if (kind == PP_TERM_DIV || kind == PP_TERM_MOD)
		return wrap(scope, divide(scope, kind == PP_TERM_MOD, left, right.expr), left.type);
	if (kind == PP_TERM_SHR && left.type.is_signed)
		operation = PP_EXPR_SIGNED_SHR;
	return wrap(scope, binary(scope, operation, left.expr, right.expr), left.type);
}

int pp_apply_binary(struct pp_scope *scope, enum pp_term_kind kind, struct pp_number *left,
		    struct pp_number right, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_expr *first = left->expr;

	if (kind == PP_TERM_BOTH || kind == PP_TERM_EITHER) {
		*left = pp_truth(scope, right.expr, false);
		left->expr = kind == PP_TERM_BOTH
				     ? pp_expr_select(b, first, left->expr, constant(scope, 0))
				     : pp_expr_select(b, first, constant(scope, 1), left->expr);
	} else if (kind >= PP_TERM_LESS) {
		*left = compare(scope, kind, *left, right);
	} else if (is_pointer(left) || is_pointer(&right)) {
		if (apply_to_pointer(scope, kind, left, right, err))
			return -1;
	} else if ((kind == PP_TERM_DIV || kind == PP_TERM_MOD) &&
		   right.expr->kind == PP_EXPR_CONSTANT && !right.expr->value) {
		return pp_fail(err, PP_BAD_TYPE, "divides by zero");
	} else {
		*left = compute(scope, kind, *left, right);
	}
	return pp_expr_check(left->expr, err);
}

/* For an array that is in registers, or that the text fills to its last element. */
static int compare_elements(struct pp_scope *scope, const struct pp_object *array, const char *text,
			    const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	size_t length = strlen(text);
	const struct pp_expr *byte;

	*out = constant(scope, length <= array->type.count);
	for (size_t i = length + (length < array->type.count);
	     length <= array->type.count && i--;) {
		if (pp_location_read(b, &array->location, array->bit_offset + 8 * i, 8, &byte, err))
			return -1;
		*out = pp_expr_select(
			b, binary(scope, PP_EXPR_EQUAL, byte, constant(scope, (uint8_t)text[i])),
			*out, constant(scope, 0));
	}
	return pp_expr_check(*out, err);
}

/* For a string that has its length, and need not end in a NUL. */
static int compare_counted(struct pp_scope *scope, const struct pp_container *string,
			   const char *text, const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_expr *same = constant(scope, 1), *address;

	if (pp_object_address(scope, &string->content, &address, err))
		return -1;
	if (*text)
		same = pp_expr_text_equal(b, PP_EXPR_BYTES_EQUAL, address, false, text);
	*out = pp_expr_select(
		b, binary(scope, PP_EXPR_EQUAL, string->count, constant(scope, strlen(text))), same,
		constant(scope, 0));
	return pp_expr_check(*out, err);
}

int pp_compare_text(struct pp_scope *scope, const struct pp_object *object, bool user,
		    const char *text, const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_cast as_string = { .kind = PP_CAST_STRING };
	struct pp_object string = *object;
	struct pp_container container;
	struct pp_value value;

	if (pp_follow_reference(scope, &string, err) ||
	    pp_open_container(scope, &string, &container, err))
		return -1;
	if (container.kind == PP_CONTAINER_TEXT)
		return compare_counted(scope, &container, text, out, err);

	const struct pp_type_view *type = &string.type;

	if (type->kind == PP_SHAPE_ARRAY && type->count && type->size == type->count &&
	    (strlen(text) >= type->count || pp_object_address(scope, &string, &value.expr, err)))
		return compare_elements(scope, &string, text, out, err);
	if (!type->ops && string.location.pieces->kind == PP_PIECE_VALUE
		    ? pp_cast_memory(&scope->builder, string.location.pieces->expr, user,
				     &as_string, &value, err)
		    : pp_object_value(scope, &string, &as_string, user, &value, err))
		return -1;
	*out = pp_expr_text_equal(&scope->builder, PP_EXPR_TEXT_EQUAL, value.expr, value.user,
				  text);
	return pp_expr_check(*out, err);
}
