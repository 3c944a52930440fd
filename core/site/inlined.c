/* The entries of inlined instances. */
#include <sys/param.h>

#include "code/piece_index.h"
#include "dwarf/die.h"
#include "image/steps.h"
#include "site/merged_instance.h"

/* The instances of one function that are inlined into one other. */
struct group {
	struct pp_match *matches;
	size_t count;
	size_t marker_bound; /* for most units, it avoids decoding the line table */
};

PP_VEC(groups, struct group);

/* `quirks` are those that led to the site. */
static int add_site(struct pp_locator *locator, const struct pp_quirks *quirks, struct pp_site site)
{
	site.moment.pc = site.address;
	site.moment.kind = PP_MOMENT_INLINED_CALL;
	site.inlined = site.has_dwarf = true;
	site.quirks = quirks->applied;
	if (pp_locator_describe(locator, &site))
		return -1;
	return pp_vec_push(&locator->sites, site, locator->err);
}

/* The entry of `copy`, or if that is NULL, of some instance of `function`. */
static struct pp_site entry_at(const struct pp_body *body, const struct pp_row *row,
			       const struct pp_body_instance *function,
			       const struct pp_body_instance *copy)
{
	return (struct pp_site){
		.address = row->address,
		.instance = { (copy ?: function)->die, body->copies.items->die },
		.moment = { .view = row->view, .doubts = copy ? 0 : PP_DOUBT_INSTANCE },
	};
}

/* A function that has lost its statements' markers keeps its entries', so its other rows count. */
static const struct pp_row *next_statement(const struct pp_body *body, const struct pp_row *entry)
{
	for (const struct pp_row *row = entry + 1; row < pp_body_rows_end(body); row++)
		if (row->is_statement ||
		    (row->line > entry->line &&
		     pp_same_position(&pp_body_function_of(body, row)->declared, entry)))
			return row;
	return NULL;
}

static bool is_marker_at(const struct pp_row *row, const struct pp_row *position)
{
	return row->is_statement && pp_same_position(row, position);
}

/* For two functions that are declared at one position. */
static bool are_of_one_template(const struct pp_body_instance *a, const struct pp_body_instance *b)
{
	Dwarf_Die dies[] = { a->origin, b->origin };
	const char *name = pp_die_name(&dies[0]), *other = pp_die_name(&dies[1]);

	return name && other && strcspn(name, "<") == strcspn(other, "<") &&
	       !strncmp(name, other, strcspn(name, "<"));
}

/*
 * Whether every is_stmt row at the function's declaration is an entry. Not so in a function that a
 * macro defines, where all statements share that position.
 */
static bool only_entries_are_marked(const struct pp_body *body,
				    const struct pp_body_instance *function)
{
	PP_EACH(copy, &body->copies)
		if (pp_same_position(&copy->declared, &function->declared) &&
		    !pp_same_die(&copy->origin, &function->origin) &&
		    !are_of_one_template(copy, function))
			return false;
	PP_EACH(row, &body->rows) {
		if (!is_marker_at(row, &function->declared))
			continue;

		const struct pp_row *next = next_statement(body, row);

		if (next && pp_same_position(next, row))
			return false;
	}
	return true;
}

/* The line of the statement that leads to an entry, or 0. */
static int calling_line(const struct pp_body *body, const struct pp_body_instance *function,
			const struct pp_row *entry)
{
	for (const struct pp_row *row = entry; row-- > body->rows.items;)
		if (row->is_statement && !pp_body_is_within(body, row, function))
			return entry->address < pp_flow_block_end(&body->graph, row->address)
				       ? row->line
				       : 0;
	return 0;
}

/* The instance that is called from the entry's line, else the one whose code is here. */
static struct pp_body_instance *copy_entered(const struct pp_body *body,
					     const struct pp_body_instance *function,
					     const struct pp_row *row)
{
	if (!function->first_alike->next_alike)
		return function->first_alike;
	return pp_body_alike_called_from(body, function, calling_line(body, function, row))
		       ?: pp_body_alike_at(body, function, row->address);
}

