/* The processes that a trace is for, in terms that a BPF program can test. */
#ifndef PP_LIVE_TRACE_PROCESSES_H
#define PP_LIVE_TRACE_PROCESSES_H

#include "render/trace/program.h"

enum {
	PP_MAX_TRACED_PROCESSES = 1024
};

int pp_own_pid_namespace(struct pp_pid_namespace *out, struct pp_error *err);
int pp_describe_process(uint32_t pid, struct pp_pid_namespace own, struct pp_traced_process *out,
			struct pp_error *err);

#endif
