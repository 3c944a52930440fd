/* The arguments of `probeproof bpf`. */
#include "cli/bpf/bpf.h"

#include "cli/commands.h"
#include "cli/print.h"

static const char help[] =
	"Usage: probeproof bpf run [OPTION]... SOURCE|OBJECT [-- COMMAND...]\n"
	"       probeproof bpf compile [OPTION]... SOURCE\n"
	"       probeproof bpf plan [OPTION]... OBJECT\n"
	"       probeproof bpf header [OPTION]... SPEC\n\n"
	"BPF programs that take variables as arguments:\n"
	"  SEC(\"exec=/path/prog;seen=prog.c:40 box->small x y\")\n"
	"  int seen(void *ctx, int err, long small, long x, long y) { ... }\n\n"
	"  run      Load and attach them, and show what they print until COMMAND ends or a\n"
	"           signal comes\n"
	"  compile  Compile them with clang\n"
	"  plan     Print their sites and prologues as JSON, for 'run --plan' on another machine\n"
	"  header   Print a C struct and a fetch function for a spec with any number of values\n\n"
	"What is probed (run, plan, header):\n" PP_CLI_INPUT_HELP
	"      --target-path PATH     The -x file's path on the target (not for run)\n"
	"  -s, --source DIR           Where source files lie, for patterns\n"
	"      --no-inlines           Leave inlined instances out\n"
	"      --max-probes N         Refuse a spec with more sites\n"
	"      --returns HOW          Put %return on the kernel's return probe ('kernel'), on the\n"
	"                             return 'instructions', or on whichever is safe ('auto')\n"
	"      --strict               Refuse instead of leaving anything out, or giving a caution\n"
	"      --no-quirk NAME        Turn off a workaround for a compiler; may be repeated\n"
	"For run and plan, -x and -m stand in for each exec= and module= of the same name.\n\n"
	"Compiling (compile, run):\n"
	"      --arch ARCH            Compile for it; else for --kbuild-dir, else for this "
	"machine\n"
	"      --clang PATH           The compiler\n"
	"      --clang-opt WORD       One more argument for it; may be repeated\n"
	"      --kbuild-dir DIR       A kernel's headers, such as /lib/modules/RELEASE/build\n\n"
	"Others:\n"
	"  -o, --output FILE          compile: the object; by default NAME.o for NAME.c\n"
	"      --plan FILE            run: take the sites from this plan, and resolve nothing\n"
	"      --json                 header, plan: results and errors as JSON\n\n"
	"Example:\n"
	"  probeproof bpf run seen.bpf.c -- /path/prog\n";

enum {
	OPTION_TARGET_PATH = PP_OPTION_OWN,
	OPTION_NO_INLINES,
	OPTION_NO_QUIRK,
	OPTION_MAX_PROBES,
	OPTION_RETURNS,
	OPTION_STRICT,
	OPTION_JSON,
	OPTION_CLANG,
	OPTION_CLANG_OPTION,
	OPTION_KBUILD_DIR,
	OPTION_PLAN,
};

static const struct option names[] = {
	PP_CLI_INPUT_NAMES,
	{ "target-path", required_argument, NULL, OPTION_TARGET_PATH },
	{ "source", required_argument, NULL, 's' },
	{ "no-inlines", no_argument, NULL, OPTION_NO_INLINES },
	{ "no-quirk", required_argument, NULL, OPTION_NO_QUIRK },
	{ "max-probes", required_argument, NULL, OPTION_MAX_PROBES },
	{ "returns", required_argument, NULL, OPTION_RETURNS },
	{ "strict", no_argument, NULL, OPTION_STRICT },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "clang", required_argument, NULL, OPTION_CLANG },
	{ "clang-opt", required_argument, NULL, OPTION_CLANG_OPTION },
	{ "kbuild-dir", required_argument, NULL, OPTION_KBUILD_DIR },
	{ "output", required_argument, NULL, 'o' },
	{ "plan", required_argument, NULL, OPTION_PLAN },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

enum action {
	HEADER = 1 << 0,
	COMPILE = 1 << 1,
	PLAN = 1 << 2,
	RUN = 1 << 3,
};

static const struct subcommand {
	const char *name;
	enum action action;
	const char *operand;
	int (*run)(struct pp_bpf_options *options, struct pp_error *err);
} subcommands[] = {
	{ "header", HEADER, "spec", pp_cli_bpf_header },
	{ "compile", COMPILE, "source file", pp_cli_bpf_compile },
	{ "plan", PLAN, "object file", pp_cli_bpf_plan },
	{ "run", RUN, "source or object file", pp_cli_bpf_run },
};

