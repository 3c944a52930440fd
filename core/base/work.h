/* What the library's user allows long work to take, and how that user follows and cancels it. */
#ifndef PP_BASE_WORK_H
#define PP_BASE_WORK_H

#include "base/base.h"

/* As in struct pp_image_options. Wherever one is taken, NULL stands for the defaults. */
struct pp_work {
	unsigned max_threads;
	uint64_t max_inflated_size;
	pp_progress_fn *progress;
	void *progress_context;
};

struct pp_work pp_work_of(const struct pp_image_options *options);

/* For the thread that called the library. PP_CANCELLED if the user wants the task to stop. */
int pp_work_report(const struct pp_work *work, const char *task, uint64_t done, uint64_t total,
		   struct pp_error *err);

size_t pp_work_max_inflated_size(const struct pp_work *work);
/* `what` is the subject of "expands". */
void pp_work_set_inflated_error(const struct pp_work *work, const char *what, struct pp_error *err);

#endif
