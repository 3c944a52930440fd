/* Where a line of one instance lies among the pieces, in a body that has no markers. */
#ifndef PP_CODE_EXTENTS_H
#define PP_CODE_EXTENTS_H

#include "code/blocks.h"

/* The pieces from `first` up to `end`. Both are 0 for none. */
struct pp_extent {
	uint32_t first, end;
};

/* It covers the instance's pieces with that line, in any file, and all that the line inlines. */
int pp_find_line_extent(const struct pp_body *body, const struct pp_blocks *blocks,
			const struct pp_body_instance *copy, int line, struct pp_extent *out,
			struct pp_error *err);

#endif
