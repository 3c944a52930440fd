/* The ways to walk an expression. */
#include "expr/expr.h"

int pp_expr_visit(const struct pp_expr *expr, const struct pp_expr_visitor *visitor, void *context,
		  struct pp_error *err)
{
	struct pp_expr_visitor v = { 0 };

	/* Callbacks for kinds that this library does not know are simply never called. */
	memcpy(&v, visitor, visitor->struct_size < sizeof(v) ? visitor->struct_size : sizeof(v));

#define CALL(callback, ...)                              \
	(v.callback ? v.callback(context, ##__VA_ARGS__) \
		    : pp_fail(err, PP_UNSUPPORTED, "the visitor has no '%s'", #callback))

	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		return CALL(constant, expr->value);
	case PP_EXPR_REGISTER:
		return CALL(reg, expr->reg->name, expr->reg->offset);
	case PP_EXPR_ADDRESS:
		return CALL(address, expr->value);
	case PP_EXPR_SYMBOL:
		return CALL(symbol, expr->symbol);
	case PP_EXPR_ARGUMENT:
		return CALL(argument, (unsigned)expr->value);
	case PP_EXPR_CURRENT:
		return CALL(current);
	case PP_EXPR_THIS_CPU:
		return CALL(this_cpu, expr->left);
	case PP_EXPR_LOAD:
		return CALL(load, expr->left, expr->size, expr->user);
	case PP_EXPR_BITS:
		return CALL(bits, expr->left, expr->bit_offset, expr->bit_count, expr->is_signed);
	case PP_EXPR_SELECT:
		return CALL(select, expr->condition, expr->left, expr->right);
	case PP_EXPR_ANY_TRACED:
		return pp_fail(err, PP_UNSUPPORTED, "only a trace can compute this");
	case PP_EXPR_ANY_BINARY:
		break;
	}
	return CALL(binary, expr->kind, expr->left, expr->right);
#undef CALL
}

bool pp_expr_any(const struct pp_expr *expr, bool (*test)(const struct pp_expr *, const void *),
		 const void *context)
{
	return expr && (test(expr, context) || pp_expr_any(expr->left, test, context) ||
			pp_expr_any(expr->right, test, context) ||
			pp_expr_any(expr->condition, test, context));
}

bool pp_expr_same(const struct pp_expr *a, const struct pp_expr *b)
{
	if (a == b || !a || !b)
		return a == b;
	return a->kind == b->kind && a->value == b->value && a->reg == b->reg &&
	       a->size == b->size && a->user == b->user && a->bit_offset == b->bit_offset &&
	       a->bit_count == b->bit_count && a->is_signed == b->is_signed &&
	       !strcmp(a->symbol ?: "", b->symbol ?: "") && pp_expr_same(a->left, b->left) &&
	       pp_expr_same(a->right, b->right) && pp_expr_same(a->condition, b->condition);
}
