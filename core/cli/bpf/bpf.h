/* What the parts of `probeproof bpf` share. */
#ifndef PP_CLI_BPF_H
#define PP_CLI_BPF_H

#include "cli/probe/probe.h"

struct pp_bpf_options {
	struct pp_probe_options probe; /* those that `probe` has too */
	struct pp_strings words;       /* the spec, or the one file */
	char **command;		       /* after "--"; or NULL */
	const char *output, *plan_path;
	const char *clang, *kbuild_dir;
	struct pp_strings clang_options; /* with NULL after the last */

	/* What the subcommand has made of them. */
	struct pp_bpf_object *object;
	struct pp_bpf_plan *plan;
};

int pp_cli_bpf_header(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_compile(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_plan(struct pp_bpf_options *options, struct pp_error *err);
int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err);

/* Makes the object from the source that the command names. */
int pp_cli_bpf_build(struct pp_bpf_options *options, struct pp_error *err);
/* Makes the plan for the object, and warns of what was left out. */
int pp_cli_bpf_resolve(struct pp_bpf_options *options, struct pp_error *err);

/* Shows another program's messages, which may be NULL, on stderr. */
void pp_cli_bpf_show(const char *lines);

#endif
