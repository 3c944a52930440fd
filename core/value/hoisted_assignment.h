/* An assignment that GCC's scheduler has lifted above a branch which may skip it. */
#ifndef PP_VALUE_HOISTED_ASSIGNMENT_H
#define PP_VALUE_HOISTED_ASSIGNMENT_H

#include "code/assignments.h"
#include "quirks/entry_code.h"
#include "value/evaluate.h"

/* Refuses `operations`, the variable's location, or returns 0. `assignments` are those to it. */
int pp_check_is_not_hoisted(const struct pp_listed *entry, const struct pp_inputs *inputs,
			    Dwarf_Die *variable, const struct pp_operations *operations,
			    const struct pp_assignment_list *assignments, struct pp_error *err);

#endif
