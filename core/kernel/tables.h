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
	PP_TABLE_CFI_TRAPS,
	PP_TABLE_COUNT,
};

struct pp_code_range {
	uint64_t start, end;
};

/* Sorted by start. Only an alternative has a length; other entries are one byte long. */
PP_VEC(pp_code_ranges, struct pp_code_range);

/* The image keeps the items. There are none if the image has no such table, or does not hold its
 * contents. */
int pp_kernel_table_read(struct pp_image *image, enum pp_kernel_table table,
			 struct pp_code_ranges *out, struct pp_error *err);
/* Any one address from a module's table, without reading all of it; false if there is none. */
bool pp_module_table_first(struct pp_image *module, enum pp_kernel_table table, uint64_t *out);
/* The last entry that starts below `limit`, or NULL. */
const struct pp_code_range *pp_code_range_below(const struct pp_code_ranges *ranges,
						uint64_t limit);

enum {
	/* An ftrace site may begin with two words before its function, which hold ftrace's data. */
	PP_FTRACE_PREFIX = 8,
};

/* Whether an entry of ftrace's table points at such words. */
bool pp_is_ftrace_prefix(struct pp_image *image, uint64_t entry);

/* Counts the symbols of a name in `module`, or everywhere if that is NULL, and gives the first. */
int pp_count_kernel_symbols(struct pp_image *image, const char *name, const char *module,
			    size_t *count, struct pp_symbol *first, struct pp_error *err);
/* What lies between two of the linker's symbols; empty if either is missing. */
int pp_kernel_bounds(struct pp_image *image, const char *start, const char *end,
		     struct pp_code_range *out, struct pp_error *err);

#endif
