/* Chooses, among the many rows of a line, those that fire once each time the line runs. */
#include "site/statement.h"

#include <sys/param.h>

#include "base/sort.h"
#include "dwarf/die.h"
#include "site/runs.h"

static bool is_statement_of(const struct pp_body *body, const struct pp_row *row,
			    const struct pp_body_instance *function)
{
	return row->is_statement &&
	       pp_same_die(&pp_body_function_of(body, row)->origin, &function->origin);
}

static const struct pp_row *leftmost_statement(const struct pp_body *body,
					       const struct pp_row *wanted)
{
	struct pp_line_rows rows = pp_body_rows_on(body, wanted->line);
	const struct pp_row *leftmost = wanted;

	PP_EACH(index, &rows) {
		const struct pp_row *row = &body->rows.items[*index];

		if (row->is_statement && pp_same_line(row, wanted) &&
		    row->column < leftmost->column)
			leftmost = row;
	}
	return leftmost;
}

static bool is_only_marker(const struct pp_body *body, const struct pp_row *marker)
{
	struct pp_line_rows rows = pp_body_rows_on(body, marker->line);

	PP_EACH(index, &rows) {
		const struct pp_row *row = &body->rows.items[*index];

		if (row != marker && row->is_statement && pp_same_position(row, marker))
			return false;
	}
	return marker->is_statement;
}

/*
 * With markers, the line's leftmost statement stands for it. Its markers repeat within a macro and
 * wherever code was duplicated; only duplicates have another statement in between.
 */
static int mark_statements(const struct pp_body *body, const struct pp_row *wanted,
			   struct pp_marks *marks, struct pp_error *err)
{
	const struct pp_body_instance *function = pp_body_function_of(body, wanted);
	const struct pp_row *leftmost = leftmost_statement(body, wanted);

	if (is_only_marker(body, leftmost))
		return pp_vec_push(
			marks,
			((struct pp_mark){ leftmost->address, true, .item = (void *)leftmost }),
			err);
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

/* Whether the code that falls into the node has made the marker's call already, and not marked it.
 */
static bool follows_own_call(const struct pp_body *body, const struct pp_flow_node *node,
			     const struct pp_row *marker)
{
	const struct pp_row *row = marker;
	bool has_call = false;

	do {
		node--;
		for (; row > body->rows.items && row[-1].address >= node->address; row--)
			if (row[-1].is_statement && pp_same_line(row - 1, marker))
				return false;
		has_call |= node->step.flow == PP_FLOW_CALL &&
			    pp_same_line(pp_body_row_of(body, node->address) ?: row, marker);
	} while (node->fallen_into && !node->jumped_to && node[-1].step.flow != PP_FLOW_JUMP);
	return has_call;
}

/*
 * A marker that has no code of its own stands before whatever follows. If that is a label, DWARF
 * does not say on which side of it the marker is, and a probe would also fire for the jumps.
 */
bool pp_may_precede(const struct pp_body *body, const struct pp_row *marker,
		    const struct pp_flow_node *label)
{
	const struct pp_row *end = pp_body_rows_end(body);
	const struct pp_body_instance *function = pp_body_function_of(body, marker);
	bool other_line_follows = false, same_line_follows = false;

	for (const struct pp_row *row = marker + 1; row < end && row->address == marker->address;
	     row++) {
		if (!is_statement_of(body, row, function) || pp_same_position(row, marker))
			continue;
		other_line_follows |= !pp_same_line(row, marker);
		same_line_follows |= pp_same_line(row, marker);
	}
	if (!other_line_follows &&
	    !(is_only_marker(body, marker) && follows_own_call(body, label, marker)))
		return false;
	/* A loop's header owns code inside the loop, though it starts outside. */
	if (label->loop_end && same_line_follows)
		return true;

	uint64_t block_end = pp_flow_block_end(&body->graph, marker->address);

	for (const struct pp_row *row = marker; row < end && row->address < block_end; row++)
		if (row->owns_instruction && pp_same_line(row, marker))
			return false;
	return true;
}

bool pp_may_precede_label(const struct pp_body *body, const struct pp_row *marker)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, marker->address);

	return node && node->jumped_to && node->fallen_into && pp_may_precede(body, marker, node);
}

static bool recurs_here(const struct pp_marks *marks, const struct pp_row *start)
{
	const struct pp_mark *all = marks->items;

	for (size_t at = PP_COUNT_LEADING(i, marks->count, all[i].address < start->address);
	     at < marks->count && all[at].address == start->address; at++)
		if (all[at].is_start && all[at].item != start)
			return true;
	return false;
}

