/* The listings of some functions and of those that they call. */
#ifndef PP_GRAPH_H
#define PP_GRAPH_H

#include "insn/listing.h"

struct pp_graph_node {
	struct pp_listing listing;
	unsigned depth; /* the fewest calls from a function that was asked for */
	size_t owner;	/* the index of the function whose cold part this is; else its own */
};

PP_VEC(pp_graph_nodes, struct pp_graph_node);

/* Start with `destinations.image` and `objdump` set, and the rest zero. */
struct pp_graph {
	struct pp_destinations destinations;
	const char *objdump;
	struct pp_graph_nodes nodes; /* by depth; cold parts follow their function */
};

/* Adds the functions that a name or glob picks, at depth 0. */
int pp_graph_add(struct pp_graph *graph, const char *pattern, struct pp_error *err);
/* Adds callees, nearest first, as far as `depth` and until there are `max_nodes`. */
int pp_graph_expand(struct pp_graph *graph, unsigned depth, size_t max_nodes, struct pp_error *err);
/* NULL if the destination has not been added. */
const struct pp_graph_node *pp_graph_find(const struct pp_graph *graph,
					  const struct pp_destination *destination);
void pp_graph_fini(struct pp_graph *graph);

#endif
