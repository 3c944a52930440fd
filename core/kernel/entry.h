/* How the target's kernel starts its functions, which varies within an architecture. */
#ifndef PP_KERNEL_ENTRY_H
#define PP_KERNEL_ENTRY_H

#include "kernel/target.h"

/* The architecture's entry style that matches the image or the target. Never NULL. */
int pp_kernel_entry_style(struct pp_image *image, const struct pp_target *target,
			  const struct pp_entry_style **out, struct pp_error *err);

/* The offset of a function's ftrace site, if the running kernel has listed it. */
bool pp_listed_ftrace_offset(const struct pp_target *target, const struct pp_symbol *function,
			     uint64_t *out);

#endif
