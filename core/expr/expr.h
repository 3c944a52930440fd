/*
 * Value expressions. Every node yields 64 bits; registers and loads are zero-extended.
 *
 * The constructors simplify as they build. They return NULL when out of memory or given NULL, so
 * only the finished expression needs a check. Nodes are immutable and may be shared.
 */
#ifndef PP_EXPR_H
#define PP_EXPR_H

#include "arch/arch.h"
#include "base/arena.h"

enum pp_expr_kind {
	PP_EXPR_CONSTANT,
	PP_EXPR_REGISTER,
	PP_EXPR_ADDRESS,  /* where the image's link-time address `value` is at run time */
	PP_EXPR_SYMBOL,	  /* the address that the target's kallsyms gives for `symbol` */
	PP_EXPR_ARGUMENT, /* the kernel's $argN, for N = `value`: a word as it was at the entry */
	PP_EXPR_CURRENT,  /* the address of the running task */
	PP_EXPR_THIS_CPU, /* where the running CPU has its copy of the per-CPU address `left` */
	PP_EXPR_LOAD,	  /* `size` bytes at `left`, in the target's byte order */
	PP_EXPR_BITS,	  /* `bit_count` bits of `left`, `bit_offset` above the lowest, extended */
	PP_EXPR_SELECT,	  /* `condition` ? `left` : `right`; only the chosen one is evaluated */
	/* The rest combine `left` and `right`. */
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
};

struct pp_expr {
	enum pp_expr_kind kind;
	uint64_t value;
	const struct pp_reg *reg;
	const char *symbol; /* borrowed */
	const struct pp_expr *left, *right, *condition;
	uint8_t size;
	bool user; /* a kernel probe's load is from user space; a uprobe's always is */
	uint8_t bit_offset, bit_count;
	bool is_signed;
	uint32_t weight; /* nodes in the tree, shared ones counted each time; saturates */
};

/* Heavier expressions are refused when lowered, so outputs may recurse freely. */
enum {
	PP_MAX_EXPR_WEIGHT = 512
};

struct pp_builder {
	const struct pp_arch *arch;
	struct pp_arena *arena;
};

const struct pp_expr *pp_expr_constant(const struct pp_builder *b, uint64_t value);
const struct pp_expr *pp_expr_register(const struct pp_builder *b, const struct pp_reg *reg);
const struct pp_expr *pp_expr_address(const struct pp_builder *b, uint64_t address);
const struct pp_expr *pp_expr_symbol(const struct pp_builder *b, const char *symbol);
const struct pp_expr *pp_expr_argument(const struct pp_builder *b, unsigned number);
const struct pp_expr *pp_expr_current(const struct pp_builder *b);
const struct pp_expr *pp_expr_this_cpu(const struct pp_builder *b, const struct pp_expr *address);
/* `size` is 1, 2, 4 or 8. Outputs cut `address` to the target's word. */
const struct pp_expr *pp_expr_load(const struct pp_builder *b, const struct pp_expr *address,
				   unsigned size, bool user);
const struct pp_expr *pp_expr_bits(const struct pp_builder *b, const struct pp_expr *from,
				   unsigned bit_offset, unsigned bit_count, bool is_signed);
const struct pp_expr *pp_expr_select(const struct pp_builder *b, const struct pp_expr *condition,
				     const struct pp_expr *left, const struct pp_expr *right);
const struct pp_expr *pp_expr_binary(const struct pp_builder *b, enum pp_expr_kind kind,
				     const struct pp_expr *left, const struct pp_expr *right);
const struct pp_expr *pp_expr_offset(const struct pp_builder *b, const struct pp_expr *base,
				     int64_t offset);

/* What a binary node yields: the definition that every output must meet. */
uint64_t pp_expr_apply(enum pp_expr_kind kind, uint64_t left, uint64_t right);

/* The register that an address counts from, or NULL. */
const struct pp_reg *pp_expr_split_address(const struct pp_expr *address, int64_t *offset);

#endif
