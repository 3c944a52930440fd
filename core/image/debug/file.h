/* Finding and checking the files that hold an image's debug information. */
#ifndef PP_IMAGE_DEBUG_FILE_H
#define PP_IMAGE_DEBUG_FILE_H

#include "image/image_private.h"

/* The image's own file if it has DWARF, or else its separate debug file. Borrowed. */
int pp_image_dwarf_file(struct pp_image *image, struct pp_elf_file **out, struct pp_error *err);
/* The file with the fullest .symtab: its own, the debug file, MiniDebugInfo; or NULL. Borrowed. */
int pp_image_symtab_file(struct pp_image *image, const struct pp_elf_file **out,
			 struct pp_error *err);
/* The file of DIEs that dwz moved out of `owner`, or NULL if it names none. To be closed. */
int pp_open_shared_debug_file(const struct pp_image *image, const struct pp_elf_file *owner,
			      struct pp_elf_file **out, struct pp_error *err);

#endif
