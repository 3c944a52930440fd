/* Compressed debug sections. libdw would drop those that it cannot inflate, without a word. */
#ifndef PP_DEBUG_COMPRESSION_H
#define PP_DEBUG_COMPRESSION_H

#include "image/elf_file.h"

/*
 * Makes elf_getdata give each debug section's plain bytes. Where that cannot be done in place,
 * `*copy` gets a file, to be closed, that stands in for `file`; else NULL.
 */
int pp_inflate_debug_sections(struct pp_elf_file *file, struct pp_elf_file **copy,
			      struct pp_error *err);

#endif
