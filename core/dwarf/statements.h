/* Counts a function's is_stmt rows at one position, for pp_dwarf_statement_bounds. */
#ifndef PP_DWARF_STATEMENTS_H
#define PP_DWARF_STATEMENTS_H

#include "dwarf/scan/scan.h"

/* How often a unit was searched in a row, over all calls. It starts zeroed. */
struct pp_statement_tally {
	Dwarf_CU *unit;
	unsigned searches;
};

/* `file` may be NULL. */
int pp_statement_bounds(struct pp_statement_tally *tally, const struct pp_scan_file *file,
			const struct pp_work *work, const struct pp_instances *instances,
			size_t *out, struct pp_error *err);

#endif
