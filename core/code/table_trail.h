/* Finds the table of an indirect jump, by following its registers back along one path. */
#ifndef PP_CODE_TABLE_TRAIL_H
#define PP_CODE_TABLE_TRAIL_H

#include "image/image.h"

/*
 * False if the jump has none that its instructions show. They do not show the size of an entry.
 * `data_pointer` is from pp_find_data_pointer.
 */
bool pp_trace_table(struct pp_image *image, uint64_t data_pointer, const struct pp_trail *jump,
		    struct pp_jump_table *out);

#endif
