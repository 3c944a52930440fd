/* `bpf run` */
#include "cli/bpf/bpf.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef PP_HAVE_LIBBPF
#include <bpf/libbpf.h>
#endif

#include "cli/print.h"

enum {
	READ_INTERVAL_MS = 100
};

struct run {
	struct pp_bpf_run *programs;
	struct rlimit usual_files;
	int signals;
	pid_t child; /* 0 if there is none, or no longer */
	int child_status;
	bool interrupted;
};

static void run_fini(struct run *run)
{
	pp_bpf_run_close(run->programs);
	if (run->signals >= 0)
		close(run->signals);
}

#ifdef PP_HAVE_LIBBPF
static int show_libbpf_warning(enum libbpf_print_level level, const char *format, va_list arguments)
{
	PP_AUTO_FREE char *text = NULL;

	if (level == LIBBPF_WARN && vasprintf(&text, format, arguments) >= 0)
		pp_cli_bpf_show(text);
	return 0;
}
#endif

static struct pp_bpf_run_info describe(const struct run *run)
{
	PP_SIZED(pp_bpf_run_info, info);

	pp_bpf_run_describe(run->programs, &info);
	return info;
}

static int load(struct run *run, const struct pp_bpf_options *options, struct pp_error *err)
{
	PP_AUTO_FREE char *log = NULL;
	struct rlimit most;

	/* Each site takes a descriptor. */
	if (getrlimit(RLIMIT_NOFILE, &run->usual_files))
		return pp_fail_errno(err, "cannot read the limit on open files");
	most = (struct rlimit){ run->usual_files.rlim_max, run->usual_files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &most);
#ifdef PP_HAVE_LIBBPF
	libbpf_set_print(show_libbpf_warning);
#endif
	if (pp_bpf_run_start(options->object, options->plan, &run->programs, &log, err)) {
		pp_cli_bpf_show(log);
		return -1;
	}
	if (describe(run).unheard)
		pp_cli_warn(PP_OK,
			    "what %s() prints shows only in trace_pipe; make it a raw_tracepoint/ "
			    "program to see it here",
			    describe(run).unheard);
	return 0;
}

static int start_command(struct run *run, char **command, const sigset_t *mask,
			 struct pp_error *err)
{
	posix_spawnattr_t attributes;
	int status;

	if (posix_spawnattr_init(&attributes))
		return pp_fail_no_memory(err);
	setrlimit(RLIMIT_NOFILE, &run->usual_files);
	posix_spawnattr_setsigmask(&attributes, mask);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	status = posix_spawnp(&run->child, command[0], NULL, &attributes, command, environ);
	posix_spawnattr_destroy(&attributes);
	errno = status;
	return status ? pp_fail_errno(err, "cannot run %s", command[0]) : 0;
}

static int start(struct run *run, char **command, struct pp_error *err)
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
	run->signals = signalfd(-1, &watched, SFD_CLOEXEC);
	/* A closed pipe must wait until the command has been ended. */
	sigaddset(&watched, SIGPIPE);
	if (run->signals < 0 || sigprocmask(SIG_BLOCK, &watched, &usual))
		return pp_fail_errno(err, "cannot watch for signals");
	if (command)
		return start_command(run, command, &usual, err);
	pp_cli_line(stderr, "probeproof: attached; interrupt to stop");
	return 0;
}

static void show_line(void *context, const struct pp_bpf_line *line)
{
	const pid_t *self = context;

	/* Showing our own hits would cause more of them, for ever. */
	if (line->thread != (uint32_t)*self)
		pp_cli_line(stdout,
			    "%7" PRIu32 " [%03d] %5" PRIu64 ".%06" PRIu64 ": bpf_trace_printk: %s",
			    line->thread, line->cpu, line->time / 1000000000,
			    line->time % 1000000000 / 1000, line->text);
}

/* Whether to go on. The first signal is passed to the command, and a second ends the wait. */
static bool take_signal(struct run *run)
{
	struct signalfd_siginfo info;

	if (read(run->signals, &info, sizeof(info)) != sizeof(info))
		return true;
	if (info.ssi_signo == SIGCHLD) {
		if (!run->child || waitpid(run->child, &run->child_status, WNOHANG) != run->child)
			return true;
		run->child = 0;
		return false;
	}
	if (!run->child || run->interrupted)
		return false;
	run->interrupted = true;
	/* A terminal signals the command itself. */
	if (info.ssi_code != SI_KERNEL)
		kill(run->child, (int)info.ssi_signo);
	return true;
}

static int stream(struct run *run, struct pp_error *err)
{
	struct pollfd watched[] = {
		{ .fd = run->signals, .events = POLLIN },
		{ .fd = describe(run).fd, .events = POLLIN },
		{ .fd = STDOUT_FILENO },
	};
	pid_t self = getpid();

	for (bool goes_on = true; goes_on;) {
		if (poll(watched, PP_COUNT(watched), watched[1].fd >= 0 ? READ_INTERVAL_MS : -1) <
			    0 &&
		    errno != EINTR)
			return pp_fail_errno(err, "cannot wait for output");
		if (watched[2].revents & POLLERR) {
			raise(SIGPIPE);
			return pp_fail(err, PP_IO, "nothing reads the output any more");
		}
		if (watched[2].revents)
			watched[2].fd = -1;
		goes_on = !watched[0].revents || take_signal(run);
		if (!goes_on)
			pp_bpf_run_stop(run->programs);
		if (pp_bpf_run_read(run->programs, show_line, &self, err) || pp_cli_flush(err))
			return -1;
	}
	if (describe(run).missed_hits)
		pp_cli_warn(PP_OK,
			    "the kernel missed %" PRIu64
			    " hits: too many calls were in progress, or "
			    "they came inside another probe",
			    describe(run).missed_hits);
	if (describe(run).lost_lines)
		return pp_fail(err, PP_IO, "%" PRIu64 " lines came too fast, and were lost",
			       describe(run).lost_lines);
	return 0;
}

/* After a closed pipe, this ends us as that would have. */
static void give_up(const struct run *run)
{
	sigset_t closed_pipe;

	if (run->child)
		kill(run->child, SIGTERM);
	sigemptyset(&closed_pipe);
	sigaddset(&closed_pipe, SIGPIPE);
	sigprocmask(SIG_UNBLOCK, &closed_pipe, NULL);
}

int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(run_fini) struct run run = { .signals = -1 };
	const char *path = options->words.items[0];

	if (pp_bpf_check_loader(err) ||
	    (pp_bpf_is_object(path) ? pp_bpf_object_open(path, &options->object, err)
				    : pp_cli_bpf_build(options, err)) ||
	    (options->plan_path ? pp_bpf_plan_open(options->plan_path, &options->plan, err)
				: pp_cli_bpf_resolve(options, err)) ||
	    load(&run, options, err) || start(&run, options->command, err))
		return -1;
	if (stream(&run, err)) {
		give_up(&run);
		return -1;
	}
	if (run.child_status && !run.interrupted)
		pp_cli_warn(PP_OK, "%s %s %d", options->command[0],
			    WIFEXITED(run.child_status) ? "exited with" : "died of signal",
			    WIFEXITED(run.child_status) ? WEXITSTATUS(run.child_status)
							: WTERMSIG(run.child_status));
	return 0;
}
