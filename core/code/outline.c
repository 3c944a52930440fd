/* A function's parts, and the instructions by which it is left. */
#include "code/analysis.h"

static int add_part(const struct pp_function *function, uint64_t start, uint64_t end,
		    struct pp_outline *outline, struct pp_error *err)
{
	struct pp_part part = { start, end, function->entry < start || function->entry >= end };

	return pp_vec_push(&outline->parts, part, err);
}

static int add_known_parts(struct pp_function *function, struct pp_outline *outline,
			   struct pp_error *err)
{
	Dwarf_Addr base, start, end;

	if (!function->has_die)
		return add_part(function, function->entry, function->entry + function->symbol.size,
				outline, err);
	for (ptrdiff_t at = 0; (at = dwarf_ranges(&function->die, at, &base, &start, &end)) > 0;)
		if (add_part(function, start, end, outline, err))
			return -1;
	return 0;
}

static bool is_inside(const struct pp_outline *outline, uint64_t address)
{
	PP_EACH(part, &outline->parts)
		if (address >= part->start && address < part->end)
			return true;
	return false;
}

/* Without DWARF, a cold part shows only as a jump into a symbol such as "f.cold". */
static int add_cold_parts(struct pp_function *function, const struct pp_flow_graph *graph,
			  struct pp_outline *outline, struct pp_flow_graph *cold,
			  struct pp_error *err)
{
	struct pp_symbol symbol;

	PP_EACH(node, graph) {
		if (node->step.flow != PP_FLOW_JUMP || is_inside(outline, node->step.target))
			continue;
		if (pp_image_symbol_at(function->image, node->step.target, &symbol, err)) {
			if (!pp_is_refusal(err))
				return -1;
		} else if (symbol.role == PP_ROLE_COLD &&
			   (add_part(function, symbol.address, symbol.address + symbol.size,
				     outline, err) ||
			    pp_flow_of_symbol(function->image, &symbol, cold, err))) {
			return -1;
		}
	}
	return 0;
}

static bool is_exit(const struct pp_outline *outline, const struct pp_flow_node *node,
		    struct pp_exit *out)
{
	const struct pp_step *step = &node->step;

	*out = (struct pp_exit){ node->address, PP_EXIT_TAIL_JUMP, step->conditional,
				 step->target };
	switch (step->flow) {
	case PP_FLOW_RETURN:
		out->kind = PP_EXIT_RETURN;
		return !step->is_trap;
	case PP_FLOW_INDIRECT_JUMP:
		out->kind = PP_EXIT_INDIRECT_JUMP;
		return true;
	case PP_FLOW_JUMP:
		return !is_inside(outline, step->target);
	case PP_FLOW_NEXT:
	case PP_FLOW_CALL:
		break;
	}
	return false;
}

static int add_exits(const struct pp_flow_graph *graph, struct pp_outline *outline,
		     uint64_t *decoded, struct pp_error *err)
{
	struct pp_exit exit;

	PP_EACH(node, graph) {
		*decoded += node->step.length;
		if (is_exit(outline, node, &exit) && pp_vec_push(&outline->exits, exit, err))
			return -1;
	}
	return 0;
}

static int compare_exits(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_exit *)a)->address,
			  ((const struct pp_exit *)b)->address);
}

int pp_find_outline(struct pp_function *function, struct pp_outline *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_flow_graph cold = { 0 };
	const struct pp_flow_graph *graph;
	uint64_t decoded = 0, size = 0;

	if (pp_function_flow(function, &graph, err) || add_known_parts(function, out, err) ||
	    (!function->has_die && add_cold_parts(function, graph, out, &cold, err)) ||
	    add_exits(graph, out, &decoded, err) || add_exits(&cold, out, &decoded, err))
		return -1;
	pp_vec_sort(&out->exits, compare_exits);
	PP_EACH(part, &out->parts)
		size += part->end - part->start;
	out->is_complete =
		size && decoded == size && pp_image_info(function->image)->kind != PP_IMAGE_MODULE;
	return 0;
}
