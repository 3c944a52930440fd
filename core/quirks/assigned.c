#include "quirks/assigned.h"

#include <sys/param.h>

#include "code/blocks.h"

/* Each refuses the value for the assignment on `line`, unless its quirk is off. */
static int refuse_lost(const struct pp_listed *entry, int line, struct pp_error *err)
{
	if (!pp_quirk_apply(entry->quirks, PP_LLVM_LOST_ASSIGNMENT))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT, "is lost: DWARF misses the assignment on line %d",
		       line);
}

static int refuse_early(const struct pp_listed *entry, int line, struct pp_error *err)
{
	if (!pp_quirk_apply(entry->quirks, PP_LLVM_EARLY_ASSIGNMENT))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT, "is lost: DWARF already has what line %d assigns",
		       line);
}

/* The last line before the site's whose assignment every path passes; 0 if there is none. */
static int last_assignment(const struct pp_assignment_list *assignments, int line)
{
	size_t count = pp_assignments_before(assignments, line);

	while (count && assignments->items[count - 1].reach < line)
		count--;
	return count ? assignments->items[count - 1].line : 0;
}

/* 1 if the inputs are as at a call or branch before that line, 0 if not, -1 on failure. */
static int is_unchanged_since(const struct pp_listed *entry, const struct pp_inputs *inputs,
			      int line, struct pp_error *err)
{
	const struct pp_flow_node *node = pp_flow_at(&entry->body->graph, entry->pc);
	const struct pp_flow_node *first = node ? pp_first_to_read(entry, node) : NULL;

	while (node != first && !pp_may_change(entry, --node, inputs)) {
		bool keeps_order = node->step.flow == PP_FLOW_CALL ||
				   (node->step.flow == PP_FLOW_JUMP && node->step.conditional);
		int other = keeps_order ? pp_line_in_instance(entry, node) : 0;
		int leads = other && other < line ? pp_flow_leads_to(&entry->body->graph,
								     node->address, entry->pc, err)
						  : 0;

		if (leads)
			return leads;
	}
	return 0;
}

/* Whether that line's code changes the inputs only after the site. A formula may rightly end there.
 */
static bool is_yet_to_change(const struct pp_listed *entry, const struct pp_inputs *inputs,
			     int line)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *site = pp_flow_at(graph, entry->pc);

	for (const struct pp_flow_node *node = site;
	     node && node < graph->items + graph->count && node - site < PP_MAX_READ &&
	     node->step.flow == PP_FLOW_NEXT &&
	     node->address + (entry->is_computed ? node->step.length : 0) < entry->end;
	     node++)
		if (pp_may_change(entry, node, inputs))
			return pp_line_in_instance(entry, node) == line;
	return false;
}

/*
 * Whether the entry ends where that line's code, just after the site, puts the new value elsewhere.
 * It is the next pass's if the line has made this entry too, or an earlier line's branch follows.
 */
static bool is_yet_to_move(const struct pp_listed *entry, int line)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *node = pp_flow_at(graph, entry->pc),
				  *first = pp_flow_at(graph, entry->start);
	bool is_ended = false;

	if (!node || !entry->has_after ||
	    (first && first->fallen_into && pp_line_in_instance(entry, first - 1) == line))
		return false;
	for (const struct pp_flow_node *last = node + MIN(node->straight_rest, PP_MAX_READ);
	     node < last && node->step.flow == PP_FLOW_NEXT; node++)
		is_ended |= node->address + node->step.length == entry->end &&
			    pp_line_in_instance(entry, node) == line;
	return is_ended && pp_line_in_instance(entry, node) >= entry->line;
}

/*
 * Where LLVM sinks or drops the code of an assignment, it may keep the old location:
 *
 *	10  first();		call first		[.., ..): DW_OP_reg3
 *	11  x = y * 20;
 *	12  second();		call second
 *
 * The evidence is an assignment in the source between a call and the site, and no instruction that
 * changes the location before the site. An entry value cannot change at all.
 */
