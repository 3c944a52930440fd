/* Attaching loaded programs through perf_event_open. Closing a descriptor removes its probe. */
#ifndef PP_LIVE_BPF_ATTACH_H
#define PP_LIVE_BPF_ATTACH_H

#include "render/bpf/plan.h"

/* Start with `kallsyms` NULL: it is read on first use, and the caller closes it. */
struct pp_bpf_kernel {
	struct pp_image *kallsyms;
};

/* Where an anchor is in the running kernel. */
int pp_bpf_kernel_address(struct pp_bpf_kernel *kernel, const struct pp_arch *arch,
			  const struct pp_anchor *anchor, uint64_t *out, struct pp_error *err);

/* Gives the probe's descriptor, which keeps the program loaded. */
int pp_bpf_attach_site(struct pp_bpf_kernel *kernel, const struct pp_bpf_probe *probe,
		       const struct pp_bpf_site *site, int program, int *out, struct pp_error *err);
/* What the kernel has counted for such a descriptor: only for kprobes, and from Linux 6.7. */
uint64_t pp_bpf_missed_hits(int probe);

#endif
