/* What the parts of `probeproof trace` share. */
#ifndef PP_CLI_TRACE_H
#define PP_CLI_TRACE_H

#include "cli/probe/probe.h"

PP_VEC(pp_pids, uint32_t);

struct pp_trace_command {
	struct pp_probe_options probe; /* those that `probe` has too, with the specs */
	struct pp_trace_options trace; /* without `pids` */
	struct pp_pids pids;
	char **command; /* after "--"; or NULL */
	double seconds; /* 0 for no limit */
	uint64_t depth, max_bytes;
	const char *output, *plan_path, *saved_plan_path;
	bool no_earlier, wants_help;
	bool needs_plan; /* set before parsing, by a program that cannot resolve */
};

/* options.c */

/* `out` starts zeroed, and needs pp_trace_command_fini even after a failure. */
int pp_trace_command_parse(int argc, char **argv, struct pp_trace_command *out,
			   struct pp_error *err);
void pp_trace_command_fini(struct pp_trace_command *command);
void pp_trace_print_help(void);
/* The part of it that goes with a plan. */
extern const char pp_trace_running_help[];

/* run.c */

int pp_cli_run_trace(const struct pp_trace_command *command, const struct pp_trace_plan *plan,
		     struct pp_error *err);

/* text.c: these append whole lines, with traced text escaped. */

void pp_add_hit_text(struct pp_text *out, const struct pp_hit *hit);
/* A part of a line. */
void pp_add_datum_text(struct pp_text *out, const struct pp_datum *datum);
void pp_add_escaped(struct pp_text *out, const char *text, size_t size);

/* histogram.c */

PP_VEC(pp_buckets, struct pp_hit);

/* `buckets` are in the order that pp_trace_read gave them. */
int pp_add_histograms(struct pp_text *out, const struct pp_trace_command *command,
		      const struct pp_buckets *buckets, struct pp_error *err);

#endif
