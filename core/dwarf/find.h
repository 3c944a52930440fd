/* Answers queries with the raw scanner (scan/), or with a libdw walk if the scanner fails. */
#ifndef PP_DWARF_FIND_H
#define PP_DWARF_FIND_H

#include "base/arena.h"
#include "dwarf/scan/scan.h"
#include "dwarf/units.h"

struct pp_finder {
	struct pp_units units;
	struct pp_bytes mapping; /* as for pp_dwarf_new */
	uint64_t likely_address; /* during pp_dwarf_find_instances_near; else 0 */
	const struct pp_work *work;
	/* For tests: force the libdw walk, or a number of threads. */
	bool walks;
	unsigned threads;

	bool opened;
	struct pp_scan_file *file; /* NULL once the scanner has given up */
	void *answers;		   /* a tsearch tree of the scans so far */
	struct pp_scope_cache scopes;
	struct pp_arena arena;
};

struct pp_finder *pp_dwarf_finder(struct pp_dwarf *dwarf);
void pp_finder_fini(struct pp_finder *finder);

/* Scans once for all of these patterns that are new. */
int pp_finder_prefetch(struct pp_finder *finder, enum pp_query_kind kind,
		       const struct pp_strings *patterns, struct pp_error *err);
/*
 * Appends what the query picks, in the order of units and DIEs. Of the file-level types that have
 * one shape (pp_type_shape), and of externs, all but the first may be left out.
 */
int pp_finder_find(struct pp_finder *finder, enum pp_query_kind kind, const char *pattern,
		   struct pp_instances *out, struct pp_error *err);
int pp_finder_find_rows(struct pp_finder *finder, const struct pp_row_query *rows,
			struct pp_dies *out, struct pp_error *err);

#endif
