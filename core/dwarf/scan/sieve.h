/* Tells which units a search for one function's name will read, so that the rest can be dropped. */
#ifndef PP_DWARF_SCAN_SIEVE_H
#define PP_DWARF_SCAN_SIEVE_H

#include "base/threads.h"
#include "dwarf/scan/file.h"
#include "dwarf/scan/host_search.h"

/* It reads the file's strings and abbreviations. False if the name would rule out no units. */
bool pp_sieve_for_name(const struct pp_scan_file *file, const char *pattern,
		       struct pp_needles *out);

/*
 * It lists the file's units, and reads no strings. `roots` starts empty, and gets the offsets of
 * the first DIEs of the units that may have the name, in order. False if those need other units, if
 * libdw would read more than the headers of the others, or on input that it cannot read.
 */
bool pp_sieve_units(struct pp_scan_file *file, const struct pp_needles *needles,
		    struct pp_task *task, struct pp_addresses *roots);

#endif
