/*
 * Where the running kernel keeps things in a task. That is learnt by watching a system call of the
 * calling thread, and so needs neither BTF nor a recent helper.
 */
#ifndef PP_LIVE_TRACE_TASK_LAYOUT_H
#define PP_LIVE_TRACE_TASK_LAYOUT_H

#include "render/trace/program.h"

/* Those of the program that has entered the kernel. They may be not found. */
struct pp_user_registers pp_find_user_registers(const struct pp_trace_setup *setup);
/* Sets `thread_pointer_offset`, if the plan has a use for it. */
int pp_find_thread_pointer(struct pp_trace_setup *setup, struct pp_error *err);

#endif
