/*
 * Loading an object into the running kernel. Everything is held by file descriptors, so it goes
 * when the session is closed or the process ends, however that happens.
 *
 * libbpf keeps its section handlers for the whole process: loads must not overlap.
 */
#ifndef PP_LIVE_BPF_LOAD_H
#define PP_LIVE_BPF_LOAD_H

#include "object/object.h"
#include "render/bpf/plan.h"

struct pp_bpf_session;

/*
 * Loads a copy of each program for each of its sites, and any ordinary libbpf program as it is.
 * When the verifier refuses one, its log is appended to `log`. The plan is borrowed.
 */
int pp_bpf_load(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		struct pp_bpf_session **out, struct pp_text *log, struct pp_error *err);
/* Whether any program calls bpf_trace_printk. */
bool pp_bpf_prints(const struct pp_bpf_session *session);
/*
 * The name of a program whose lines pp_bpf_printk_read will not get, or NULL. A tracepoint's
 * program runs inside a perf event, and the kernel drops an event that is nested in another.
 */
const char *pp_bpf_unheard(const struct pp_bpf_session *session);
int pp_bpf_attach(struct pp_bpf_session *session, struct pp_error *err);
/* The sum of pp_bpf_missed_hits, once attached. */
uint64_t pp_bpf_missed(const struct pp_bpf_session *session);
void pp_bpf_close(struct pp_bpf_session *session);

#endif
