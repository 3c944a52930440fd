#include "render/trace/expr_json.h"

#include "value/capture.h"
#include "value/numbered.h"

static const char *const kinds[] = {
	[PP_EXPR_CONSTANT] = "constant",
	[PP_EXPR_REGISTER] = "register",
	[PP_EXPR_SYMBOL] = "symbol",
	[PP_EXPR_CURRENT] = "current",
	[PP_EXPR_LOAD] = "load",
	[PP_EXPR_BITS] = "bits",
	[PP_EXPR_SELECT] = "select",
	[PP_EXPR_ADD] = "add",
	[PP_EXPR_SUB] = "sub",
	[PP_EXPR_MUL] = "mul",
	[PP_EXPR_DIV] = "div",
	[PP_EXPR_MOD] = "mod",
	[PP_EXPR_SIGNED_DIV] = "signed-div",
	[PP_EXPR_AND] = "and",
	[PP_EXPR_OR] = "or",
	[PP_EXPR_XOR] = "xor",
	[PP_EXPR_SHL] = "shl",
	[PP_EXPR_SHR] = "shr",
	[PP_EXPR_SIGNED_SHR] = "signed-shr",
	[PP_EXPR_EQUAL] = "equal",
	[PP_EXPR_LESS] = "less",
	[PP_EXPR_SIGNED_LESS] = "signed-less",
	[PP_EXPR_AT_ENTRY] = "at-entry",
	[PP_EXPR_CONTEXT] = "context",
	[PP_EXPR_TEXT_EQUAL] = "text-equal",
	[PP_EXPR_BYTES_EQUAL] = "bytes-equal",
};

/* The text may be in any encoding, so it is kept as numbers. */
static json_t *bytes_json(const char *text)
{
	json_t *bytes = json_array();

	while (*text)
		pp_json_append(&bytes, json_integer((uint8_t)*text++));
	return bytes;
}

json_t *pp_expr_json(const struct pp_expr *expr)
{
	if (!expr)
		return json_null();

	const char *kind = kinds[expr->kind];

	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		return json_pack("[s, o]", kind, pp_json_hex(expr->value));
	case PP_EXPR_CONTEXT:
		return json_pack("[s, i]", kind, (int)expr->value);
	case PP_EXPR_REGISTER:
		return json_pack("[s, s]", kind, expr->reg->name);
	case PP_EXPR_SYMBOL:
		return json_pack("[s, o]", kind, pp_json_text(expr->symbol));
	case PP_EXPR_CURRENT:
		return json_pack("[s]", kind);
	case PP_EXPR_AT_ENTRY:
		return json_pack("[s, o]", kind, pp_expr_json(expr->left));
	case PP_EXPR_LOAD:
		return json_pack("[s, o, i, b]", kind, pp_expr_json(expr->left), expr->size,
				 expr->user);
	case PP_EXPR_BITS:
		return json_pack("[s, o, i, i, b]", kind, pp_expr_json(expr->left),
				 expr->bit_offset, expr->bit_count, expr->is_signed);
	case PP_EXPR_TEXT_EQUAL:
	case PP_EXPR_BYTES_EQUAL:
		return json_pack("[s, o, o, b]", kind, pp_expr_json(expr->left),
				 bytes_json(expr->symbol), expr->user);
	case PP_EXPR_SELECT:
		return json_pack("[s, o, o, o]", kind, pp_expr_json(expr->left),
				 pp_expr_json(expr->right), pp_expr_json(expr->condition));
	case PP_EXPR_ANY_BINARY:
		return json_pack("[s, o, o]", kind, pp_expr_json(expr->left),
				 pp_expr_json(expr->right));
	case PP_EXPR_ADDRESS:
	case PP_EXPR_ARGUMENT:
	case PP_EXPR_THIS_CPU:
		break; /* lowering has replaced or refused them */
	}
	return NULL;
}

struct reader {
	const struct pp_builder *b;
	bool is_at_entry;
	struct pp_error *err;
};

static int read_node(struct reader *r, json_t *json, const struct pp_expr **out);

static int fail_detail(struct reader *r, const struct pp_expr *node)
{
	return pp_fail(r->err, PP_CORRUPT, "a '%s' expression is malformed", kinds[node->kind]);
}

static int read_bytes(struct reader *r, json_t *bytes, struct pp_expr *node)
{
	size_t size = json_array_size(bytes), i;
	char *text = pp_arena_alloc(r->b->arena, size + 1);
	json_t *byte;

	if (!text)
		return pp_fail_no_memory(r->err);
	json_array_foreach(bytes, i, byte)
		text[i] = (char)json_integer_value(byte);
	node->symbol = text;
	return json_is_array(bytes) && size <= PP_MAX_COMPARED_TEXT ? 0 : fail_detail(r, node);
}

