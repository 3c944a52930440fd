/*
 * LLVM follows a variable that lives in the frame by the values that are stored there and loaded,
 * and names the slot only at a call that takes its address. If that has gone into a struct, a
 * global or a closure, the register from before the call stays:
 *
 *	10  long x = a;			mov %rbx,8(%rsp)	[.., ..): DW_OP_reg3 (rbx)
 *	11  context.count = &x;		lea 8(%rsp),%rax
 *	12  run(&context);		call run
 *	13  report();
 *
 * An address that only inlined code takes leaves the variable in its register. So the evidence is
 * a slot whose address is made, and that a store fills with the variable.
 */
#include "quirks/escaped.h"

#include "dwarf/die.h"
#include "quirks/stale.h"

/* By the store's line. A parameter's has none, or that with which the function starts. */
static bool may_assign(const struct pp_listed *entry, const struct pp_lent *lent, int line)
{
	const struct pp_row *start = pp_body_row_of(entry->body, entry->function->entry);

	PP_EACH(assignment, lent->assignments)
		if (assignment->line == line)
			return true;
	return line == pp_declared_position(lent->die).line ||
	       (dwarf_tag(lent->die) == DW_TAG_formal_parameter &&
		(!line || (start && line == start->line)));
}

static bool is_home(const struct pp_listed *entry, const struct pp_lent *lent,
		    const struct pp_dataflow *address)
{
	uint64_t sets;

	PP_EACH(node, &entry->body->graph) {
		struct pp_store store = pp_store_at(entry->function->image, node, &sets);

		if (store.base == address->base && store.offset == address->offset &&
		    may_assign(entry, lent, pp_line_in_instance(entry, node)))
			return true;
	}
	return false;
}

static bool reads_slot(const struct pp_inputs *inputs, const struct pp_dataflow *address)
{
	PP_EACH(slot, &inputs->slots)
		if (slot->base->dwarf == address->base && slot->offset == address->offset)
			return true;
	return false;
}

/* Whether the address of the variable's slot is made before the call, and is not the location. */
static bool has_escaped(const struct pp_listed *entry, const struct pp_inputs *inputs,
			const struct pp_lent *lent, const struct pp_flow_node *call)
{
	const struct pp_arch *arch = pp_image_arch(entry->function->image);
	uint64_t frame = pp_reg_bit(pp_stack_register(arch)) | arch->linkage->frame_pointers;
	struct pp_dataflow data;

	for (const struct pp_flow_node *node = call;
	     node-- != entry->body->graph.items && call - node < PP_MAX_READ;)
		if (pp_decode_plain(entry, node, &data) && data.kind == PP_DATA_COPY &&
		    (data.reads & frame) && !(data.sets & frame) && is_home(entry, lent, &data))
			return !reads_slot(inputs, &data);
	return false;
}

int pp_check_is_not_escaped(const struct pp_listed *entry, const struct pp_inputs *inputs,
			    const struct pp_lent *lent, struct pp_error *err)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *site = pp_flow_at(graph, entry->pc), *node = site;
	const struct pp_assignment *last = pp_assignment_before(lent->assignments, entry->line);

	while (node && node != graph->items && site - node < PP_MAX_READ) {
		if (pp_may_change(entry, --node, inputs))
			return 0;

		int line = node->step.flow == PP_FLOW_CALL ? pp_line_in_instance(entry, node) : 0;
		int leads =
			line >= lent->since && line < entry->line && (!last || line > last->line)
				? pp_flow_leads_to(graph, node->address, entry->pc, err)
				: 0;

		if (leads < 0)
			return -1;
		if (!leads)
			continue;
		if (!has_escaped(entry, inputs, lent, node) ||
		    !pp_quirk_apply(entry->quirks, PP_LLVM_ESCAPED_VARIABLE))
			return 0;
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is lost: DWARF has a copy from before the call on line %d, which may "
			"change it through its address",
			line);
	}
	return 0;
}