/* An instance of each other instantiation of the same template, by its index. */
static int find_twins(const struct pp_body *body, const struct pp_body_instance *function,
		      struct pp_indexes *out, struct pp_error *err)
{
	PP_EACH(copy, &body->copies)
		if (copy == copy->first_alike && copy != function->first_alike &&
		    pp_same_position(&copy->declared, &function->declared) &&
		    pp_vec_push(out, copy - body->copies.items, err))
			return -1;
	return 0;
}

static bool is_entry_of_twin(const struct pp_body *body, const struct pp_indexes *twins,
			     const struct pp_row *row)
{
	PP_EACH(index, twins) {
		const struct pp_body_instance *twin = &body->copies.items[*index];

		if (twin == pp_body_function_of(body, row)->first_alike ||
		    pp_body_alike_enters_at(body, twin, row->address))
			return true;
	}
	return false;
}

/*
 * When GCC duplicates an inlined instance, as in unrolling, its DIE keeps one DW_AT_entry_pc. The
 * line table has every entry, as an is_stmt row at the line and column of the declaration.
 */
static int add_repeated_entries(struct pp_locator *locator, const struct pp_searched *searched,
				const struct pp_match *match)
{
	PP_AUTO_VEC struct pp_indexes twins = { 0 };
	struct pp_quirks quirks = searched->quirks;
	const struct pp_body *body;

	if (!pp_quirk_apply(&quirks, PP_GCC_DUPLICATED_INSTANCE))
		return 0;
	if (pp_quirks_body(&quirks, searched->function, &body, locator->err))
		return -1;

	struct pp_body_instance *function = pp_body_instance_of(body, &match->instance.die);

	if (!function || !only_entries_are_marked(body, function))
		return 0;
	if (find_twins(body, function, &twins, locator->err))
		return -1;
	PP_EACH(row, &body->rows) {
		if (!is_marker_at(row, &function->declared) ||
		    pp_body_alike_enters_at(body, function, row->address) ||
		    is_entry_of_twin(body, &twins, row))
			continue;

		struct pp_body_instance *copy = copy_entered(body, function, row);

		if (copy && (copy->is_continuation || copy == body->copies.items))
			continue;
		if (add_site(locator, &quirks, entry_at(body, row, function, copy)))
			return -1;
	}
	return 0;
}

/* Counts those rows. Loading the body is slow, and needed only if they outnumber the DIEs. */
static int count_markers(struct pp_locator *locator, struct pp_function *function,
			 const struct group *group, size_t *out)
{
	const struct pp_rows *rows;

	*out = group->marker_bound;
	if (*out <= group->count)
		return 0;
	if (pp_function_rows(function, &rows, locator->err))
		return -1;

	struct pp_row declared = pp_declared_position(&group->matches->instance.die);

	*out = 0;
	PP_EACH(row, rows)
		*out += is_marker_at(row, &declared);
	return 0;
}

static bool is_earlier_in_source(const struct pp_row *a, const struct pp_row *b)
{
	return (PP_COMPARE(a->line, b->line) ?: PP_COMPARE(a->column, b->column)) < 0;
}

/*
 * Other paths come into the function's code too, as where GCC shares its end with the caller's, or
 * mixes their markers. So only its first statement starts a call, and `side_entry` gets a place
 * where such paths meet.
 */
static int mark_first_statements(const struct pp_body *body,
				 const struct pp_body_instance *function, struct pp_marks *marks,
				 uint64_t *side_entry, struct pp_error *err)
{
	const struct pp_row *first = NULL;

	PP_EACH(row, &body->rows) {
		if (!row->is_statement)
			continue;

		struct pp_mark mark = { .address = row->address,
					.item = row,
					.is_inside =
						pp_same_die(&pp_body_function_of(body, row)->origin,
							    &function->origin) };

		if (mark.is_inside && (!first || is_earlier_in_source(row, first)))
			first = row;
		if ((mark.is_inside || !pp_body_is_within(body, row, function)) &&
		    pp_vec_push(marks, mark, err))
			return -1;
	}
	if (pp_flow_find_starts(&body->graph, body->copies.items[0].entry, marks, err))
		return -1;
	PP_EACH(mark, marks) {
		if (!mark->is_start || !first)
			continue;
		mark->is_start = pp_same_position(mark->item, first);
		if (!mark->is_start || mark->goes_on)
			*side_entry = mark->address;
	}
	return 0;
}

