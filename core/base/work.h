/* The caller's limits on threads and memory, and its callback for progress and cancellation. */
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

/* Call it only on the thread that called the library. PP_CANCELLED if the callback cancels. */
int pp_work_report(const struct pp_work *work, const char *task, uint64_t done, uint64_t total,
		   struct pp_error *err);

size_t pp_work_max_inflated_size(const struct pp_work *work);
/* Sets the error "WHAT expands past the limit of N MiB". */
void pp_work_set_inflated_error(const struct pp_work *work, const char *what, struct pp_error *err);

#endif
