/*
 * Entries of location lists that start too early or end too late, as the instructions in their
 * range show. Each function refuses the location, or returns 0.
 */
#ifndef PP_QUIRKS_LISTED_H
#define PP_QUIRKS_LISTED_H

#include "code/assignments.h"
#include "quirks/entry_code.h"

/* `assignments` are those to the variable; none if its source was not read. */
int pp_check_slot_is_filled(const struct pp_listed *entry, const struct pp_slot *slot,
			    const struct pp_assignment_list *assignments, struct pp_error *err);
int pp_check_slot_is_kept(const struct pp_listed *entry, const struct pp_slot *slot,
			  struct pp_error *err);
/* For an entry that names the register with that DWARF number. */
int pp_check_register_is_filled(const struct pp_listed *entry, int reg, struct pp_error *err);
/* For one that computes with it. */
int pp_check_operand_is_kept(const struct pp_listed *entry, int reg, struct pp_error *err);
/* For one that computes with the two or more registers of that mask. */
int pp_check_operands_stay(const struct pp_listed *entry, uint64_t registers,
			   const struct pp_assignment_list *assignments, struct pp_error *err);
int pp_check_formula_is_due(const struct pp_listed *entry, uint64_t registers,
			    struct pp_error *err);
/* For one that names them. */
int pp_check_pair_is_kept(const struct pp_listed *entry, uint64_t registers, struct pp_error *err);

#endif
