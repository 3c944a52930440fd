/* Where the kernel keeps the registers of the program that has entered it. */
#ifndef PP_LIVE_TRACE_USER_REGISTERS_H
#define PP_LIVE_TRACE_USER_REGISTERS_H

#include "render/trace/program.h"

/*
 * Watches one system call of its own, and so needs neither BTF nor a recent helper. A kernel that
 * does not allow that leaves them not found.
 */
struct pp_user_registers pp_find_user_registers(const struct pp_trace_setup *setup);

#endif
