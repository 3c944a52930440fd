#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

enum {
	BYTES_PER_THREAD = 1 << 20
};

struct jobs {
	size_t count;
	bool (*job)(void *context, unsigned worker, size_t index);
	void *context;
	atomic_size_t next;
	atomic_uint workers;
	atomic_bool failed;
};

unsigned pp_threads_for(size_t bytes)
{
	cpu_set_t allowed;
	size_t threads = MIN(bytes / BYTES_PER_THREAD, PP_MAX_THREADS);

	if (threads < 2)
		return 1;
	/* It fails only where there are more processors than the set can hold. */
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return threads;
	return MIN(threads, (size_t)CPU_COUNT(&allowed));
}

static void *work(void *argument)
{
	struct jobs *jobs = argument;
	unsigned worker = jobs->workers++;

	for (size_t index; !jobs->failed && (index = jobs->next++) < jobs->count;)
		if (!jobs->job(jobs->context, worker, index))
			jobs->failed = true;
	return NULL;
}

bool pp_run_jobs(size_t count, unsigned threads,
		 bool (*job)(void *context, unsigned worker, size_t index), void *context)
{
	struct jobs jobs = { .count = count, .job = job, .context = context };
	pthread_t helpers[PP_MAX_THREADS - 1];
	size_t started = 0;

	/* If a thread cannot start, the others do its share. */
	while (started + 1 < MIN(threads, PP_MAX_THREADS) &&
	       !pthread_create(&helpers[started], NULL, work, &jobs))
		started++;
	work(&jobs);
	while (started)
		pthread_join(helpers[--started], NULL);
	return !jobs.failed;
}
