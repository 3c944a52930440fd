/* What one function's own code does with its return address and its stack. */
#ifndef PP_SITE_RETURN_ADDRESS_H
#define PP_SITE_RETURN_ADDRESS_H

#include "site/routine.h"

/* 1 if no call leads to the function, so that it has no return address; 0 if not; -1 on failure. */
int pp_lacks_return_address(struct pp_image *image, const struct pp_symbol *function,
			    struct pp_error *err);
/* 1 if it does more with its return address than to save it and return there; 0 if not; or -1. */
int pp_reads_return_address(const struct pp_routine *routine, struct pp_error *err);
/* Whether it takes a stack pointer from elsewhere than its own frame. */
bool pp_switches_stack(const struct pp_routine *routine);

#endif
