/* Where a parameter is before the prologue has put it where DWARF says. */
#ifndef PP_VALUE_ARRIVAL_H
#define PP_VALUE_ARRIVAL_H

#include "value/scope.h"

/* arrival.c */

/* For a parameter of the site's own function, which DWARF places only from `later_pc` on. */
int pp_locate_as_passed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *later,
			uint64_t later_pc, struct pp_object *object, struct pp_error *err);
/*
 * At a function's entry: refuses if its code or locations show a parameter in another register than
 * the ABI's. GCC records no ms_abi, regparm or pcs attribute, and clang no regparm.
 */
int pp_check_code_keeps_convention(struct pp_scope *scope, struct pp_error *err);

/* convention.c */

/* Where the ABI puts a parameter, unchecked; PP_SLOT_UNKNOWN for another convention or language. */
int pp_slot_by_abi(struct pp_scope *scope, const char *name, struct pp_abi_slot *out,
		   struct pp_error *err);

#endif
