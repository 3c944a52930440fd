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
#include "probeproof/expr.h"

/* For a switch that names every kind, so that the compiler finds it when one is added. */
// clang-format off
#define PP_EXPR_ANY_BINARY                                                              \
	PP_EXPR_ADD: case PP_EXPR_SUB: case PP_EXPR_MUL: case PP_EXPR_DIV: case PP_EXPR_MOD: \
	case PP_EXPR_SIGNED_DIV: case PP_EXPR_AND: case PP_EXPR_OR: case PP_EXPR_XOR:   \
	case PP_EXPR_SHL: case PP_EXPR_SHR: case PP_EXPR_SIGNED_SHR: case PP_EXPR_EQUAL: \
	case PP_EXPR_LESS: case PP_EXPR_SIGNED_LESS
#define PP_EXPR_ANY_TRACED PP_EXPR_AT_ENTRY: case PP_EXPR_CONTEXT: case PP_EXPR_TEXT_EQUAL: \
	case PP_EXPR_BYTES_EQUAL
// clang-format on

enum {
	PP_MAX_COMPARED_TEXT = 254,
	PP_COMM_SIZE = 16,
};

enum pp_context {
	PP_CONTEXT_PID,
	PP_CONTEXT_TID,
	PP_CONTEXT_CPU,
	PP_CONTEXT_TIME,
	PP_CONTEXT_COMM, /* stands for the address of the task's name, which only a read can use */
	PP_CONTEXT_THREAD,    /* the task's copy of the thread pointer: see struct pp_threads */
	PP_CONTEXT_ARGUMENT,  /* a raw tracepoint's first; the others follow */
	PP_CONTEXT_READ = 64, /* the number that the site's first read gave; the others follow */
};

/* probeproof/expr.h has each kind's meaning. A single operand is `left`. */
struct pp_expr {
	enum pp_expr_kind kind;
	/* A constant, a link-time address, an argument's number or an enum pp_context. */
	uint64_t value;
	const struct pp_reg *reg;
	const char *symbol; /* or the text that is compared; borrowed */
	const struct pp_expr *left, *right, *condition;
	uint8_t size;
	bool user; /* a kernel probe's load is from user space; a uprobe's always is */
	uint8_t bit_offset, bit_count;
	bool is_signed;
	uint32_t weight; /* nodes in the tree, shared ones counted each time; saturates */
};

/* Heavier expressions are refused when lowered, so outputs may recurse freely. */
enum {
	PP_MAX_EXPR_WEIGHT = 2048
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
const struct pp_expr *pp_expr_at_entry(const struct pp_builder *b, const struct pp_expr *expr);
const struct pp_expr *pp_expr_context(const struct pp_builder *b, unsigned what);
/* `kind` is PP_EXPR_TEXT_EQUAL or PP_EXPR_BYTES_EQUAL. */
const struct pp_expr *pp_expr_text_equal(const struct pp_builder *b, enum pp_expr_kind kind,
					 const struct pp_expr *address, bool user,
					 const char *text);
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

/* Whether `test` holds for any node. `expr` may be NULL. */
bool pp_expr_any(const struct pp_expr *expr, bool (*test)(const struct pp_expr *, const void *),
		 const void *context);

/* Whether two trees, which may be NULL, are alike node for node. */
bool pp_expr_same(const struct pp_expr *a, const struct pp_expr *b);

static inline bool pp_expr_is_comm(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_CONTEXT && expr->value == PP_CONTEXT_COMM;
}

static inline bool pp_expr_is_cpu(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_CONTEXT && expr->value == PP_CONTEXT_CPU;
}

/* The register that an address counts from, or NULL. */
const struct pp_reg *pp_expr_split_address(const struct pp_expr *address, int64_t *offset);

#endif
