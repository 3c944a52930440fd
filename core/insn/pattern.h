/* The patterns and lists of arch/syntax.h. */
#ifndef PP_PATTERN_H
#define PP_PATTERN_H

#include "arch/syntax.h"

struct pp_match {
	bool has_condition;
	const char *star; /* what the last '*' stood for, in the text */
	size_t star_length;
};

/* Without `conditions`, '%' stands for itself. `out` may be NULL. */
bool pp_pattern_match(const char *pattern, const char *text, const char *const *conditions,
		      struct pp_match *out);
bool pp_patterns_match(const char *const *patterns, const char *text, struct pp_match *out);

#endif
