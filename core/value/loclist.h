/* Choosing from location lists, by address and by GCC's location views. */
#ifndef PP_LOCLIST_H
#define PP_LOCLIST_H

#include "code/moment.h"
#include "value/evaluate.h"

/* Whether the attribute is a list, rather than one expression for the whole scope. */
bool pp_is_location_list(Dwarf_Attribute *attr);

/* The DWARF number, if the operations only name one of the first 32 registers; else PP_NO_DWARF. */
int pp_register_of(const struct pp_operations *operations);

/*
 * The operations of `die`'s attribute that hold at that moment: 1 if there are any, 0 if DWARF says
 * that there are none, -1 if it cannot be read.
 */
int pp_find_location(Dwarf_Die *die, unsigned attribute, struct pp_moment moment,
		     struct pp_operations *out, struct pp_error *err);
/* The same, for callers that draw no conclusion from false. */
bool pp_location_at(Dwarf_Die *die, unsigned attribute, struct pp_moment moment,
		    struct pp_operations *out);

bool pp_same_operations(const struct pp_operations *a, const struct pp_operations *b);
/* Whether the variable has just that location for the statement at an address and view. */
bool pp_is_located_so(Dwarf_Die *variable, uint64_t address, uint32_t view,
		      const struct pp_operations *operations);

/* The entry of a variable's list that starts first at or after `from`, and where it starts. */
bool pp_location_first(Dwarf_Die *die, uint64_t from, struct pp_operations *out, uint64_t *start);

/* Whether some entry of a variable's list is just a register. */
bool pp_is_ever_in_register(Dwarf_Die *die);

#endif
