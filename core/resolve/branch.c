/* Whether the branch at a site goes the way on which the site's line runs. */
#include "resolve/resolver.h"
#include "site/exit.h"

static const struct pp_expr *index_of_bits(const struct pp_builder *b,
					   const struct pp_branch_test *test)
{
	const struct pp_expr *index = pp_expr_constant(b, 0);

	for (unsigned i = 0; i < test->bit_count; i++)
		index = pp_expr_binary(
			b, PP_EXPR_OR, index,
			pp_expr_binary(b, PP_EXPR_SHL,
				       pp_expr_bits(b, pp_expr_register(b, test->reg),
						    test->bits[i], 1, false),
				       pp_expr_constant(b, i)));
	return index;
}

/* Of the bit that PP_IS_GREATER, PP_IS_LESS or PP_IS_EQUAL is. */
static const struct pp_expr *index_of_relation(const struct pp_builder *b,
					       const struct pp_branch_test *test)
{
	const struct pp_expr *left =
		pp_expr_bits(b, pp_expr_register(b, test->reg), 0, test->width, test->is_signed);
	const struct pp_expr *right = test->other
					      ? pp_expr_bits(b, pp_expr_register(b, test->other), 0,
							     test->width, test->is_signed)
					      : pp_expr_constant(b, (uint64_t)test->constant);

	return pp_expr_select(
		b, pp_expr_binary(b, PP_EXPR_EQUAL, left, right), pp_expr_constant(b, 2),
		pp_expr_binary(b, test->is_signed ? PP_EXPR_SIGNED_LESS : PP_EXPR_LESS, left,
			       right));
}

int pp_require_way(struct pp_fetch *fetch)
{
	const struct pp_site *site = &fetch->probe->site;
	struct pp_image *image = fetch->resolver->resolution->image;
	const struct pp_builder b = { pp_image_arch(image), fetch->arena };
	const struct pp_expr **condition = &fetch->probe->traced->capture.condition;
	struct pp_branch_test test;

	if (!pp_read_branch_test(image, site->address, &test))
		return pp_fail(fetch->resolver->err, PP_CORRUPT, "a branch cannot be read again");

	const struct pp_expr *ways =
		pp_expr_constant(&b, site->way == PP_TAKEN ? test.taken : ~test.taken);
	const struct pp_expr *index =
		(test.bit_count ? index_of_bits : index_of_relation)(&b, &test);
	const struct pp_expr *goes =
		pp_expr_bits(&b, pp_expr_binary(&b, PP_EXPR_SHR, ways, index), 0, 1, false);

	*condition =
		*condition ? pp_expr_select(&b, goes, *condition, pp_expr_constant(&b, 0)) : goes;
	return *condition ? 0 : pp_fail_no_memory(fetch->resolver->err);
}
