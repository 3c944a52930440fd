/* What walking a stack needs to know of an ABI, beyond the call frame information. */
#ifndef PP_ARCH_UNWINDING_H
#define PP_ARCH_UNWINDING_H

#include "arch/arch.h"

enum {
	PP_UNWOUND_COLUMNS = 72, /* DWARF numbers from here on never lead to a caller */
	PP_MAX_PT_REGS = 352,	 /* bytes, as far as pp_arch.regs reaches */
	PP_MAX_RED_ZONE = 512,	 /* below the stack pointer, where registers may be saved */
};

/* By DWARF number. */
struct pp_unwound_registers {
	uint64_t values[PP_UNWOUND_COLUMNS];
	bool is_known[PP_UNWOUND_COLUMNS];
	uint64_t pc;
	/* It is stopped before the instruction at `pc`, and not in a call that returns there. */
	bool is_interrupted;
};

/* Where a signal handler returns to, if the vDSO has no usable rules for that. */
struct pp_signal_return {
	const char *symbol;
	uint16_t registers; /* from the stack pointer to what is laid out like pt_regs */
	uint16_t pc;	    /* the same for the program counter, if it lies apart; else 0 */
};

/* A program's own table for exceptions. The callbacks read one word. */
struct pp_unwind_table {
	struct pp_bytes index;
	uint64_t index_address;
	bool (*read_file)(void *context, uint64_t address, uint64_t *out);
	bool (*read_stack)(void *context, uint64_t address, uint64_t *out);
	void *context;
};

/* What the kernel's unwinder gives after the probed address. */
enum pp_kernel_unwinder {
	/* The chain of frames, which lacks the caller of a function that has no frame just now. */
	PP_FOLLOWS_FRAMES,
	/* The same, but ftrace makes a frame for the function whose entry it probes. */
	PP_FOLLOWS_FTRACE_FRAME,
	/* The link register, stale or not; then that chain, with 0 for a first one that repeats it.
	 */
	PP_ADDS_LINK,
	/* Callers by a table, which is wrong until a function's prologue has run. */
	PP_ASSUMES_PROLOGUE,
	/* Callers by the prologue's code. If that is not understood, the link register, and no
	 * more. */
	PP_READS_PROLOGUE,
};

struct pp_unwinding {
	const char *link;	/* the register for the return address; NULL if calls push it */
	uint8_t link_column;	/* its number in call frame information */
	uint8_t cfa_offset;	/* of the CFA from the stack pointer before the call */
	uint64_t code_tag_bits; /* of a pointer to code, which are no part of the address */
	struct pp_signal_return signal_returns[2];
	/* Optional. An ELF machine that every libdw knows, whose default rules will do. */
	uint16_t stand_in_machine;

	enum pp_kernel_unwinder kernel_unwinder;
	/* Optional. A kernel that has this symbol unwinds rightly from every instruction instead.
	 */
	const char *exact_unwinder_symbol;
	/* A kretprobe's stack pointer is not saved, and unwinding from it would crash the kernel.
	 */
	bool return_probe_lacks_sp;

	/* Optional. Turns the registers into the caller's; `address` is `pc` at link time. */
	const char *table_section;
	bool (*step_by_table)(const struct pp_unwind_table *table, uint64_t address,
			      struct pp_unwound_registers *registers);
};

/* The bytes of pt_regs that hold pp_arch.regs. */
uint32_t pp_pt_regs_size(const struct pp_arch *arch);

#endif
