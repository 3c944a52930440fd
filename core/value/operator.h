/* C's conversions and operators, in the target's widths. Messages follow the operand's name. */
#ifndef PP_VALUE_OPERATOR_H
#define PP_VALUE_OPERATOR_H

#include "value/parts.h"

/* An integer or a pointer, extended to 64 bits by its type. */
struct pp_number {
	const struct pp_expr *expr;
	struct pp_type_view type;
};

/* An array becomes a pointer, and a narrow integer an int. */
int pp_number_of(struct pp_scope *scope, const struct pp_object *object, struct pp_number *out,
		 struct pp_error *err);
int pp_take_address(struct pp_scope *scope, const struct pp_object *object, struct pp_number *out,
		    struct pp_error *err);
int pp_convert(struct pp_scope *scope, struct pp_number *number, const struct pp_type_view *type,
	       struct pp_error *err);
struct pp_number pp_literal_number(struct pp_scope *scope, const struct pp_term *literal);
/* An int of 0 or 1. */
struct pp_number pp_truth(struct pp_scope *scope, const struct pp_expr *expr, bool negates);

int pp_apply_unary(struct pp_scope *scope, enum pp_term_kind kind, struct pp_number *number,
		   struct pp_error *err);
/* The result replaces `left`. */
int pp_apply_binary(struct pp_scope *scope, enum pp_term_kind kind, struct pp_number *left,
		    struct pp_number right, struct pp_error *err);

/* Whether a pointer to characters, or an array of them, holds `text`. */
int pp_compare_text(struct pp_scope *scope, const struct pp_object *object, bool user,
		    const char *text, const struct pp_expr **out, struct pp_error *err);

#endif
