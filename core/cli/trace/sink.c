#include "cli/trace/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

int pp_sink_open(const char *path, struct pp_sink *out, struct pp_error *err)
{
	struct stat file;

	out->fd = path ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : STDOUT_FILENO;
	out->is_own = path && out->fd >= 0;
	if (out->fd < 0 || fstat(out->fd, &file))
		return pp_fail_errno(err, "cannot write %s", path ?: "the output");
	out->is_file = S_ISREG(file.st_mode) || (S_ISCHR(file.st_mode) && !isatty(out->fd));
	return 0;
}

int pp_sink_start(struct pp_sink *sink, struct pp_error *err)
{
	if (sink->is_own && ftruncate(sink->fd, 0) && errno != EINVAL)
		return pp_fail_errno(err, "cannot empty the output");
	return 0;
}

/* A pipe with any room takes this much whole, so the command's own lines split none of ours. */
static size_t next_size(const struct pp_sink *sink)
{
	const char *start = sink->pending.chars + sink->written, *last;

	if (sink->is_file || pp_sink_backlog(sink) <= PIPE_BUF)
		return pp_sink_backlog(sink);
	last = memrchr(start, '\n', PIPE_BUF);
	return last ? (size_t)(last - start) + 1 : PIPE_BUF;
}

int pp_sink_write(struct pp_sink *sink, struct pp_error *err)
{
	struct pollfd room = { sink->fd, POLLOUT, 0 };

	if (pp_text_check(&sink->pending, err))
		return -1;
	while (pp_sink_backlog(sink) && (sink->is_file || poll(&room, 1, 0) > 0)) {
		ssize_t count =
			write(sink->fd, sink->pending.chars + sink->written, next_size(sink));

		if (count < 0 && errno != EINTR && errno != EAGAIN)
			return pp_fail_errno(err, "cannot write the output");
		sink->written += count > 0 ? (size_t)count : 0;
	}
	if (!pp_sink_backlog(sink))
		sink->pending.length = sink->written = 0;
	return 0;
}

void pp_sink_close(struct pp_sink *sink)
{
	if (sink->is_own)
		close(sink->fd);
	pp_text_fini(&sink->pending);
}
