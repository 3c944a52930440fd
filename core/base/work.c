#include "base/work.h"

#include <sys/param.h>

enum {
	DEFAULT_MAX_INFLATED_SIZE = 1 << 30
};

struct pp_work pp_work_of(const struct pp_image_options *options)
{
	return (struct pp_work){ .max_threads = options->max_threads,
				 .max_inflated_size = options->max_inflated_size,
				 .progress = options->progress,
				 .progress_context = options->progress_context };
}

int pp_work_report(const struct pp_work *work, const char *task, uint64_t done, uint64_t total,
		   struct pp_error *err)
{
	if (!work || !work->progress || !work->progress(work->progress_context, task, done, total))
		return 0;
	return pp_fail(err, PP_CANCELLED, "cancelled while %s", task);
}

size_t pp_work_max_inflated_size(const struct pp_work *work)
{
	if (!work || !work->max_inflated_size)
		return DEFAULT_MAX_INFLATED_SIZE;
	/* No more could be allocated, and sums of sizes below this cannot overflow. */
	return MIN(work->max_inflated_size, SIZE_MAX / 2);
}

void pp_work_set_inflated_error(const struct pp_work *work, const char *what, struct pp_error *err)
{
	pp_error_set_hint(err, PP_LIMIT, PP_HINT_RAISE_SIZE_LIMIT,
			  "%s expands past the limit of %.10g MiB", what,
			  (double)pp_work_max_inflated_size(work) / (1 << 20));
}
