#include "cli/child.h"

#include <errno.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/descriptor.h"
#include "cli/print.h"

static const int raised[] = { RLIMIT_NOFILE, RLIMIT_MEMLOCK };

void pp_cli_raise_limits(struct pp_cli_child *child)
{
	for (size_t i = 0; i < PP_COUNT(raised); i++) {
		struct rlimit *usual = &child->usual_limits[i];

		getrlimit(raised[i], usual);
		if (setrlimit(raised[i], &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY }))
			setrlimit(raised[i], &(struct rlimit){ usual->rlim_max, usual->rlim_max });
	}
}

static int spawn(struct pp_cli_child *child, const sigset_t *mask, struct pp_error *err)
{
	posix_spawnattr_t attributes;
	struct rlimit own[PP_COUNT(raised)];
	int status;

	if (posix_spawnattr_init(&attributes))
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < PP_COUNT(raised); i++)
		prlimit(0, raised[i], &child->usual_limits[i], &own[i]);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	status = posix_spawnp(&child->pid, child->command[0], NULL, &attributes, child->command,
			      environ);
	posix_spawnattr_destroy(&attributes);
	for (size_t i = 0; i < PP_COUNT(raised); i++)
		setrlimit(raised[i], &own[i]);
	errno = status;
	return status ? pp_fail_errno(err, "cannot run %s", child->command[0]) : 0;
}

int pp_cli_child_start(struct pp_cli_child *child, char **command, struct pp_error *err)
{
	static const int endings[] = { SIGINT, SIGTERM, SIGHUP };
	sigset_t watched, usual;

	sigemptyset(&watched);
	sigaddset(&watched, SIGCHLD);
	for (size_t i = 0; i < PP_COUNT(endings); i++) {
		struct sigaction action;

		/* nohup must keep working. A shell ignores SIGINT for a background job unasked. */
		if (endings[i] != SIGHUP || sigaction(SIGHUP, NULL, &action) ||
		    action.sa_handler != SIG_IGN)
			sigaddset(&watched, endings[i]);
	}
	child->signals = signalfd(-1, &watched, SFD_CLOEXEC);
	/* A closed pipe must wait until the command has been ended. */
	sigaddset(&watched, SIGPIPE);
	if (child->signals < 0 || sigprocmask(SIG_BLOCK, &watched, &usual))
		return pp_fail_errno(err, "cannot watch for signals");
	child->command = command;
	if (command)
		return spawn(child, &usual, err);
	pp_cli_line(stderr, "probeproof: attached; interrupt to stop");
	return 0;
}

bool pp_cli_child_take_signal(struct pp_cli_child *child)
{
	struct signalfd_siginfo info;

	if (read(child->signals, &info, sizeof(info)) != sizeof(info))
		return true;
	if (info.ssi_signo == SIGCHLD) {
		if (!child->pid || waitpid(child->pid, &child->status, WNOHANG) != child->pid)
			return true;
		child->pid = 0;
		return false;
	}

	bool is_last = !child->pid || child->interrupted;

	child->interrupted = true;
	/* A terminal signals the command itself. */
	if (!is_last && info.ssi_code != SI_KERNEL)
		kill(child->pid, (int)info.ssi_signo);
	return !is_last;
}

void pp_cli_child_end(struct pp_cli_child *child)
{
	if (child->pid)
		kill(child->pid, SIGTERM);
	child->pid = 0;
}

void pp_cli_child_give_up(struct pp_cli_child *child)
{
	sigset_t closed_pipe;

	pp_cli_child_end(child);
	sigemptyset(&closed_pipe);
	sigaddset(&closed_pipe, SIGPIPE);
	sigprocmask(SIG_UNBLOCK, &closed_pipe, NULL);
}

void pp_cli_child_report(const struct pp_cli_child *child)
{
	int status = child->status;

	if (status && !child->interrupted)
		pp_cli_warn(PP_OK, "%s %s %d", child->command[0],
			    WIFEXITED(status) ? "exited with" : "died of signal",
			    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

void pp_cli_child_fini(struct pp_cli_child *child)
{
	pp_close_descriptor(&child->signals);
}
