/*
 * The kernel's $argN: the Nth word that a kernel function was called with. It is the only way to
 * an argument in a return probe, and in events that have no registers.
 */
#ifndef PP_NUMBERED_H
#define PP_NUMBERED_H

#include "expr/expr.h"

enum {
	PP_MAX_ARGUMENT_NUMBER = 64,
	PP_MAX_TRACEPOINT_ARGUMENTS = 12, /* that the kernel passes to a BPF program */
};

/* The N for which $argN is that register at a function's entry; 0 if there is none. */
unsigned pp_argument_number(const struct pp_arch *arch, const struct pp_reg *reg);

/*
 * Rewrites an expression that holds at a function's entry, so that it has PP_EXPR_ARGUMENT in
 * place of every register. PP_NOT_ENTRY if it needs a register or stack slot that has no number.
 */
int pp_expr_by_number(const struct pp_builder *b, const struct pp_expr *expr,
		      const struct pp_expr **out, struct pp_error *err);

#endif
