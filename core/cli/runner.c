/* Hands `conform` and `try` over to the runner. */
#include <limits.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/print.h"

/* From the executable's directory: the link that make leaves, in a checkout, and when installed. */
static const char *const runner_directories[] = { "runner", "../runner",
						  "../share/probeproof/runner" };

static int execute(char *runner, int argc, char **argv, struct pp_error *err)
{
	PP_AUTO_FREE char **words = calloc((size_t)argc + 2, sizeof(*words));

	if (!words)
		return pp_fail_no_memory(err);
	words[0] = runner;
	memcpy(words + 1, argv, (size_t)argc * sizeof(*words));
	execv(runner, words);
	return pp_fail_errno(err, "cannot run %s", runner);
}

static int become_runner(int argc, char **argv, struct pp_error *err)
{
	char self[PATH_MAX];

	if (!realpath("/proc/self/exe", self) || setenv("PROBEPROOF", self, 1))
		return pp_fail_errno(err, "cannot find this program's own path");
	*strrchr(self, '/') = '\0';
	for (size_t i = 0; i < PP_COUNT(runner_directories); i++) {
		PP_AUTO_TEXT struct pp_text runner = { 0 };

		pp_text_add(&runner, "%s/%s/probeproof-runner", self, runner_directories[i]);
		if (pp_text_check(&runner, err))
			return -1;
		if (!access(runner.chars, F_OK))
			return execute(runner.chars, argc, argv, err);
	}
	return pp_fail(err, PP_MISSING_TOOL,
		       "probeproof-runner is in none of %s, %s and %s from %s",
		       runner_directories[0], runner_directories[1], runner_directories[2], self);
}

int pp_cli_runner(int argc, char **argv)
{
	struct pp_error err;

	become_runner(argc, argv, &err);
	return pp_cli_fail(&err, false);
}
