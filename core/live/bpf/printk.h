/*
 * What BPF programs write with bpf_trace_printk. It is read through perf events, which take nothing
 * from other readers of the trace, and also see kprobes that run where the trace cannot be written.
 */
#ifndef PP_LIVE_BPF_PRINTK_H
#define PP_LIVE_BPF_PRINTK_H

#include "base/base.h"

struct pp_bpf_printk;

struct pp_bpf_message {
	uint64_t time; /* in nanoseconds since boot */
	uint32_t pid;  /* of the thread */
	int cpu;
	size_t order; /* of arrival, for a coarse clock */
	const char *text;
};

/* `tracefs` is where that is mounted. */
int pp_bpf_printk_open(const char *tracefs, struct pp_bpf_printk **out, struct pp_error *err);
/* Becomes readable when a buffer is filling up, not at each message. */
int pp_bpf_printk_fd(const struct pp_bpf_printk *printk);
/* Gives the waiting messages in the order of their times. They last until the next call. */
int pp_bpf_printk_read(struct pp_bpf_printk *printk, const struct pp_bpf_message **out,
		       size_t *count, struct pp_error *err);
/* Takes no further messages. After that and a last read, the number that were lost is known. */
void pp_bpf_printk_stop(struct pp_bpf_printk *printk);
uint64_t pp_bpf_printk_lost(const struct pp_bpf_printk *printk);
void pp_bpf_printk_close(struct pp_bpf_printk *printk);

#endif
