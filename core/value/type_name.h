/* The types and constants that an expression names. */
#ifndef PP_VALUE_TYPE_NAME_H
#define PP_VALUE_TYPE_NAME_H

#include "value/scope.h"

/* As in a cast, without its '*': "struct sock", "u32", "unsigned long". */
int pp_scope_type_named(struct pp_scope *scope, const char *name, struct pp_type_view *out,
			struct pp_error *err);

/* These give 1 if there is such a constant, 0 if not, or -1. */

int pp_enumerator_of(struct pp_scope *scope, const struct pp_type_view *enumeration,
		     const char *name, struct pp_object *out, struct pp_error *err);
/* For a name that is not in scope: NULL, true, false, an errno, or any file's enumerator. */
int pp_find_constant(struct pp_scope *scope, const char *name, struct pp_object *out,
		     struct pp_error *err);

#endif
