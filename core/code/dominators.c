/* Dominators and post-dominators, by the iteration of Cooper, Harvey and Kennedy; and loops. */
#include "code/blocks.h"

enum {
	UNSET = UINT32_MAX
};

/* The graph as seen from one end. Going backwards, block 0 stands for the exit. */
struct view {
	struct pp_blocks *blocks;
	bool is_backward;
	uint32_t *order; /* in which each block but the first comes after one that leads to it */
	uint32_t *rank;	 /* a block's place in that */
	bool *is_exit;
};

static void view_fini(struct view *view)
{
	free(view->order);
	free(view->rank);
	free(view->is_exit);
}

static struct pp_tree_node *tree(const struct view *view, uint32_t block)
{
	struct pp_block *item = &view->blocks->items[block];

	return view->is_backward ? &item->post_dominator : &item->dominator;
}

static uint32_t common_ancestor(const struct view *view, uint32_t a, uint32_t b)
{
	while (a != b)
		if (view->rank[a] > view->rank[b])
			a = tree(view, a)->parent;
		else
			b = tree(view, b)->parent;
	return a;
}

static bool update_parent(const struct view *view, uint32_t block)
{
	const struct pp_block *item = &view->blocks->items[block];
	const struct pp_edges *sources =
		view->is_backward ? &item->successors : &item->predecessors;
	uint32_t old = tree(view, block)->parent, parent = view->is_exit[block] ? 0 : UNSET;

	PP_EACH(source, sources)
		if (view->rank[*source] < view->rank[block] || tree(view, *source)->parent != UNSET)
			parent = parent == UNSET ? *source : common_ancestor(view, parent, *source);
	tree(view, block)->parent = parent;
	return parent != old;
}

static void find_tree(const struct view *view)
{
	size_t count = view->blocks->count;

	for (uint32_t block = 0; block < count; block++)
		*tree(view, block) =
			(struct pp_tree_node){ .parent = block ? UNSET : 0, .size = 1 };
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for (size_t i = 1; i < count; i++)
			has_changed |= update_parent(view, view->order[i]);
	}
	/* Each node is placed within its parent first, and then moved by the parent's own place. */
	for (size_t i = count; i-- > 1;) {
		struct pp_tree_node *node = tree(view, view->order[i]);

		node->order = tree(view, node->parent)->size;
		tree(view, node->parent)->size += node->size;
	}
	for (size_t i = 1; i < count; i++) {
		struct pp_tree_node *node = tree(view, view->order[i]);

		node->order += tree(view, node->parent)->order;
	}
}

static bool leaves_function(const struct pp_block *block)
{
	const struct pp_step *step = &block->last->step;

	if (step->flow == PP_FLOW_JUMP && step->conditional)
		return block->successors.count < 2 &&
		       step->target != block->last->address + step->length;
	return !block->successors.count || (step->flow == PP_FLOW_RETURN && !step->is_trap);
}

/* Ranks `root`, and all that leads to it and has no rank yet. Gives the number ranked so far. */
static size_t rank_from(struct view *view, uint32_t root, size_t ranked)
{
	view->rank[root] = ranked;
	view->order[ranked] = root;
	for (size_t done = ranked++; done < ranked; done++)
		PP_EACH(source, &view->blocks->items[view->order[done]].predecessors)
			if (*source && !view->rank[*source]) {
				view->rank[*source] = ranked;
				view->order[ranked++] = *source;
			}
	return ranked;
}

/* A loop that never ends counts as left at its last block. */
static void turn_backward(struct view *view)
{
	size_t count = view->blocks->count, ranked = 1;

	view->is_backward = true;
	memset(view->rank, 0, count * sizeof(*view->rank));
	for (size_t block = count; block-- > 1;) {
		view->is_exit[block] = leaves_function(&view->blocks->items[block]);
		if (view->is_exit[block] && !view->rank[block])
			ranked = rank_from(view, block, ranked);
	}
	for (size_t block = count; block-- > 1;)
		if (!view->rank[block]) {
			view->is_exit[block] = true;
			ranked = rank_from(view, block, ranked);
		}
}

/* The loops inside it are found already, since their heads come later. */
static int find_loop(struct pp_blocks *blocks, uint32_t head, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_indexes pending = { 0 };
	struct pp_block *items = blocks->items;

	PP_EACH(source, &items[head].predecessors)
		if (*source >= head && pp_vec_push(&pending, *source, err))
			return -1;
	if (pending.count)
		items[head].loop = head;
	while (pending.count) {
		uint32_t block = pending.items[--pending.count];

		if (items[block].loop)
			block = items[block].loop;
		while (items[block].outer_loop)
			block = items[block].outer_loop;
		if (block <= head)
			continue;
		if (items[block].loop)
			items[block].outer_loop = head;
		else
			items[block].loop = head;
		PP_EACH(source, &items[block].predecessors)
			if (pp_vec_push(&pending, *source, err))
				return -1;
	}
	return 0;
}

int pp_find_structure(struct pp_blocks *blocks, struct pp_error *err)
{
	PP_CLEANUP(view_fini)
	struct view view = { blocks, .order = calloc(blocks->count, sizeof(*view.order)),
			     .rank = calloc(blocks->count, sizeof(*view.rank)),
			     .is_exit = calloc(blocks->count, sizeof(*view.is_exit)) };

	if (!view.order || !view.rank || !view.is_exit)
		return pp_fail_no_memory(err);
	for (uint32_t block = 0; block < blocks->count; block++)
		view.order[block] = view.rank[block] = block;
	find_tree(&view);
	turn_backward(&view);
	find_tree(&view);
	for (size_t head = blocks->count; head-- > 1;)
		if (find_loop(blocks, head, err))
			return -1;
	return 0;
}
