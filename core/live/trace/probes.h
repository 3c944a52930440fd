/* A trace's programs in the kernel, each attached to its places. */
#ifndef PP_LIVE_TRACE_PROBES_H
#define PP_LIVE_TRACE_PROBES_H

#include "live/trace/syscalls.h"
#include "render/trace/program.h"

struct pp_attachment {
	int program, probe;
	bool counts_misses; /* it is in the kernel */
};

/* A zeroed one is empty. */
PP_VEC(pp_attachments, struct pp_attachment);

/* Also attaches the followers, if there is a map of tasks. `out` keeps what was attached. */
int pp_attach_trace(struct pp_trace_setup *setup, struct pp_attachments *out, struct pp_error *err);
uint64_t pp_attachments_missed(const struct pp_attachments *attachments);
void pp_attachments_fini(struct pp_attachments *attachments);

#endif
