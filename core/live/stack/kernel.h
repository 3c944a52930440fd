/* A kernel stack, from what the kernel's own unwinder has recorded. */
#ifndef PP_LIVE_STACK_KERNEL_H
#define PP_LIVE_STACK_KERNEL_H

#include "live/stack/kernel_code.h"
#include "live/stack/program.h"

/* It leaves the end NULL if the frames of the task's program may follow. */
int pp_unwind_kernel(struct pp_kernel_code *kernel, const struct pp_trace_site *site,
		     const struct pp_recorded_stack *stack, struct pp_backtrace *out,
		     struct pp_error *err);

#endif
