/* What the files behind function.h share. */
#ifndef PP_CODE_ANALYSIS_H
#define PP_CODE_ANALYSIS_H

#include <sys/queue.h>

#include "code/assignments.h"
#include "code/blocks.h"
#include "code/frame.h"
#include "code/locals.h"

struct pp_analysis {
	struct pp_function function; /* first, so that either pointer gives the other */
	bool keeps_rows_as_written;
	bool has_flow, has_rows, has_body, has_prologue, has_outline, has_frame_signs;
	struct pp_body body;
	struct pp_blocks *blocks; /* or NULL */
	struct pp_prologue prologue;
	struct pp_outline outline;
	struct pp_frame_signs frame_signs;
	struct pp_instance_locals locals[2]; /* its own, and the last inlined instance's */
	struct pp_assignments assignments;   /* of the last source function that was asked about */

	/* The cache's. */
	size_t users, bytes;
	TAILQ_ENTRY(pp_analysis) idle;
};

static inline struct pp_analysis *pp_analysis_of(struct pp_function *function)
{
	return (struct pp_analysis *)function;
}

/* cache.c */

/* The image's analysis of the function that `blank` names, or else a new copy of `blank`. */
int pp_cache_analysis(const struct pp_analysis *blank, struct pp_function **out, bool *is_new,
		      struct pp_error *err);

/* These fill in what function.c keeps, and may leave a part of it behind after a failure. */

/* The body has its rows and flow already. */
int pp_find_instances(struct pp_function *function, struct pp_body *body, struct pp_error *err);
int pp_find_prologue(struct pp_function *function, struct pp_prologue *out, struct pp_error *err);
int pp_find_outline(struct pp_function *function, struct pp_outline *out, struct pp_error *err);

#endif
