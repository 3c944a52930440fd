/* The nodes behind probeproof/type.h. */
#ifndef PP_TYPE_GRAPH_H
#define PP_TYPE_GRAPH_H

#include "type/type.h"

/* All of it lives in the arena, which is the only member to set. */
struct pp_type_graph {
	struct pp_arena *arena;
	struct pp_type *root; /* of a search tree by hash */
	uint32_t count;
};

struct pp_type {
	struct pp_type_info info;
	uint32_t id; /* how many nodes its graph had before it */
	const struct pp_type *target;
	struct pp_member_info *members;
	size_t member_count;
	bool has_members; /* they have been read */

	struct pp_type_graph *graph;
	struct pp_type_view view; /* its `ops` are NULL in a node that has no source to read */
	struct pp_type *branches[2];
};

/* The node of a view that has `ops`. It borrows the view's source. */
int pp_type_graph_intern(struct pp_type_graph *graph, const struct pp_type_view *view,
			 const struct pp_type **out, struct pp_error *err);
/* A new node with no source, and room for its members. It copies the name. */
int pp_type_graph_add(struct pp_type_graph *graph, struct pp_type_info info, size_t member_count,
		      struct pp_type **out, struct pp_error *err);

#endif
