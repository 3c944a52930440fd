/* The programs and libraries that a process runs, and paths that lead to them from outside it. */
#ifndef PP_LIVE_LOOKUP_MAPPED_H
#define PP_LIVE_LOOKUP_MAPPED_H

#include "base/arena.h"
#include "base/vec.h"

struct pp_running_file {
	const char *name; /* the path under which the process opened it, without links */
	const char *path; /* leads to it from here, also if it was deleted or replaced */
};

PP_VEC(pp_running_files, struct pp_running_file);

struct pp_running_process {
	const char *root, *program; /* links in /proc */
	struct pp_running_files files;
};

/* `out` starts zeroed, and its `files` are to be freed also after a failure. */
int pp_read_running_process(uint32_t pid, struct pp_arena *arena, struct pp_running_process *out,
			    struct pp_error *err);

#endif