int pp_check_is_assigned(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err)
{
	size_t before = pp_assignments_before(assignments, entry->line);
	int line = last_assignment(assignments, entry->line), is_stale = 0;

	if (before && !assignments->items[before - 1].loop_end &&
	    is_yet_to_move(entry, assignments->items[before - 1].line))
		return refuse_lost(entry, assignments->items[before - 1].line, err);
	if (inputs->has_entry_value && assignments->count) {
		line = line ?: assignments->items->line;
		is_stale = 1;
	} else if (line && !inputs->has_other_memory &&
		   (inputs->registers || inputs->slots.count)) {
		is_stale = is_yet_to_change(entry, inputs, line)
				   ? 1
				   : is_unchanged_since(entry, inputs, line, err);
	}
	return is_stale > 0 ? refuse_lost(entry, line, err) : is_stale;
}

/* The first line of an assignment that the passes of a loop around `line` may make; else 0. */
static int assignment_in_loop(const struct pp_assignment_list *assignments, int line)
{
	PP_EACH(assignment, assignments)
		if (assignment->is_in_parentheses ||
		    (assignment->loop && assignment->loop < line && assignment->reach >= line))
			return assignment->line;
	return 0;
}

/*
 * When LLVM unrolls a loop, it may drop the locations of the later passes, and the first pass's
 * goes on. The evidence is that the site's line has made its call once already under this entry,
 * on the way there, and that nothing has changed the location since.
 */
int pp_check_pass_is_own(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_flow_node *node = pp_flow_at(&entry->body->graph, entry->pc);
	int line = assignment_in_loop(assignments, entry->line);

	if (!node || !line || inputs->has_other_memory)
		return 0;
	for (const struct pp_flow_node *first = pp_first_to_read(entry, node);
	     node != first && node->fallen_into && !pp_may_change(entry, node - 1, inputs);)
		if ((--node)->step.flow == PP_FLOW_CALL &&
		    pp_line_in_instance(entry, node) == entry->line &&
		    pp_quirk_apply(entry->quirks, PP_LLVM_LOST_ASSIGNMENT))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: DWARF misses what line %d assigns in later passes",
				       line);
	return 0;
}

/* If LLVM has lost all of a parameter's later values, it gives the first for the whole scope. */
int pp_check_is_never_assigned(const struct pp_listed *entry,
			       const struct pp_assignment_list *assignments, struct pp_error *err)
{
	if (!assignments->count || assignments->items->line >= entry->line)
		return 0;
	return refuse_lost(entry, assignments->items->line, err);
}

/* Whether the last call before `address`, in the site's straight run, is past `line`. */
static bool follows_call_past(const struct pp_listed *entry, const struct pp_flow_node *site,
			      uint64_t address, int line)
{
	for (const struct pp_flow_node *node = site; site - node < PP_MAX_READ &&
						     node->fallen_into && !node->jumped_to &&
						     pp_is_straight(node - 1);)
		if ((--node)->address < address && node->step.flow == PP_FLOW_CALL)
			return pp_line_in_instance(entry, node) > line;
	return false;
}

/* Whether it holds, with the same inputs, up to a call or branch of that run that is past `line`.
 */
static bool lasts_past(const struct pp_listed *entry, const struct pp_inputs *inputs,
		       const struct pp_flow_node *site, int line)
{
	const struct pp_flow_graph *graph = &entry->body->graph;

	for (const struct pp_flow_node *node = site;
	     node < graph->items + graph->count && node - site < PP_MAX_READ &&
	     node->address < entry->end && (node == site || !node->jumped_to);
	     node++) {
		if (node->step.flow != PP_FLOW_NEXT && pp_line_in_instance(entry, node) > line)
			return true;
		if (!pp_is_straight(node) || pp_may_change(entry, node, inputs))
			break;
	}
	return false;
}

/* Whether the entry starts with an instruction that makes its value without the one before. */
static bool is_made_anew(const struct pp_listed *entry, const struct pp_inputs *inputs)
{
	const struct pp_flow_node *first = pp_flow_at(&entry->body->graph, entry->start);
	struct pp_dataflow data;

	return entry->register_before && first && first->fallen_into && !first->jumped_to &&
	       pp_decode_plain(entry, first - 1, &data) && (data.sets & inputs->registers) &&
	       (data.kind == PP_DATA_OTHER || data.kind == PP_DATA_SUM) &&
	       !(data.reads & entry->register_before);
}

