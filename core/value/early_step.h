/* A loop's counter that GCC describes one step ahead. */
#ifndef PP_VALUE_EARLY_STEP_H
#define PP_VALUE_EARLY_STEP_H

#include "code/assignments.h"
#include "quirks/entry_code.h"

/* Refuses the variable's location, or returns 0. `assignments` are those to it. */
int pp_check_is_not_stepped(const struct pp_listed *entry, Dwarf_Die *variable,
			    const struct pp_assignment_list *assignments, struct pp_error *err);

#endif
