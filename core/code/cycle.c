#include "code/cycle.h"

/* A jump to itself is one that awaits a relocation. */
static bool jumps(const struct pp_flow_node *node)
{
	return node->step.flow == PP_FLOW_JUMP && node->step.target != node->address;
}

bool pp_flow_jumps_back(const struct pp_flow_graph *graph, uint64_t address)
{
	PP_EACH(node, graph)
		if (jumps(node) && node->address >= address && node->step.target <= address)
			return true;
	return false;
}

bool pp_flow_is_decided_by(const struct pp_flow_node *node, const void *graph)
{
	return !(node->step.conditional || node->step.flow == PP_FLOW_CALL) ||
	       pp_flow_at(graph, node->address);
}

int pp_flow_is_on_cycle(const struct pp_flow_graph *graph, uint64_t address,
			const struct pp_flow_filter *filter, struct pp_error *err)
{
	const struct pp_flow_node *start = pp_flow_at(graph, address);
	PP_AUTO_VEC struct pp_addresses pending = { 0 };
	PP_AUTO_FREE bool *seen = calloc(graph->count + 1, sizeof(*seen));

	if (!seen)
		return pp_fail_no_memory(err);
	if (pp_vec_push(&pending, address, err))
		return -1;
	while (pending.count) {
		const struct pp_flow_node *node = pp_flow_at(graph, pending.items[--pending.count]);

		for (; node && !seen[node - graph->items] &&
		       (!filter || filter->may_pass(node, filter->context));
		     node = node + 1 < graph->items + graph->count && node[1].fallen_into ? node + 1
											  : NULL) {
			seen[node - graph->items] = true;
			if (jumps(node) && pp_vec_push(&pending, node->step.target, err))
				return -1;
		}
		if (node && node == start && seen[node - graph->items])
			return 1;
	}
	return 0;
}
