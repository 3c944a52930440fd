#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <time.h>

enum {
	BYTES_PER_THREAD = 1 << 20,
	/* A progress callback may be slow, as one into Python is. */
	MAX_REPORTS = 100,
	WATCH_INTERVAL_NS = 20 * 1000 * 1000,
	SECOND_NS = 1000 * 1000 * 1000,
};

struct jobs {
	size_t count;
	bool (*job)(void *context, unsigned worker, size_t index);
	void *context;
	atomic_size_t next;
	atomic_uint helpers;
	atomic_bool failed;
	cpu_set_t allowed; /* for the calling thread; empty if unknown */
};

static unsigned threads_for(size_t bytes, unsigned most)
{
	cpu_set_t allowed;
	size_t threads = MIN(bytes / BYTES_PER_THREAD, most);

	if (threads < 2)
		return 1;
	/* It fails only where there are more processors than the set can hold. */
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return threads;
	return MIN(threads, (size_t)CPU_COUNT(&allowed));
}

static unsigned most_threads(const struct pp_work *work)
{
	return work && work->max_threads ? MIN(work->max_threads, PP_MAX_THREADS) : PP_MAX_THREADS;
}

struct pp_task pp_task_of(const struct pp_work *work, const char *name, size_t bytes)
{
	return (struct pp_task){ .work = work,
				 .name = name,
				 .threads = threads_for(bytes, most_threads(work)) };
}

struct pp_task pp_unreported_task(const struct pp_work *work, size_t bytes)
{
	return (struct pp_task){ .threads = threads_for(bytes, most_threads(work)) };
}

bool pp_task_report(struct pp_task *task, uint64_t done, uint64_t total)
{
	return !pp_work_report(task->work, task->name, done, total, &task->cancellation);
}

int pp_task_check(const struct pp_task *task, struct pp_error *err)
{
	if (!task->cancellation.reason)
		return 0;
	*err = task->cancellation;
	return -1;
}

/* `task` is NULL in helper threads: only the calling thread reports progress. */
static void take_jobs(struct jobs *jobs, unsigned worker, struct pp_task *task)
{
	size_t step = jobs->count / MAX_REPORTS + 1, next_report = step;

	for (size_t index; !jobs->failed && (index = jobs->next++) < jobs->count;) {
		bool reports = task && index >= next_report;

		if (reports)
			next_report = index + step;
		if ((reports && !pp_task_report(task, index, jobs->count)) ||
		    !jobs->job(jobs->context, worker, index))
			jobs->failed = true;
	}
}

static void *help(void *argument)
{
	struct jobs *jobs = argument;

	if (CPU_COUNT(&jobs->allowed) > 1)
		sched_setaffinity(0, sizeof(jobs->allowed), &jobs->allowed);
	take_jobs(jobs, ++jobs->helpers, NULL);
	return NULL;
}

/*
 * Linux may queue a new thread behind its creator, and move it only milliseconds later. So helpers
 * start on the other processors. Gives their number: if one cannot start, the others do its share.
 */
static size_t start_helpers(struct jobs *jobs, pthread_t *helpers, size_t count)
{
	pthread_attr_t attributes;
	size_t started = 0;

	if (!count || pthread_attr_init(&attributes))
		return 0;
	if (!sched_getaffinity(0, sizeof(jobs->allowed), &jobs->allowed) &&
	    CPU_COUNT(&jobs->allowed) > 1) {
		cpu_set_t others = jobs->allowed;

		CPU_CLR(sched_getcpu(), &others);
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	}
	while (started < count && !pthread_create(&helpers[started], &attributes, help, jobs))
		started++;
	pthread_attr_destroy(&attributes);
	return started;
}

static bool ends_soon(pthread_t thread)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_nsec += WATCH_INTERVAL_NS;
	deadline.tv_sec += deadline.tv_nsec / SECOND_NS;
	deadline.tv_nsec %= SECOND_NS;
	return !pthread_timedjoin_np(thread, NULL, &deadline);
}

bool pp_run_jobs(struct pp_task *task, size_t count,
		 bool (*job)(void *context, unsigned worker, size_t index), void *context)
{
	struct jobs jobs = { .count = count, .job = job, .context = context };
	bool watches =
		task->watch && MIN(task->threads, PP_MAX_THREADS - 1) < most_threads(task->work);
	size_t threads = MIN(task->threads + watches, PP_MAX_THREADS);
	pthread_t helpers[PP_MAX_THREADS - 1];

	if (!pp_task_report(task, 0, count))
		return false;

	size_t started = start_helpers(&jobs, helpers, MAX(threads, 1) - 1);

	if (!watches || !started)
		take_jobs(&jobs, 0, task);
	for (; watches && started; started -= ends_soon(helpers[started - 1]))
		if (!jobs.failed && !task->watch(context, task))
			jobs.failed = true;
	while (started)
		pthread_join(helpers[--started], NULL);
	return !jobs.failed && pp_task_report(task, count, count);
}
