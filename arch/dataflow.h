/*
 * What instructions do with registers, and how functions call and return: enough to tell a switch
 * from a tail call, and to follow a return address or a result. Registers are DWARF numbers.
 */
#ifndef PP_DATAFLOW_H
#define PP_DATAFLOW_H

#include "arch/arch.h"

enum {
	/* From here to 62, a back end may number registers that only branches use. */
	PP_FIRST_BRANCH_REGISTER = 32,
	/* What a jump or a return sets. */
	PP_PROGRAM_COUNTER = 63,
};

struct pp_dataflow {
	enum {
		PP_DATA_OTHER,
		PP_DATA_COPY, /* to = base + offset */
		PP_DATA_SUM,  /* to = the sum of two variables */
		PP_DATA_LOAD, /* from base + offset; `to` is set only if it gets just that */
		PP_DATA_LOAD_INDEXED, /* to = an element of an array */
		PP_DATA_STORE,	      /* through `base`; `offset` may be left at 0 */
	} kind;
	int to, base; /* or PP_NO_DWARF */
	int64_t offset;
	bool compares_with_offset; /* optional: it sets flags by a register and that constant */
	uint8_t stored; /* the bytes that a store writes at just base + offset; 0 if unknown */
	/* Optional. It loads or stores these two words, from base + offset on. */
	bool moves_pair;
	int pair[2];
	uint64_t reads, sets; /* a bit for each general register */
	int64_t popped;	      /* what a return that pops its address adds to the stack pointer */
	/* A literal in the code that it refers to; `offset` is from the instruction. */
	struct {
		int32_t offset;
		uint8_t size;
	} literal;
};

/* A step that builds a global's address: a register gets `base` plus `amount`. */
struct pp_address_part {
	int base; /* or PP_NO_DWARF */
	uint64_t amount;
};

struct pp_linkage {
	/* False for an instruction that it does not know. `out` arrives as pp_no_dataflow. */
	bool (*decode)(struct pp_bytes code, struct pp_dataflow *out);
	/* Optional: those steps that `decode` does not show as a copy or the load of a literal. */
	bool (*address_part)(struct pp_bytes code, uint64_t pc, struct pp_address_part *out);
	/* If globals are reached from a symbol's address: a bit for each register that may hold it.
	 */
	struct {
		const char *symbol;
		uint64_t registers;
	} data_pointer;
	/* Where a call leaves the return address; PP_NO_DWARF for the top of the stack. */
	int link;
	/* A mask of the registers through which compilers save and restore the return address. */
	uint64_t link_carriers;
	/* With a back chain: where in the caller's frame the return address is saved. Else 0. */
	uint8_t link_in_caller_frame;
	uint64_t frame_pointers; /* a bit for each */
	int second_result;	 /* the register after pp_arch.result, for a pair */
	/* Patterns of the routines to which a function jumps to restore registers and return. */
	const char *const *epilogues;
	/* After a longjmp the kernel keeps the skipped uretprobe instances, and returns to them. */
	bool keeps_skipped_returns;
	/* A kretprobe's registers lack the stack pointer, so the frame pointer tells calls apart.
	 */
	bool kretprobe_lacks_stack_pointer;
	/* Go's own convention, from its internal ABI specification. */
	struct {
		const uint8_t *regs;
		uint8_t reg_count, float_count;
		bool is_recent;	      /* older Go releases pass everything on the stack */
		uint8_t stack_offset; /* of the arguments, from the stack pointer at the entry */
		uint8_t goroutine;    /* the register that points to it; 0 if none does */
	} go;
};

static const struct pp_dataflow pp_no_dataflow = { .to = PP_NO_DWARF, .base = PP_NO_DWARF };

/* 0 for PP_NO_DWARF. */
static inline uint64_t pp_reg_bit(int number)
{
	return number < 0 ? 0 : UINT64_C(1) << number;
}

static inline int pp_stack_register(const struct pp_arch *arch)
{
	return pp_reg_by_name(arch, arch->sp)->dwarf;
}

/* For back ends: these fill `out`, and give true. */

static inline bool pp_data_uses(struct pp_dataflow *out, uint64_t sets, uint64_t reads)
{
	out->sets |= sets;
	out->reads |= reads;
	return true;
}

static inline bool pp_data_moves(struct pp_dataflow *out, int kind, int to, int base,
				 int64_t offset)
{
	out->kind = kind;
	out->to = to;
	out->base = base;
	out->offset = offset;
	return pp_data_uses(out, pp_reg_bit(to), pp_reg_bit(base));
}

/* As pp_data_moves, for the kinds that read a second register. */
static inline bool pp_data_combines(struct pp_dataflow *out, int kind, int to, int base, int other)
{
	out->reads |= pp_reg_bit(other);
	return pp_data_moves(out, kind, to, base, 0);
}

static inline bool pp_data_stores(struct pp_dataflow *out, uint64_t values, int base,
				  int64_t offset)
{
	out->reads |= values;
	return pp_data_moves(out, PP_DATA_STORE, PP_NO_DWARF, base, offset);
}

extern const struct pp_linkage pp_x86_64_linkage, pp_i386_linkage, pp_aarch64_linkage,
	pp_arm_linkage, pp_ppc64le_linkage, pp_ppc64_linkage, pp_s390x_linkage, pp_riscv64_linkage;

#endif
