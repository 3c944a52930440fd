/* Finds the true end of a prologue that LLVM ends too early. */
#include "quirks/quirks.h"

/*
 * LLVM may mark a save that took a parameter's line. The spills then follow, with no line, and the
 * body starts after them.
 */
static const struct pp_row *skip_spills(const struct pp_rows *rows, const struct pp_row *marked,
					const struct pp_row *opening)
{
	const struct pp_row *end = rows->items + rows->count, *row = marked;

	if (marked->line > opening->line)
		return marked;
	/* Further rows on that line are further parameters; a statement would start a new one. */
	do
		row++;
	while (row < end && row->line && row->line <= opening->line &&
	       (!row->is_statement || row->line < opening->line) &&
	       (row->line < opening->line || row->column < row[-1].column));
	if (row == end || row->line)
		return marked;
	while (row < end && row->line < opening->line)
		row++;
	return row < end ? row : marked;
}

int pp_quirks_prologue_end(struct pp_quirks *quirks, struct pp_function *function, uint64_t *out,
			   struct pp_error *err)
{
	const struct pp_prologue *prologue;
	const struct pp_rows *rows;

	if (pp_function_prologue(function, &prologue, err) ||
	    pp_function_rows(function, &rows, err))
		return -1;
	*out = prologue->end;
	if (!prologue->marked)
		return 0;

	uint64_t end = skip_spills(rows, prologue->marked, prologue->opening)->address;

	if (end != *out && pp_quirk_apply(quirks, PP_LLVM_EARLY_PROLOGUE_END))
		*out = end;
	return 0;
}
