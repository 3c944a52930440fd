/*
 * If a variable is dead on one side of a branch, the scheduler may do the other side's assignment
 * first. DWARF then gives the new value on both:
 *
 *	10  if (found)		is_stmt 10; is_stmt 12; add w20, w20, #2
 *	11	break;		b.eq 1f
 *	12  step += 2;
 *	    }		     1:	step: DW_OP_reg20
 *
 * The evidence is the assignment's marker between an earlier test's marker and its branch, a change
 * to the variable there, and a path from that branch to the site with no sign of the assignment's
 * side.
 */
#include "value/hoisted_assignment.h"

#include "quirks/paths.h"
#include "value/loclist.h"

struct suspect {
	const struct pp_listed *entry;
	const struct pp_assignment_list *assignments;
	const struct pp_assignment *assignment;
	const struct pp_row *marker;
	const struct pp_flow_node *branch;
	int branch_line;
};

static bool is_on_its_side(const struct pp_assignment *assignment, int line)
{
	return line >= assignment->line && line <= assignment->reach;
}

/* Finds the branch that ends the marker's block, if that is an earlier statement's. */
static bool overtakes_branch(struct suspect *suspect)
{
	const struct pp_body *body = suspect->entry->body;
	const struct pp_flow_node *first = pp_flow_at(&body->graph, suspect->marker->address);

	if (!first)
		return false;
	suspect->branch = first + first->straight_rest;
	suspect->branch_line = pp_line_in_instance(suspect->entry, suspect->branch);
	if (suspect->branch->step.flow != PP_FLOW_JUMP || !suspect->branch->step.conditional ||
	    suspect->branch_line <= suspect->assignment->loop ||
	    suspect->branch_line >= suspect->assignment->line ||
	    suspect->branch_line >= suspect->entry->line)
		return false;
	/* The next pass of a loop has started. */
	for (const struct pp_row *row = suspect->marker;
	     row < pp_body_rows_end(body) && row->address <= suspect->branch->address; row++)
		if (row->is_statement && row->line <= suspect->branch_line &&
		    pp_is_own_row(suspect->entry, row))
			return false;
	while (first->fallen_into && !first->jumped_to && pp_is_straight(first - 1))
		first--;
	for (const struct pp_row *row = pp_body_row_from(body, first->address);
	     row < suspect->marker; row++)
		if (row->is_statement && row->line == suspect->branch_line)
			return true;
	return false;
}

/* A marker may be lifted alone, and the variable then keeps its value. */
static bool takes_effect(const struct suspect *suspect, const struct pp_inputs *inputs,
			 Dwarf_Die *variable, const struct pp_operations *operations)
{
	const struct pp_listed *entry = suspect->entry;
	const struct pp_row *marker = suspect->marker;

	if (!pp_is_located_so(variable, suspect->branch->address, PP_LAST_VIEW, operations))
		return false;
	if (pp_is_located_so(variable, marker->address, PP_LAST_VIEW, operations) &&
	    !pp_is_located_so(variable, marker->address, marker->view, operations))
		return true;
	for (const struct pp_flow_node *node = pp_flow_at(&entry->body->graph, marker->address);
	     node < suspect->branch; node++)
		if (pp_line_in_instance(entry, node) == suspect->assignment->line &&
		    pp_may_change(entry, node, inputs))
			return true;
	return false;
}

static enum pp_verdict at_statement(const void *context, const struct pp_row *row, bool *flag)
{
	const struct suspect *suspect = context;

	(void)flag;
	if (!pp_is_own_row(suspect->entry, row))
		return PP_GO_ON;
	if (row->address == suspect->entry->pc && row->line == suspect->entry->line)
		return PP_FOUND;
	return row->line <= suspect->branch_line ||
			       pp_is_assigned_on(suspect->assignments, row->line) ||
			       is_on_its_side(suspect->assignment, row->line)
		       ? PP_MISSED
		       : PP_GO_ON;
}

static enum pp_verdict at_instruction(const void *context, const struct pp_flow_node *node)
{
	const struct suspect *suspect = context;

	if (node->address == suspect->entry->pc)
		return PP_FOUND;
	return node->step.flow != PP_FLOW_NEXT &&
			       is_on_its_side(suspect->assignment,
					      pp_line_in_instance(suspect->entry, node))
		       ? PP_MISSED
		       : PP_GO_ON;
}

/* 1 if a path from the branch comes to the site past the assignment, 0 if none, -1 on failure. */
static int skips_to_site(const struct suspect *suspect, struct pp_error *err)
{
	const struct pp_flow_node *branch = suspect->branch;
	struct pp_path_search search = { suspect->entry->body, at_statement, at_instruction,
					 .context = suspect };
	uint64_t sides[] = { branch->address + branch->step.length, branch->step.target };

	for (size_t i = 0; i < PP_COUNT(sides) && !search.some_found; i++)
		if (pp_search_paths(&search, sides[i], NULL, err))
			return -1;
	return search.some_found;
}

int pp_check_is_not_hoisted(const struct pp_listed *entry, const struct pp_inputs *inputs,
			    Dwarf_Die *variable, const struct pp_operations *operations,
			    const struct pp_assignment_list *assignments, struct pp_error *err)
{
	if (!entry->body->has_markers)
		return 0;
	PP_EACH(assignment, assignments) {
		struct pp_line_rows rows = pp_body_rows_on(entry->body, assignment->line);

		if (!assignment->reach || is_on_its_side(assignment, entry->line))
			continue;
		for (size_t i = 0; i < rows.count; i++) {
			struct suspect suspect = {
				entry, assignments, assignment,
				.marker = &entry->body->rows.items[rows.items[i]]
			};
			int is_ahead = 0;

			if (suspect.marker->is_statement && pp_is_own_row(entry, suspect.marker) &&
			    overtakes_branch(&suspect) &&
			    takes_effect(&suspect, inputs, variable, operations))
				is_ahead = skips_to_site(&suspect, err);
			if (is_ahead < 0)
				return -1;
			if (is_ahead && pp_quirk_apply(entry->quirks, PP_GCC_HOISTED_ASSIGNMENT))
				return pp_fail(err, PP_OPTIMIZED_OUT,
					       "is lost: the code does the assignment on line %d "
					       "before the test on line %d",
					       assignment->line, suspect.branch_line);
		}
	}
	return 0;
}
