#include "expr/expr.h"

#include <sys/param.h>

static uint32_t weight_of(const struct pp_expr *expr)
{
	return expr ? expr->weight : 0;
}

static const struct pp_expr *make(const struct pp_builder *b, struct pp_expr node)
{
	struct pp_expr *expr = pp_arena_alloc(b->arena, sizeof(*expr));
	uint32_t below = weight_of(node.left) + weight_of(node.right) + weight_of(node.condition);

	if (expr) {
		*expr = node;
		expr->weight = MIN(below, PP_MAX_EXPR_WEIGHT) + 1;
	}
	return expr;
}

static bool is_constant(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_CONSTANT;
}

static bool has_constant_right(const struct pp_expr *expr, enum pp_expr_kind kind)
{
	return expr->kind == kind && is_constant(expr->right);
}

/* The bits that may be set in the result. */
static uint64_t possible_bits(const struct pp_builder *b, const struct pp_expr *expr)
{
	if (expr->weight > PP_MAX_EXPR_WEIGHT)
		return UINT64_MAX;
	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		return expr->value;
	case PP_EXPR_REGISTER:
	case PP_EXPR_ARGUMENT:
		return pp_bit_mask(8 * b->arch->word_size);
	case PP_EXPR_LOAD:
		return pp_bit_mask(8 * expr->size);
	case PP_EXPR_BITS:
		return expr->is_signed ? UINT64_MAX : pp_bit_mask(expr->bit_count);
	case PP_EXPR_AND:
		return possible_bits(b, expr->left) & possible_bits(b, expr->right);
	case PP_EXPR_OR:
	case PP_EXPR_XOR:
		return possible_bits(b, expr->left) | possible_bits(b, expr->right);
	case PP_EXPR_SHL:
		if (!is_constant(expr->right))
			return UINT64_MAX;
		return possible_bits(b, expr->left) << (expr->right->value & 63);
	default:
		return UINT64_MAX;
	}
}

const struct pp_expr *pp_expr_constant(const struct pp_builder *b, uint64_t value)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_CONSTANT, .value = value });
}

const struct pp_expr *pp_expr_register(const struct pp_builder *b, const struct pp_reg *reg)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_REGISTER, .reg = reg });
}

const struct pp_expr *pp_expr_address(const struct pp_builder *b, uint64_t address)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_ADDRESS, .value = address });
}

const struct pp_expr *pp_expr_symbol(const struct pp_builder *b, const char *symbol)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_SYMBOL, .symbol = symbol });
}

const struct pp_expr *pp_expr_argument(const struct pp_builder *b, unsigned number)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_ARGUMENT, .value = number });
}

const struct pp_expr *pp_expr_current(const struct pp_builder *b)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_CURRENT });
}

const struct pp_expr *pp_expr_this_cpu(const struct pp_builder *b, const struct pp_expr *address)
{
	if (!address)
		return NULL;
	return make(b, (struct pp_expr){ .kind = PP_EXPR_THIS_CPU, .left = address });
}

const struct pp_expr *pp_expr_at_entry(const struct pp_builder *b, const struct pp_expr *expr)
{
	if (!expr)
		return NULL;
	if (is_constant(expr))
		return expr;
	return make(b, (struct pp_expr){ .kind = PP_EXPR_AT_ENTRY, .left = expr });
}

const struct pp_expr *pp_expr_context(const struct pp_builder *b, unsigned what)
{
	return make(b, (struct pp_expr){ .kind = PP_EXPR_CONTEXT, .value = what });
}

const struct pp_expr *pp_expr_text_equal(const struct pp_builder *b, enum pp_expr_kind kind,
					 const struct pp_expr *address, bool user, const char *text)
{
	if (!address || !text)
		return NULL;
	return make(
		b, (struct pp_expr){ .kind = kind, .left = address, .user = user, .symbol = text });
}

/* Drops cuts and extensions that leave the low `count` bits as they are. */
static const struct pp_expr *keeping_low_bits(const struct pp_builder *b,
					      const struct pp_expr *expr, unsigned count)
{
	if (expr->kind == PP_EXPR_BITS && expr->bit_offset == 0 && expr->bit_count >= count)
		return keeping_low_bits(b, expr->left, count);
	if (has_constant_right(expr, PP_EXPR_ADD) && expr->weight <= PP_MAX_EXPR_WEIGHT)
		return pp_expr_offset(b, keeping_low_bits(b, expr->left, count),
				      pp_sign_extend(expr->right->value, count));
	return expr;
}

