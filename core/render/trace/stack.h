/* What a record holds of a stack. All unwinding is left to the reader. */
#ifndef PP_RENDER_TRACE_STACK_H
#define PP_RENDER_TRACE_STACK_H

#include "unwind/step.h"

enum {
	PP_MAX_KERNEL_FRAMES = 127, /* the default of kernel.perf_event_max_stack */
	PP_STACK_PAGES = 9,	    /* the stack pointer may be at the end of the first */
	PP_TASK_SAMPLE_PART = 2048, /* read at once; the last may lie past the task */
	PP_TASK_SAMPLE_SIZE = 8 * PP_TASK_SAMPLE_PART,
};

struct pp_recorded_stack {
	/* Only in the kernel. */
	int64_t kernel_size; /* the bytes of `kernel` that are filled, or a negative errno */
	uint64_t link;	     /* the link register, or else the word on top of the stack */
	uint64_t kernel[PP_MAX_KERNEL_FRAMES];

	/* Of the program. Registers that cannot be read are zero. */
	uint8_t pt_regs[PP_MAX_PT_REGS];
	uint64_t address, missing_pages;
	uint8_t pages[PP_STACK_PAGES * PP_STACK_PAGE];
};

/* In `missing_pages`, with nothing else of the program. */
#define PP_NO_USER_REGISTERS UINT64_MAX

/* A task's pointer to its kernel stack, and where on that its program's registers are saved. */
struct pp_user_registers {
	bool are_found;
	uint32_t stack_member, stack_offset;
};

/* What tells those offsets without the kernel's types: one task, in a system call. */
struct pp_task_sample {
	uint64_t pt_regs;
	uint8_t task[PP_TASK_SAMPLE_SIZE];
};

#endif
