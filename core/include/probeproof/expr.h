/*
 * How a value is computed from the registers and memory at its site, for a tracer that has its own
 * code generator. An expression is a read-only tree in which every node yields 64 bits. Registers
 * and loads are zero-extended.
 */
#ifndef PROBEPROOF_EXPR_H
#define PROBEPROOF_EXPR_H

#include "resolve.h"

PP_BEGIN_DECLS

struct pp_expr;

/* New kinds are only ever appended. Those before PP_EXPR_ADD have callbacks of their own. */
enum pp_expr_kind {
	PP_EXPR_CONSTANT,
	PP_EXPR_REGISTER,
	PP_EXPR_ADDRESS,
	PP_EXPR_SYMBOL,
	PP_EXPR_ARGUMENT,
	PP_EXPR_CURRENT,
	PP_EXPR_THIS_CPU,
	PP_EXPR_LOAD,
	PP_EXPR_BITS,
	PP_EXPR_SELECT,
	PP_EXPR_ADD,
	PP_EXPR_SUB,
	PP_EXPR_MUL,
	PP_EXPR_DIV, /* as in BPF, x / 0 is 0 and x % 0 is x */
	PP_EXPR_MOD,
	PP_EXPR_SIGNED_DIV,
	PP_EXPR_AND,
	PP_EXPR_OR,
	PP_EXPR_XOR,
	PP_EXPR_SHL, /* as in BPF, only the count's low six bits matter */
	PP_EXPR_SHR,
	PP_EXPR_SIGNED_SHR,
	PP_EXPR_EQUAL, /* comparisons give 0 or 1 */
	PP_EXPR_LESS,
	PP_EXPR_SIGNED_LESS,
	/* Only a trace has these, and no visitor meets them. */
	PP_EXPR_AT_ENTRY,    /* what its operand was when this call began */
	PP_EXPR_CONTEXT,     /* the process, the time and the like */
	PP_EXPR_TEXT_EQUAL,  /* whether the string at an address is a given one */
	PP_EXPR_BYTES_EQUAL, /* the same, for one that need not end in a NUL */
};

/*
 * One callback for each kind of node. It visits the operands itself, in the order that it needs,
 * and gives 0 or -1. A node whose callback is NULL, or newer than your program, is refused.
 */
struct pp_expr_visitor {
	size_t struct_size;
	int (*constant)(void *context, uint64_t value);
	/* A word of the kernel's, at `offset` in the probe's pt_regs. */
	int (*reg)(void *context, const char *name, uint32_t offset);
	/* Where this link-time address of the image is at run time: see pp_resolution_anchor. */
	int (*address)(void *context, uint64_t address);
	/* The address that kallsyms gives for that name. */
	int (*symbol)(void *context, const char *name);
	/* The kernel's $argN: a word as it was at the function's entry. */
	int (*argument)(void *context, unsigned number);
	/* The address of the running task. */
	int (*current)(void *context);
	/* Where the running CPU has its copy of what is at the per-CPU `address`. */
	int (*this_cpu)(void *context, const struct pp_expr *address);
	/*
	 * `size` bytes, in the target's byte order. DWARF seldom marks user pointers, so a failed
	 * read of kernel memory is to be tried in user memory, unless the two are separate spaces.
	 */
	int (*load)(void *context, const struct pp_expr *address, unsigned size, bool user);
	/* `count` bits that start `offset` above the lowest, extended. */
	int (*bits)(void *context, const struct pp_expr *from, unsigned offset, unsigned count,
		    bool is_signed);
	/* Only the chosen operand may be evaluated. */
	int (*select)(void *context, const struct pp_expr *condition, const struct pp_expr *then,
		      const struct pp_expr *otherwise);
	int (*binary)(void *context, enum pp_expr_kind kind, const struct pp_expr *left,
		      const struct pp_expr *right);
};

/* Calls the callback for the top node, and gives its result. *err is filled only if it has none. */
int pp_expr_visit(const struct pp_expr *expr, const struct pp_expr_visitor *visitor, void *context,
		  struct pp_error *err);

/*
 * The number, extended by its type; for a string or an array cast, the address. It is in terms of
 * what a BPF program sees, so resolve with PP_FOR_BPF. It lives as long as the resolution.
 */
int pp_resolution_expr(const struct pp_resolution *resolution, size_t site, size_t value,
		       const struct pp_expr **out, struct pp_error *err);

/* A kernel address, in a form that holds after a reboot. */
struct pp_anchor_info {
	size_t struct_size;
	const char *module; /* or NULL */
	/* In kallsyms; or, if it starts with '.', in /sys/module/MODULE/sections. */
	const char *symbol;
	int64_t offset;
};

/*
 * An address node remains only where the program counter does not tell where the file is. In a
 * kernel, this gives its place. At a return in a position-independent file it refuses: add the
 * distance by which the file was moved.
 */
int pp_resolution_anchor(const struct pp_resolution *resolution, uint64_t address,
			 struct pp_anchor_info *out, struct pp_error *err);

PP_END_DECLS

#endif
