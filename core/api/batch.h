/* The steps of pp_batch_resolve. */
#ifndef PP_API_BATCH_H
#define PP_API_BATCH_H

#include "api/session.h"
#include "resolve/resolve.h"

struct pp_job {
	struct pp_spec *spec;
	struct pp_batch_options options; /* without `no_quirks` */
	uint64_t no_quirks;
	const struct pp_opened *opened; /* NULL until pp_batch_open */
	struct pp_resolution *resolution;
};

PP_VEC(pp_jobs, struct pp_job);

struct pp_batch {
	struct pp_session *session;
	struct pp_jobs jobs;
	size_t resolved;	    /* these many jobs, from the first, have a resolution */
	struct pp_string_set taken; /* the names of events */
	struct pp_arena arena;
};

/* Opens the image and the target of each job that has none. */
int pp_batch_open(struct pp_batch *batch, struct pp_error *err);
int pp_batch_resolve_next(struct pp_batch *batch, struct pp_error *err);

#endif
