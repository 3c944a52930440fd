/* Runs a plan until its end, and sums up. */
#include <errno.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>

#include "base/descriptor.h"
#include "cli/child.h"
#include "cli/print.h"
#include "cli/trace/sink.h"
#include "cli/trace/trace.h"

enum {
	BATCH_BYTES = 64 * 1024,
	/* While hits keep coming, waking for each would cost the traced thread more than its probe.
	 */
	BATCH_MS = 5,
	TALLY_CHECK_MS = 50,
	/* After a signal, a reader that takes nothing for this long is given up. */
	PATIENCE_MS = 1000,
};

enum {
	WATCH_SIGNALS,
	WATCH_SINK,
	WATCH_HITS,
	WATCH_PROCESSES, /* and on */
};

PP_VEC(watched, struct pollfd);

struct run {
	const struct pp_trace_command *command;
	struct pp_trace *trace;
	struct pp_cli_child child;
	struct pp_sink sink;
	struct watched watched;
	size_t living; /* of the processes that were named */
	int64_t deadline_ms;
	struct pp_buckets buckets;
	size_t batch;	/* the hits of the last read */
	bool is_behind; /* it has left more */
	bool is_stopped, is_abandoned, has_failed;
	uint64_t unwritten; /* hits that a stalled reader never got */
	struct pp_error *err;
};