/* For instances that keep their lowest address, which may lie on a path of the caller's own. */
static int caution_stray_entries(struct pp_locator *locator, struct pp_function *outer,
				 const struct pp_body *body,
				 const struct pp_body_instance *function,
				 const struct pp_marks *marks)
{
	const struct pp_blocks *blocks;
	struct pp_piece_index *index;

	if (pp_function_blocks(outer, &blocks, locator->err) ||
	    pp_piece_index_of(body, blocks, &index, locator->err))
		return -1;
	PP_EACH(mark, marks) {
		const struct pp_body_instance *copy =
			mark->is_start ? pp_body_alike_at(body, function, mark->address) : NULL;
		const struct pp_piece *start = pp_piece_holding(index, mark->address),
				      *entry = copy ? pp_piece_holding(index, copy->entry) : NULL;

		if (start && entry && !pp_dominates(blocks, entry->block, start->block) &&
		    !pp_run_together(blocks, start->block, entry->block) &&
		    pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, copy->entry, locator->err,
			    "this inlined call has no recorded entry, and may reach 0x%" PRIx64
			    " without passing the probe",
			    mark->address))
			return -1;
	}
	return 0;
}

/* With no marker either, only an instance's first call or branch shows where it runs. */
static int caution_lifted_entries(struct pp_locator *locator, struct pp_function *outer,
				  const struct pp_body *body,
				  const struct pp_body_instance *function)
{
	PP_AUTO_FREE bool *is_seen = calloc(body->copies.count, sizeof(*is_seen));
	const struct pp_blocks *blocks;
	struct pp_piece_index *index;

	if (!is_seen)
		return pp_fail_no_memory(locator->err);
	if (pp_function_blocks(outer, &blocks, locator->err) ||
	    pp_piece_index_of(body, blocks, &index, locator->err))
		return -1;
	PP_EACH(piece, &blocks->pieces) {
		const struct pp_body_instance *copy =
			pp_is_fixed(piece) ? pp_body_alike_at(body, function, piece->last->address)
					   : NULL;

		if (!copy || is_seen[copy - body->copies.items])
			continue;
		is_seen[copy - body->copies.items] = true;

		const struct pp_piece *entry = pp_piece_holding(index, copy->entry);

		if (entry && !pp_run_together(blocks, entry->block, piece->block) &&
		    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, copy->entry,
				      locator->err,
				      "this inlined call has no recorded entry, and its first "
				      "instruction may not run as often as 0x%" PRIx64,
				      piece->last->address))
			return -1;
	}
	return 0;
}

/*
 * On some targets GCC records no entries, and an instance's first instruction may have been moved
 * anywhere. Its first is_stmt row is used instead. 1 if that gave every instance a site, 0 if it
 * added nothing, -1 on failure.
 */
static int add_first_statements(struct pp_locator *locator, const struct pp_searched *searched,
				struct pp_match *matches, size_t count, uint64_t *side_entry)
{
	PP_AUTO_VEC struct pp_marks marks = { 0 };
	struct pp_quirks quirks = searched->quirks;
	const struct pp_body *body;
	size_t starts = 0, calls = 0;
	bool is_doubtful = false;

	if (!pp_quirk_apply(&quirks, PP_GCC_UNMARKED_INSTANCE))
		return 0;
	if (pp_quirks_body(&quirks, searched->function, &body, locator->err))
		return -1;

	struct pp_body_instance *function = pp_body_instance_of(body, &matches->instance.die),
				*outer = body->copies.items;

