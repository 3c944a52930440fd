#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/probe/options.h"

enum {
	OPTION_BOOTCONFIG = PP_OPTION_OWN,
	OPTION_CACHE,
	OPTION_DEMANGLE,
	OPTION_DEMANGLE_KERNEL,
	OPTION_EXTERNS,
	OPTION_FILTER,
	OPTION_JSON,
	OPTION_MAX_PROBES,
	OPTION_NO_DEMANGLE,
	OPTION_NO_DEMANGLE_KERNEL,
	OPTION_NO_INLINES,
	OPTION_NO_QUIRK,
	OPTION_RANGE,
	OPTION_RETURNS,
	OPTION_STRICT,
	OPTION_TARGET_NS,
	OPTION_TARGET_PATH,
};

static const struct option names[] = {
	{ "add", required_argument, NULL, 'a' },
	{ "definition", required_argument, NULL, 'D' },
	{ "del", required_argument, NULL, 'd' },
	{ "list", optional_argument, NULL, 'l' },
	{ "line", required_argument, NULL, 'L' },
	{ "vars", required_argument, NULL, 'V' },
	{ "funcs", optional_argument, NULL, 'F' },
	{ "help", no_argument, NULL, 'h' },
	PP_CLI_INPUT_NAMES,
	{ "bootconfig", no_argument, NULL, OPTION_BOOTCONFIG },
	{ "cache", no_argument, NULL, OPTION_CACHE },
	{ "demangle", no_argument, NULL, OPTION_DEMANGLE },
	{ "demangle-kernel", no_argument, NULL, OPTION_DEMANGLE_KERNEL },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "externs", no_argument, NULL, OPTION_EXTERNS },
	{ "filter", required_argument, NULL, OPTION_FILTER },
	{ "force", no_argument, NULL, 'f' },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "max-probes", required_argument, NULL, OPTION_MAX_PROBES },
	{ "no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE },
	{ "no-demangle-kernel", no_argument, NULL, OPTION_NO_DEMANGLE_KERNEL },
	{ "no-inlines", no_argument, NULL, OPTION_NO_INLINES },
	{ "no-quirk", required_argument, NULL, OPTION_NO_QUIRK },
	{ "quiet", no_argument, NULL, 'q' },
	{ "range", no_argument, NULL, OPTION_RANGE },
	{ "returns", required_argument, NULL, OPTION_RETURNS },
	{ "source", required_argument, NULL, 's' },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "target-ns", required_argument, NULL, OPTION_TARGET_NS },
	{ "target-path", required_argument, NULL, OPTION_TARGET_PATH },
	{ "verbose", no_argument, NULL, 'v' },
	{ 0 },
};

void pp_probe_print_help(void)
{
	// clang-format off
	puts("Usage: probeproof probe [OPTION]... COMMAND\n"
	     "       probeproof probe [OPTION]... [/PATH] SPEC\n"
	     "\n"
	     "Commands:\n"
	     "  -a, --add SPEC             Add an event to the running kernel; so does a bare SPEC\n"
	     "  -D, --definition SPEC      Print the tracefs definition instead\n"
	     "  -d, --del FILTER           Delete events\n"
	     "  -l, --list [FILTER]        List events\n"
	     "  -L, --line RANGE           Show the source lines that can be probed\n"
	     "  -V, --vars POINT           Show the variables that can be fetched\n"
	     "  -F, --funcs [FILTER]       Show the functions (default: !_*)\n"
	     "\n"
	     "What is probed (-x and -m hold for the specs after them; default: the running kernel):\n"
	     PP_CLI_INPUT_HELP
	     "      --target-ns PID        Find the -x file in this process's mount namespace\n"
	     "      --target-path PATH     The -x file's path on the target\n"
	     "  -s, --source DIR           The source tree\n"
	     "\n"
	     "Options:\n"
	     "  -f, --force                Number an event whose name is in use\n"
	     "  -n, --dry-run              Change nothing in the kernel\n"
	     "      --no-inlines           Leave inlined instances out\n"
	     "      --max-probes N         Refuse a spec with more than N sites\n"
	     "      --returns HOW          Put %return on the kernel's return probe ('kernel'), on the\n"
	     "                             return 'instructions', or on whichever is safe ('auto')\n"
	     "      --strict               Refuse instead of leaving anything out, or giving a caution\n"
	     "      --no-quirk NAME        Turn off a workaround for a compiler; may be repeated\n"
	     "      --json                 Answer in JSON\n"
	     "      --bootconfig           With -D: print kprobes in bootconfig's format\n"
	     "      --externs              With -V: also show global variables\n"
	     "      --range                With -V: show all variables, and where each is live\n"
	     "      --filter FILTER        With -V or -F: show only these names\n"
	     "      --[no-]demangle        Demangle a program's names (default: on)\n"
	     "      --[no-]demangle-kernel Demangle a kernel's names (default: off)\n"
	     "  -q, --quiet                Print no warnings or progress\n"
	     "  -v, --verbose              Explain each site; with -F, show C++ signatures\n"
	     "  -h, --help                 Show this text\n"
	     "\n"
	     "SPEC    [[GROUP:]EVENT=]POINT [[NAME=]VALUE[:TYPE][@user]]...\n"
	     "POINT   [MODULE:]FUNC[@FILE][:LINE|+OFFSET|%return|;PATTERN], FILE:LINE,\n"
	     "        FILE;PATTERN, 0xADDRESS[%return] or %[sdt_PROVIDER:]MARKER\n"
	     "VALUE   VARIABLE with ->MEMBER, .MEMBER and [N]; $params, $vars, $retval; or\n"
	     "        tracefs's own syntax, such as %di or +8(%si)\n"
	     "RANGE   FUNC[@FILE] or FILE, then [:LINE[+COUNT|-LAST]]\n"
	     "FILTER  Globs joined by !, &, | and parentheses\n"
	     "\n"
	     "Examples:\n"
	     "  probeproof probe -k vmlinux -D 'vfs_read file->f_pos count'\n"
	     "  probeproof probe -x ./prog -L parse\n"
	     "  probeproof probe -x ./prog -V parse:4\n"
	     "  probeproof probe -x ./prog -a 'parse:4 text:string' -a 'parse%return $retval'\n"
	     "  probeproof probe -d 'probe_prog:*'");
	// clang-format on
}