static void run_fini(struct run *run)
{
	for (size_t i = WATCH_PROCESSES; i < run->watched.count; i++)
		pp_close_descriptor(&run->watched.items[i].fd);
	pp_vec_fini(&run->watched);
	pp_vec_fini(&run->buckets);
	pp_sink_close(&run->sink);
	pp_trace_close(run->trace);
	pp_cli_child_fini(&run->child);
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct pp_trace_info describe(const struct run *run)
{
	PP_SIZED(pp_trace_info, info);

	pp_trace_describe(run->trace, &info);
	return info;
}

static int watch(struct run *run, int fd)
{
	return pp_vec_push(&run->watched, ((struct pollfd){ fd, POLLIN, 0 }), run->err);
}

static int watch_processes(struct run *run)
{
	while (run->watched.count < WATCH_PROCESSES)
		if (watch(run, -1))
			return -1;
	PP_EACH(pid, &run->command->pids) {
		int process = (int)syscall(SYS_pidfd_open, *pid, 0);

		if (process < 0 && errno != ESRCH)
			return pp_fail_errno(run->err, "cannot watch the process %" PRIu32, *pid);
		run->living += process >= 0;
		if (watch(run, process))
			return -1;
	}
	return 0;
}

static int start(struct run *run, const struct pp_trace_plan *plan)
{
	const struct pp_trace_command *command = run->command;
	struct pp_image_options images = command->probe.inputs.images;
	struct pp_trace_options options = command->trace;

	images.struct_size = sizeof(images);
	options.struct_size = sizeof(options);
	options.images = &images;
	options.vmlinux = command->probe.inputs.session.vmlinux;
	options.pids = command->pids.items;
	options.pid_count = command->pids.count;
	options.children = command->command;
	options.no_time = !command->probe.json;
	pp_cli_raise_limits(&run->child);
	if (pp_sink_open(command->output, &run->sink, run->err) ||
	    pp_trace_start(plan, &options, &run->trace, run->err) || watch_processes(run) ||
	    pp_cli_child_start(&run->child, command->command, run->err) ||
	    pp_sink_start(&run->sink, run->err))
		return -1;
	run->watched.items[WATCH_SIGNALS].fd = run->child.signals;
	run->watched.items[WATCH_SINK].fd = run->sink.fd;
	run->deadline_ms =
		command->seconds > 0 ? now_ms() + (int64_t)(command->seconds * 1000) + 1 : 0;
	return 0;
}

static int add_hit(struct run *run, const struct pp_hit *hit)
{
	struct pp_text *out = &run->sink.pending;
	PP_AUTO_FREE char *json = NULL;

	if (run->command->trace.histogram)
		return pp_vec_push(&run->buckets, *hit, run->err);
	if (!run->command->probe.json) {
		pp_add_hit_text(out, hit);
		return 0;
	}
	if (pp_hit_json(hit, &json, run->err))
		return -1;
	pp_text_add_bytes(out, json, strlen(json));
	pp_text_add_bytes(out, "\n", 1);
	return 0;
}

static bool take_hit(void *context, const struct pp_hit *hit)
{
	struct run *run = context;

	run->batch++;
	if (run->is_abandoned)
		run->unwritten += hit->count ?: 1;
	else
		run->has_failed = add_hit(run, hit);
	return !run->has_failed && run->sink.pending.length < BATCH_BYTES;
}

/* Nothing is read while output waits, so a slow reader costs counted hits and no memory. */
static int pass_on(struct run *run)
{
	if (!pp_sink_backlog(&run->sink)) {
		run->batch = 0;
		if (pp_trace_read(run->trace, take_hit, run, run->err) || run->has_failed)
			return -1;
		run->is_behind = run->sink.pending.length >= BATCH_BYTES;
	}
	return pp_sink_write(&run->sink, run->err);
}

static void stop(struct run *run)
{
	pp_trace_stop(run->trace);
	pp_cli_child_end(&run->child);
	run->is_stopped = true;
}

static int timeout_ms(const struct run *run, const struct pp_trace_info *info)
{
	int64_t timeout = -1;

	if (run->is_stopped)
		return run->child.interrupted ? PATIENCE_MS : -1;
	if (!pp_sink_backlog(&run->sink) && run->batch)
		timeout = info->is_filling || run->is_behind ? 0 : BATCH_MS;
	else if (run->command->trace.count)
		timeout = TALLY_CHECK_MS;
	if (!run->deadline_ms)
		return (int)timeout;
	return (int)MIN(MAX(run->deadline_ms - now_ms(), 0), timeout < 0 ? INT32_MAX : timeout);
}

static void take_events(struct run *run)
{
	struct pollfd *watched = run->watched.items;

	if (watched[WATCH_SIGNALS].revents && !pp_cli_child_take_signal(&run->child) &&
	    !run->is_stopped)
		stop(run);
	for (size_t i = WATCH_PROCESSES; i < run->watched.count; i++) {
		if (!watched[i].revents)
			continue;
		close(watched[i].fd);
		watched[i].fd = -1;
		run->living--;
	}
}

/* 1 if something has happened, 0 if the time is up, or -1. */
static int wait_for_events(struct run *run)
{
	struct pp_trace_info info = describe(run);
	struct pollfd *watched = run->watched.items;
	bool has_backlog = pp_sink_backlog(&run->sink);
	int ready;

	watched[WATCH_SINK].events = has_backlog ? POLLOUT : 0;
	watched[WATCH_HITS].fd = has_backlog || run->batch ? -1 : info.fd;
	ready = poll(watched, run->watched.count, timeout_ms(run, &info));
	if (ready < 0)
		return errno == EINTR ? 1 : pp_fail_errno(run->err, "cannot wait for hits");
	if (watched[WATCH_SINK].revents & (POLLERR | POLLHUP)) {
		raise(SIGPIPE);
		return pp_fail(run->err, PP_IO, "nothing reads the output any more");
	}
	take_events(run);
	return ready > 0;
}

static bool is_over(const struct run *run)
{
	const struct pp_trace_command *command = run->command;

	return describe(run).is_complete || (run->deadline_ms && now_ms() >= run->deadline_ms) ||
	       (command->pids.count && !run->living && !command->command);
}

static int stream(struct run *run)
{
	while (!run->is_stopped) {
		if (pass_on(run) || wait_for_events(run) < 0)
			return -1;
		if (!run->is_stopped && is_over(run))
			stop(run);
	}
	return 0;
}

/* Only the frames of a stack start with a space. */
static void abandon_output(struct run *run)
{
	struct pp_sink *sink = &run->sink;

	for (size_t at = sink->written; at < sink->pending.length; at++)
		run->unwritten += (!at || sink->pending.chars[at - 1] == '\n') &&
				  sink->pending.chars[at] != ' ';
	sink->pending.length = sink->written = 0;
	run->is_abandoned = true;
}

static int flush(struct run *run)
{
	while (!pp_sink_write(&run->sink, run->err)) {
		if (!pp_sink_backlog(&run->sink))
			return 0;

		int has_moved = wait_for_events(run);

		if (has_moved < 0)
			break;
		if (!has_moved)
			abandon_output(run);
	}
	return -1;
}

static int drain(struct run *run)
{
	do
		if (flush(run) || pass_on(run))
			return -1;
	while (run->batch);
	return pp_add_histograms(&run->sink.pending, run->command, &run->buckets, run->err)
		       ?: flush(run);
}

static struct pp_trace_info totals_of(const struct run *run)
{
	struct pp_trace_info info = describe(run);
	uint64_t unwritten = MIN(run->unwritten, info.hits);

	info.hits -= unwritten;
	info.lost += unwritten;
	return info;
}

static int write_json_summary(struct run *run)
{
	struct pp_trace_info info = totals_of(run);
	PP_AUTO_FREE char *text = NULL;

	if (!run->command->probe.json || run->is_abandoned)
		return 0;
	if (pp_json_dump(
		    json_pack("{s:i, s:{s:I, s:I, s:I, s:o*, s:o*}}", "schema", PP_JSON_SCHEMA,
			      "summary", "hits", (json_int_t)info.hits, "lost",
			      (json_int_t)info.lost, "throttled", (json_int_t)info.throttled,
			      "unreadable",
			      info.unreadable ? json_integer((json_int_t)info.unreadable) : NULL,
			      "missed", info.missed ? json_integer((json_int_t)info.missed) : NULL),
		    &text, run->err))
		return -1;
	pp_text_add(&run->sink.pending, "%s\n", text);
	return flush(run);
}

static void sum_up(const struct pp_trace_info *info)
{
	PP_AUTO_TEXT struct pp_text more = { 0 };

	if (info->missed)
		pp_cli_warn(PP_OK,
			    "the kernel missed %" PRIu64
			    " hits, of any process: too many calls were in "
			    "progress, or they came inside another probe",
			    info->missed);
	if (info->unfollowed)
		pp_cli_warn(PP_OK,
			    "%" PRIu64
			    " threads or processes were not traced: there were too many at once",
			    info->unfollowed);
	if (info->unreadable)
		pp_text_add(&more, ", %" PRIu64 " with a condition that could not be read",
			    info->unreadable);
	pp_cli_line(stderr,
		    "probeproof: %" PRIu64 " hit%s, %" PRIu64 " lost, %" PRIu64 " throttled%s",
		    info->hits, info->hits == 1 ? "" : "s", info->lost, info->throttled,
		    pp_text_chars(&more));
}

int pp_cli_run_trace(const struct pp_trace_command *command, const struct pp_trace_plan *plan,
		     struct pp_error *err)
{
	PP_CLEANUP(run_fini) struct run run = { command, .child = PP_NO_CHILD, .err = err };

	if (start(&run, plan)) {
		pp_cli_child_end(&run.child);
		return -1;
	}

	int status = stream(&run) ?: drain(&run) ?: write_json_summary(&run);
	struct pp_trace_info totals = totals_of(&run);

	pp_cli_child_report(&run.child);
	sum_up(&totals);
	if (status) {
		pp_cli_child_give_up(&run.child);
		return -1;
	}
	if (!totals.lost)
		return 0;
	if (command->trace.tally)
		return pp_fail(err, PP_IO,
			       "%" PRIu64 " hits were lost: the tally had too many different "
			       "values, or they came too fast",
			       totals.lost);
	return pp_fail(err, PP_IO,
		       "%" PRIu64
		       " hits came faster than they were read, and were lost; give a condition, "
		       "--rate or --tally",
		       totals.lost);
}
