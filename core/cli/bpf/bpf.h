/* What the parts of `probeproof bpf` share. */
#ifndef PP_CLI_BPF_H
#define PP_CLI_BPF_H

#include "cli/probe/probe.h"
#include "object/object.h"
#include "render/bpf/plan.h"

struct pp_bpf_options {
	struct pp_probe_options probe; /* those that `probe` has too */
	struct pp_strings words;       /* the spec, or the one file */
	char **command;		       /* after "--"; or NULL */
	const char *output, *plan;
	const char *clang, *kbuild_dir;
	struct pp_strings clang_options;
};

int pp_cli_bpf_header(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_compile(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_plan(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err);

/* Reads the file that the command names; with `may_compile` it can also be a source. */
int pp_cli_bpf_object(const struct pp_bpf_options *options, bool may_compile,
		      struct pp_bpf_object *out, struct pp_error *err);
/* Resolves each section's spec, and warns of what was left out. `plan` starts zeroed. */
int pp_cli_bpf_resolve(struct pp_bpf_options *options, const struct pp_bpf_object *object,
		       struct pp_bpf_plan *plan, struct pp_error *err);
int pp_cli_bpf_write_plan(const struct pp_bpf_plan *plan, struct pp_error *err);
int pp_cli_bpf_read_plan(const char *path, struct pp_bpf_plan *plan, struct pp_error *err);

/* Shows another program's messages on stderr. */
void pp_cli_bpf_show(const char *lines);

#endif
