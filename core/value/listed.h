/* What listed.c shares with doubts.c and cut_register.c. */
#ifndef PP_VALUE_LISTED_H
#define PP_VALUE_LISTED_H

#include "quirks/assigned.h"
#include "value/scope.h"

/* Fills in the entry's body, instance and line, and gives the source's assignments, if known. */
int pp_find_assignments(struct pp_scope *scope, const char *name, struct pp_listed *entry,
			struct pp_assignment_list *out, struct pp_error *err);
/* The same for a name with one of the marks of pp_function_assignments before it. */
int pp_find_marked(struct pp_scope *scope, char mark, const char *name, struct pp_listed *entry,
		   struct pp_assignment_list *out, struct pp_error *err);
/* The same, and gives the first line before the site that takes the variable's address, or 0. */
int pp_find_lending(struct pp_scope *scope, Dwarf_Die *die, struct pp_listed *entry, int *out,
		    struct pp_error *err);

#endif