static unsigned actions_that_take(int option)
{
	switch (option) {
	case PP_OPTION_WORD:
	case PP_OPTION_ARCH:
		return HEADER | COMPILE | PLAN | RUN;
	case OPTION_CLANG:
	case OPTION_CLANG_OPTION:
	case OPTION_KBUILD_DIR:
		return COMPILE | RUN;
	case OPTION_TARGET_PATH:
	case OPTION_JSON:
		return HEADER | PLAN;
	case 'o':
		return COMPILE;
	case OPTION_PLAN:
		return RUN;
	default:
		return HEADER | PLAN | RUN;
	}
}

static int take(struct pp_bpf_options *options, int option, const char *value, struct pp_error *err)
{
	struct pp_probe_options *probe = &options->probe;

	switch (option) {
	case PP_OPTION_WORD:
		return pp_vec_push(&options->words, value, err);
	case OPTION_CLANG_OPTION:
		return pp_cli_list_add(&options->clang_options, value, err);
	case OPTION_NO_QUIRK:
		return pp_cli_list_add(&probe->no_quirks, value, err);
	case OPTION_MAX_PROBES:
		return pp_cli_number("--max-probes", value, 1, INT32_MAX, &probe->max_probes, err);
	case OPTION_RETURNS:
		return pp_cli_take_returns(&probe->returns, value, err);
	case OPTION_TARGET_PATH:
		probe->target_path = value;
		break;
	case 's':
		probe->source_dir = value;
		break;
	case OPTION_NO_INLINES:
		probe->no_inlines = true;
		break;
	case OPTION_STRICT:
		probe->strict = true;
		break;
	case OPTION_JSON:
		probe->json = true;
		break;
	case OPTION_CLANG:
		options->clang = value;
		break;
	case OPTION_KBUILD_DIR:
		options->kbuild_dir = value;
		break;
	case 'o':
		options->output = value;
		break;
	case OPTION_PLAN:
		options->plan_path = value;
		break;
	default:
		return pp_cli_inputs_take(&probe->inputs, option, value, err);
	}
	return 0;
}

static int run(const struct subcommand *subcommand, int argc, char **argv,
	       struct pp_bpf_options *options, struct pp_error *err)
{
	struct pp_cli_options reader = {
		.argc = argc, .argv = argv, .letters = PP_CLI_INPUT_LETTERS "s:o:h", .names = names
	};

	for (int option; (option = pp_cli_next_option(&reader, err)) != PP_OPTION_END;) {
		if (option == PP_OPTION_ERROR)
			return -1;
		if (option == 'h') {
			fputs(help, stdout);
			return 0;
		}
		if (subcommand->action == RUN && reader.only_words && options->words.count) {
			options->command = argv + optind - 1;
			break;
		}
		if (!(actions_that_take(option) & subcommand->action))
			return pp_fail(err, PP_USAGE, "'bpf %s' does not take --%s",
				       subcommand->name, pp_cli_long_name(names, option));
		if (take(options, option, reader.value, err))
			return -1;
	}
	if (!options->words.count || (options->words.count > 1 && subcommand->action != HEADER))
		return pp_fail(err, PP_USAGE, "'bpf %s' takes one %s%s", subcommand->name,
			       subcommand->operand,
			       subcommand->action == RUN ? ", and a command after --" : "");
	if (options->probe.target_path && !options->probe.inputs.exec)
		return pp_fail(err, PP_USAGE, "--target-path needs -x");
	options->probe.action = subcommand->action == RUN ? PP_ACTION_ADD : PP_ACTION_DEFINE;
	return subcommand->run(options, err);
}

static int dispatch(int argc, char **argv, struct pp_bpf_options *options, struct pp_error *err)
{
	const char *name = argc > 1 ? argv[1] : "";

	if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
		fputs(help, stdout);
		return 0;
	}
	for (size_t i = 0; i < PP_COUNT(subcommands); i++)
		if (!strcmp(name, subcommands[i].name))
			return run(&subcommands[i], argc - 1, argv + 1, options, err);
	return pp_fail(err, PP_USAGE,
		       "'bpf' is followed by run, compile, plan or header; see 'probeproof bpf "
		       "--help'");
}

int pp_cli_bpf(int argc, char **argv)
{
	struct pp_bpf_options options = { .probe.purpose = PP_FOR_BPF };
	struct pp_error err;
	int status = dispatch(argc, argv, &options, &err);

	pp_bpf_plan_free(options.plan);
	pp_bpf_object_close(options.object);
	pp_probe_options_fini(&options.probe);
	pp_vec_fini(&options.words);
	pp_vec_fini(&options.clang_options);
	return status ? pp_cli_fail(&err, pp_cli_wants_json(argc, argv)) : 0;
}
