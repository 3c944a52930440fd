#include "value/thunk.h"

#include "base/variants.h"

int pp_adjust_for_thunk(struct pp_scope *scope, const char *name, struct pp_object *parameter,
			struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const char *symbol = scope->site.symbol.name;
	unsigned bits = 8 * b->arch->word_size;
	struct pp_value_piece piece = { .kind = PP_PIECE_VALUE,
					.bit_count = bits,
					.valid_bits = bits };
	int64_t adjustment;

	if (!symbol || !pp_is_thunk(symbol) || strcmp(name, "this") != 0)
		return 0;
	if (!pp_thunk_adjustment(symbol, &adjustment))
		return pp_fail(err, PP_UNSUPPORTED,
			       "points to a virtual base here, in a thunk that holds the body");
	if (pp_location_read(b, &parameter->location, 0, bits, &piece.expr, err))
		return -1;
	piece.expr = pp_expr_offset(b, piece.expr, adjustment);
	return pp_location_of(b, &piece, 1, &parameter->location, err);
}