/*
 * LLVM may start the entry of an assignment as soon as its operands are there:
 *
 *	10  x = first();
 *	11  y = second();	call second	x: DW_OP_breg3 0; DW_OP_lit7; DW_OP_shr
 *	12  third();		call third
 *	13  x = y >> 7;
 *	14  fourth();		call fourth
 *
 * The evidence is an entry that holds past the next assignment, and is a formula or starts calls
 * after the last one. A place that follows another may just have got a copy.
 */
int pp_check_is_due(const struct pp_listed *entry, const struct pp_inputs *inputs,
		    const struct pp_assignment_list *assignments, int declared,
		    struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	size_t next = pp_assignments_before(assignments, entry->line);

	if (!site || next == assignments->count || !assignments->items[next].reach ||
	    inputs->has_other_memory)
		return 0;

	int last = next ? MAX(assignments->items[next - 1].line, declared) : declared;
	int line = assignments->items[next].line;
	bool is_formula = entry->is_computed && inputs->registers;
	bool may_be_copy = entry->has_before && !entry->is_computed && !is_made_anew(entry, inputs);
	bool is_early = !may_be_copy &&
			(is_formula || follows_call_past(entry, site, entry->start, last)) &&
			lasts_past(entry, inputs, site, line);
	/* Or the site's own code was sunk below a call that follows the assignment. */
	bool is_sunk =
		!assignments->items[next].loop && follows_call_past(entry, site, entry->pc, line);

	return is_early || is_sunk ? refuse_early(entry, line, err) : 0;
}

static int refuse_own(struct pp_error *err)
{
	return pp_fail(err, PP_OPTIMIZED_OUT, "already has what this line assigns");
}

/* Where paths join in the middle of a line, its site may follow the instruction that assigns. */
int pp_check_is_ahead(const struct pp_listed *entry, const struct pp_inputs *inputs,
		      const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	size_t next = pp_assignments_before(assignments, entry->line);
	const struct pp_assignment *own =
		next < assignments->count ? &assignments->items[next] : NULL;
	struct pp_dataflow data;

	if (entry->body->has_markers || !own || own->line != entry->line || own->loop ||
	    own->is_in_parentheses || entry->start != entry->pc || !site || !site->fallen_into ||
	    pp_line_in_instance(entry, site - 1) != entry->line ||
	    !pp_decode_plain(entry, site - 1, &data) || data.kind == PP_DATA_COPY ||
	    !(data.sets & inputs->registers))
		return 0;
	return refuse_own(err);
}

/*
 * A macro may hide an assignment. An entry that goes on past a change to its register shows one,
 * and it is this pass's if the run has come to it from earlier lines.
 */
static bool is_lifted_update(const struct pp_listed *entry, const struct pp_flow_node *writer)
{
	const struct pp_flow_node *node = pp_plain_run_start(writer, PP_MAX_READ);
	bool has_earlier = false;

	for (; node < writer && entry->start <= writer->address; node++) {
		int line = pp_line_in_instance(entry, node);

		if (line == entry->line)
			return false;
		has_earlier |= line && line < entry->line;
	}
	return has_earlier;
}

/* The writer's line does not show an assignment. LLVM may also miss that a register is taken. */
static int check_unassigning(const struct pp_listed *entry, const struct pp_flow_node *writer,
			     int line, struct pp_error *err)
{
	if (line < entry->line || !is_lifted_update(entry, writer))
		return 0;
	if (line > entry->line)
		return refuse_early(entry, line, err);
	return pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT)
		       ? pp_fail(err, PP_OPTIMIZED_OUT,
				 "is lost: this line's code has already overwritten its register")
		       : 0;
}

/*
 * LLVM schedules the instructions of several assignments among one another, and each starts an
 * entry wherever it lands:
 *
 *	10  x = x >> 3 | a << 13;	extr w10, ...	line 10
 *	11  *out++ = x;			extr w12, ...	line 12		x: DW_OP_reg12
 *	12  x = x >> 3 | b << 13;	strb w10, ...	line 11
 *
 * The evidence is that the register was last set by another assignment than the one before the
 * site. In a loop, a later one may be that of the last pass.
 */
