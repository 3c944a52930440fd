/* Running objdump on one function. */
#ifndef PP_OBJDUMP_H
#define PP_OBJDUMP_H

#include "image/image.h"

/*
 * `program` may be NULL, for the architecture's cross objdump or else the plain one. The text is
 * the caller's to free. In a module, its addresses count from the function's section.
 */
int pp_objdump_run(struct pp_image *image, const char *program, const struct pp_symbol *function,
		   char **out, struct pp_error *err);

/* What to subtract from an address of the image to get the one that objdump shows. */
uint64_t pp_objdump_bias(struct pp_image *image, uint64_t address);

/* PP_MISSING_TOOL, naming the packages that would help. */
int pp_objdump_fail(const struct pp_arch *arch, const char *problem, struct pp_error *err);

#endif
