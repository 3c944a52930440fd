/* The relocations that say where a branch, or a slot that it reads, will point once loaded. */
#ifndef PP_CODE_RELOCATIONS_H
#define PP_CODE_RELOCATIONS_H

#include "image/image.h"

struct pp_code_relocation {
	uint64_t place;
	const char *symbol; /* borrowed from the image; NULL for none, "" for a section's */
	uint64_t value;	    /* the symbol's address plus any explicit addend */
	bool undefined;	    /* the symbol is in another file */
	bool addend_in_place;
	bool applied; /* to the bytes that pp_image_bytes gives */
};

PP_VEC(pp_code_relocations, struct pp_code_relocation);

/* Appends the load-time relocations of the section that holds `address`, sorted by place. */
int pp_image_section_relocations(struct pp_image *image, uint64_t address,
				 struct pp_code_relocations *out, struct pp_error *err);

/* A descriptor of the decompressed file, to be closed; -1 if the file is not compressed. */
int pp_image_open_decompressed(struct pp_image *image, int *fd, struct pp_error *err);

#endif
