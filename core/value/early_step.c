#include "value/early_step.h"

#include <sys/param.h>

#include "value/loclist.h"

enum {
	/* From a loop's head to its first statement. */
	MAX_LINES = 8,
	/* From that statement's marker to the step. */
	MAX_INSTRUCTIONS = 8,
};

static bool is_bound_at(Dwarf_Die *variable, uint64_t address, uint32_t view,
			struct pp_operations *out)
{
	struct pp_moment moment = { address, view, .kind = PP_MOMENT_LINE };

	return pp_location_at(variable, DW_AT_location, moment, out);
}

/* Whether the operations add a constant to the register that the instruction steps. */
static bool is_result_of(const struct pp_listed *entry, const struct pp_flow_node *node,
			 const struct pp_operations *operations)
{
	const Dwarf_Op *op = operations->ops;
	struct pp_dataflow data;

	return operations->count == 2 && op[1].atom == DW_OP_stack_value && op->number &&
	       op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31 &&
	       pp_decode_plain(entry, node, &data) && data.kind != PP_DATA_LOAD &&
	       data.sets == pp_reg_bit(op->atom - DW_OP_breg0) && data.reads == data.sets;
}

static bool is_stepped_within(const struct pp_listed *entry, Dwarf_Die *variable,
			      const struct pp_row *marker)
{
	const struct pp_flow_node *node = pp_flow_at(&entry->body->graph, marker->address);
	struct pp_operations operations;

	if (!node || !node->jumped_to || pp_statements_follow(entry->body, marker) ||
	    is_bound_at(variable, marker->address, marker->view, &operations) ||
	    !is_bound_at(variable, marker->address, PP_LAST_VIEW, &operations))
		return false;
	for (uint32_t i = 0; i <= MIN(node->straight_rest, MAX_INSTRUCTIONS); i++)
		if (is_result_of(entry, node + i, &operations))
			return true;
	return false;
}

/*
 * If the code after a loop needs the counter's next value too, GCC computes that at the loop's
 * head, and keeps no other. It then takes that for the counter:
 *
 *	7  for (i = 0; i < n; i++)	111c: add $1,%edx	[111c, 111f): DW_OP_breg1 1
 *	8	if (found(i))					[111f, 1126): DW_OP_reg1
 *	9		break;
 *	10 while (++i < n)
 *
 * The evidence is a counter that has no location at the loop's first statement, and within that
 * statement gets the result of its step. It is off until the source next assigns it.
 */
int pp_check_is_not_stepped(const struct pp_listed *entry, Dwarf_Die *variable,
			    const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_assignment *head = pp_assignment_before(assignments, entry->line);

	if (!head || !entry->body->has_markers)
		return 0;
	for (int line = head->line + 1; line <= MIN(head->loop_end, head->line + MAX_LINES);
	     line++) {
		struct pp_line_rows rows = pp_body_rows_on(entry->body, line);

		for (size_t i = 0; i < rows.count; i++) {
			const struct pp_row *row = &entry->body->rows.items[rows.items[i]];

			if (row->is_statement && is_stepped_within(entry, variable, row) &&
			    pp_quirk_apply(entry->quirks, PP_GCC_EARLY_STEP))
				return pp_fail(
					err, PP_OPTIMIZED_OUT,
					"is lost: DWARF gives what the loop on line %d would "
					"make it next",
					head->line);
		}
	}
	return 0;
}
