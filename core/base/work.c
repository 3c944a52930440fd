#include "base/work.h"

struct pp_work pp_work_of(const struct pp_image_options *options)
{
	return (struct pp_work){ .max_threads = options->max_threads,
				 .max_inflated_size = options->max_inflated_size,
				 .progress = options->progress,
				 .progress_context = options->progress_context };
}

int pp_work_report(struct pp_work *work, const char *task, uint64_t done, uint64_t total,
		   struct pp_error *err)
{
	if (!work->progress || !work->progress(work->progress_context, task, done, total))
		return 0;
	return pp_fail(err, PP_CANCELLED, "cancelled while %s", task);
}
