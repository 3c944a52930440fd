/* Reading and writing the files of tracefs. */
#ifndef PP_LIVE_TRACEFS_FILES_H
#define PP_LIVE_TRACEFS_FILES_H

#include "base/descriptor.h"
#include "live/tracefs/tracefs.h"

/* The contents, to be freed; NULL if there is no such file. */
int pp_tracefs_read(const struct pp_tracefs *tracefs, const char *name, char **out,
		    struct pp_error *err);

/* Opens an events file to append to it. Until it is closed, other runs of this library wait. */
int pp_tracefs_open_events(const struct pp_tracefs *tracefs, enum pp_events_file file, int *out,
			   struct pp_error *err);
/*
 * Sends lines in one system call, which no signal cuts short. The kernel stops at the first that
 * it rejects, and keeps those before it. Gives 0 or the errno.
 */
int pp_tracefs_send(int fd, const char *lines);
/* Removes every probe of an event. Gives 0 or the errno. */
int pp_tracefs_remove(int fd, const char *group, const char *event);

#endif