int pp_check_is_in_turn(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_flow_node *writer =
		entry->is_computed ? NULL : pp_find_writer(entry, inputs->registers);
	int line = writer ? pp_line_in_instance(entry, writer) : 0;
	size_t at = pp_assignments_before(assignments, line);

	if (at == assignments->count || assignments->items[at].line != line)
		return writer ? check_unassigning(entry, writer, line, err) : 0;

	const struct pp_assignment *written = &assignments->items[at];
	int due = last_assignment(assignments, entry->line);

	if (line < due)
		return refuse_lost(entry, due, err);
	/* The branch of a later line's test would lie between an earlier pass and the site. */
	if ((line > entry->line && written->is_in_parentheses) ||
	    (line >= entry->line && written->reach && (!written->loop || due > written->loop)))
		return refuse_early(entry, line, err);
	return 0;
}

bool pp_lacks_store(const struct pp_listed *entry, const struct pp_slot *slot,
		    const struct pp_assignment_list *assignments, int declared)
{
	const struct pp_assignment *last = pp_assignment_before(assignments, entry->line);

	if (!last || last->line < declared)
		return false;
	PP_EACH(node, &entry->body->graph) {
		int line =
			pp_stores_into(entry, node, slot) ? pp_line_in_instance(entry, node) : -1;

		if (!line || (line >= last->line && line <= entry->line))
			return false;
	}
	return true;
}

const struct pp_assignment *pp_carried_assignment(const struct pp_assignment_list *assignments,
						  int line)
{
	size_t at = pp_assignments_before(assignments, line);
	const struct pp_assignment *next = at < assignments->count ? &assignments->items[at] : NULL;

	if (!next || !next->loop || next->loop >= line)
		return NULL;
	/* A second one may undo it. */
	return at + 1 < assignments->count && next[1].line <= next->reach ? NULL : next;
}

const struct pp_assignment *pp_assignment_since(const struct pp_listed *entry,
						const struct pp_assignment_list *assignments,
						uint64_t twin)
{
	if (!twin || pp_flow_block_end(&entry->body->graph, twin) <= entry->pc)
		return NULL;
	for (const struct pp_row *row = pp_body_row_from(entry->body, twin);
	     row < pp_body_rows_end(entry->body) && row->address < entry->pc; row++)
		PP_EACH(assignment, assignments)
			if (row->is_statement && row->line == assignment->line &&
			    assignment->line >= entry->line &&
			    pp_body_copy_of(entry->body, row) == entry->instance)
				return assignment;
	return NULL;
}

static bool may_change_in(const struct pp_listed *entry, const struct pp_inputs *inputs,
			  const struct pp_flow_node *first, const struct pp_flow_node *end)
{
	for (; first < end; first++)
		if (pp_may_change(entry, first, inputs))
			return true;
	return false;
}

/* 1 if they are at the site as at an earlier pass's `twin`, 0 if not, -1 on failure. */
static int is_as_at_twin(const struct pp_listed *entry, const struct pp_inputs *inputs,
			 const struct pp_flow_node *twin, const struct pp_flow_node *site,
			 struct pp_error *err)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	int follows = pp_flow_leads_to(graph, twin->address, site->address, err);

	if (follows <= 0)
		return follows < 0 ? -1 : !may_change_in(entry, inputs, twin, site);
	for (const struct pp_flow_node *node = site; node-- != twin;) {
		int changes = pp_may_change(entry, node, inputs)
				      ? pp_flow_leads_to(graph, node->address, site->address, err)
				      : 0;

		if (changes)
			return changes < 0 ? -1 : 0;
	}
	return 1;
}

/* 1 if the site is in a loop that never changes the inputs, 0 if not, -1 on failure. */
static int is_invariant(const struct pp_listed *entry, const struct pp_inputs *inputs,
			struct pp_error *err)
{
	const struct pp_blocks *blocks;
	uint32_t loop = 0;