	if (!function || !body->has_markers || pp_same_die(&function->origin, &outer->origin))
		return 0;
	if (mark_first_statements(body, function, &marks, side_entry, locator->err))
		return -1;
	PP_EACH(mark, &marks) {
		is_doubtful |= mark->is_start && pp_may_precede_label(body, mark->item);
		starts += mark->is_start;
	}
	for (size_t i = 0; i < count; i++)
		calls += !matches[i].is_continuation;
	if (!starts)
		return caution_lifted_entries(locator, searched->function, body, function);
	if (is_doubtful || starts < calls)
		return caution_stray_entries(locator, searched->function, body, function, &marks);
	PP_EACH(mark, &marks) {
		const struct pp_row *row = mark->item;
		struct pp_body_instance *copy =
			mark->is_start ? copy_entered(body, function, row) : NULL;

		if (mark->is_start &&
		    add_site(locator, &quirks, entry_at(body, row, function, copy)))
			return -1;
	}
	return 1;
}

/*
 * Unoptimised code stores an inlined instance's parameters first. Some of those stores count as
 * the instance's code, with no line or with that of the parameter.
 */
static int pass_stores(struct pp_locator *locator, const struct pp_searched *searched,
		       struct pp_site *site)
{
	const struct pp_body *body;

	if (pp_function_body(searched->function, &body, locator->err))
		return -1;

	uint64_t end = pp_flow_block_end(&body->graph, site->address);
	const struct pp_row *row = pp_body_row_of(body, site->address);

	while (row && row < pp_body_rows_end(body) && row->address < end &&
	       (!row->line ||
		(row->address > site->address &&
		 dwarf_haspc(&site->instance.die, row->address) <= 0) ||
		pp_declares_parameter(&site->instance.die, row)))
		row++;
	if (!row || row == pp_body_rows_end(body) || row->address <= site->address ||
	    row->address > end)
		return 0;

	const struct pp_flow_node *node = pp_flow_at(&body->graph, row->address);

	/*
	 * A body that opens with a loop would fire on each pass, so the instruction before it takes
	 * the probe. If that is a store, its parameter is refused. A call copies a struct.
	 */
	if (node && node->loop_end && pp_is_straight(--node))
		site->moment.doubts |=
			node->step.flow == PP_FLOW_CALL ? PP_DOUBT_MEMORY : PP_DOUBT_LAST_STORE;
	if (node)
		site->address = node->address;
	return 0;
}

/*
 * Even unoptimised, LLVM loads the addresses that an instance needs in the prologue of the function
 * around it. That is then the instance's lowest range, and its body starts with the next.
 */
static int leave_prologue(struct pp_locator *locator, const struct pp_searched *searched,
			  struct pp_site *site)
{
	const struct pp_prologue *prologue;
	Dwarf_Addr base, start, end, first = UINT64_MAX;

	if (pp_function_prologue(searched->function, &prologue, locator->err))
		return -1;
	if (!prologue->marked || site->address >= prologue->end)
		return 0;
	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(&site->instance.die, at, &base, &start, &end)) > 0;)
		if (end > prologue->end)
			first = MIN(first, start);
	if (first != UINT64_MAX)
		site->address = first;
	return 0;
}

/*
 * With no recorded entry, the lowest address stands in. That may be padding which no path runs, as
 * ahead of a loop that is entered in its middle. The site then goes where the paths first come.
 */
static int pass_padding(struct pp_locator *locator, const struct pp_searched *searched,
			struct pp_site *site)
{
	PP_AUTO_VEC struct pp_flow_graph own = { 0 };
	const struct pp_piece *first = NULL;
	const struct pp_blocks *blocks;

	if (pp_flow_of_ranges(locator->image, &site->instance.die, &own, locator->err))
		return -1;

	const struct pp_flow_node *node = pp_flow_at(&own, site->address);

