/*
 * A new ELF file in memory with some of another's sections. libdw reads only whole files, so this
 * is how it is given sections that differ from those on disk.
 */
#ifndef PP_ELF_COPY_H
#define PP_ELF_COPY_H

#include "elf/file.h"

struct pp_elf_copied_section {
	bool kept;
	uint64_t size;
	uint8_t *bytes; /* where it lies in the copy, uncompressed, for the caller to fill */
};

/* The sections keep their indexes and names. Those that are not kept are empty and nameless. */
struct pp_elf_copy {
	const struct pp_elf_file *original;
	struct pp_elf_copied_section *sections; /* by index */
	uint8_t *buffer;
	size_t size;
};

#define PP_AUTO_ELF_COPY PP_CLEANUP(pp_elf_copy_fini)

/* Call these in order. Choose the sections after the first, and fill them after the second. */
int pp_elf_copy_init(const struct pp_elf_file *original, struct pp_elf_copy *copy,
		     struct pp_error *err);
int pp_elf_copy_lay_out(struct pp_elf_copy *copy, struct pp_error *err);
/* The file takes the buffer over, and its contents stay writable. */
int pp_elf_copy_open(struct pp_elf_copy *copy, struct pp_elf_file **out, struct pp_error *err);
void pp_elf_copy_fini(struct pp_elf_copy *copy);

#endif
