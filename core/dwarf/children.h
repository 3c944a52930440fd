#ifndef PP_DWARF_CHILDREN_H
#define PP_DWARF_CHILDREN_H

#include "dwarf/dwarf.h"

/* Appends the children that `wanted` accepts, descending into those with the tag `nested`. */
int pp_die_collect(Dwarf_Die *parent, int nested, bool (*wanted)(Dwarf_Die *), struct pp_dies *out,
		   struct pp_error *err);

#endif
