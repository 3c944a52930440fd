/* The data that a program or library leaves to another file to define. */
#ifndef PP_IMAGE_IMPORTS_H
#define PP_IMAGE_IMPORTS_H

#include "image/image.h"

struct pp_import {
	uint64_t slot; /* where the loader puts its address in the GOT; 0 if nowhere */
	bool is_thread_local;
};

/* False unless the file has an undefined symbol of that name that is no function. */
bool pp_image_find_import(struct pp_image *image, const char *name, struct pp_import *out);

#endif
