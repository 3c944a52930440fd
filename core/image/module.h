/* Kernel modules: relocatable files, whose sections we place and relocate as a loader would. */
#ifndef PP_MODULE_H
#define PP_MODULE_H

#include "image/image_private.h"

bool pp_is_module(const struct pp_elf_file *file);
/* Reads the module's name, and gives its sections their addresses. */
int pp_module_init(struct pp_image *image, struct pp_error *err);
/* Gives a separate debug file's sections the addresses of the module's own. */
void pp_module_place_debug_file(const struct pp_image *image, struct pp_elf_file *debug_file);

/* Applies the relocations of data. Most of those within instructions stay as they are. */
void pp_module_relocate_loaded(struct pp_image *image, struct pp_elf_section *section);
/*
 * Applies every relocation of the DWARF in `file` and of the module's .eh_frame, or fails. The
 * DWARF's bytes are in `plain`: `file` itself, or a copy of its debug sections.
 */
int pp_module_relocate_dwarf(const struct pp_image *image, const struct pp_elf_file *file,
			     const struct pp_elf_file *plain, struct pp_error *err);

#endif
