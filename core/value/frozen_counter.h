/* A loop's counter that GCC's DWARF leaves at its first value. */
#ifndef PP_VALUE_FROZEN_COUNTER_H
#define PP_VALUE_FROZEN_COUNTER_H

#include "code/assignments.h"
#include "quirks/entry_code.h"

/* For an entry that gives a constant. Refuses it, or returns 0. */
int pp_check_is_not_frozen(const struct pp_listed *entry,
			   const struct pp_assignment_list *assignments, struct pp_error *err);

#endif
