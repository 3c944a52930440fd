/* Which neighbour can take the probe of an instruction that cannot. */
#include "site/locator.h"

static bool will_do(struct pp_image *image, const struct pp_site *site, uint64_t address)
{
	struct pp_bytes code = pp_image_bytes(image, site->symbol.address, site->symbol.size);
	uint64_t offset = address - site->symbol.address;

	return offset < code.size && !pp_is_predicated(image, &site->symbol, address) &&
	       !pp_image_arch(image)->unprobeable(pp_image_probe_kind(image), code, offset);
}

/* Goes one way through straight-line code, over instructions that do nothing but set registers. */
static bool move(struct pp_image *image, const struct pp_flow_graph *graph, bool forward,
		 struct pp_site *site)
{
	const struct pp_flow_node *node = pp_flow_at(graph, site->address);
	uint64_t overwritten = 0;

	while (node && node != (forward ? graph->items + graph->count - 1 : graph->items)) {
		const struct pp_flow_node *crossed = forward ? node : node - 1;
		uint64_t registers = pp_image_arch(image)->only_sets(
			pp_image_bytes(image, crossed->address, crossed->step.length));

		if (!registers || crossed->step.flow != PP_FLOW_NEXT || !crossed[1].fallen_into ||
		    crossed[1].jumped_to)
			break;
		overwritten |= registers;
		node += forward ? 1 : -1;
		if (will_do(image, site, node->address)) {
			site->address = node->address;
			site->moment.overwritten = overwritten;
			return true;
		}
	}
	return false;
}

int pp_move_to_probeable(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_image *image = locator->image;
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_flow_graph *graph;
	uint64_t before = site->address;

	if (!pp_image_arch(image)->only_sets || !site->has_dwarf ||
	    site->moment.kind == PP_MOMENT_INSTRUCTION || site->marker.name ||
	    site->symbol.alternate_isa || locator->query->point->is_return ||
	    will_do(image, site, site->address))
		return 0;
	if (pp_locator_search(locator, &site->instance.function, &searched) ||
	    pp_function_flow(searched.function, &graph, locator->err))
		return -1;
	/* No jump table leads to a predicated instruction, whose flags were set just before. */
	if (!move(image, graph, true, site) &&
	    pp_is_predicated(image, &site->symbol, site->address))
		move(image, graph, false, site);
	PP_EACH(caution, &locator->report->cautions)
		if (caution->address == before)
			caution->address = site->address;
	return 0;
}
