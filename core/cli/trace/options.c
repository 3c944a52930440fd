/* The arguments of `probeproof trace`. */
#include <math.h>

#include "cli/trace/trace.h"

static const char usage[] =
	"Usage: probeproof trace [OPTION]... SPEC... [-- COMMAND...]\n"
	"       probeproof trace [OPTION]... --plan FILE [-- COMMAND...]\n\n"
	"Shows values at a place in the running kernel or a program.\n"
	"  SPEC   [EVENT=]POINT [[NAME=]VALUE[:TYPE]]... [if CONDITION]\n"
	"  POINT  FUNC, FUNC%return, FUNC:LINE, FILE:LINE, FUNC:* (every line), %TRACEPOINT\n"
	"  VALUE  p->x, *p, &x, a[i], (a + b), ((struct s *)p)->x, container_of(p, struct s, m),\n"
	"         $params, $vars, $retval, $duration, @entry(VALUE), $comm, $pid, $tid, $cpu\n"
	"  TYPE   bytes[N], string[N], path, errno, be16, be32, be64, or one of 'probe'\n\n";

const char pp_trace_running_help[] =
	"Whom to trace (with neither: everything, until a signal):\n"
	"  -- COMMAND...              Run it, and trace it and its descendants until it ends\n"
	"  -p, --pid PID[,PID]...     These processes, with all their threads\n\n"
	"What to show:\n"
	"      --stack                The callers, with files and lines\n"
	"      --tally                At the end, how often each set of values came\n"
	"      --hist NAME            At the end, a histogram of that value\n"
	"      --count N              End after N hits\n"
	"      --duration SECONDS     End after that long\n"
	"      --rate N               At most N records a second for each spec; count the rest\n"
	"      --json                 JSON lines\n"
	"  -o, --output FILE          Write the hits there\n";

static const char resolving_help[] =
	"      --depth N              How deep nested values are shown (default: 4)\n"
	"      --max-bytes N          How much of a string or array is read (default: 256)\n"
	"\nResolving:\n"
	"  -n, --dry-run              Say what would be recorded; needs no root\n"
	"      --strict               Refuse instead of leaving anything out, or giving a caution\n"
	"      --save-plan FILE       Resolve here, for --plan on another machine\n"
	"      --plan FILE            Run a saved plan; needs no debug "
	"information\n" PP_CLI_INPUT_HELP
	"      --target-path PATH     The -x file's path on the target\n"
	"  -s, --source DIR           Where source files lie, for patterns and error returns\n"
	"      --no-inlines           Leave inlined instances out\n"
	"      --no-earlier           Add no probes for earlier values of optimized-out variables\n"
	"      --max-probes N         Refuse a spec with more sites\n"
	"      --returns HOW          Put %return on the kernel's return probe ('kernel'), on the\n"
	"                             return 'instructions', or on whichever is best ('auto')\n"
	"      --no-quirk NAME        Turn off a workaround for a compiler; may be repeated\n"
	"  -q, --quiet                Give no warnings\n"
	"  -v, --verbose              Tell every site and every warning\n"
	"A spec is in the file of the -x or -m before it; a lone one may also come after.\n\n"
	"Examples:\n"
	"  probeproof trace 'vfs_read file:path count' -- cat /etc/hostname\n"
	"  probeproof trace -x ./prog 'parse%return text $retval if $retval < 0' -- ./prog\n";

enum {
	OPTION_TARGET_PATH = PP_OPTION_OWN,
	OPTION_NO_INLINES,
	OPTION_NO_EARLIER,
	OPTION_NO_QUIRK,
	OPTION_MAX_PROBES,
	OPTION_RETURNS,
	OPTION_STRICT,
	OPTION_DEPTH,
	OPTION_MAX_BYTES,
	OPTION_SAVE_PLAN,
	/* Those from here on also go with a plan. */
	OPTION_PLAN,
	OPTION_JSON,
	OPTION_STACK,
	OPTION_TALLY,
	OPTION_HIST,
	OPTION_COUNT,
	OPTION_DURATION,
	OPTION_RATE,
};

