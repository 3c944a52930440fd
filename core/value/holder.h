#ifndef PP_VALUE_HOLDER_H
#define PP_VALUE_HOLDER_H

#include "value/scope.h"

/*
 * The type of the widest variable that DWARF places in the register, in the scopes around `asker`.
 * It is void if there is none. Unless `line` is 0, only those count that are declared there.
 */
int pp_widest_holder(struct pp_scope *scope, struct pp_moment moment, Dwarf_Die *asker, int reg,
		     int line, struct pp_type_view *out, struct pp_error *err);

#endif
