/* A lowered expression as JSON: an array of its kind's name, its details and its operands. */
#ifndef PP_RENDER_TRACE_EXPR_JSON_H
#define PP_RENDER_TRACE_EXPR_JSON_H

#include "base/json.h"
#include "expr/expr.h"

/* JSON's null stands for no expression. */
json_t *pp_expr_json(const struct pp_expr *expr);
/* `b` has the kernel's architecture. It takes only what the emitter can compute. */
int pp_expr_from_json(const struct pp_builder *b, json_t *json, const struct pp_expr **out,
		      struct pp_error *err);

#endif
