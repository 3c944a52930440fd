/* What the call frame information says of an address. */
#ifndef PP_CODE_FRAME_H
#define PP_CODE_FRAME_H

#include "code/function.h"

/* The rules at `pc`, from .debug_frame or .eh_frame, which the caller frees; or NULL. */
Dwarf_Frame *pp_frame_rules(struct pp_image *image, uint64_t pc);

struct pp_cfa_rule {
	int base; /* PP_NO_DWARF if the rule is of another form, or there is none */
	int64_t offset;
};

struct pp_cfa_rule pp_cfa_rule_at(struct pp_image *image, uint64_t pc);
/* How far the CFA is above the stack pointer; negative if it counts from something else. */
int64_t pp_stack_depth(struct pp_image *image, uint64_t pc);
/* Whether the rules have the caller's value of a register in the frame, and where from the CFA. */
bool pp_is_saved_in_frame(Dwarf_Frame *rules, int reg, int32_t *offset);

/* What shows the depth of a function's frame once that is set up. */
struct pp_frame_signs {
	int64_t depth_at_entry;
	int64_t depth_at_jump; /* at the first jump where it differs from that, if any does */
	uint64_t first_call;   /* or 0 */
};

int pp_function_frame_signs(struct pp_function *function, const struct pp_frame_signs **out,
			    struct pp_error *err);

#endif