/* The first from the marker on, or else the last before it; 0 if the copy has none of the line. */
static uint64_t own_instruction(const struct pp_body *body, const struct pp_row *marker,
				struct pp_body_instance *copy)
{
	struct pp_line_rows rows = pp_body_rows_on(body, marker->line);
	const struct pp_row *all = body->rows.items;
	Dwarf_Addr base, start, end, low = UINT64_MAX, high = 0;
	uint64_t found = 0;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(&copy->die, at, &base, &start, &end)) > 0;) {
		low = MIN(low, start);
		high = MAX(high, end);
	}
	for (size_t at = PP_COUNT_LEADING(i, rows.count, all[rows.items[i]].address < low);
	     at < rows.count && all[rows.items[at]].address < high; at++) {
		const struct pp_row *row = &all[rows.items[at]];

		if (!row->owns_instruction || !pp_same_line(row, marker) ||
		    pp_body_innermost(body, row->address) != copy)
			continue;
		found = row->address;
		if (row >= marker)
			break;
	}
	return found;
}

/* `row` is one of the line's own, and `copy` the one that runs it at that address. */
static struct pp_site site_at(const struct pp_body *body, uint64_t address,
			      const struct pp_row *row, struct pp_body_instance *copy)
{
	struct pp_body_instance *outer = body->copies.items;

	return (struct pp_site){ .address = address,
				 .inlined = copy != outer && !copy->is_continuation,
				 .has_dwarf = true,
				 .instance = { copy->die, outer->die },
				 .file = row->file,
				 .line = row->line,
				 .moment = { address, PP_LAST_VIEW, PP_MOMENT_LINE,
					     .block_pc = own_instruction(body, row, copy) } };
}

static bool is_unwanted(const struct pp_locator *locator, const struct pp_site *site,
			const struct pp_body_instance *copy)
{
	return (site->inlined && locator->query->no_inlines) ||
	       (copy->is_continuation && site->line == copy->declared.line);
}

static int add_site(struct pp_locator *locator, const struct pp_body *body, struct pp_site site)
{
	uint64_t address = site.address;

	if (pp_locator_describe(locator, &site))
		return -1;
	if (!pp_flow_at(&body->graph, address) &&
	    pp_report_caution(
		    locator->report, PP_CAUTION_INEXACT_COUNT, address, locator->err,
		    "the instructions of line %d cannot be read, so it is not known which "
		    "of its rows start a run",
		    site.line))
		return -1;
	if (address == body->copies.items[0].entry && pp_settle_entry(locator, &site))
		return pp_locator_leave_out(locator, address);
	return pp_vec_push(&locator->sites, site, locator->err);
}

