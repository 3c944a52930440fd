/* The kernel writes a uprobe's breakpoint into every private mapping of its file, ours included. */
#ifndef PP_IMAGE_UNPROBED_H
#define PP_IMAGE_UNPROBED_H

#include "image/image.h"

/* Reads a program's code from the file itself. False unless all of it is there. */
bool pp_image_read_unprobed(struct pp_image *image, uint64_t address, void *out, size_t size);

#endif
