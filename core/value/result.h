/* Where a function's result is when it returns. Messages are worded to follow "'$retval'". */
#ifndef PP_VALUE_RESULT_H
#define PP_VALUE_RESULT_H

#include "value/scope.h"

/* PP_NO_DEBUG_INFO when nothing describes the function. */
int pp_locate_result(struct pp_scope *scope, struct pp_object *out, struct pp_error *err);
/* The result's first word, whatever its type, for a function that may have no description. */
int pp_locate_result_word(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err);

/* result_go.c. The result of that name, or the first for NULL; PP_NO_VARIABLE if there is none. */
int pp_locate_go_result(struct pp_scope *scope, const char *name, struct pp_object *out,
			struct pp_error *err);
int pp_locate_go_result_at(struct pp_scope *scope, size_t index, struct pp_object *out,
			   struct pp_error *err);
/* 0 unless the site is a return of a Go function that DWARF describes. */
size_t pp_count_go_results(struct pp_scope *scope);

#endif
