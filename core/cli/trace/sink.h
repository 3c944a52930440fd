/* Where a trace's lines go. It never waits, so that a stalled reader delays no signal. */
#ifndef PP_CLI_TRACE_SINK_H
#define PP_CLI_TRACE_SINK_H

#include "base/text.h"

struct pp_sink {
	int fd;
	bool is_own, is_file;
	struct pp_text pending; /* append whole lines */
	size_t written;		/* of those */
};

/* Standard output if `path` is NULL. A file keeps its contents until pp_sink_start. */
int pp_sink_open(const char *path, struct pp_sink *out, struct pp_error *err);
int pp_sink_start(struct pp_sink *sink, struct pp_error *err);
/* Writes as much as the reader takes at once. */
int pp_sink_write(struct pp_sink *sink, struct pp_error *err);
void pp_sink_close(struct pp_sink *sink);

static inline size_t pp_sink_backlog(const struct pp_sink *sink)
{
	return sink->pending.length - sink->written;
}

#endif