struct parse {
	struct pp_cli_options reader;
	struct pp_probe_options *out;
	struct pp_strings words;
	unsigned target_count;
	bool last_target_used;
	struct pp_error *err;
};

static int set_action(struct parse *p, enum pp_probe_action action)
{
	if (p->out->action && p->out->action != action)
		return pp_fail(p->err, PP_USAGE, "--%s cannot be used with --%s",
			       pp_cli_long_name(names, action),
			       pp_cli_long_name(names, p->out->action));
	p->out->action = action;
	return 0;
}

static int add_operand(struct parse *p, const char *text)
{
	struct pp_probe_operand operand = { text, p->out->inputs.exec, p->out->inputs.module };

	p->last_target_used = true;
	return pp_vec_push(&p->out->operands, operand, p->err);
}

/* Puts `separator` and `text` after what *joined holds. */
static int join(struct parse *p, const char **joined, char separator, const char *text)
{
	if (!text)
		return 0;
	*joined = *joined ? pp_arena_printf(&p->out->arena, "%s%c%s", *joined, separator, text)
			  : text;
	return *joined ? 0 : pp_fail_no_memory(p->err);
}

static void set_target(struct parse *p, int option, const char *value)
{
	pp_cli_inputs_take(&p->out->inputs, option, value, p->err);
	p->target_count++;
	p->last_target_used = false;
}

/* False if the option is not a plain switch. */
static bool take_switch(struct pp_probe_options *out, int option)
{
	const struct {
		int option;
		bool *flag, value;
	} switches[] = {
		{ 'f', &out->force, true },
		{ 'n', &out->dry_run, true },
		{ 'q', &out->quiet, true },
		{ 'v', &out->verbose, true },
		{ OPTION_BOOTCONFIG, &out->bootconfig, true },
		{ OPTION_DEMANGLE, &out->no_demangle, false },
		{ OPTION_NO_DEMANGLE, &out->no_demangle, true },
		{ OPTION_DEMANGLE_KERNEL, &out->demangle_kernel, true },
		{ OPTION_NO_DEMANGLE_KERNEL, &out->demangle_kernel, false },
		{ OPTION_EXTERNS, &out->externs, true },
		{ OPTION_JSON, &out->json, true },
		{ OPTION_NO_INLINES, &out->no_inlines, true },
		{ OPTION_RANGE, &out->ranges, true },
		{ OPTION_STRICT, &out->strict, true },
	};

	for (size_t i = 0; i < PP_COUNT(switches); i++) {
		if (switches[i].option == option) {
			*switches[i].flag = switches[i].value;
			return true;
		}
	}
	return false;
}

static int take_option(struct parse *p, int option)
{
	struct pp_probe_options *out = p->out;
	const char *value = p->reader.value;
	uint64_t pid;

	switch (option) {
	case 'a':
	case 'D':
	case 'L':
	case 'V':
		return set_action(p, option) ? -1 : add_operand(p, value);
	case 'l':
	case 'F':
	case 'd':
		value = pp_cli_optional_value(&p->reader);
		return set_action(p, option) ? -1 : join(p, &out->filter, '|', value);
	case OPTION_FILTER:
		return join(p, &out->filter, '|', value);
	case 'x':
	case 'm':
		set_target(p, option, value);
		return 0;
	case 's':
		out->source_dir = value;
		return 0;
	case OPTION_TARGET_PATH:
		out->target_path = value;
		return 0;
	case OPTION_TARGET_NS:
		if (pp_cli_number("--target-ns", value, 1, INT32_MAX, &pid, p->err))
			return -1;
		out->inputs.session.namespace_pid = (uint32_t)pid;
		return 0;
	case OPTION_NO_QUIRK:
		return pp_cli_list_add(&out->no_quirks, value, p->err);
	case OPTION_MAX_PROBES:
		return pp_cli_number("--max-probes", value, 1, INT32_MAX, &out->max_probes, p->err);
	case OPTION_RETURNS:
		return pp_cli_take_returns(&out->returns, value, p->err);
	case OPTION_CACHE:
		return pp_fail(p->err, PP_USAGE,
			       "--cache is not supported: SDT markers need no cache, and -D prints "
			       "definitions that can be saved");
	case PP_OPTION_WORD:
		return pp_vec_push(&p->words, value, p->err);
	default:
		return take_switch(out, option)
			       ? 0
			       : pp_cli_inputs_take(&out->inputs, option, value, p->err);
	}
}