const struct pp_expr *pp_expr_load(const struct pp_builder *b, const struct pp_expr *address,
				   unsigned size, bool user)
{
	if (address)
		address = keeping_low_bits(b, address, 8 * b->arch->word_size);
	if (!address)
		return NULL;
	return make(b, (struct pp_expr){
			       .kind = PP_EXPR_LOAD, .left = address, .size = size, .user = user });
}

struct field {
	unsigned offset, count;
	bool is_signed;
};

static const struct pp_expr *field_of(const struct pp_builder *b, const struct pp_expr *from,
				      struct field field)
{
	return pp_expr_bits(b, from, field.offset, field.count, field.is_signed);
}

static bool narrow_bits(const struct pp_expr *inner, struct field *field)
{
	if (field->offset + field->count > inner->bit_count) {
		/* It reaches into the extension, which only the same extension can replace. */
		if (field->offset >= inner->bit_count || (inner->is_signed && !field->is_signed))
			return false;
		field->count = inner->bit_count - field->offset;
		field->is_signed = inner->is_signed;
	}
	field->offset += inner->bit_offset;
	return true;
}

/* The operand from which alone the field can be taken, adjusting the field; or NULL. */
static const struct pp_expr *field_source(const struct pp_builder *b, const struct pp_expr *from,
					  struct field *field)
{
	uint64_t mask = pp_bit_mask(field->count) << field->offset;

	switch (from->kind) {
	case PP_EXPR_BITS:
		return narrow_bits(from, field) ? from->left : NULL;
	case PP_EXPR_SHL:
		if (!is_constant(from->right) || field->offset < (from->right->value & 63))
			return NULL;
		field->offset -= from->right->value & 63;
		return from->left;
	case PP_EXPR_AND:
		return is_constant(from->right) && !(mask & ~from->right->value) ? from->left
										 : NULL;
	case PP_EXPR_OR:
	case PP_EXPR_XOR:
		if (!(mask & possible_bits(b, from->right)))
			return from->left;
		return mask & possible_bits(b, from->left) ? NULL : from->right;
	default:
		return NULL;
	}
}

static bool is_narrower_load(const struct pp_expr *from, struct field field)
{
	return from->kind == PP_EXPR_LOAD && field.offset % 8 == 0 &&
	       (field.count == 8 || field.count == 16 || field.count == 32) &&
	       field.count < 8U * from->size && field.offset + field.count <= 8U * from->size;
}

const struct pp_expr *pp_expr_bits(const struct pp_builder *b, const struct pp_expr *from,
				   unsigned bit_offset, unsigned bit_count, bool is_signed)
{
	if (!from)
		return NULL;

	struct field field = { bit_offset, bit_count, is_signed };
	uint64_t mask = pp_bit_mask(bit_count), possible = possible_bits(b, from) >> bit_offset;

	if (is_constant(from))
		return pp_expr_constant(b, is_signed ? (uint64_t)pp_sign_extend(possible, bit_count)
						     : possible & mask);
	if (!(possible & mask))
		return pp_expr_constant(b, 0);
	if (bit_offset == 0 && (bit_count == 64 || !(possible & ~(mask >> is_signed))))
		return from;

	/* Bits that cannot be set need not be taken, and cannot be a sign. */
	unsigned significant = 64 - __builtin_clzll(possible);

	if (significant < bit_count)
		return pp_expr_bits(b, from, bit_offset, significant, false);

	const struct pp_expr *source = field_source(b, from, &field);

	if (source)
		return field_of(b, source, field);
	if (is_narrower_load(from, field)) {
		unsigned size = bit_count / 8, below = bit_offset / 8;
		unsigned skip = b->arch->big_endian ? from->size - below - size : below;

		from = pp_expr_load(b, pp_expr_offset(b, from->left, skip), size, from->user);
		return pp_expr_bits(b, from, 0, bit_count, is_signed);
	}
	from = keeping_low_bits(b, from, bit_offset + bit_count);
	if (!from)
		return NULL;
	return make(b, (struct pp_expr){ .kind = PP_EXPR_BITS,
					 .left = from,
					 .bit_offset = bit_offset,
					 .bit_count = bit_count,
					 .is_signed = is_signed });
}

