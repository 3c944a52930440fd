/* The glibc that a program or library will run with. */
#ifndef PP_IMAGE_C_LIBRARY_H
#define PP_IMAGE_C_LIBRARY_H

#include "image/image.h"

/* Only a guess: a process may have loaded another, so its build ID is to be checked there. */
struct pp_c_library {
	struct pp_image *image; /* borrowed from its user's */
	/* A slot of its user, which the loader binds to this link-time address of the library. */
	uint64_t slot, bound_to;
	uint64_t build_id_address;
};

bool pp_image_uses_glibc(struct pp_image *image);
/* It is sought under the symfs: beside the program's loader, and then in the usual places. */
bool pp_image_c_library(struct pp_image *image, struct pp_c_library *out);

#endif