static bool has_module_suffix(const char *path)
{
	return !fnmatch("*.ko?(.gz|.xz|.zst)", path, FNM_EXTMATCH);
}

/* Bare words are one spec to add, after the path of its target if none was given. */
static int take_words(struct parse *p)
{
	const char *spec = NULL;
	size_t first = 0;

	if (!p->words.count)
		return 0;

	const char *word = p->words.items[0];

	if (!p->target_count && word[0] == '/' && (!strpbrk(word, ":;") || !access(word, F_OK)))
		set_target(p, has_module_suffix(word) ? 'm' : 'x', p->words.items[first++]);
	if (first == p->words.count)
		return 0;
	if (p->out->action && p->out->action != PP_ACTION_ADD) {
		const char *last = p->words.items[p->words.count - 1];

		return pp_cli_check_not_pasted(last, strlen(last), p->err)
			       ?: pp_fail(p->err, PP_USAGE,
					  "unexpected '%s' with --%s; put quotes around a value "
					  "with spaces",
					  p->words.items[first],
					  pp_cli_long_name(names, p->out->action));
	}
	for (size_t i = first; i < p->words.count; i++)
		if (join(p, &spec, ' ', p->words.items[i]))
			return -1;
	p->out->action = PP_ACTION_ADD;
	return add_operand(p, spec);
}

/* A target after every spec is for all of them, if there is no other that they could mean. */
static int place_last_target(struct parse *p)
{
	const struct pp_cli_inputs *inputs = &p->out->inputs;

	if (!p->target_count || p->last_target_used || !p->out->operands.count)
		return 0;
	if (p->target_count > 1)
		return pp_fail(
			p->err, PP_USAGE,
			"no spec follows %s; with several targets, each goes before its specs",
			inputs->exec ? inputs->exec : inputs->module);
	PP_EACH(operand, &p->out->operands) {
		operand->exec = inputs->exec;
		operand->module = inputs->module;
	}
	return 0;
}

static bool has_one_program(const struct pp_probe_options *options)
{
	const char *program = NULL;

	PP_EACH(operand, &options->operands) {
		if (operand->exec && program && strcmp(operand->exec, program))
			return false;
		if (operand->exec)
			program = operand->exec;
	}
	return program || options->inputs.exec;
}

/* What is wrong with the options taken together, or NULL. */
static const char *conflict(const struct pp_probe_options *options)
{
	enum pp_probe_action action = options->action;

	if (!action)
		return "no spec or command given; see 'probeproof probe --help'";
	if (options->quiet && options->verbose)
		return "-q cannot be used with -v";
	if (action == PP_ACTION_LIST && options->inputs.exec)
		return "--list cannot be used with -x; filter by group, as in -l 'probe_libc:*'";
	if (options->bootconfig && (action != PP_ACTION_DEFINE || options->json))
		return "--bootconfig needs -D, and cannot be used with --json";
	if (options->target_path && !has_one_program(options))
		return "--target-path needs exactly one -x";
	if (options->target_path && options->target_path[0] != '/')
		return "--target-path must be absolute";
	return NULL;
}

static int parse_all(struct parse *p)
{
	int option;

	while ((option = pp_cli_next_option(&p->reader, p->err)) != PP_OPTION_END) {
		if (option == 'h') {
			p->out->action = PP_ACTION_HELP;
			return 0;
		}
		if (take_option(p, option))
			return -1;
	}
	if (take_words(p) || place_last_target(p))
		return -1;

	const char *problem = conflict(p->out);

	return problem ? pp_fail(p->err, PP_USAGE, "%s", problem) : 0;
}

int pp_probe_options_parse(int argc, char **argv, struct pp_probe_options *out,
			   struct pp_error *err)
{
	struct parse p = {
		.reader = { .argc = argc,
			    .argv = argv,
			    .letters = "a:D:d:l::L:V:F::hfnqvs:" PP_CLI_INPUT_LETTERS,
			    .names = names },
		.out = out,
		.err = err,
	};
	int result = parse_all(&p);

	pp_vec_fini(&p.words);
	return result;
}

void pp_probe_options_fini(struct pp_probe_options *options)
{
	pp_vec_fini(&options->operands);
	pp_vec_fini(&options->no_quirks);
	pp_arena_fini(&options->arena);
}
