/* probeproof-trace: `probeproof trace --plan` alone, for a target that has none of our libraries.
 */
#include <signal.h>

#include "cli/faults.h"
#include "cli/print.h"
#include "cli/trace/trace.h"

/* It stands in for dlopen. A static program cannot safely load a library, such as libdebuginfod. */
void *pp_load_nothing(const char *name, int flags);

void *pp_load_nothing(const char *name, int flags)
{
	(void)name;
	(void)flags;
	return NULL;
}

static int run(const struct pp_trace_command *command, struct pp_error *err)
{
	struct pp_trace_plan *plan;

	if (command->wants_help) {
		printf("Usage: probeproof-trace [OPTION]... --plan FILE [-- COMMAND...]\n\n"
		       "Runs what 'probeproof trace --save-plan FILE' has resolved elsewhere. This "
		       "is "
		       "version " PP_VERSION ".\n\n%s",
		       pp_trace_running_help);
		return 0;
	}
	if (pp_trace_plan_open(command->plan_path, &plan, err))
		return -1;

	int status = pp_cli_run_trace(command, plan, err);

	pp_trace_plan_free(plan);
	return status;
}

int main(int argc, char **argv)
{
	PP_CLEANUP(pp_trace_command_fini)
	struct pp_trace_command command = { .needs_plan = true };
	struct pp_error err;

	pp_cli_catch_faults();
	/* A parent may leave it ignored, and then no child can be waited for. */
	signal(SIGCHLD, SIG_DFL);
	if (pp_trace_command_parse(argc, argv, &command, &err) || run(&command, &err) ||
	    pp_cli_flush(&err))
		return pp_cli_fail(&err, pp_cli_wants_json(argc, argv));
	return 0;
}