	if (pp_function_blocks(entry->function, &blocks, err))
		return -1;
	for (uint32_t i = 1; i < blocks->count; i++)
		if (blocks->items[i].first->address <= entry->pc &&
		    entry->pc <= blocks->items[i].last->address)
			loop = blocks->items[i].loop;
	for (uint32_t i = loop; loop && i < blocks->count; i++)
		if (pp_loop_holds(blocks, loop, i) &&
		    may_change_in(entry, inputs, blocks->items[i].first, blocks->items[i].last + 1))
			return 0;
	return loop != 0;
}

/* Whether the entry ends with no call past that line, in the site's straight run. */
static bool ends_in_pass(const struct pp_listed *entry, int line)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	const struct pp_inputs none = { 0 };

	return site && entry->end < pp_flow_block_end(&entry->body->graph, entry->pc) &&
	       !lasts_past(entry, &none, site, line);
}

/*
 * When no pass of a loop reads what the one before it assigned, GCC may start each pass with the
 * location that the variable had before the loop. The evidence is a location that stays the same
 * from one pass to the next. A constant may rightly do so, as with `rc = f(); if (rc) break;`,
 * but then another entry follows it.
 */
int pp_check_is_carried(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_assignment *assignment, uint64_t twin, struct pp_error *err)
{
	const struct pp_flow_node *before = pp_flow_at(&entry->body->graph, twin),
				  *site = pp_flow_at(&entry->body->graph, entry->pc);

	bool is_constant = pp_has_no_inputs(inputs);

	if (inputs->has_other_memory ||
	    (is_constant && ((assignment->has_call && (entry->has_after || before)) ||
			     !ends_in_pass(entry, assignment->line))))
		return 0;

	int is_stale = before && site ? is_as_at_twin(entry, inputs, before, site, err)
				      : is_invariant(entry, inputs, err);

	if (is_stale <= 0 || !pp_quirk_apply(entry->quirks, PP_GCC_LOST_PASS))
		return is_stale < 0 ? -1 : 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: DWARF misses what the loop's earlier passes assign on line %d",
		       assignment->line);
}

/*
 * Without location views, as on riscv64, an entry holds after all the statements at its address.
 * One that needs no instruction, such as `length = 6`, then seems to be done at its own marker.
 * The evidence is an entry that starts there, though no instruction or other statement gave cause.
 */
int pp_check_is_not_own(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_assignment_list *assignments, int declared,
			struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	bool is_marked = false;

	if (entry->start != entry->pc || !pp_is_assigned_on(assignments, entry->line) || !site ||
	    !entry->has_before || !site->fallen_into || site->jumped_to ||
	    inputs->has_other_memory || inputs->has_entry_value ||
	    (pp_may_change(entry, site - 1, inputs) &&
	     pp_line_in_instance(entry, site - 1) != entry->line))
		return 0;
	for (const struct pp_row *row = pp_body_row_from(entry->body, entry->pc);
	     row < pp_body_rows_end(entry->body) && row->address == entry->pc && !is_marked;
	     row++) {
		is_marked = row->is_statement && row->line == entry->line;
		if (row->is_statement && !is_marked &&
		    (row->line == declared || pp_is_assigned_on(assignments, row->line)))
			return 0;
	}
	return is_marked ? refuse_own(err) : 0;
}

static bool has_marker(const struct pp_listed *entry, int line)
{
	struct pp_line_rows rows = pp_body_rows_on(entry->body, line);

	for (size_t i = 0; i < rows.count; i++)
		if (entry->body->rows.items[rows.items[i]].is_statement)
			return true;
	return false;
}

/*
 * When GCC shares the code of two branches, it drops the markers of one, and with them the record
 * of what that branch assigns to a dead variable. The evidence is an earlier assignment without a
 * marker, in a branch that still has code.
 */
int pp_check_markers_remain(const struct pp_listed *entry,
			    const struct pp_assignment_list *assignments, struct pp_error *err)
{
	PP_EACH(assignment, assignments) {
		if (assignment->line >= entry->line || has_marker(entry, assignment->line))
			continue;
		for (int line = assignment->line; line <= assignment->reach; line++)
			if (pp_body_rows_on(entry->body, line).count)
				return pp_fail(err, PP_OPTIMIZED_OUT,
					       "is known only as it was at the entry, and line %d "
					       "assigns to it",
					       assignment->line);
	}
	return 0;
}
