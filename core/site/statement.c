/* Chooses, among the many rows of a line, those that fire once each time the line runs. */
#include "dwarf/die.h"
#include "site/locator.h"

static bool is_statement_of(const struct pp_body *body, const struct pp_row *row,
			    const struct pp_copy *function)
{
	return row->is_statement &&
	       pp_same_die(&pp_body_function_of(body, row)->origin, &function->origin);
}

/*
 * With markers, the line's leftmost statement stands for it. Its markers repeat within a macro and
 * wherever code was duplicated; only duplicates have another statement in between.
 */
static int mark_statements(const struct pp_body *body, const struct pp_row *wanted,
			   struct pp_marks *marks, struct pp_error *err)
{
	const struct pp_copy *function = pp_body_function_of(body, wanted);
	const struct pp_row *leftmost = wanted;

	PP_EACH(row, &body->rows)
		if (row->is_statement && pp_same_line(row, wanted) &&
		    row->column < leftmost->column)
			leftmost = row;
	PP_EACH(row, &body->rows) {
		struct pp_mark mark = { .address = row->address,
					.is_inside = pp_same_position(row, leftmost),
					.item = row };

		/* What the statement itself inlines neither starts nor ends it. */
		if (row->is_statement &&
		    (mark.is_inside || is_statement_of(body, row, function) ||
		     !pp_body_is_within(body, row, function)) &&
		    pp_vec_push(marks, mark, err))
			return -1;
	}
	return 0;
}

/*
 * A marker that has no code of its own stands before whatever follows. If that is a label, DWARF
 * does not say on which side of it the marker is, and a probe would also fire for the jumps.
 */
bool pp_may_precede_label(const struct pp_body *body, const struct pp_row *marker)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, marker->address);
	const struct pp_row *end = pp_body_rows_end(body);
	const struct pp_copy *function = pp_body_function_of(body, marker);
	bool other_line_follows = false, same_line_follows = false;

	if (!node || !node->jumped_to || !node->fallen_into)
		return false;
	for (const struct pp_row *row = marker + 1; row < end && row->address == marker->address;
	     row++) {
		if (!is_statement_of(body, row, function) || pp_same_position(row, marker))
			continue;
		other_line_follows |= !pp_same_line(row, marker);
		same_line_follows |= pp_same_line(row, marker);
	}
	if (!other_line_follows)
		return false;
	/* A loop's header owns code inside the loop, though it starts outside. */
	if (node->loop_end && same_line_follows)
		return true;

	uint64_t block_end = pp_flow_block_end(&body->graph, marker->address);

	for (const struct pp_row *row = marker; row < end && row->address < block_end; row++)
		if (row->owns_instruction && pp_same_line(row, marker))
			return false;
	return true;
}

static int note_shared_address(struct pp_locator *locator, const struct pp_body *body,
			       const struct pp_row *start)
{
	const struct pp_row *end = pp_body_rows_end(body);
	PP_AUTO_VEC struct pp_addresses lines = { 0 };
	PP_AUTO_TEXT struct pp_text listed = { 0 };

	for (const struct pp_row *row = pp_body_row_from(body, start->address);
	     row < end && row->address == start->address; row++)
		if (row->is_statement && pp_same_file(row->file, start->file) &&
		    pp_vec_push(&lines, row->line, locator->err))
			return -1;
	pp_addresses_normalize(&lines);
	if (lines.count < 2)
		return 0;
	PP_EACH(line, &lines)
		pp_text_add(&listed, "%s%" PRIu64, line == lines.items ? "" : ", ", *line);
	return pp_report_note(locator->report, locator->err,
			      "the probe at 0x%" PRIx64
			      " covers lines %s, which share that address",
			      start->address, pp_text_chars(&listed));
}

static bool recurs_here(const struct pp_body *body, const struct pp_marks *marks,
			const struct pp_row *start)
{
	PP_EACH(mark, marks)
		if (body->has_markers && mark->is_start && mark->address == start->address &&
		    mark->item != start)
			return true;
	return false;
}

static uint64_t own_instruction(const struct pp_body *body, const struct pp_row *marker,
				struct pp_copy *copy)
{
	uint64_t found = 0;

