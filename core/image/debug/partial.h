/*
 * A large compressed debug file, inflated for one function. Each section is one stream, so
 * .debug_info must be inflated whole. But it need not be in memory together with the others: its
 * units that lack the name are dropped first, and inflated again if a later request needs them.
 */
#ifndef PP_IMAGE_DEBUG_PARTIAL_H
#define PP_IMAGE_DEBUG_PARTIAL_H

#include "dwarf/dwarf.h"
#include "elf/compression.h"

struct pp_partial_copy {
	struct pp_inflater *inflater;
	struct pp_partial_info units; /* its `pattern` is NULL if none were dropped */
};

/* Whether the memory that it would save is worth the time. */
bool pp_is_worth_dropping_units(const struct pp_elf_file *file);

/*
 * As pp_copy_debug_sections. `partial` starts zeroed, borrows the files and `work`, must not move,
 * and needs pp_partial_copy_fini also after a failure.
 */
int pp_copy_debug_sections_for(const struct pp_elf_file *file, const char *pattern,
			       const struct pp_work *work, struct pp_partial_copy *partial,
			       struct pp_elf_file **out, struct pp_error *err);
void pp_partial_copy_fini(struct pp_partial_copy *partial);

#endif
