/* Which quirks a function has, and those that concern its whole line table. */
#include "quirks/quirks.h"

struct pp_quirks pp_quirks_for(struct pp_image *image, Dwarf_Die *die, uint64_t off)
{
	struct pp_quirks quirks = { pp_image_arch(image), .off = off };

	if (die)
		quirks.producer = pp_producer_of(image, die);
	return quirks;
}

int pp_quirks_function(const struct pp_quirks *quirks, struct pp_image *image, Dwarf_Die *die,
		       struct pp_function **out, struct pp_error *err)
{
	return pp_quirk_is_on(quirks, PP_GCC_OWN_LINE_TABLE)
		       ? pp_function_of_die(image, die, out, err)
		       : pp_function_as_written(image, die, out, err);
}

int pp_quirks_body(struct pp_quirks *quirks, struct pp_function *function,
		   const struct pp_body **out, struct pp_error *err)
{
	if (pp_function_body(function, out, err))
		return -1;
	if (function->has_corrected_rows)
		pp_quirk_apply(quirks, PP_GCC_OWN_LINE_TABLE);
	return 0;
}

/*
 * From release 22, LLVM gives is_stmt only to the "key instructions" at which a debugger should
 * stop. They may come after a line's calls, or be optimised away.
 */
bool pp_row_may_start_line(const struct pp_quirks *quirks, const struct pp_row *row)
{
	return row->is_statement ||
	       (row->owns_instruction && pp_quirk_is_on(quirks, PP_LLVM_KEY_INSTRUCTIONS));
}
