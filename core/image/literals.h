/* The constants that lie between a function's instructions. */
#ifndef PP_LITERALS_H
#define PP_LITERALS_H

#include "image/image.h"

/* Whether the function's mapping symbols mark the address as data. A stripped file has none. */
int pp_image_is_literal(struct pp_image *image, const struct pp_symbol *function, uint64_t address,
			bool *out, struct pp_error *err);

#endif
