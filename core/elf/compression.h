/* Compressed debug sections. libdw would drop those that it cannot inflate, without a word. */
#ifndef PP_ELF_COMPRESSION_H
#define PP_ELF_COMPRESSION_H

#include "elf/file.h"

/* Makes libelf give each debug section's plain bytes. Call it once for a file. */
int pp_inflate_debug_sections(struct pp_elf_file *file, struct pp_error *err);

#endif
