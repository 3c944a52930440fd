/* The workarounds that need only a function's code. Each checks whether it is turned on. */
#ifndef PP_QUIRKS_H
#define PP_QUIRKS_H

#include "code/function.h"
#include "code/moment.h"
#include "quirks/table.h"

/* function.c */

/* For the code of `die`, which is NULL where there is no DWARF. None is applied yet. */
struct pp_quirks pp_quirks_for(struct pp_image *image, Dwarf_Die *die, uint64_t off);
/* The function of that DIE, with its line table corrected unless that quirk is off. */
int pp_quirks_function(const struct pp_quirks *quirks, struct pp_image *image, Dwarf_Die *die,
		       struct pp_function **out, struct pp_error *err);
int pp_quirks_body(struct pp_quirks *quirks, struct pp_function *function,
		   const struct pp_body **out, struct pp_error *err);
/* Whether a probe on the row's line may go there. */
bool pp_row_may_start_line(const struct pp_quirks *quirks, const struct pp_row *row);

/* prologue.c */

/* The first address at which the frame is set up and the spills are done; 0 if unknown. */
int pp_quirks_prologue_end(struct pp_quirks *quirks, struct pp_function *function, uint64_t *out,
			   struct pp_error *err);

/* hoisted.c */

/*
 * 1 if the is_stmt row was lifted above an earlier statement's branch, 0 if not, -1 on failure. On
 * 1, `resumed` is the row where its line continues after the branch, or NULL.
 */
int pp_statement_is_hoisted(struct pp_quirks *quirks, const struct pp_body *body,
			    const struct pp_row *statement, const struct pp_row **resumed,
			    struct pp_error *err);
/* Whether `statement` leads to `resumed` with no conditional branch or is_stmt row between. */
bool pp_statement_runs_into(const struct pp_body *body, const struct pp_row *statement,
			    const struct pp_row *resumed);

/* late.c */

/* Whether calls that the source puts after the moment come before it in the code. */
bool pp_moment_is_late(struct pp_quirks *quirks, const struct pp_body *body,
		       const struct pp_moment *moment);

#endif
