/* The call frame information of an image, as libdw reads it. */
#ifndef PP_IMAGE_FRAME_RULES_H
#define PP_IMAGE_FRAME_RULES_H

#include <elfutils/libdw.h>

#include "image/image.h"

/* These belong to the image. NULL if it has no such section, or one that cannot be read. */
Dwarf_CFI *pp_image_eh_frame(struct pp_image *image);
Dwarf_CFI *pp_image_debug_frame(struct pp_image *image);

#endif
