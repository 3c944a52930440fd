/*
 * GCC may count a loop's passes with a pointer, and lose every record of the counter but the first:
 *
 *	7  for (j = 0; j < n; j++)	1768: add %eax,%eax	[175f, 1790): DW_OP_lit0
 *	8	v = 2 * v | *p++;	1774: jne 1768
 *
 * Each copy of an unrolled pass rightly has a constant. So the evidence is a marker of the loop's
 * head that the code comes back to, and from which it reaches the site, all within the loop's
 *lines.
 */
#include "value/frozen_counter.h"

#include "quirks/paths.h"

struct lap {
	const struct pp_listed *entry;
	const struct pp_assignment *step;
	const struct pp_row *goal; /* NULL for the site */
};

static enum pp_verdict at_statement(const void *context, const struct pp_row *row, bool *flag)
{
	const struct lap *lap = context;
	const struct pp_listed *entry = lap->entry;

	(void)flag;
	if (lap->goal ? row == lap->goal : row->address == entry->pc && row->line == entry->line)
		return PP_FOUND;
	return pp_is_own_row(entry, row) &&
			       (row->line < lap->step->line || row->line > lap->step->loop_end)
		       ? PP_MISSED
		       : PP_GO_ON;
}

/* 1 if the code goes from the marker to the goal within the loop, 0 if not, -1 on failure. */
static int leads_to(struct lap lap, const struct pp_row *marker, struct pp_error *err)
{
	struct pp_path_search search = { lap.entry->body, at_statement, .context = &lap };

	return pp_search_paths(&search, marker->address, marker, err) ? -1 : search.some_found;
}

/* The step of the `for` around the line, if that alone assigns the variable there; else NULL. */
static const struct pp_assignment *find_step(const struct pp_assignment_list *assignments, int line)
{
	size_t count = pp_assignments_before(assignments, line);

	if (count < 2)
		return NULL;

	const struct pp_assignment *step = &assignments->items[count - 1];

	return step[-1].line == step->line && step->loop_end >= line &&
			       (count == assignments->count || step[1].line > step->loop_end)
		       ? step
		       : NULL;
}

int pp_check_is_not_frozen(const struct pp_listed *entry,
			   const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_assignment *step = find_step(assignments, entry->line);

	if (!step || !entry->body->has_markers)
		return 0;

	struct pp_line_rows rows = pp_body_rows_on(entry->body, step->line);

	PP_EACH(index, &rows) {
		const struct pp_row *marker = &entry->body->rows.items[*index];
		int is_frozen = marker->is_statement && pp_is_own_row(entry, marker)
					? leads_to((struct lap){ entry, step, marker }, marker, err)
					: 0;

		if (is_frozen > 0)
			is_frozen = leads_to((struct lap){ entry, step, NULL }, marker, err);
		if (is_frozen < 0)
			return -1;
		if (is_frozen && pp_quirk_apply(entry->quirks, PP_GCC_FROZEN_COUNTER))
			return pp_fail(
				err, PP_OPTIMIZED_OUT,
				"is lost: DWARF gives a constant, though the loop on line %d "
				"steps it",
				step->line);
	}
	return 0;
}
