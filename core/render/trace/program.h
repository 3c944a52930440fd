/* A trace's BPF programs. They use nothing that Linux 5.10 lacks, unless the set-up says so. */
#ifndef PP_RENDER_TRACE_PROGRAM_H
#define PP_RENDER_TRACE_PROGRAM_H

#include "render/bpf/emit.h"
#include "render/trace/layout.h"

/* The one value of the map that the programs share with their reader. */
struct pp_trace_state {
	uint64_t is_on;
	uint64_t taken, lost, throttled, unreadable, unfollowed;
	struct pp_rate_window {
		uint64_t start, count;
	} windows[]; /* one for each spec */
};

struct pp_call_map_key {
	uint32_t owner; /* a program's process, or the kernel's thread */
	uint32_t call;
	uint64_t frame, fibre;
};

/* One hit that is being put together for a tally. */
struct pp_draft_key {
	uint64_t thread;
	uint32_t cpu, site;
};

/* Descriptors; -1 for a map that is not needed. */
struct pp_trace_maps {
	int state;
	int ring;
	int zeros;	   /* one value, as large as a saved call or a draft */
	int calls[2];	   /* by enum pp_probe_kind: a kprobe may interrupt a uprobe's update */
	int tasks;	   /* the caller's descendants: whether each has started its program */
	int drafts, tally; /* the tally has the first record for each hash of one */
};

struct pp_pid_namespace {
	uint64_t device, inode; /* both 0 for the initial one */
};

struct pp_traced_process {
	uint32_t pid; /* as the caller sees it */
	/* Set only if the caller's namespace is not the initial one, nor that of the process. */
	struct pp_pid_namespace namespace;
	uint32_t inner_pid;
};

struct pp_trace_setup {
	const struct pp_trace_layout *layout;
	struct pp_trace_maps maps;
	struct pp_pid_namespace namespace; /* the caller's */
	uint32_t own_pid;
	const struct pp_traced_process *processes;
	size_t process_count;
	uint64_t count, rate;
	bool uprobes_may_sleep;
	uint32_t thread_pointer_offset;		 /* in the task, if the plan reads that */
	struct pp_user_registers user_registers; /* for the stacks of kernel probes */
	bool no_time;				 /* nobody asks when a hit came */
};

/* What runs at one place: the layout's steps from `first` on that have that place. */
int pp_trace_render_place(const struct pp_trace_setup *setup, const struct pp_trace_step *first,
			  size_t count, struct pp_bpf_code_block *out, struct pp_error *err);

enum {
	/* For the places of one program together, so that a jump reaches over all of them. */
	PP_MAX_JOINED_INSNS = 24000
};

/* A whole program. With several places, the attachment's cookie is the index of the one hit. */
int pp_trace_render_program(const struct pp_trace_setup *setup,
			    const struct pp_bpf_code_block *places, size_t count,
			    struct pp_bpf_code_block *out, struct pp_error *err);

/* The raw tracepoints that keep the map of tasks; NULL past the last. */
const char *pp_follower_tracepoint(size_t index);
int pp_trace_render_follower(const struct pp_trace_setup *setup, size_t index,
			     struct pp_bpf_code_block *out, struct pp_error *err);

/* For the raw tracepoint sys_enter. It fills the map's one struct pp_task_sample from that thread.
 */
int pp_trace_render_sampler(const struct pp_trace_setup *setup, uint32_t tid, int map,
			    struct pp_bpf_code_block *out, struct pp_error *err);

#endif
