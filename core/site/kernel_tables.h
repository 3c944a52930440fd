/* The tables in which a kernel or module lists places in its own code. */
#ifndef PP_KERNEL_TABLES_H
#define PP_KERNEL_TABLES_H

#include "image/image.h"

enum pp_kernel_table {
	PP_TABLE_NOKPROBE, /* functions marked NOKPROBE_SYMBOL */
	PP_TABLE_FTRACE,
	PP_TABLE_JUMP_LABELS,
	PP_TABLE_STATIC_CALLS,
	PP_TABLE_BUGS,
	PP_TABLE_EXCEPTIONS,
	PP_TABLE_ALTERNATIVES,
	PP_TABLE_COUNT,
};

struct pp_code_range {
	uint64_t start, end;
};

/* Sorted by start. Only an alternative has a length; other entries are one byte long. */
PP_VEC(pp_code_ranges, struct pp_code_range);

/* Leaves `out` empty if the image has no such table, or does not hold its contents. */
int pp_kernel_table_read(struct pp_image *image, enum pp_kernel_table table,
			 struct pp_code_ranges *out, struct pp_error *err);
/* The last entry that starts below `limit`, or NULL. */
const struct pp_code_range *pp_code_range_below(const struct pp_code_ranges *ranges,
						uint64_t limit);

/* What lies between two of the linker's symbols; empty if either is missing. */
int pp_kernel_bounds(struct pp_image *image, const char *start, const char *end,
		     struct pp_code_range *out, struct pp_error *err);

#endif
