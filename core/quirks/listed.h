/*
 * Entries of location lists that start too early or end too late, as the instructions in their
 * range show. Each function refuses the location, or returns 0.
 */
#ifndef PP_QUIRKS_LISTED_H
#define PP_QUIRKS_LISTED_H

#include "code/assignments.h"
#include "expr/expr.h"
#include "quirks/quirks.h"

/* An entry that holds at `pc`, which is on `line` of `instance`. */
struct pp_listed {
	struct pp_quirks *quirks;
	struct pp_function *function;
	const struct pp_body *body;
	const struct pp_body_instance *instance;
	uint64_t start, end, pc;
	int line;
	bool is_computed;	    /* and not a place that holds the value */
	bool has_before, has_after; /* another entry ends at its start; starts at its end */
	uint64_t register_before;   /* a bit for it, if that earlier entry is just a register */
};

/* Bytes of the frame, from a register as it is at `pc`. */
struct pp_slot {
	const struct pp_reg *base;
	int64_t offset;
	uint64_t size;
};

/* What a location reads. */
struct pp_inputs {
	uint64_t registers; /* a bit for each DWARF number */
	PP_VEC(pp_slots, struct pp_slot) slots;
	bool has_entry_value, has_other_memory;
};

int pp_check_slot_is_filled(const struct pp_listed *entry, const struct pp_slot *slot,
			    struct pp_error *err);
int pp_check_slot_is_kept(const struct pp_listed *entry, const struct pp_slot *slot,
			  struct pp_error *err);
/* For an entry that names the register with that DWARF number. */
int pp_check_register_is_filled(const struct pp_listed *entry, int reg, struct pp_error *err);
/* `assignments` are those to the variable. */
int pp_check_is_assigned(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err);
int pp_check_pass_is_own(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err);
/* For a location that holds in the variable's whole scope. */
int pp_check_is_never_assigned(const struct pp_listed *entry,
			       const struct pp_assignment_list *assignments, struct pp_error *err);
/* `declared` is the variable's line. */
int pp_check_is_due(const struct pp_listed *entry, const struct pp_inputs *inputs,
		    const struct pp_assignment_list *assignments, int declared,
		    struct pp_error *err);
int pp_check_is_ahead(const struct pp_listed *entry, const struct pp_inputs *inputs,
		      const struct pp_assignment_list *assignments, struct pp_error *err);
int pp_check_is_in_turn(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_assignment_list *assignments, struct pp_error *err);
/* Whether the last assignment before the site has left no store into the variable's own slot. */
bool pp_lacks_store(const struct pp_listed *entry, const struct pp_slot *slot,
		    const struct pp_assignment_list *assignments, int declared);
/* An assignment that a loop carries back to `line`, or NULL. */
const struct pp_assignment *pp_carried_assignment(const struct pp_assignment_list *assignments,
						  int line);
/* One that has run since `twin`, in an unrolled loop that the source makes with a goto; or NULL. */
const struct pp_assignment *pp_assignment_since(const struct pp_listed *entry,
						const struct pp_assignment_list *assignments,
						uint64_t twin);
/*
 * For such an assignment. `twin` is the address of an earlier copy of the site's line at
 * which the variable has the same location, or 0.
 */
int pp_check_is_carried(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_assignment *assignment, uint64_t twin,
			struct pp_error *err);

#endif