static const struct option names[] = {
	PP_CLI_INPUT_NAMES,
	{ "target-path", required_argument, NULL, OPTION_TARGET_PATH },
	{ "source", required_argument, NULL, 's' },
	{ "no-inlines", no_argument, NULL, OPTION_NO_INLINES },
	{ "no-earlier", no_argument, NULL, OPTION_NO_EARLIER },
	{ "no-quirk", required_argument, NULL, OPTION_NO_QUIRK },
	{ "max-probes", required_argument, NULL, OPTION_MAX_PROBES },
	{ "returns", required_argument, NULL, OPTION_RETURNS },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "depth", required_argument, NULL, OPTION_DEPTH },
	{ "max-bytes", required_argument, NULL, OPTION_MAX_BYTES },
	{ "save-plan", required_argument, NULL, OPTION_SAVE_PLAN },
	{ "plan", required_argument, NULL, OPTION_PLAN },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "stack", no_argument, NULL, OPTION_STACK },
	{ "tally", no_argument, NULL, OPTION_TALLY },
	{ "hist", required_argument, NULL, OPTION_HIST },
	{ "count", required_argument, NULL, OPTION_COUNT },
	{ "duration", required_argument, NULL, OPTION_DURATION },
	{ "rate", required_argument, NULL, OPTION_RATE },
	{ "pid", required_argument, NULL, 'p' },
	{ "output", required_argument, NULL, 'o' },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "verbose", no_argument, NULL, 'v' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

void pp_trace_print_help(void)
{
	printf("%s%s%s", usage, pp_trace_running_help, resolving_help);
}

static int take_pids(struct pp_pids *pids, const char *value, struct pp_error *err)
{
	PP_AUTO_FREE char *list = strdup(value);
	uint64_t pid;

	if (!list)
		return pp_fail_no_memory(err);
	for (char *rest = list; rest;)
		if (pp_cli_number("-p", strsep(&rest, ","), 1, INT32_MAX, &pid, err) ||
		    pp_vec_push(pids, (uint32_t)pid, err))
			return -1;
	return 0;
}

static int take_seconds(const char *value, double *out, struct pp_error *err)
{
	char *end;

	*out = strtod(value, &end);
	if (*end || !isfinite(*out) || *out <= 0 || *out > INT32_MAX)
		return pp_fail(err, PP_USAGE,
			       "--duration takes a number of seconds above 0, not '%s'", value);
	return 0;
}

static bool *flag_of(struct pp_trace_command *out, int option)
{
	switch (option) {
	case OPTION_NO_INLINES:
		return &out->probe.no_inlines;
	case OPTION_NO_EARLIER:
		return &out->no_earlier;
	case OPTION_STRICT:
		return &out->probe.strict;
	case OPTION_JSON:
		return &out->probe.json;
	case OPTION_STACK:
		return &out->trace.stack;
	case OPTION_TALLY:
		return &out->trace.tally;
	case 'n':
		return &out->probe.dry_run;
	case 'q':
		return &out->probe.quiet;
	case 'v':
		return &out->probe.verbose;
	case 'h':
		return &out->wants_help;
	default:
		return NULL;
	}
}

static const char **text_of(struct pp_trace_command *out, int option)
{
	switch (option) {
	case OPTION_TARGET_PATH:
		return &out->probe.target_path;
	case 's':
		return &out->probe.source_dir;
	case OPTION_SAVE_PLAN:
		return &out->saved_plan_path;
	case OPTION_PLAN:
		return &out->plan_path;
	case OPTION_HIST:
		return &out->trace.histogram;
	case 'o':
		return &out->output;
	default:
		return NULL;
	}
}

