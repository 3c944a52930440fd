/* `bpf run` */
#include "cli/bpf/bpf.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#ifdef PP_HAVE_LIBBPF
#include <bpf/libbpf.h>
#endif

#include "cli/child.h"
#include "cli/print.h"

enum {
	READ_INTERVAL_MS = 100
};

struct run {
	struct pp_bpf_run *programs;
	struct pp_cli_child child;
};

static void run_fini(struct run *run)
{
	pp_bpf_run_close(run->programs);
	pp_cli_child_fini(&run->child);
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

	pp_cli_raise_limits(&run->child);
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

static int stream(struct run *run, struct pp_error *err)
{
	struct pollfd watched[] = {
		{ .fd = run->child.signals, .events = POLLIN },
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
		goes_on = !watched[0].revents || pp_cli_child_take_signal(&run->child);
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

int pp_cli_bpf_run(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(run_fini) struct run run = { .child = PP_NO_CHILD };
	const char *path = options->words.items[0];

	if (pp_bpf_check_loader(err) ||
	    (pp_bpf_is_object(path) ? pp_bpf_object_open(path, &options->object, err)
				    : pp_cli_bpf_build(options, err)) ||
	    (options->plan_path ? pp_bpf_plan_open(options->plan_path, &options->plan, err)
				: pp_cli_bpf_resolve(options, err)) ||
	    load(&run, options, err) || pp_cli_child_start(&run.child, options->command, err))
		return -1;
	if (stream(&run, err)) {
		pp_cli_child_give_up(&run.child);
		return -1;
	}
	pp_cli_child_report(&run.child);
	return 0;
}
