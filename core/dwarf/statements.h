/* Counts a function's is_stmt rows at one position, for pp_dwarf_statement_bound. */
#ifndef PP_DWARF_STATEMENTS_H
#define PP_DWARF_STATEMENTS_H

#include "dwarf/scan/scan.h"

/* The last search, since a unit's functions are asked about in a row. A zeroed one is empty. */
struct pp_statement_cache {
	Dwarf_CU *unit;
	unsigned searches; /* of that unit */
	uint64_t line, column;
	bool known;
	struct pp_addresses addresses; /* sorted, with repeats */
};

/* `file` may be NULL. */
size_t pp_statement_bound(struct pp_statement_cache *cache, const struct pp_scan_file *file,
			  Dwarf_Die *function, Dwarf_Die *declared);

#endif
