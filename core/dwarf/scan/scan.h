/*
 * The scanner reads raw DWARF on several threads and says where libdw should look. It may report
 * false matches but misses none, and their order does not depend on the threads. It returns false
 * if its task is cancelled, or on input that it cannot read; the libdw walk then finds the answer
 * or reports the damage.
 */
#ifndef PP_DWARF_SCAN_H
#define PP_DWARF_SCAN_H

#include "base/threads.h"
#include "dwarf/query.h"
#include "dwarf/scan/file.h"

/* Offsets are in the file's own .debug_info. */
struct pp_scan_hit {
	size_t query; /* its index */
	uint64_t die;
	uint64_t function; /* as in struct pp_instance */
	uint64_t shape;	   /* see pp_type_shape; only for file-level types */
};

PP_VEC(pp_scan_hits, struct pp_scan_hit);
PP_VEC(pp_queries, struct pp_query);

/*
 * The queries are of one kind. `out` starts empty, and is sorted by query and then by DIE.
 * `likely_end` is a guess, which affects only speed: no unit from that offset on has a hit.
 */
bool pp_scan_names(struct pp_scan_file *file, const struct pp_queries *queries, size_t likely_end,
		   struct pp_task *task, struct pp_scan_hits *out);

/* `out` starts empty, and gets the DIEs of the units that have such rows, in order. */
bool pp_scan_lines(struct pp_scan_file *file, const struct pp_row_query *rows, struct pp_task *task,
		   struct pp_addresses *out);

/*
 * Appends the addresses of one line table's is_stmt rows at that line and column, in any file. It
 * ends at the first row whose address is in `stop`.
 */
bool pp_scan_statements(const struct pp_scan_file *file, uint64_t table_offset, uint32_t line,
			uint64_t column, struct pp_scan_span stop, struct pp_addresses *out);

#endif
