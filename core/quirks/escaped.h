/* Variables whose address has been stored somewhere, so that any call may change them. */
#ifndef PP_QUIRKS_ESCAPED_H
#define PP_QUIRKS_ESCAPED_H

#include "code/assignments.h"
#include "quirks/entry_code.h"

/* What the source says of the variable. */
struct pp_lent {
	Dwarf_Die *die;
	int since; /* the first line that takes its address */
	const struct pp_assignment_list *assignments;
};

/* Refuses a location that is a copy from before such a call, or returns 0. */
int pp_check_is_not_escaped(const struct pp_listed *entry, const struct pp_inputs *inputs,
			    const struct pp_lent *lent, struct pp_error *err);

#endif