	PP_EACH(row, &body->rows) {
		if (!row->owns_instruction || !pp_same_line(row, marker) ||
		    pp_body_innermost(body, row->address) != copy)
			continue;
		found = row->address;
		if (row >= marker)
			break;
	}
	return found;
}

static struct pp_moment moment_of(const struct pp_body *body, const struct pp_marks *marks,
				  const struct pp_row *row, struct pp_copy *function)
{
	struct pp_moment moment = { row->address, body->has_markers ? row->view : PP_LAST_VIEW,
				    PP_MOMENT_LINE,
				    .block_pc = own_instruction(body, row, function) };

	if (pp_statements_follow(body, row))
		moment.doubts |= PP_DOUBT_STATEMENT;
	if (recurs_here(body, marks, row))
		moment.doubts |= PP_DOUBT_PASS;
	return moment;
}

/* `quirks` are those that led to the row. */
static int add_site(struct pp_locator *locator, struct pp_quirks quirks, const struct pp_body *body,
		    const struct pp_marks *marks, const struct pp_row *row)
{
	struct pp_copy *outer = body->copies.items, *copy = pp_body_copy_of(body, row);
	struct pp_copy *function = copy ? copy : pp_body_function_of(body, row);
	struct pp_site site = { .address = row->address,
				.inlined = function != outer && !function->is_continuation,
				.has_dwarf = true,
				.instance = { function->die, outer->die },
				.file = row->file,
				.line = row->line,
				.moment = moment_of(body, marks, row, function) };

	if (!copy)
		site.moment.doubts |= PP_DOUBT_INSTANCE;
	if (locator->query->wants_variables && pp_moment_is_late(&quirks, body, &site.moment))
		site.moment.doubts |= PP_DOUBT_MEMORY;
	if (!row->is_statement)
		pp_quirk_apply(&quirks, PP_LLVM_KEY_INSTRUCTIONS);
	site.quirks = quirks.applied;
	if ((site.inlined && locator->query->no_inlines) ||
	    (function->is_continuation && row->line == function->declared.line))
		return 0;
	if (body->has_markers && pp_may_precede_label(body, row)) {
		pp_error_set(locator->err, PP_NO_LINE,
			     "line %d has no code of its own at 0x%" PRIx64
			     ", where other paths join: a probe would fire for them too",
			     row->line, row->address);
		return pp_locator_leave_out(locator, row->address);
	}
	if (pp_locator_describe(locator, &site) || note_shared_address(locator, body, row))
		return -1;
	if (row->address == outer->entry && pp_settle_entry(locator, &site))
		return pp_locator_leave_out(locator, row->address);
	return pp_vec_push(&locator->sites, site, locator->err);
}

/* Code for the line that was hoisted onto one path would fire before the line proper. */
static int drop_early_starts(const struct pp_body *body, struct pp_marks *marks,
			     struct pp_error *err)
{
	PP_EACH(early, marks) {
		for (struct pp_mark *late = early + 1;
		     early->is_start && late < marks->items + marks->count; late++) {
			int leads = late->is_start ? pp_flow_leads_to(&body->graph, early->address,
								      late->address, err)
						   : 0;

			if (leads < 0)
				return -1;
			early->is_start = !leads;
		}
	}
	return 0;
}

static int leave_out_hoisted(struct pp_locator *locator, const struct pp_row *marker)
{
	pp_error_set(locator->err, PP_NO_LINE,
		     "line %d starts at 0x%" PRIx64
		     ", before an earlier line's branch: a probe would fire twice on one side",
		     marker->line, marker->address);
	return pp_locator_leave_out(locator, marker->address);
}

/* Replaces each hoisted start, and those that share the code to which it is moved. */
static int add_hoisted_starts(struct pp_locator *locator, const struct pp_quirks *quirks,
			      const struct pp_body *body, struct pp_marks *marks)
{
	PP_EACH(mark, marks) {
		const struct pp_row *resumed = NULL;
		struct pp_quirks own = *quirks;
		int hoisted = mark->is_start ? pp_statement_is_hoisted(&own, body, mark->item,
								       &resumed, locator->err)
					     : 0;

		if (!hoisted)
			continue;
		if (hoisted < 0 || (resumed ? add_site(locator, own, body, marks, resumed)
					    : leave_out_hoisted(locator, mark->item)))
			return -1;
		mark->is_start = false;
		PP_EACH(other, marks)
			if (resumed && other->is_start &&
			    pp_statement_runs_into(body, other->item, resumed))
				other->is_start = false;
	}
	return 0;
}