static bool is_context(uint64_t what)
{
	return what < PP_CONTEXT_ARGUMENT + PP_MAX_TRACEPOINT_ARGUMENTS ||
	       what - PP_CONTEXT_READ < PP_MAX_READS;
}

static int read_leaf(struct reader *r, json_t *detail, struct pp_expr *node)
{
	const char *text = json_string_value(detail);
	char *end = NULL;

	switch (node->kind) {
	case PP_EXPR_CONSTANT:
		node->value = text ? strtoull(text, &end, 16) : 0;
		return end && !*end && pp_starts_with(text, "0x") ? 0 : fail_detail(r, node);
	case PP_EXPR_CONTEXT:
		node->value = (uint64_t)json_integer_value(detail);
		return json_is_integer(detail) && is_context(node->value) ? 0
									  : fail_detail(r, node);
	case PP_EXPR_REGISTER:
		node->reg = text ? pp_reg_by_name(r->b->arch, text) : NULL;
		return node->reg ? 0 : fail_detail(r, node);
	case PP_EXPR_SYMBOL:
		node->symbol = text;
		return text ? pp_arena_keep(r->b->arena, &node->symbol, r->err)
			    : fail_detail(r, node);
	default:
		return 0;
	}
}

static int read_details(struct reader *r, json_t *json, struct pp_expr *node)
{
	json_t *second = json_array_get(json, 2), *third = json_array_get(json, 3);
	uint64_t number = (uint64_t)json_integer_value(second);
	uint64_t count = (uint64_t)json_integer_value(third);

	switch (node->kind) {
	case PP_EXPR_AT_ENTRY:
		return 0;
	case PP_EXPR_LOAD:
		node->size = (uint8_t)number;
		node->user = json_is_true(third);
		return number <= 8 && __builtin_popcountll(number) == 1 ? 0 : fail_detail(r, node);
	case PP_EXPR_BITS:
		node->bit_offset = (uint8_t)number;
		node->bit_count = (uint8_t)count;
		node->is_signed = json_is_true(json_array_get(json, 4));
		return number < 64 && count && count <= 64 - number ? 0 : fail_detail(r, node);
	case PP_EXPR_TEXT_EQUAL:
	case PP_EXPR_BYTES_EQUAL:
		node->user = json_is_true(third);
		return read_bytes(r, second, node);
	case PP_EXPR_SELECT:
		return read_node(r, second, &node->right) ?: read_node(r, third, &node->condition);
	default:
		return read_node(r, second, &node->right);
	}
}

static int read_operands(struct reader *r, json_t *json, struct pp_expr *node)
{
	struct reader inside = *r;

	if (node->kind == PP_EXPR_AT_ENTRY && r->is_at_entry)
		return fail_detail(r, node);
	inside.is_at_entry |= node->kind == PP_EXPR_AT_ENTRY;
	if (read_node(&inside, json_array_get(json, 1), &node->left) || read_details(r, json, node))
		return -1;
	node->weight += node->left->weight + (node->right ? node->right->weight : 0) +
			(node->condition ? node->condition->weight : 0);
	if (node->weight > 2 * PP_MAX_EXPR_WEIGHT)
		return pp_fail(r->err, PP_CORRUPT, "an expression has too many operations");
	return 0;
}

/* jansson has bounded the depth. */
static int read_node(struct reader *r, json_t *json, const struct pp_expr **out)
{
	const char *kind = json_string_value(json_array_get(json, 0)) ?: "";
	struct pp_expr *node = pp_arena_alloc(r->b->arena, sizeof(*node));

	if (!node)
		return pp_fail_no_memory(r->err);
	while (node->kind < PP_COUNT(kinds) && strcmp(kinds[node->kind] ?: "?", kind) != 0)
		node->kind++;
	if (node->kind == PP_COUNT(kinds) || !kinds[node->kind])
		return pp_fail(r->err, PP_CORRUPT, "an expression has the unknown kind '%s'", kind);
	node->weight = 1;
	*out = node;
	if (node->kind < PP_EXPR_LOAD || node->kind == PP_EXPR_CONTEXT)
		return read_leaf(r, json_array_get(json, 1), node);
	return read_operands(r, json, node);
}

int pp_expr_from_json(const struct pp_builder *b, json_t *json, const struct pp_expr **out,
		      struct pp_error *err)
{
	*out = NULL;
	return !json || json_is_null(json)
		       ? 0
		       : read_node(&(struct reader){ b, .err = err }, json, out);
}
