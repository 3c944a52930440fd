/* What listed.c shares with doubts.c. */
#ifndef PP_VALUE_LISTED_H
#define PP_VALUE_LISTED_H

#include "quirks/listed.h"
#include "value/scope.h"

/* Fills in the entry's body, instance and line, and gives the source's assignments, if known. */
int pp_find_assignments(struct pp_scope *scope, const char *name, struct pp_listed *entry,
			struct pp_assignment_list *out, struct pp_error *err);

#endif
