/* Shares out independent jobs among threads that end before the call returns. */
#ifndef PP_BASE_THREADS_H
#define PP_BASE_THREADS_H

#include "base/base.h"

enum {
	PP_MAX_THREADS = 8
};

/* As many as the process may use and `bytes` of input can keep busy. */
unsigned pp_threads_for(size_t bytes);

/*
 * Calls `job` for each index below `count`, and is false as soon as one call is. `worker` is below
 * `threads`, calls that overlap get different ones, and each gets rising indexes.
 */
bool pp_run_jobs(size_t count, unsigned threads,
		 bool (*job)(void *context, unsigned worker, size_t index), void *context);

#endif
