/* Shares out independent jobs among threads that end before the call returns. */
#ifndef PP_BASE_THREADS_H
#define PP_BASE_THREADS_H

#include "base/work.h"

enum {
	PP_MAX_THREADS = 8
};

struct pp_task {
	const struct pp_work *work; /* for progress reports; or NULL */
	const char *name;	    /* as for pp_progress_fn */
	unsigned threads;
	/*
	 * For a few long jobs; or NULL. The calling thread then takes none, but calls this with
	 * their context many times a second, unless the limit on threads leaves none to spare.
	 */
	bool (*watch)(void *context, struct pp_task *task);
	struct pp_error cancellation; /* has a reason once the user has cancelled the task */
};

/* Picks the number of threads from the limit in `work`, the CPU affinity and the input size. */
struct pp_task pp_task_of(const struct pp_work *work, const char *name, size_t bytes);
/* The same for work that is too short to report or cancel. */
struct pp_task pp_unreported_task(const struct pp_work *work, size_t bytes);
/* False if the task is cancelled. */
bool pp_task_report(struct pp_task *task, uint64_t done, uint64_t total);
/* Fails if the task was cancelled. */
int pp_task_check(const struct pp_task *task, struct pp_error *err);

/*
 * Calls `job` for each index below `count`. Stops and returns false if a call does, or if the task
 * is cancelled. `worker` numbers the threads from 0, and each takes its indexes in rising order.
 */
bool pp_run_jobs(struct pp_task *task, size_t count,
		 bool (*job)(void *context, unsigned worker, size_t index), void *context);

#endif
