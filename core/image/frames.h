/* The functions that .eh_frame describes. Stripping a file does not remove it. */
#ifndef PP_IMAGE_FRAMES_H
#define PP_IMAGE_FRAMES_H

#include "image/image.h"

/* The code of one FDE: a function, or a part of one that the compiler moved away. */
struct pp_frame_range {
	uint64_t start, size;
};

/* Its size is 0 if no FDE covers the address. */
int pp_image_frame_range(struct pp_image *image, uint64_t address, struct pp_frame_range *out,
			 struct pp_error *err);
/*
 * Whether the return address is where a call leaves it. It is not in a cold part that runs in its
 * function's frame, in the PLT's first entry, or in a program's first function.
 */
bool pp_image_frame_is_fresh(struct pp_image *image, uint64_t address);

/* What pp_symbol.local_entry would be, for a function whose ELF symbol is gone. */
uint8_t pp_image_local_entry(struct pp_image *image, uint64_t address, uint64_t size);

#endif