	if (!node || !(pp_traits_at(locator->image, node) & PP_TRAIT_NOP))
		return 0;
	if (pp_function_blocks(searched->function, &blocks, locator->err))
		return -1;
	PP_EACH(piece, &blocks->pieces) {
		if (piece->last && piece->address <= site->address &&
		    site->address <= piece->last->address)
			return 0;
		if (!first && pp_flow_at(&own, piece->address))
			first = piece;
	}
	if (first)
		site->address = first->address;
	return 0;
}

static int add_copies(struct pp_locator *locator, const struct pp_searched *searched,
		      const struct group *group, uint64_t *side_entry)
{
	struct pp_match *matches = group->matches;
	bool is_by_llvm = searched->quirks.producer.compiler == PP_COMPILER_LLVM;
	size_t count = group->count, markers = 0;

	if (searched->quirks.producer.compiler == PP_COMPILER_GCC &&
	    !searched->function->is_unoptimized) {
		if (count_markers(locator, searched->function, group, &markers))
			return -1;

		int added = markers ? 0
				    : add_first_statements(locator, searched, matches, count,
							   side_entry);

		if (added)
			return added < 0 ? -1 : 0;
	}
	for (struct pp_match *match = matches; match < matches + count; match++) {
		struct pp_site site = { .address = match->entry,
					.moment.view = pp_entry_view(&match->instance.die),
					.instance = match->instance };

		if (match->is_continuation)
			continue;
		if ((is_by_llvm && searched->function->is_unoptimized &&
		     leave_prologue(locator, searched, &site)) ||
		    (is_by_llvm && pass_padding(locator, searched, &site)) ||
		    (locator->query->wants_variables && searched->function->is_unoptimized &&
		     pass_stores(locator, searched, &site)) ||
		    add_site(locator, &searched->quirks, site))
			return -1;
	}
	return markers > count ? add_repeated_entries(locator, searched, matches) : 0;
}

/* 1 if the instance has a call before the site, 0 if not, or -1. It needs no line table. */
static int has_call_below(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };

	if (pp_flow_of_ranges(locator->image, &site->instance.die, &graph, locator->err))
		return -1;
	PP_EACH(node, &graph)
		if (node->address < site->address && node->step.flow == PP_FLOW_CALL)
			return 1;
	return 0;
}

/* 1 if other code calls or stores before the instance's first call or branch, 0 if not, or -1. */
static int is_lifted(struct pp_locator *locator, const struct pp_searched *searched,
		     struct pp_site *site)
{
	const struct pp_flow_graph *graph;
	bool has_passed_effect = false;

	if (pp_function_flow(searched->function, &graph, locator->err))
		return -1;
	for (const struct pp_flow_node *node = pp_flow_at(graph, site->address);
	     node && node < graph->items + graph->count; node++) {
		bool goes_on = node->step.flow == PP_FLOW_NEXT;

		if (goes_on && !(pp_traits_at(locator->image, node) & PP_TRAIT_STORE))
			continue;
		if (dwarf_haspc(&site->instance.die, node->address) <= 0)
			has_passed_effect |= goes_on || node->step.flow == PP_FLOW_CALL;
		else if (!goes_on)
			return has_passed_effect;
		if (!pp_is_straight(node) && !node->step.conditional)
			break;
	}
	return 0;
}

/* The lowest address of an instance with no recorded entry may be far ahead of the rest. */
static int find_early_entries(struct pp_locator *locator, const struct pp_searched *searched,
			      size_t first)
{
	if (searched->quirks.producer.compiler != PP_COMPILER_GCC)
		return 0;
	for (size_t i = first; i < locator->sites.count; i++) {
		struct pp_site *site = &locator->sites.items[i];
		int is_early = site->quirks || dwarf_hasattr(&site->instance.die, DW_AT_entry_pc)
				       ? 0
				       : is_lifted(locator, searched, site);

		if (is_early < 0)
			return -1;
		if (is_early)
			site->moment.doubts |= PP_DOUBT_MEMORY;
	}
	return 0;
}

