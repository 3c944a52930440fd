/* A function's basic blocks, with dominators, loops and the line-table rows in each. */
#ifndef PP_CODE_BLOCKS_H
#define PP_CODE_BLOCKS_H

#include "code/function.h"

/* Indexes of blocks. */
struct pp_edges {
	const uint32_t *items;
	size_t count;
};

/* Empties a list whose items were only counted, and gives the space after that which it takes. */
static inline uint32_t *pp_edges_reserve(struct pp_edges *edges, uint32_t *space)
{
	size_t count = edges->count;

	*edges = (struct pp_edges){ space, 0 };
	return space + count;
}

/* `all` is the array in which the list has its space. */
static inline void pp_edges_append(uint32_t *all, struct pp_edges *edges, uint32_t item)
{
	all[edges->items - all + edges->count++] = item;
}

/* A place in the tree of dominators or of post-dominators. */
struct pp_tree_node {
	uint32_t parent;
	uint32_t order, size; /* its descendants are the `size` from `order`, in preorder */
};

struct pp_block {
	const struct pp_flow_node *first, *last;
	struct pp_edges successors, predecessors;
	struct pp_tree_node dominator, post_dominator;
	uint32_t loop;	     /* the head of the innermost loop that holds it, or 0 */
	uint32_t outer_loop; /* of a loop's head: that of the loop around it, or 0 */
	uint32_t first_piece, end_piece;
};

/* The instructions of one row in one block, up to a call. A marker's piece may have none. */
struct pp_piece {
	uint64_t address;
	const struct pp_row *row;
	uint32_t block;
	uint32_t copy;	 /* an index in the body's copies, as pp_body_function_of would have it */
	unsigned traits; /* of enum pp_trait, for any of its instructions */
	bool is_marker;	 /* the body has markers, and this is where one of them stands */
	/* What it ends with. */
	const struct pp_flow_node *last; /* NULL if it is empty */
	bool calls;			 /* a tail call counts */
	bool branches;			 /* control goes on in one of several ways */
};

/* Compilers keep calls and branches in order, and move anything else past them. */
static inline bool pp_is_fixed(const struct pp_piece *piece)
{
	return piece->calls || piece->branches;
}

/*
 * Block 0 has no code, and leads to the entry and to whatever is reached in unknown ways, such as
 * handlers. The blocks are in reverse postorder, so an edge to a lower index closes a loop. Padding
 * is left out. The pieces are in the order of their blocks.
 */
struct pp_blocks {
	struct pp_block *items;
	size_t count;
	PP_VEC(pp_pieces, struct pp_piece) pieces;
	uint32_t *edges;
	size_t edge_count;
	bool has_unread_table; /* so a case that other code falls into starts no block */
};

/* For a function that has a DIE. */
int pp_function_blocks(struct pp_function *function, const struct pp_blocks **out,
		       struct pp_error *err);
/* Both accept NULL. */
void pp_blocks_free(struct pp_blocks *blocks);
size_t pp_blocks_bytes(const struct pp_blocks *blocks);

/* How many of the addresses, which are sorted, lie in the block. */
static inline size_t pp_addresses_in(const struct pp_block *block,
				     const struct pp_addresses *addresses)
{
	return PP_COUNT_LEADING(i, addresses->count, addresses->items[i] <= block->last->address) -
	       PP_COUNT_LEADING(i, addresses->count, addresses->items[i] < block->first->address);
}

static inline bool pp_is_ancestor(const struct pp_tree_node *a, const struct pp_tree_node *b)
{
	return b->order - a->order < a->size;
}

/* Whether every path to `b` has passed `a`. */
static inline bool pp_dominates(const struct pp_blocks *blocks, uint32_t a, uint32_t b)
{
	return pp_is_ancestor(&blocks->items[a].dominator, &blocks->items[b].dominator);
}

/* Whether every path from `b` will pass `a`. */
static inline bool pp_post_dominates(const struct pp_blocks *blocks, uint32_t a, uint32_t b)
{
	return pp_is_ancestor(&blocks->items[a].post_dominator, &blocks->items[b].post_dominator);
}

/* Whether `a` and then `b` run, each as often as the other. */
static inline bool pp_run_together(const struct pp_blocks *blocks, uint32_t a, uint32_t b)
{
	return pp_dominates(blocks, a, b) && pp_post_dominates(blocks, b, a) &&
	       blocks->items[a].loop == blocks->items[b].loop;
}

/* Loop 0 stands for the whole function. */
static inline bool pp_loop_holds(const struct pp_blocks *blocks, uint32_t loop, uint32_t block)
{
	uint32_t inner = blocks->items[block].loop;

	while (inner > loop)
		inner = blocks->items[inner].outer_loop;
	return inner == loop;
}

/* What blocks.c has its neighbours do. */

struct pp_link {
	uint64_t from, to; /* `from` is 0 if it is not known which jump goes there */
	uint64_t entry;	   /* the address of the table's entry */
};

PP_VEC(pp_links, struct pp_link);

/* targets.c. The entries of the jump tables that the back end can find. */
int pp_find_table_jumps(struct pp_image *image, const struct pp_flow_graph *graph, uint64_t entry,
			struct pp_links *out, struct pp_error *err);
/* Where the calls would return that are known never to; normalized. */
int pp_find_dead_returns(struct pp_function *function, const struct pp_flow_graph *graph,
			 struct pp_addresses *out, struct pp_error *err);

/* dominators.c. Fills in both trees and the loops. */
int pp_find_structure(struct pp_blocks *blocks, struct pp_error *err);

/* pieces.c */
int pp_find_pieces(struct pp_image *image, const struct pp_body *body, struct pp_blocks *blocks,
		   struct pp_error *err);
unsigned pp_traits_at(struct pp_image *image, const struct pp_flow_node *node);

#endif
