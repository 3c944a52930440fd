/* What a :TYPE cast does to a value. */
#include "value/object.h"

static unsigned size_of_cast(const struct pp_builder *b, const struct pp_cast *cast)
{
	switch (cast->kind) {
	case PP_CAST_CHAR:
		return 1;
	case PP_CAST_STRING:
	case PP_CAST_USER_STRING:
	case PP_CAST_SYMBOL:
	case PP_CAST_SYMBOL_STRING:
		return b->arch->word_size;
	default:
		return cast->size;
	}
}

int pp_cast_number(const struct pp_builder *b, const struct pp_expr *number, struct pp_cast natural,
		   const struct pp_cast *cast, struct pp_value *out, struct pp_error *err)
{
	struct pp_cast format = { .kind = cast->kind ? cast->kind : natural.kind,
				  .size = size_of_cast(b, cast) ? size_of_cast(b, cast)
								: natural.size };

	if (cast->kind == PP_CAST_BITFIELD) {
		format.kind = PP_CAST_UNSIGNED;
		out->expr = pp_expr_bits(b, number, cast->bit_offset, cast->bit_count, false);
	} else {
		out->expr =
			pp_expr_bits(b, number, 0, 8 * format.size, format.kind == PP_CAST_SIGNED);
	}
	out->format = format;
	return pp_expr_check(out->expr, err);
}

int pp_cast_memory(const struct pp_builder *b, const struct pp_expr *address, bool user,
		   const struct pp_cast *cast, struct pp_value *out, struct pp_error *err)
{
	unsigned size = size_of_cast(b, cast);

	if (cast->kind == PP_CAST_BITFIELD || (size != 1 && size != 2 && size != 4 && size != 8))
		return pp_fail(err, PP_BAD_TYPE, "needs an array of 8, 16, 32 or 64-bit elements");
	/* Building the first load tidies the address. */
	address = pp_expr_load(b, address, 1, user);
	if (pp_expr_check(address, err))
		return -1;
	out->expr = address->left;
	out->format =
		(struct pp_cast){ .kind = cast->kind, .size = size, .elements = cast->elements };
	out->user = user || (cast->kind == PP_CAST_USER_STRING && !cast->elements);
	return 0;
}