const struct pp_expr *pp_expr_select(const struct pp_builder *b, const struct pp_expr *condition,
				     const struct pp_expr *left, const struct pp_expr *right)
{
	if (!condition || !left || !right)
		return NULL;
	if (is_constant(condition))
		return condition->value ? left : right;
	if (left == right)
		return left;
	return make(b, (struct pp_expr){ .kind = PP_EXPR_SELECT,
					 .condition = condition,
					 .left = left,
					 .right = right });
}

uint64_t pp_expr_apply(enum pp_expr_kind kind, uint64_t left, uint64_t right)
{
	switch (kind) {
	case PP_EXPR_ADD:
		return left + right;
	case PP_EXPR_SUB:
		return left - right;
	case PP_EXPR_MUL:
		return left * right;
	case PP_EXPR_DIV:
		return right ? left / right : 0;
	case PP_EXPR_MOD:
		return right ? left % right : left;
	case PP_EXPR_SIGNED_DIV:
		if (right == UINT64_MAX)
			return -left;
		return right ? (uint64_t)((int64_t)left / (int64_t)right) : 0;
	case PP_EXPR_AND:
		return left & right;
	case PP_EXPR_OR:
		return left | right;
	case PP_EXPR_XOR:
		return left ^ right;
	case PP_EXPR_SHL:
		return left << (right & 63);
	case PP_EXPR_SHR:
		return left >> (right & 63);
	case PP_EXPR_SIGNED_SHR:
		return (uint64_t)((int64_t)left >> (right & 63));
	case PP_EXPR_EQUAL:
		return left == right;
	case PP_EXPR_LESS:
		return left < right;
	case PP_EXPR_SIGNED_LESS:
		return (int64_t)left < (int64_t)right;
	default:
		return 0;
	}
}

static bool commutes(enum pp_expr_kind kind)
{
	return kind == PP_EXPR_ADD || kind == PP_EXPR_MUL || kind == PP_EXPR_AND ||
	       kind == PP_EXPR_OR || kind == PP_EXPR_XOR;
}

static bool is_identity(enum pp_expr_kind kind, uint64_t right)
{
	if (kind == PP_EXPR_MUL || kind == PP_EXPR_DIV || kind == PP_EXPR_SIGNED_DIV)
		return right == 1;
	return right == 0 && (kind == PP_EXPR_ADD || kind == PP_EXPR_OR || kind == PP_EXPR_XOR ||
			      kind == PP_EXPR_SHL);
}

const struct pp_expr *pp_expr_binary(const struct pp_builder *b, enum pp_expr_kind kind,
				     const struct pp_expr *left, const struct pp_expr *right)
{
	if (!left || !right)
		return NULL;
	if (is_constant(left) && is_constant(right))
		return pp_expr_constant(b, pp_expr_apply(kind, left->value, right->value));
	if (is_constant(left) && commutes(kind))
		return pp_expr_binary(b, kind, right, left);
	if (is_constant(right)) {
		uint64_t value = right->value;

		if (is_identity(kind, value))
			return left;
		if (kind == PP_EXPR_SUB)
			return pp_expr_offset(b, left, (int64_t)-value);
		if (kind == PP_EXPR_SHR || kind == PP_EXPR_SIGNED_SHR)
			return pp_expr_bits(b, left, value & 63, 64 - (value & 63),
					    kind == PP_EXPR_SIGNED_SHR);
		if ((kind == PP_EXPR_AND || kind == PP_EXPR_MUL) && value == 0)
			return right;
		if (kind == PP_EXPR_AND && !(value & (value + 1)))
			return pp_expr_bits(b, left, 0, __builtin_popcountll(value), false);
		if (commutes(kind) && has_constant_right(left, kind))
			return pp_expr_binary(b, kind, left->left,
					      pp_expr_binary(b, kind, left->right, right));
	}
	return make(b, (struct pp_expr){ .kind = kind, .left = left, .right = right });
}

const struct pp_expr *pp_expr_offset(const struct pp_builder *b, const struct pp_expr *base,
				     int64_t offset)
{
	return pp_expr_binary(b, PP_EXPR_ADD, base, pp_expr_constant(b, (uint64_t)offset));
}

const struct pp_reg *pp_expr_split_address(const struct pp_expr *address, int64_t *offset)
{
	*offset = 0;
	if (address->kind == PP_EXPR_ADD && address->right->kind == PP_EXPR_CONSTANT) {
		*offset = (int64_t)address->right->value;
		address = address->left;
	}
	return address->kind == PP_EXPR_REGISTER ? address->reg : NULL;
}
