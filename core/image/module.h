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
/* Applies every relocation of the file's inflated DWARF and the module's .eh_frame, or fails. */
int pp_module_relocate_dwarf(const struct pp_image *image, struct pp_elf_file *file,
			     struct pp_error *err);

#endif
