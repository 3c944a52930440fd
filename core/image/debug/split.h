/* Split DWARF that libdw does not find or cannot read by itself. */
#ifndef PP_IMAGE_DEBUG_SPLIT_H
#define PP_IMAGE_DEBUG_SPLIT_H

#include <elfutils/libdw.h>

#include "image/image_private.h"

enum {
	/* What pp_link_split_units needs at the end of .debug_str. */
	PP_SPLIT_PATH_SIZE = sizeof("/proc/self/fd/2147483647")
};

/* Whether the package FILE.dwp lies beside the file, and this libdw can read packages. */
bool pp_has_usable_dwarf_package(const struct pp_elf_file *file);
/* Whether libdw has left a skeleton unit without its split unit. */
bool pp_lacks_split_units(Dwarf *handle);
/*
 * Gives each skeleton the split unit that can be found for it. `handle` is newly opened on a copy
 * of the debug sections of `file`, with PP_SPLIT_PATH_SIZE spare string bytes.
 */
int pp_link_split_units(const struct pp_image *image, const struct pp_elf_file *file, Dwarf *handle,
			struct pp_error *err);

#endif
