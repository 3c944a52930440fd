/* Characters that a web page or a word processor puts in place of those that a shell user types. */
#ifndef PP_BASE_LOOKALIKE_H
#define PP_BASE_LOOKALIKE_H

#include "base/base.h"

struct pp_lookalike {
	const char *text; /* in UTF-8 */
	char plain;	  /* what it stands for */
	const char *name;
};

/* The one at the start of `text`, or NULL. */
const struct pp_lookalike *pp_lookalike_at(const char *text);

#endif
