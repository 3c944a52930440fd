/* From what a user calls a program or library to its file. */
#ifndef PP_LIVE_LOOKUP_H
#define PP_LIVE_LOOKUP_H

#include "base/arena.h"

struct pp_program_lookup {
	const char *name;
	const struct pp_arch *arch; /* of the libraries; NULL for any, or the processes' own */
	struct pp_arena *arena;	    /* for what is found */
};

struct pp_found_program {
	const char *path; /* leads to it from here */
	const char *name; /* its path in its own system */
	const char *root; /* of that system; NULL for this one */
	bool is_running;  /* in one of the processes */
};

/* Whether `text` is to be sought. `path` is where it leads as a path, or NULL. */
bool pp_is_program_name(const char *text, const char *path);

/* These refuse a name that stands for several files. */

/* In PATH, and then among the libraries, under `root` or else on this machine. */
int pp_look_up_installed(const struct pp_program_lookup *lookup, const char *root,
			 struct pp_found_program *out, struct pp_error *err);
/*
 * A name or a path: first what the processes run, then what their roots hold. A path that is in
 * neither is given back as it is.
 */
int pp_look_up_in_processes(const struct pp_program_lookup *lookup, bool is_name,
			    const uint32_t *pids, size_t pid_count, struct pp_found_program *out,
			    struct pp_error *err);

#endif
