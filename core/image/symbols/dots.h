/*
 * A kernel with function descriptors calls each function's code ".NAME". "NAME" is then only the
 * descriptor, with the descriptor's size, and kallsyms may not list it.
 */
#ifndef PP_IMAGE_SYMBOLS_DOTS_H
#define PP_IMAGE_SYMBOLS_DOTS_H

#include "image/image.h"

/* Symbols are given without that dot. Known once any symbol has been looked up. */
bool pp_image_has_dot_symbols(const struct pp_image *image);

#endif
