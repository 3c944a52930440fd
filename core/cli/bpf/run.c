/* `bpf run` */
#include "cli/bpf/bpf.h"

#ifndef PP_HAVE_LIBBPF

int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err)
{
	(void)options;
	return pp_fail(err, PP_MISSING_TOOL,
		       "'bpf run' needs libbpf 1.0 or later, and this build has none; install "
		       "libbpf-dev and run make again");
}

#else

#include <bpf/libbpf.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/print.h"
#include "live/bpf/load.h"
#include "live/bpf/printk.h"
#include "live/live.h"
#include "live/tracefs/tracefs.h"

enum {
	READ_INTERVAL_MS = 100
};

struct run {
	struct pp_bpf_session *session;
	struct pp_bpf_printk *printk; /* NULL if no program prints */
	struct rlimit usual_files;
	int signals;
	pid_t child; /* 0 if there is none, or no longer */
	int child_status;
	bool interrupted;
};

static void run_fini(struct run *run)
{
	pp_bpf_close(run->session);
	pp_bpf_printk_close(run->printk);
	if (run->signals >= 0)
		close(run->signals);
}

static int show_libbpf_warning(enum libbpf_print_level level, const char *format, va_list arguments)
{
	PP_AUTO_FREE char *text = NULL;

	if (level == LIBBPF_WARN && vasprintf(&text, format, arguments) >= 0)
		pp_cli_bpf_show(text);
	return 0;
}

static int check_build(const struct pp_bpf_probe *probe, struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };
	PP_AUTO_TEXT struct pp_text found = { 0 };
	const char *module = probe->sites.count ? probe->sites.items[0].anchor.module : NULL;
	struct pp_live_notes notes;

	if (!*probe->build_id)
		return 0;
	if (probe->path) {
		if (pp_image_open(probe->path, PP_IMAGE_USER, NULL, &opened.image, err))
			return -1;
		pp_bpf_spell_build_id(pp_image_info(opened.image)->build_id, &found);
	} else {
		pp_bpf_spell_build_id(pp_live_build_id(module, &notes), &found);
		if (!found.length)
			return 0;
	}
	if (!strcmp(probe->build_id, pp_text_chars(&found)))
		return 0;
	return pp_fail(err, PP_USAGE, "the plan is for another build of %s",
		       probe->path ? probe->path
		       : module	   ? module
				   : "the kernel");
}

static int read_plan(const char *path, const struct pp_bpf_object *object, struct pp_bpf_plan *plan,
		     struct pp_error *err)
{
	const struct pp_arch *host;

	if (pp_live_require_arch(&host, err) || pp_cli_bpf_read_plan(path, plan, err))
		return -1;
	PP_EACH(section, &object->sections) {
		const struct pp_bpf_probe *probe = pp_bpf_plan_find(plan, *section);

		if (!probe)
			return pp_fail(err, PP_USAGE,
				       "%s is another object's: it lacks SEC(\"%s\")", path,
				       *section);
		if (probe->kernel != host)
			return pp_fail(err, PP_USAGE, "%s is for %s, but this kernel is for %s",
				       path, probe->kernel->name, host->name);
		if (check_build(probe, err))
			return -1;
	}
	return 0;
}

static int load(struct run *run, const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text log = { 0 };
	struct pp_tracefs tracefs;
	struct rlimit most;

	/* Each site takes a descriptor. */
	if (getrlimit(RLIMIT_NOFILE, &run->usual_files))
		return pp_fail_errno(err, "cannot read the limit on open files");
	most = (struct rlimit){ run->usual_files.rlim_max, run->usual_files.rlim_max };
	setrlimit(RLIMIT_NOFILE, &most);
	libbpf_set_print(show_libbpf_warning);
	if (pp_bpf_load(object, plan, &run->session, &log, err)) {
		pp_cli_bpf_show(pp_text_chars(&log));
		return -1;
	}
	if (pp_bpf_prints(run->session) &&
	    (pp_tracefs_find(&tracefs, err) || pp_bpf_printk_open(tracefs.path, &run->printk, err)))
		return -1;
	if (pp_bpf_unheard(run->session))
		pp_cli_warn(PP_OK,
			    "what %s() prints shows only in trace_pipe; make it a raw_tracepoint/ "
			    "program to see it here",
			    pp_bpf_unheard(run->session));
	return pp_bpf_attach(run->session, err);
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
	if (run->signals < 0 || sigprocmask(SIG_BLOCK, &watched, &usual))
		return pp_fail_errno(err, "cannot watch for signals");
	if (command)
		return start_command(run, command, &usual, err);
	pp_cli_line(stderr, "probeproof: attached; interrupt to stop");
	return 0;
}

static int show_messages(struct run *run, struct pp_error *err)
{
	const struct pp_bpf_message *messages;
	uint32_t self = (uint32_t)getpid();
	size_t count = 0;

	if (run->printk && pp_bpf_printk_read(run->printk, &messages, &count, err))
		return -1;
	/* Showing our own hits would cause more of them, for ever. */
	for (size_t i = 0; i < count; i++)
		if (messages[i].pid != self)
			pp_cli_line(stdout,
				    "%7" PRIu32 " [%03d] %5" PRIu64 ".%06" PRIu64
				    ": bpf_trace_printk: %s",
				    messages[i].pid, messages[i].cpu, messages[i].time / 1000000000,
				    messages[i].time % 1000000000 / 1000, messages[i].text);
	return pp_cli_flush(err);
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
		{ .fd = run->printk ? pp_bpf_printk_fd(run->printk) : -1, .events = POLLIN },
	};

	for (bool goes_on = true; goes_on;) {
		if (poll(watched, PP_COUNT(watched), run->printk ? READ_INTERVAL_MS : -1) < 0 &&
		    errno != EINTR)
			return pp_fail_errno(err, "cannot wait for output");
		goes_on = !watched[0].revents || take_signal(run);
		if (!goes_on && run->printk)
			pp_bpf_printk_stop(run->printk);
		if (show_messages(run, err))
			return -1;
	}
	if (run->printk && pp_bpf_printk_lost(run->printk))
		return pp_fail(err, PP_IO, "%" PRIu64 " lines came too fast, and were lost",
			       pp_bpf_printk_lost(run->printk));
	return 0;
}

int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_object_fini) struct pp_bpf_object object = { 0 };
	PP_CLEANUP(pp_bpf_plan_fini) struct pp_bpf_plan plan = { 0 };
	PP_CLEANUP(run_fini) struct run run = { .signals = -1 };

	if (pp_cli_bpf_object(options, true, &object, err) ||
	    (options->plan ? read_plan(options->plan, &object, &plan, err)
			   : pp_cli_bpf_resolve(options, &object, &plan, err)) ||
	    load(&run, &object, &plan, err) || start(&run, options->command, err))
		return -1;
	if (stream(&run, err)) {
		if (run.child)
			kill(run.child, SIGTERM);
		return -1;
	}
	if (run.child_status && !run.interrupted)
		pp_cli_warn(PP_OK, "%s %s %d", options->command[0],
			    WIFEXITED(run.child_status) ? "exited with" : "died of signal",
			    WIFEXITED(run.child_status) ? WEXITSTATUS(run.child_status)
							: WTERMSIG(run.child_status));
	return 0;
}

#endif
