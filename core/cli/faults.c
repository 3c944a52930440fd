#include "cli/faults.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

#include "base/base.h"

enum {
	HANDLER_STACK_SIZE = 128 * 1024,
	FRAMES = 16,
	PATIENCE_SECONDS = 2
};

static bool is_in_elfutils(void)
{
	void *frames[FRAMES];
	int count = backtrace(frames, FRAMES);
	Dl_info info;

	for (int i = 0; i < count; i++)
		if (dladdr(frames[i], &info) && info.dli_fname &&
		    (strstr(info.dli_fname, "/libdw") || strstr(info.dli_fname, "/libelf")))
			return true;
	return false;
}

static void report_fault(int number)
{
	const char *message = "probeproof: internal error: a fault in probeproof itself; please "
			      "report it with the input [corrupt]\n";

	/* Unwinding is not safe in a handler, so do not wait for it for ever. */
	alarm(PATIENCE_SECONDS);
	if (number == SIGBUS)
		message =
			"probeproof: an input file shrank or became unreadable while in use [io]\n";
	else if (is_in_elfutils())
		message = "probeproof: libdw or libelf faulted on an input file, which is probably "
			  "damaged [corrupt]\n";
	(void)!write(STDERR_FILENO, message, strlen(message));
	_exit(PP_CLASS_ENVIRONMENT);
}

void pp_cli_catch_faults(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	/* Its own stack lets the handler run after an endless recursion. */
	static char memory[HANDLER_STACK_SIZE];
	struct sigaction action = { .sa_handler = report_fault, .sa_flags = SA_ONSTACK }, old;

	for (size_t i = 0; i < PP_COUNT(signals); i++) {
		/* A sanitizer's handler says more. */
		if (sigaction(signals[i], NULL, &old) || old.sa_handler != SIG_DFL)
			return;
		sigaction(signals[i], &action, NULL);
	}
	sigaltstack(&(stack_t){ .ss_sp = memory, .ss_size = sizeof(memory) }, NULL);
}
