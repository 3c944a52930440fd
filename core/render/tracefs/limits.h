/* How much fetch text, and how much data, the kernel takes. */
#ifndef PP_RENDER_TRACEFS_LIMITS_H
#define PP_RENDER_TRACEFS_LIMITS_H

#include "kernel/target.h"

/* For one FETCH:TYPE. The message is worded to follow the value's name. */
int pp_check_fetch_limits(const struct pp_features *features, const char *fetch,
			  struct pp_error *err);

/* What the arguments of one definition have taken so far. It starts as zeros. */
struct pp_event_usage {
	size_t bytes;	   /* of fields, not counting strings' characters */
	size_t name_texts; /* the characters to which the kernel expands :%pd and :%pD */
};

/* Adds one [NAME=]FETCH:TYPE, whose field has the type that pp_render_fetch gave. */
int pp_add_event_usage(struct pp_event_usage *usage, const char *argument, const char *field_type,
		       unsigned word_size, struct pp_error *err);

#endif
