/* Compressed debug sections. libdw would drop those that it cannot inflate, without a word. */
#ifndef PP_ELF_COMPRESSION_H
#define PP_ELF_COMPRESSION_H

#include "base/work.h"
#include "elf/file.h"

bool pp_is_debug_section(const struct pp_elf_section *section);
bool pp_has_compressed_debug_sections(const struct pp_elf_file *file);

struct pp_debug_copy_options {
	/* Only the sections of a split unit, whose names end in ".dwo". */
	bool only_split;
	/* This many zeros follow the strings of .debug_str. */
	size_t spare_string_bytes;
};

/* A copy (elf/copy.h) of the debug sections, each inflated. */
int pp_copy_debug_sections(const struct pp_elf_file *file,
			   const struct pp_debug_copy_options *options, const struct pp_work *work,
			   struct pp_elf_file **out, struct pp_error *err);

#endif