/* Checks the sites from `first` on, which lie in the searched function. */
static int find_late_entries(struct pp_locator *locator, const struct pp_searched *searched,
			     size_t first)
{
	if (!pp_quirk_is_on(&searched->quirks, PP_GCC_LATE_STATEMENT))
		return 0;
	for (size_t i = first; i < locator->sites.count; i++) {
		struct pp_site *site = &locator->sites.items[i];
		struct pp_quirks quirks = searched->quirks;
		int suspect = has_call_below(locator, site);
		const struct pp_body *body;

		if (!suspect)
			continue;
		if (suspect < 0 || pp_quirks_body(&quirks, searched->function, &body, locator->err))
			return -1;
		if (pp_moment_is_late(&quirks, body, &site->moment)) {
			site->moment.doubts |= PP_DOUBT_MEMORY | PP_DOUBT_STATEMENT;
			site->quirks |= quirks.applied;
		}
	}
	return 0;
}

static const void *origin_of(const struct pp_match *match)
{
	Dwarf_Die die = match->instance.die;

	return pp_die_origin(&die).addr;
}

/* Groups the instances by the function that holds them, and then by origin. */
static int compare_matches(const void *left, const void *right)
{
	const struct pp_match *a = left, *b = right;

	if (a->inlined != b->inlined || !a->inlined)
		return PP_COMPARE(a->inlined, b->inlined);
	if (!pp_same_die(&a->instance.function, &b->instance.function))
		return PP_COMPARE(a->instance.function.addr, b->instance.function.addr);
	return PP_COMPARE(origin_of(a), origin_of(b));
}

static int find_groups(struct pp_matches *matches, struct groups *out, struct pp_error *err)
{
	pp_vec_sort(matches, compare_matches);
	PP_EACH(match, matches) {
		if (!match->inlined)
			continue;
		if (out->count && !compare_matches(match - 1, match))
			out->items[out->count - 1].count++;
		else if (pp_vec_push(out, ((struct group){ match, 1, SIZE_MAX }), err))
			return -1;
	}
	return 0;
}

static bool is_by_gcc(struct pp_image *image, const struct group *group)
{
	return pp_producer_of(image, &group->matches->instance.function).compiler ==
	       PP_COMPILER_GCC;
}

/* All at once, so that threads can share the line tables. */
static int bound_markers(struct pp_locator *locator, struct groups *groups)
{
	PP_AUTO_VEC struct pp_instances firsts = { 0 };
	PP_AUTO_FREE size_t *bounds = calloc(groups->count + 1, sizeof(*bounds));
	size_t next = 0;

	if (!bounds)
		return pp_fail_no_memory(locator->err);
	PP_EACH(group, groups)
		if (is_by_gcc(locator->image, group) &&
		    pp_vec_push(&firsts, group->matches->instance, locator->err))
			return -1;
	if (firsts.count &&
	    pp_dwarf_statement_bounds(locator->dwarf, &firsts, bounds, locator->err))
		return -1;
	PP_EACH(group, groups)
		if (is_by_gcc(locator->image, group))
			group->marker_bound = bounds[next++];
	return 0;
}

int pp_add_inlined_entries(struct pp_locator *locator, struct pp_matches *matches)
{
	PP_AUTO_VEC struct groups groups = { 0 };

	if (find_groups(matches, &groups, locator->err) || bound_markers(locator, &groups))
		return -1;
	PP_EACH(group, &groups) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		size_t first = locator->sites.count;
		uint64_t side_entry = 0;

		if (pp_image_step(locator->image, group - groups.items, groups.count,
				  locator->err) ||
		    pp_locator_search(locator, &group->matches->instance.function, &searched) ||
		    pp_drop_merged_ends(locator, &searched, group->matches, group->count) ||
		    add_copies(locator, &searched, group, &side_entry) ||
		    (locator->query->wants_variables &&
		     (find_early_entries(locator, &searched, first) ||
		      find_late_entries(locator, &searched, first))))
			return -1;
		for (size_t i = first; i < locator->sites.count; i++)
			locator->sites.items[i].side_entry = side_entry;
	}
	return 0;
}
