/* Offsets from the frame base that the code shows to be wrong, in frames of unusual shapes. */
#ifndef PP_VALUE_FRAME_SKEW_H
#define PP_VALUE_FRAME_SKEW_H

#include "value/scope.h"

/* For the same offsets as pp_correct_frame_offset: gives the true one, or refuses it. */
int pp_correct_frame_skew(struct pp_scope *scope, uint64_t pc, int64_t *offset,
			  struct pp_error *err);
/* Refuses a parameter of the function at that address, if it cannot be there. */
int pp_check_realigned_argument(struct pp_scope *scope, const struct pp_expr *address,
				struct pp_error *err);

#endif
