/* The copies of a program in the running kernel: one for each site, behind that site's prologue. */
#ifndef PP_LIVE_BPF_COPIES_H
#define PP_LIVE_BPF_COPIES_H

#include "live/bpf/attach.h"

struct bpf_insn;
struct bpf_prog_load_opts;
struct bpf_program;

enum {
	/* The most that Linux 5.10 is sure to take. Pages that stay untouched cost nothing. */
	PP_BPF_LOG_SIZE = UINT32_MAX >> 8
};

struct pp_bpf_copy {
	const struct pp_bpf_probe *probe;
	const struct pp_bpf_site *site;
	bool is_return;
	int fd; /* the program's, and then its probe's */
};

PP_VEC(pp_bpf_copy_list, struct pp_bpf_copy);

/* A zeroed one is empty. */
struct pp_bpf_copies {
	struct pp_bpf_copy_list loaded;
	struct pp_bpf_kernel kernel;
};

struct pp_bpf_loader {
	struct pp_bpf_copies *copies;
	const char *license;
	char *log; /* PP_BPF_LOG_SIZE zeroed bytes, for the verifier */
	struct pp_error *err;
};

/* `program` and `options` are as libbpf has them just before it loads. `probe` is borrowed. */
int pp_bpf_copies_load(const struct pp_bpf_loader *loader, const struct bpf_program *program,
		       const struct bpf_prog_load_opts *options, const struct pp_bpf_probe *probe);
int pp_bpf_copies_attach(struct pp_bpf_copies *copies, struct pp_error *err);
void pp_bpf_copies_fini(struct pp_bpf_copies *copies);

/* Fills the loader's error after bpf(2) or libbpf failed with the errno `cause`, and gives -1. */
int pp_bpf_explain_load(const struct pp_bpf_loader *loader, int cause);
bool pp_bpf_calls(const struct bpf_insn *insn, int helper);

#endif
