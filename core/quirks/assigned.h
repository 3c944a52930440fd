/*
 * Entries of location lists that do not fit the assignments in the source. Each check refuses the
 * location, or returns 0.
 */
#ifndef PP_QUIRKS_ASSIGNED_H
#define PP_QUIRKS_ASSIGNED_H

#include "code/assignments.h"
#include "quirks/entry_code.h"

/* `assignments` are those to the variable. */
int pp_check_is_assigned(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err);
int pp_check_pass_is_own(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err);
/* For a location that holds in the variable's whole scope. */
int pp_check_is_never_assigned(const struct pp_listed *entry,
			       const struct pp_assignment_list *assignments, struct pp_error *err);
/* For a parameter that GCC gives as it was at the entry. */
int pp_check_markers_remain(const struct pp_listed *entry,
			    const struct pp_assignment_list *assignments, struct pp_error *err);
/* `declared` is the variable's line. */
int pp_check_is_due(const struct pp_listed *entry, const struct pp_inputs *inputs,
		    const struct pp_assignment_list *assignments, int declared,
		    struct pp_error *err);
/* For a list that has no location views, in code with markers. */
int pp_check_is_not_own(const struct pp_listed *entry, const struct pp_inputs *inputs,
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
