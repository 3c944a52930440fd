/*
 * Which lines are those of a lambda, or of a local class's method. They lie among the lines of
 * another function, and DWARF records no function's end.
 */
#ifndef PP_CODE_NESTED_H
#define PP_CODE_NESTED_H

#include "code/function.h"

/* Fills in `nested` for the body's inlined instances. */
int pp_measure_nested(struct pp_function *function, struct pp_body *body, struct pp_error *err);
/* The instance of the innermost such function that an is_stmt row of GCC's belongs to, or NULL. */
struct pp_body_instance *pp_nested_function_of(const struct pp_body *body,
					       const struct pp_row *row);

#endif
