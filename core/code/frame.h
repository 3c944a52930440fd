/* What the call frame information says of an address. */
#ifndef PP_CODE_FRAME_H
#define PP_CODE_FRAME_H

#include "dwarf/dwarf.h"
#include "image/image.h"

/* The rules at `pc`, from .debug_frame or .eh_frame, which the caller frees; or NULL. */
Dwarf_Frame *pp_frame_rules(struct pp_image *image, uint64_t pc);
/* How far the CFA is above the stack pointer; negative if it counts from something else. */
int64_t pp_stack_depth(struct pp_image *image, uint64_t pc);

#endif
