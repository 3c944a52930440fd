/*
 * One pass over the bytes of .debug_info, a window at a time. Faulting in a kernel's .debug_info
 * costs as much as searching it, so all work on a window is done while it is mapped. The first
 * sweep of a file lists its units. These give false if the scanner cannot read their headers.
 */
#ifndef PP_DWARF_SCAN_SWEEP_H
#define PP_DWARF_SCAN_SWEEP_H

#include "base/threads.h"
#include "dwarf/scan/file.h"
#include "dwarf/scan/host_search.h"

/* Does nothing if the units are listed. */
bool pp_sweep_for_units(struct pp_scan_file *file, struct pp_task *task);

/*
 * `*marks`, to be freed, tells where the needles are. With `release`, the parts that have none are
 * unmapped as the sweep goes; use it if they will not be read.
 */
bool pp_sweep_for_needles(struct pp_scan_file *file, const struct pp_needles *needles, bool release,
			  struct pp_task *task, bool **marks);
/* True if the unit holds a needle. Marks are coarse, so a needle next to it may count too. */
bool pp_unit_is_marked(const struct pp_scan_unit *unit, const bool *marks);

#endif
