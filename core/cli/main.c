/* Picks the command. */
#include <malloc.h>
#include <signal.h>
#include <stdio.h>

#ifdef PP_HAVE_LIBBPF
#include <bpf/libbpf.h>
#endif

#include "cli/commands.h"
#include "cli/faults.h"
#include "cli/print.h"
#include "probeproof.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
	const char *example; /* its arguments */
} commands[] = {
	{ "trace", pp_cli_trace, "Show variables in the running kernel or a program",
	  "'vfs_read file:path count' -- cat /etc/hostname" },
	{ "probe", pp_cli_probe, "Define, add, list and delete probes, as perf probe does",
	  "-k vmlinux -D 'vfs_read file->f_pos count'" },
	{ "conform", pp_cli_runner, "Run the conformance cases on real kernels in QEMU",
	  "--arch aarch64" },
	{ "bpf", pp_cli_bpf, "Compile and run BPF programs that take variables as arguments",
	  "run seen.bpf.c -- ./prog" },
	{ "try", pp_cli_runner, "Fire your own probes in a guest and print the trace",
	  "-x ./prog -a 'parse text:string' -- ./prog" },
	{ "calls", pp_cli_calls, "List a function's calls, with a spec for each",
	  "-x ./prog main" },
	{ "annotate", pp_cli_annotate, "Show a function's source, instructions and probe points",
	  "-k vmlinux vfs_read" },
	{ "regs", pp_cli_regs, "Print the register table", "--arch s390x" },
};

static void print_help(void)
{
	puts("Usage: probeproof COMMAND [ARGUMENT]...\n"
	     "       probeproof --help | --version\n\n"
	     "Turns probe requests into kprobe and uprobe definitions for any Linux "
	     "architecture.\n\n"
	     "Commands:");
	for (size_t i = 0; i < PP_COUNT(commands); i++)
		printf("  %-10s%s\n", commands[i].name, commands[i].summary);
	puts("\nExamples:");
	for (size_t i = 0; i < PP_COUNT(commands); i++)
		printf("  probeproof %s %s\n", commands[i].name, commands[i].example);
	puts("\n'probeproof COMMAND --help' describes a command.\n"
	     "Exit codes: 0 done, 1 refused or failed, 2 bad usage or spec, 3 the environment "
	     "failed.");
}

static int dispatch(int argc, char **argv)
{
	struct pp_error err;

	if (argc < 1) {
		pp_error_set(&err, PP_USAGE, "no command given; see 'probeproof --help'");
		return pp_cli_fail(&err, false);
	}
	if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
		print_help();
		return 0;
	}
	if (!strcmp(argv[0], "--version")) {
		puts("probeproof " PP_VERSION);
		return 0;
	}
	for (size_t i = 0; i < PP_COUNT(commands); i++)
		if (!strcmp(argv[0], commands[i].name))
			return commands[i].run(argc, argv);
	pp_error_set(&err, PP_USAGE, "unknown command '%s'; see 'probeproof --help'", argv[0]);
	return pp_cli_fail(&err, false);
}

int main(int argc, char **argv)
{
	pp_cli_catch_faults();
	/* A parent may leave it ignored, and then no child can be waited for. */
	signal(SIGCHLD, SIG_DFL);
#ifdef M_TOP_PAD
	/* A thread's heap would else grow a page at a time, and stall the others' faults each time.
	 */
	mallopt(M_TOP_PAD, 4 << 20);
#endif
#ifdef PP_HAVE_LIBBPF
	/* Its complaints about a file would only repeat ours. */
	libbpf_set_print(NULL);
#endif

	int code = dispatch(argc - 1, argv + 1);
	struct pp_error err;

	if (!code && pp_cli_flush(&err))
		return pp_cli_fail(&err, false);
	return code;
}