/* `quirks` are those that led to the row. */
static int add_marked_site(struct pp_locator *locator, struct pp_quirks quirks,
			   const struct pp_body *body, const struct pp_marks *marks,
			   const struct pp_row *row)
{
	struct pp_body_instance *copy = pp_body_copy_of(body, row);
	struct pp_body_instance *function = copy ? copy : pp_body_function_of(body, row);
	struct pp_site site = site_at(body, row->address, row, function);

	site.moment.view = row->view;
	site.moment.doubts = (copy ? 0 : PP_DOUBT_INSTANCE) |
			     (pp_statements_follow(body, row) ? PP_DOUBT_STATEMENT : 0) |
			     (recurs_here(marks, row) ? PP_DOUBT_PASS : 0);
	if (locator->query->wants_variables && pp_moment_is_late(&quirks, body, &site.moment))
		site.moment.doubts |= PP_DOUBT_MEMORY;
	site.quirks = quirks.applied;
	if (is_unwanted(locator, &site, function))
		return 0;
	if (!pp_may_precede_label(body, row))
		return add_site(locator, body, site);
	pp_error_set(locator->err, PP_NO_LINE,
		     "line %d has no code of its own at 0x%" PRIx64
		     ", where other paths join: a probe would fire for them too",
		     row->line, row->address);
	return pp_locator_leave_out(locator, row->address);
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
		if (hoisted < 0 || (resumed ? add_marked_site(locator, own, body, marks, resumed)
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

/* Inlined and cloned functions, constructors and templates do. */
static bool may_have_other_instances(Dwarf_Die function)
{
	return dwarf_hasattr(&function, DW_AT_abstract_origin) ||
	       dwarf_hasattr(&function, DW_AT_specification) ||
	       strchr(pp_die_name(&function) ?: "", '<');
}

static int caution_count(struct pp_locator *locator, struct pp_runs *runs,
			 const struct pp_start *start, const struct pp_site *site,
			 struct pp_companions *companions)
{
	PP_AUTO_TEXT struct pp_text why = { 0 };

	if (pp_explain_miscount(runs, start, &why))
		return -1;
	if (why.length)
		return pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
					 locator->err, "%s", why.chars);

	struct pp_companion companion = { runs->copy->declared.line,
					  { .file = site->file, .line = site->line },
					  0 };

	if (!runs->is_unoptimized && may_have_other_instances(runs->copy->die))
		companion.line = pp_companion_line(runs, start);
	if (companion.line < 0)
		return -1;
	return companion.line ? pp_vec_push(companions, companion, locator->err) : 0;
}

static bool is_at(const struct pp_site *site, const struct pp_piece *marker)
{
	return marker->row->line == site->line && marker->address == site->moment.pc &&
	       (marker->row->view == site->moment.view || site->moment.at_entry);
}

/* Indexes of sites, by the address of their moments. */
PP_VEC(site_order, struct pp_keyed);

static size_t first_site_from(const struct site_order *order, uint64_t address)
{
	return PP_COUNT_LEADING(i, order->count, order->items[i].key < address);
}

/* Looks at the sites from `first` on, which are all those of the line in this body. */
static int caution_marked_sites(struct pp_locator *locator, struct pp_function *function,
				const struct pp_body *body, const struct pp_row *wanted,
				size_t first, struct pp_companions *companions)
{
	PP_AUTO_RUNS struct pp_runs runs = { 0 };
	PP_AUTO_VEC struct site_order order = { 0 };
	const struct pp_site *sites = locator->sites.items;

	for (size_t i = first; i < locator->sites.count; i++)
		if (pp_vec_push(&order, ((struct pp_keyed){ sites[i].moment.pc, i }), locator->err))
			return -1;
	if (pp_sort_keyed(order.items, order.count, locator->err))
		return -1;
	if (pp_runs_init(function, pp_body_function_of(body, wanted), wanted, &runs, locator->err))
		return -1;

	struct pp_line_rows pieces = pp_pieces_on(&runs, wanted->line, wanted->line);

	PP_EACH(index, &pieces) {
		const struct pp_piece *piece = pp_piece_at(&runs, *index);

		for (size_t i = first_site_from(&order, piece->address);
		     piece->is_marker && i < order.count && order.items[i].key == piece->address;
		     i++)
			if (is_at(&sites[order.items[i].rest], piece) &&
			    pp_runs_add_start(&runs, piece, NULL))
				return -1;
	}
	PP_EACH(start, &runs.starts)
		for (size_t i = first_site_from(&order, start->piece->address);
		     i < order.count && order.items[i].key == start->piece->address; i++)
			if (is_at(&sites[order.items[i].rest], start->piece) &&
			    caution_count(locator, &runs, start, &sites[order.items[i].rest],
					  companions))
				return -1;
	return 0;
}

static int add_marked_sites(struct pp_locator *locator, const struct pp_quirks *quirks,
			    const struct pp_body *body, const struct pp_row *wanted)
{
	PP_AUTO_VEC struct pp_marks marks = { 0 };

	if (mark_statements(body, wanted, &marks, locator->err) ||
	    pp_flow_find_starts(&body->graph, body->copies.items[0].entry, &marks, locator->err) ||
	    add_hoisted_starts(locator, quirks, body, &marks))
		return -1;
	PP_EACH(mark, &marks)
		if (mark->is_start && add_marked_site(locator, *quirks, body, &marks, mark->item))
			return -1;
	return 0;
}

/* `own` is a row of the line in that copy. */
static int add_unmarked_sites(struct pp_locator *locator, const struct pp_searched *searched,
			      struct pp_body_instance *copy, const struct pp_row *own,
			      struct pp_companions *companions)
{
	PP_AUTO_RUNS struct pp_runs runs = { 0 };

	if (pp_runs_init(searched->function, copy, own, &runs, locator->err) ||
	    pp_find_unmarked_starts(&runs, &searched->quirks))
		return -1;
	if (!runs.starts.count && !runs.only_continues) {
		/* The row has no instruction of its own, or none that could be decoded. */
		struct pp_site site = site_at(runs.body, own->address, own, copy);

		return is_unwanted(locator, &site, copy) ? 0 : add_site(locator, runs.body, site);
	}
	PP_EACH(start, &runs.starts) {
		const struct pp_piece *piece = pp_past_earlier_code(&runs, start);
		const struct pp_row *row = start->piece->row;
		struct pp_site site = site_at(runs.body, piece->address,
					      pp_is_own(&runs, piece) ? piece->row : own, copy);
		struct pp_quirks quirks = searched->quirks;
		size_t index = locator->sites.count;
		int is_late = locator->query->wants_variables ? pp_start_is_late(&runs, start) : 0;

		if (is_late < 0)
			return -1;
		site.moment.doubts = is_late ? PP_DOUBT_MEMORY : 0;

		if (!row->is_statement)
			pp_quirk_apply(&quirks, PP_LLVM_KEY_INSTRUCTIONS);
		site.quirks = quirks.applied;
		if (is_unwanted(locator, &site, copy))
			continue;
		if (add_site(locator, runs.body, site) ||
		    (companions && locator->sites.count > index &&
		     caution_count(locator, &runs, start, &locator->sites.items[index],
				   companions)))
			return -1;
	}
	return 0;
}

/*
 * 1 if the line takes a probe whichever of its rows start it, which spares a listing the walk
 * through the whole function; 0 if that depends; -1 on failure.
 */
static int yields_anywhere(struct pp_locator *locator, struct pp_quirks quirks,
			   const struct pp_body *body, const struct pp_row *wanted)
{
	struct pp_line_rows rows = pp_body_rows_on(body, wanted->line);
	const struct pp_row *leftmost = leftmost_statement(body, wanted), *resumed;

	PP_EACH(index, &rows) {
		const struct pp_row *row = &body->rows.items[*index];

		if (!pp_same_line(row, wanted))
			continue;
		if (row->address == body->copies.items->entry ||
		    row->line == pp_body_function_of(body, row)->declared.line)
			return 0;
		if (!body->has_markers || !row->is_statement || !pp_same_position(row, leftmost))
			continue;

		int is_doubtful = pp_may_precede_label(body, row)
					  ? 1
					  : pp_statement_is_hoisted(&quirks, body, row, &resumed,
								    locator->err);

		if (is_doubtful)
			return is_doubtful < 0 ? -1 : 0;
	}
	return 1;
}

int pp_add_statement_sites(struct pp_locator *locator, const struct pp_searched *searched,
			   const struct pp_body *body, const struct pp_row *wanted,
			   struct pp_companions *companions)
{
	const struct pp_body_instance *function = pp_body_function_of(body, wanted);
	size_t first = locator->sites.count;

	if (body->has_markers) {
		if (add_marked_sites(locator, &searched->quirks, body, wanted))
			return -1;
		return companions && locator->sites.count > first
			       ? caution_marked_sites(locator, searched->function, body, wanted,
						      first, companions)
			       : 0;
	}

	PP_AUTO_FREE bool *is_done = calloc(body->copies.count, sizeof(*is_done));
	struct pp_line_rows rows = pp_body_rows_on(body, wanted->line);

	if (!is_done)
		return pp_fail_no_memory(locator->err);
	PP_EACH(index, &rows) {
		const struct pp_row *row = &body->rows.items[*index];

		if (!pp_same_line(row, wanted) || !pp_may_start(&searched->quirks, body, row))
			continue;

		struct pp_body_instance *copy = pp_body_copy_of(body, row);

		if (is_done[copy - body->copies.items] ||
		    !pp_same_die(&copy->origin, &function->origin))
			continue;
		is_done[copy - body->copies.items] = true;
		if (add_unmarked_sites(locator, searched, copy, row, companions))
			return -1;
	}
	return 0;
}

int pp_add_some_statement_site(struct pp_locator *locator, const struct pp_searched *searched,
			       const struct pp_body *body, const struct pp_row *wanted)
{
	int is_sure = yields_anywhere(locator, searched->quirks, body, wanted);

	if (is_sure <= 0)
		return is_sure ?: pp_add_statement_sites(locator, searched, body, wanted, NULL);
	return add_site(locator, body,
			site_at(body, wanted->address, wanted, pp_body_function_of(body, wanted)));
}

int pp_find_lone_companion(const struct pp_searched *searched, const struct pp_companion *companion,
			   uint64_t *out, struct pp_error *err)
{
	const struct pp_blocks *blocks;
	const struct pp_body *body;
	struct pp_piece_index *index;

	if (pp_function_body(searched->function, &body, err) ||
	    pp_function_blocks(searched->function, &blocks, err) ||
	    pp_piece_index_of(body, blocks, &index, err))
		return -1;

	PP_AUTO_FREE bool *has_line = calloc(body->copies.count, sizeof(*has_line));
	struct pp_line_rows own =
		pp_pieces_of_lines(index, companion->row.line, companion->row.line);
	struct pp_line_rows other = pp_pieces_of_lines(index, companion->line, companion->line);

	if (!has_line)
		return pp_fail_no_memory(err);
	PP_EACH(at, &own) {
		const struct pp_piece *piece = &blocks->pieces.items[*at];

		if (pp_same_line(piece->row, &companion->row))
			has_line[piece->copy] |= piece->is_marker || !body->has_markers;
	}
	*out = 0;
	PP_EACH(at, &other) {
		const struct pp_piece *piece = &blocks->pieces.items[*at];

		if (!has_line[piece->copy] &&
		    body->copies.items[piece->copy].declared.line == companion->declared_line &&
		    pp_same_file(piece->row->file, companion->row.file) &&
		    (piece->is_marker || !body->has_markers))
			*out = piece->address;
	}
	return 0;
}
