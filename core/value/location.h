/* Where an object's bits are, and reading them into a value expression. */
#ifndef PP_LOCATION_H
#define PP_LOCATION_H

#include "dwarf/dwarf.h"
#include "expr/expr.h"

/* The size of a piece that stands for the whole object. */
#define PP_WHOLE UINT64_MAX

struct pp_value_piece {
	enum {
		PP_PIECE_MISSING,
		PP_PIECE_MEMORY,  /* at the address `expr` */
		PP_PIECE_VALUE,	  /* the low bits of `expr`, of which `valid_bits` are known */
		PP_PIECE_BYTES,	  /* constant contents */
		PP_PIECE_POINTER, /* a pointer that was optimized out, to `pointee` */
	} kind;
	uint64_t bit_count;
	uint64_t skip_bits; /* where the piece starts in its register or memory */
	const struct pp_expr *expr;
	unsigned valid_bits;
	bool user;
	struct pp_bytes bytes;
	enum pp_reason why_missing;
	Dwarf_Die pointee;
	int64_t pointee_offset;
};

/* Pieces in memory order, in the builder's arena. */
struct pp_location {
	const struct pp_value_piece *pieces;
	size_t count;
};

/* Copies `pieces`, and fails if an expression in them is NULL or too heavy. */
int pp_location_of(const struct pp_builder *b, const struct pp_value_piece *pieces, size_t count,
		   struct pp_location *out, struct pp_error *err);
int pp_location_in_memory(const struct pp_builder *b, const struct pp_expr *address, bool user,
			  struct pp_location *out, struct pp_error *err);

/* The piece that holds all the given bits, with their offset in it; or NULL. */
const struct pp_value_piece *pp_location_piece(const struct pp_location *location,
					       uint64_t bit_offset, uint64_t bit_count,
					       uint64_t *offset_in_piece);

/* Up to 64 bits, counted in memory order, as an unsigned number. */
int pp_location_read(const struct pp_builder *b, const struct pp_location *location,
		     uint64_t bit_offset, unsigned bit_count, const struct pp_expr **out,
		     struct pp_error *err);

/* Fails with what `why` means for a value, worded to follow its name. */
int pp_fail_missing(enum pp_reason why, struct pp_error *err);

/* `number` where `is_defined` is not 0. Elsewhere it fails as a bad read does. */
const struct pp_expr *pp_expr_or_fault(const struct pp_builder *b, const struct pp_expr *is_defined,
				       const struct pp_expr *number);
/* Whether it is such an expression. Its `left` is then the number. */
bool pp_expr_may_fault(const struct pp_expr *expr);

/* Fails if the expression is NULL or too heavy. */
int pp_expr_check(const struct pp_expr *expr, struct pp_error *err);

#endif
