/* Look-ups in one unit by a plain libdw walk. They append, in the order of the DIEs. */
#ifndef PP_DWARF_WALK_H
#define PP_DWARF_WALK_H

#include "dwarf/query.h"

int pp_walk_find(Dwarf_Die *unit, const struct pp_query *query, struct pp_instances *out,
		 struct pp_error *err);
/* The out-of-line functions that have code. */
int pp_walk_functions(Dwarf_Die *unit, struct pp_instances *out, struct pp_error *err);
/* 1 if the unit has code, and such a row in its line table; else 0, or -1. */
int pp_walk_has_rows(Dwarf_Die *unit, const struct pp_row_query *rows, struct pp_error *err);

/* Whether a look-up of this kind enters the children of a DIE with this tag. */
bool pp_walk_enters(enum pp_query_kind kind, int tag);

#endif