static int take(struct pp_trace_command *out, int option, const char *value, struct pp_error *err)
{
	struct pp_probe_options *probe = &out->probe;
	const char **text = text_of(out, option);
	bool *flag = flag_of(out, option);

	if (flag)
		*flag = true;
	if (text)
		*text = value;
	if (flag || text)
		return 0;
	switch (option) {
	case PP_OPTION_WORD:
		return pp_vec_push(&probe->operands,
				   ((struct pp_probe_operand){ value, probe->inputs.exec,
							       probe->inputs.module }),
				   err);
	case OPTION_NO_QUIRK:
		return pp_cli_list_add(&probe->no_quirks, value, err);
	case OPTION_MAX_PROBES:
		return pp_cli_number("--max-probes", value, 1, INT32_MAX, &probe->max_probes, err);
	case OPTION_RETURNS:
		return pp_cli_take_returns(&probe->returns, value, err);
	case OPTION_DEPTH:
		return pp_cli_number("--depth", value, 1, PP_TRACE_MAX_DEPTH, &out->depth, err);
	case OPTION_MAX_BYTES:
		return pp_cli_number("--max-bytes", value, 1, PP_TRACE_MAX_BYTES, &out->max_bytes,
				     err);
	case OPTION_COUNT:
		return pp_cli_number("--count", value, 1, INT64_MAX, &out->trace.count, err);
	case OPTION_RATE:
		return pp_cli_number("--rate", value, 1, INT32_MAX, &out->trace.rate, err);
	case OPTION_DURATION:
		return take_seconds(value, &out->seconds, err);
	case 'p':
		return take_pids(&out->pids, value, err);
	default:
		return pp_cli_inputs_take(&probe->inputs, option, value, err);
	}
}

/* Those that find debug files still serve the names of frames. */
static bool goes_with_plan(int option)
{
	return option >= OPTION_PLAN || option == PP_OPTION_SYMFS ||
	       option == PP_OPTION_MAX_DEBUG_SIZE ||
	       (option > PP_OPTION_WORD && option < PP_OPTION_KALLSYMS && strchr("poqvhk", option));
}

/* As in perf, a lone -x or -m may also follow its specs. */
static void apply_lone_file(struct pp_probe_options *probe)
{
	PP_EACH(operand, &probe->operands)
		if (operand->exec || operand->module)
			return;
	PP_EACH(operand, &probe->operands) {
		operand->exec = probe->inputs.exec;
		operand->module = probe->inputs.module;
	}
}

static int check(const struct pp_trace_command *out, int resolving, struct pp_error *err)
{
	const struct pp_probe_options *probe = &out->probe;

	if (out->needs_plan && !out->plan_path)
		return pp_fail(
			err, PP_USAGE,
			"this program needs --plan FILE, from 'probeproof trace --save-plan'");
	if (out->plan_path && resolving == PP_OPTION_WORD)
		return pp_fail(err, PP_USAGE, "--plan takes no spec; a command goes after --");
	if (out->plan_path && resolving)
		return pp_fail(err, PP_USAGE, "--plan resolves nothing, so it takes no --%s",
			       pp_cli_long_name(names, resolving));
	if (!out->plan_path && !probe->operands.count)
		return pp_fail(err, PP_USAGE,
			       "'trace' needs a spec; see 'probeproof trace --help'");
	if (out->trace.tally && out->trace.histogram)
		return pp_fail(err, PP_USAGE, "give --tally or --hist, not both");
	if (out->trace.stack && out->trace.histogram)
		return pp_fail(err, PP_USAGE, "a histogram has no stacks; --tally counts by them");
	if (probe->target_path && !probe->inputs.exec)
		return pp_fail(err, PP_USAGE, "--target-path needs -x");
	if (probe->target_path && !probe->dry_run && !out->saved_plan_path)
		return pp_fail(err, PP_USAGE,
			       "--target-path is for another machine; give --save-plan or -n");
	return 0;
}

int pp_trace_command_parse(int argc, char **argv, struct pp_trace_command *out,
			   struct pp_error *err)
{
	struct pp_cli_options reader = { .argc = argc,
					 .argv = argv,
					 .letters = PP_CLI_INPUT_LETTERS "s:p:o:nqvh",
					 .names = names };
	int resolving = 0; /* an option that a plan has no use for */

	for (int option; (option = pp_cli_next_option(&reader, err)) != PP_OPTION_END;) {
		if (option == PP_OPTION_ERROR)
			return -1;
		if (reader.only_words) {
			out->command = argv + optind - 1;
			break;
		}
		if (take(out, option, reader.value, err))
			return -1;
		if (!goes_with_plan(option))
			resolving = option;
	}
	apply_lone_file(&out->probe);
	return out->wants_help ? 0 : check(out, resolving, err);
}

void pp_trace_command_fini(struct pp_trace_command *command)
{
	pp_vec_fini(&command->probe.operands);
	pp_vec_fini(&command->probe.no_quirks);
	pp_vec_fini(&command->pids);
}
