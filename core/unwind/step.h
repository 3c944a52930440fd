/* From one frame's registers to its caller's. */
#ifndef PP_UNWIND_STEP_H
#define PP_UNWIND_STEP_H

#include "unwind/code_file.h"

#define PP_OUTERMOST_FRAME "the outermost frame"

enum {
	PP_STACK_PAGE = 4096
};

/* The top of a stack, as it was copied. */
struct pp_stack_copy {
	uint64_t address;
	struct pp_bytes bytes;
	uint32_t missing_pages; /* a bit for each PP_STACK_PAGE that could not be read */
};

struct pp_unwinder {
	const struct pp_arch *arch; /* the program's */
	struct pp_stack_copy stack;
	struct pp_unwound_registers registers;
	const char *end; /* why the last step failed */
};

/* Takes the registers from a pt_regs of `kernel`. */
void pp_unwinder_start(struct pp_unwinder *unwinder, const struct pp_arch *kernel,
		       const uint8_t *pt_regs);
/* The value of a named register in a pt_regs. */
uint64_t pp_saved_register(const struct pp_arch *kernel, const uint8_t *pt_regs, const char *name);

/* These give false, with `end` set, if there is no caller to be had. */

/* `address` is the program counter at link time. */
bool pp_unwinder_step(struct pp_unwinder *unwinder, struct pp_image *image, uint64_t address,
		      const struct pp_frame_exit *exit);
/* At a function's first instruction, which needs no rules. */
bool pp_unwinder_step_from_entry(struct pp_unwinder *unwinder);

#endif
