#include "insn/graph.h"

#include "base/names.h"
#include "base/suggest.h"
#include "dwarf/dwarf.h"

void pp_graph_fini(struct pp_graph *graph)
{
	PP_EACH(node, &graph->nodes)
		pp_listing_fini(&node->listing);
	pp_vec_fini(&graph->nodes);
	pp_destinations_fini(&graph->destinations);
}

static const struct pp_graph_node *node_at(const struct pp_graph *graph, uint64_t address)
{
	PP_EACH(node, &graph->nodes)
		if (node->listing.function.address == address)
			return node;
	return NULL;
}

const struct pp_graph_node *pp_graph_find(const struct pp_graph *graph,
					  const struct pp_destination *destination)
{
	return destination->symbol.name ? node_at(graph, destination->symbol.address) : NULL;
}

static int add_node(struct pp_graph *graph, const struct pp_symbol *function, unsigned depth,
		    size_t owner, struct pp_error *err)
{
	struct pp_graph_node node = { .depth = depth, .owner = owner };

	if (pp_listing_read(&graph->destinations, graph->objdump, function, &node.listing, err))
		return -1;
	if (pp_vec_push(&graph->nodes, node, err)) {
		pp_listing_fini(&node.listing);
		return -1;
	}
	return 0;
}

static bool is_cold(const struct pp_symbol *symbol)
{
	return symbol->name && pp_symbol_role(symbol->name, NULL) == PP_ROLE_COLD;
}

/* Cold parts are found by the jumps to them, since static functions may share a name. */
static int add_function(struct pp_graph *graph, const struct pp_symbol *function, unsigned depth,
			struct pp_error *err)
{
	size_t owner = graph->nodes.count;
	struct pp_listed_insns insns;

	if (node_at(graph, function->address))
		return 0;
	if (add_node(graph, function, depth, owner, err))
		return -1;
	insns = graph->nodes.items[owner].listing.insns;
	PP_EACH(listed, &insns) {
		const struct pp_destination *to = &listed->destination;

		if (!listed->call && is_cold(&to->symbol) && !pp_graph_find(graph, to) &&
		    add_node(graph, &to->symbol, depth, owner, err))
			return -1;
	}
	return 0;
}

static int fail_not_found(struct pp_image *image, const char *pattern, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };
	struct pp_suggestions near = { .wanted = pattern };
	const struct pp_symbols *symbols;
	struct pp_dwarf *dwarf;

	if (pp_image_dwarf(image, &dwarf, err) == 0 &&
	    pp_dwarf_find_instances(dwarf, pattern, &instances, err) == 0 && instances.count)
		return pp_fail(err, PP_NOT_FOUND,
			       "'%s' is only inlined, and has no code of its own; name a function "
			       "that calls it",
			       pattern);
	if (pp_image_symbols(image, &symbols, err))
		return -1;
	PP_EACH(symbol, symbols)
		if (symbol->type == PP_SYMBOL_FUNCTION)
			pp_suggestions_offer(&near, symbol->name);
	pp_error_set(err, PP_NOT_FOUND, "no function '%s' in '%s'", pattern,
		     pp_image_info(image)->path);
	pp_suggestions_append(&near, err);
	return -1;
}

int pp_graph_add(struct pp_graph *graph, const char *pattern, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols matches = { 0 };
	struct pp_image *image = graph->destinations.image;
	bool has_exact = false;

	if (pp_image_info(image)->symbols_only)
		return pp_fail_hint(err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_KERNEL,
				    "'%s' holds no code to disassemble",
				    pp_image_info(image)->path);
	if (pp_image_functions_matching(image, pattern, &matches, err))
		return -1;
	if (!matches.count)
		return fail_not_found(image, pattern, err);
	PP_EACH(symbol, &matches)
		has_exact |= strcmp(symbol->name, pattern) == 0;
	/* Cold parts come last, since most are added with their functions. */
	for (int cold = 0; cold < 2; cold++) {
		PP_EACH(symbol, &matches) {
			if (is_cold(symbol) != cold ||
			    (has_exact && strcmp(symbol->name, pattern) != 0))
				continue;
			if (add_function(graph, symbol, 0, err))
				return -1;
		}
	}
	return 0;
}

int pp_graph_expand(struct pp_graph *graph, unsigned depth, size_t max_nodes, struct pp_error *err)
{
	for (size_t i = 0; i < graph->nodes.count && graph->nodes.items[i].depth < depth; i++) {
		const struct pp_graph_node caller = graph->nodes.items[i];

		PP_EACH(listed, &caller.listing.insns) {
			const struct pp_symbol *callee = &listed->destination.symbol;

			if (graph->nodes.count >= max_nodes)
				return 0;
			if (listed->call && callee->name && callee->type == PP_SYMBOL_FUNCTION &&
			    add_function(graph, callee, caller.depth + 1, err))
				return -1;
		}
	}
	return 0;
}