static int add_starts(struct pp_locator *locator, const struct pp_quirks *quirks,
		      const struct pp_body *body, struct pp_marks *marks)
{
	if (pp_flow_find_starts(&body->graph, body->copies.items[0].entry, marks, locator->err) ||
	    (body->has_markers ? add_hoisted_starts(locator, quirks, body, marks)
			       : drop_early_starts(body, marks, locator->err)))
		return -1;
	PP_EACH(mark, marks)
		if (mark->is_start && add_site(locator, *quirks, body, marks, mark->item))
			return -1;
	return 0;
}

static bool is_call_or_branch_between(const struct pp_body *body, uint64_t from, uint64_t to)
{
	for (const struct pp_flow_node *node = pp_flow_at(&body->graph, from);
	     node && node < body->graph.items + body->graph.count && node->address < to; node++)
		if (node->step.flow != PP_FLOW_NEXT)
			return true;
	return false;
}

/* A start's very position that comes again is what unrolling leaves; so do some single runs. */
static int note_repeats(struct pp_locator *locator, const struct pp_body *body,
			const struct pp_marks *marks)
{
	const struct pp_row *start = NULL;

	PP_EACH(mark, marks) {
		const struct pp_row *row = mark->item;

		if (mark->is_start)
			start = row;
		else if (start && row->column && pp_same_position(row, start) &&
			 is_call_or_branch_between(body, start->address, row->address))
			return pp_report_note(
				locator->report, locator->err,
				"line %d has code like that at 0x%" PRIx64 " again at 0x%" PRIx64
				": if the compiler unrolled it, the probe misses those runs",
				row->line, start->address, row->address);
	}
	return 0;
}

/* Whether the row goes on with the line before it, across any code that has no line. */
static bool continues_line(const struct pp_body *body, const struct pp_row *row)
{
	for (const struct pp_row *before = row; before-- > body->rows.items;)
		if (before->line)
			return pp_same_line(before, row) &&
			       pp_body_copy_of(body, before) == pp_body_copy_of(body, row);
	return false;
}

static bool starts_piece(const struct pp_quirks *quirks, const struct pp_body *body,
			 const struct pp_row *row)
{
	return row->is_statement ||
	       (pp_row_may_start_line(quirks, row) && !continues_line(body, row));
}

/* Without markers, a line's code is scattered, and the first piece on each path stands for it. */
static int add_first_pieces(struct pp_locator *locator, const struct pp_quirks *quirks,
			    const struct pp_body *body, const struct pp_row *wanted,
			    struct pp_copy *copy)
{
	PP_AUTO_VEC struct pp_marks marks = { 0 };

	PP_EACH(row, &body->rows) {
		struct pp_mark mark = { .address = row->address, .is_inside = true, .item = row };

		if (pp_same_line(row, wanted) && starts_piece(quirks, body, row) &&
		    pp_body_copy_of(body, row) == copy && pp_vec_push(&marks, mark, locator->err))
			return -1;
	}
	if (marks.count && add_starts(locator, quirks, body, &marks))
		return -1;
	return note_repeats(locator, body, &marks);
}

int pp_add_statement_sites(struct pp_locator *locator, const struct pp_quirks *quirks,
			   const struct pp_body *body, const struct pp_row *wanted)
{
	const struct pp_copy *function = pp_body_function_of(body, wanted);
	PP_AUTO_VEC struct pp_marks marks = { 0 };

	if (body->has_markers)
		return mark_statements(body, wanted, &marks, locator->err)
			       ? -1
			       : add_starts(locator, quirks, body, &marks);
	PP_EACH(copy, &body->copies)
		if (pp_same_die(&copy->origin, &function->origin) &&
		    add_first_pieces(locator, quirks, body, wanted, copy))
			return -1;
	return 0;
}
