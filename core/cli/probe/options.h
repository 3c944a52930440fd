/* The arguments of `probeproof probe`. */
#ifndef PP_CLI_PROBE_OPTIONS_H
#define PP_CLI_PROBE_OPTIONS_H

#include "base/arena.h"
#include "base/vec.h"
#include "cli/inputs.h"

/* Each is its option's letter. */
enum pp_probe_action {
	PP_ACTION_NONE,
	PP_ACTION_ADD = 'a',
	PP_ACTION_DEFINE = 'D',
	PP_ACTION_DELETE = 'd',
	PP_ACTION_LIST = 'l',
	PP_ACTION_LINES = 'L',
	PP_ACTION_VARIABLES = 'V',
	PP_ACTION_FUNCTIONS = 'F',
	PP_ACTION_HELP = 'h',
};

/* The value of -a, -D, -L or -V, with the -x or -m that it is for. */
struct pp_probe_operand {
	const char *text;
	const char *exec, *module;
};

PP_VEC(pp_probe_operands, struct pp_probe_operand);

struct pp_probe_options {
	enum pp_probe_action action;
	struct pp_probe_operands operands;
	struct pp_cli_inputs inputs; /* with the last -x or -m */
	const char *filter;	     /* all that were given, joined by '|'; or NULL */
	const char *source_dir, *target_path;
	struct pp_strings no_quirks;
	uint64_t max_probes;
	enum pp_purpose purpose;
	enum pp_returns returns;
	bool json, strict, bootconfig;
	bool force, dry_run, no_inlines;
	bool externs, ranges;
	bool no_demangle, demangle_kernel;
	bool quiet, verbose;
	struct pp_arena arena;
};

/* `out` starts zeroed, and needs pp_probe_options_fini even after a failure. */
int pp_probe_options_parse(int argc, char **argv, struct pp_probe_options *out,
			   struct pp_error *err);
void pp_probe_options_fini(struct pp_probe_options *options);
void pp_probe_print_help(void);

#endif
