/* The bpf system call, as far as a trace needs it. It needs no libbpf, which a board may lack. */
#ifndef PP_LIVE_TRACE_SYSCALLS_H
#define PP_LIVE_TRACE_SYSCALLS_H

#include "live/bpf/attach.h"

/* From the kernel's linux/bpf.h, which may be older here than on the target. */
enum {
	PP_BPF_RING_MAP = 27,
	PP_BPF_KPROBE_MULTI = 42,
	PP_BPF_UPROBE_MULTI = 48,
};

struct pp_map_shape {
	uint32_t type, key_size, value_size, entries, flags;
};

int pp_create_map(const char *name, struct pp_map_shape shape, int *out, struct pp_error *err);
/* `key` is NULL for the first. False past the last. */
bool pp_next_map_entry(int map, const void *key, void *next_key, void *value);

struct pp_program_kind {
	uint32_t type, attach_type;
	bool may_sleep;
};

/* `kernel` tells the addresses of symbols. */
int pp_load_program(struct pp_bpf_kernel *kernel, const struct pp_arch *arch,
		    struct pp_program_kind kind, const struct pp_bpf_code_block *code, int *out,
		    struct pp_error *err);
/* The runs that the kernel left out, since another program was running on that CPU. */
uint64_t pp_program_misses(int program);

/* These give a descriptor, or -1 with errno set. Each site's cookie is its index. */

int pp_attach_tracepoint(int program, const char *name);

struct pp_uprobe_sites {
	const char *path;
	const unsigned long *offsets, *semaphores;
	uint32_t count;
	bool is_return;
	int32_t pid; /* 0 for all */
};

int pp_link_uprobes(int program, const struct pp_uprobe_sites *sites);
int pp_link_kprobes(int program, const unsigned long *addresses, uint32_t count);

/* What the kernel offers, found by trying. */
struct pp_bpf_features {
	bool uprobes_may_sleep;
	bool links_uprobes;
	bool links_one_process; /* at first, such a link saw only one thread */
};

struct pp_bpf_features pp_try_bpf_features(void);

#endif
