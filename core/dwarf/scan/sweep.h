/*
 * One pass over the bytes of .debug_info, a chunk at a time. Mapping and unmapping a kernel's costs
 * more than searching it, and least if one thread does all work on a chunk at once. The first sweep
 * of a file lists its units. These give false if the scanner cannot read their headers.
 */
#ifndef PP_DWARF_SCAN_SWEEP_H
#define PP_DWARF_SCAN_SWEEP_H

#include "base/threads.h"
#include "dwarf/scan/file.h"
#include "dwarf/scan/host_search.h"

/* Does nothing if the units are listed. */
bool pp_sweep_for_units(struct pp_scan_file *file, struct pp_task *task);

/* The unit lasts only for the call, and may only be peeked at. False stops the sweep. */
typedef bool pp_unit_visitor(void *context, unsigned worker, const struct pp_scan_unit *unit);

/*
 * For work that needs only each unit's first DIE. `worker` is as for pp_run_jobs. The visitor may
 * lower `*limit`, an offset after which units need be neither visited nor listed.
 */
bool pp_sweep_roots(struct pp_scan_file *file, struct pp_task *task, pp_unit_visitor *visit,
		    void *context, const atomic_size_t *limit);

bool pp_sweep_can_release(const struct pp_scan_file *file);
/*
 * `*marks`, to be freed, tells where the needles are. With `release`, the units that have none are
 * unmapped as the sweep goes; use it if they will not be read. libdw is then slow to open a unit
 * that starts at `opened` or later.
 */
bool pp_sweep_for_needles(struct pp_scan_file *file, const struct pp_needles *needles, bool release,
			  size_t opened, struct pp_task *task, bool **marks);
/* True if the unit holds a needle. Marks are coarse, so a needle next to it may count too. */
bool pp_unit_is_marked(const struct pp_scan_unit *unit, const bool *marks);
bool pp_any_is_marked(const struct pp_scan_file *file, const bool *marks);
/* Before the file is closed. Threads unmap what is left faster than munmap would. */
void pp_unmap_swept(struct pp_scan_file *file, const struct pp_work *work);

#endif
