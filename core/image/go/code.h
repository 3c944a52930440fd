/* What Go's own tables say of its code, for a program that has no DWARF. */
#ifndef PP_IMAGE_GO_CODE_H
#define PP_IMAGE_GO_CODE_H

#include "image/image.h"

/* All zeros outside Go's code. */
struct pp_go_place {
	const char *file; /* borrowed from the image */
	int line;
	/*
	 * The instruction that allocates the frame, or 0. It follows the stack check, so it runs
	 * once even if morestack restarts the function, and the arguments are still in place.
	 */
	uint64_t frame_setup;
	uint32_t argument_size; /* the stack that a caller reserves for arguments and results */
};

int pp_image_go_place(struct pp_image *image, uint64_t address, struct pp_go_place *out,
		      struct pp_error *err);
/* Whether lines of the function that holds `address` also run inlined, somewhere. */
int pp_image_go_is_inlined(struct pp_image *image, uint64_t address, bool *out,
			   struct pp_error *err);

#endif
