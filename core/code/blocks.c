/* Cuts a function's instructions into basic blocks, and links and orders those. */
#include "code/analysis.h"
#include "image/literals.h"

/* While the graph is built, an instruction goes by its index plus one, and 0 is the root. */
struct edge {
	uint32_t from, to;
};

struct instruction {
	bool is_fallen_into, is_jumped_to, is_padding, is_literal;
	uint32_t last;	     /* of the block that it starts; else 0 */
	uint32_t first_edge; /* of those from it that are not yet followed */
	bool is_seen;
	uint32_t block;
};

struct builder {
	struct pp_function *function;
	const struct pp_body *body;
	struct instruction *at;
	size_t count;
	PP_VEC(edges, struct edge) edges;
	struct pp_indexes indirect_jumps;
	bool has_orphans;
	struct pp_indexes postorder;
	struct pp_error *err;
};

static void builder_fini(struct builder *builder)
{
	free(builder->at);
	pp_vec_fini(&builder->edges);
	pp_vec_fini(&builder->indirect_jumps);
	pp_vec_fini(&builder->postorder);
}

static const struct pp_flow_node *node_of(const struct builder *builder, uint32_t index)
{
	return &builder->body->graph.items[index - 1];
}

static uint32_t index_at(const struct builder *builder, uint64_t address)
{
	const struct pp_flow_node *node = pp_flow_at(&builder->body->graph, address);

	return node ? node - builder->body->graph.items + 1 : 0;
}

static int add_jump(struct builder *builder, uint32_t from, uint32_t to)
{
	builder->at[to].is_jumped_to = true;
	return to ? pp_vec_push(&builder->edges, ((struct edge){ from, to }), builder->err) : 0;
}

/* A case follows its switch in the source. With no such jump before it, the root leads to it. */
static int add_guessed_jumps(struct builder *builder, uint32_t to)
{
	const struct pp_body *body = builder->body;
	const struct pp_row *target = pp_body_row_of(body, node_of(builder, to)->address);
	uint32_t best = 0;
	int best_line = -1;

	PP_EACH(jump, &builder->indirect_jumps) {
		const struct pp_row *row = pp_body_row_of(body, node_of(builder, *jump)->address);
		int line = row && target && pp_same_file(row->file, target->file) &&
					   row->line <= target->line
				   ? row->line
				   : 0;

		if (line > best_line || (line == best_line && *jump < to)) {
			best = *jump;
			best_line = line;
		}
	}
	return add_jump(builder, best, to);
}

static int add_known_jumps(struct builder *builder)
{
	PP_AUTO_VEC struct pp_addresses dead_returns = { 0 };
	PP_AUTO_VEC struct pp_links links = { 0 };
	struct pp_error *err = builder->err;

	if (pp_find_dead_returns(builder->function, &builder->body->graph, &dead_returns, err) ||
	    pp_find_table_jumps(builder->function->image, &builder->body->graph,
				builder->function->entry, &links, err) ||
	    add_jump(builder, 0, index_at(builder, builder->function->entry)))
		return -1;
	for (uint32_t i = 1; i < builder->count; i++) {
		const struct pp_flow_node *node = node_of(builder, i);

		builder->at[i].is_fallen_into =
			node->fallen_into && !pp_addresses_contain(&dead_returns, node->address);
		/* A jump to itself is one that awaits a relocation. */
		if (node->step.flow == PP_FLOW_JUMP && node->step.target != node->address &&
		    add_jump(builder, i, index_at(builder, node->step.target)))
			return -1;
		if (node->step.flow == PP_FLOW_INDIRECT_JUMP &&
		    pp_vec_push(&builder->indirect_jumps, i, err))
			return -1;
	}
	PP_EACH(link, &links) {
		uint32_t data = index_at(builder, link->entry);

		/* A table may lie among the instructions. */
		builder->at[data].is_padding = data != 0;
		if (link->from ? add_jump(builder, index_at(builder, link->from),
					  index_at(builder, link->to))
			       : add_guessed_jumps(builder, index_at(builder, link->to)))
			return -1;
	}
	return 0;
}

/* What runs off the function's end is data, such as a traceback table. */
static bool is_trailer(const struct builder *builder, uint32_t index)
{
	uint32_t last = index + node_of(builder, index)->straight_rest;

	return last + 1 == builder->count && node_of(builder, last)->step.flow == PP_FLOW_NEXT;
}

/* A pool has the row of the code before it, and would seem to be another way into that line. */
static int check_literal(struct builder *builder, uint32_t index)
{
	struct pp_image *image = builder->function->image;
	struct instruction *at = &builder->at[index];
	uint64_t address = node_of(builder, index)->address;
	struct pp_symbol symbol;
	struct pp_error ignored;

	if (!pp_image_arch(image)->has_literal_pools)
		return 0;

	const struct pp_row *row = pp_body_row_of(builder->body, address);

	/* To ask the symbols takes a pass over them all. */
	at->is_literal = at[-1].is_literal && row && row->address != address;
	return at->is_literal || pp_image_symbol_at(image, address, &symbol, &ignored)
		       ? 0
		       : pp_image_is_literal(image, &symbol, address, &at->is_literal,
					     builder->err);
}

/* What nothing is known to reach is padding, literals, a case of a jump table, or a handler. */
static int adopt_orphans(struct builder *builder)
{
	for (uint32_t i = 1; i < builder->count; i++) {
		struct instruction *at = &builder->at[i];

		at->is_fallen_into &= !at[-1].is_padding;
		if (at->is_fallen_into || at->is_jumped_to)
			continue;
		at->is_padding =
			at->is_padding ||
			pp_traits_at(builder->function->image, node_of(builder, i)) & PP_TRAIT_NOP;
		if (!at->is_padding && check_literal(builder, i))
			return -1;
		at->is_padding |= at->is_literal;
		builder->has_orphans |= !at->is_padding && !is_trailer(builder, i);
		if (!at->is_padding && add_guessed_jumps(builder, i))
			return -1;
	}
	return 0;
}

static int compare_edges(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return PP_COMPARE(a->from, b->from) ?: PP_COMPARE(b->to, a->to);
}

/* Afterwards, the edges are sorted and distinct, and each is from the last of a block. */
static int cut_blocks(struct builder *builder)
{
	struct edges *edges = &builder->edges;
	size_t kept = 0;

	for (uint32_t i = 1, first = 1; i < builder->count; i++) {
		enum pp_flow before = i > 1 ? node_of(builder, i - 1)->step.flow : PP_FLOW_NEXT;
		struct instruction *at = &builder->at[i];

		if (at->is_jumped_to || !at->is_fallen_into ||
		    (before != PP_FLOW_NEXT && before != PP_FLOW_CALL))
			first = i;
		if (first == i && at->is_fallen_into && add_jump(builder, i - 1, i))
			return -1;
		builder->at[first].last = i;
	}
	pp_vec_sort(edges, compare_edges);
	PP_EACH(edge, edges)
		if (!kept || compare_edges(edge, &edges->items[kept - 1]))
			edges->items[kept++] = *edge;
	edges->count = kept;
	for (size_t i = kept; i-- > 0;)
		builder->at[edges->items[i].from].first_edge = i;
	return 0;
}

static int search_from(struct builder *builder, uint32_t root)
{
	PP_AUTO_VEC struct pp_indexes path = { 0 };

	builder->at[root].is_seen = true;
	if (pp_vec_push(&path, root, builder->err))
		return -1;
	while (path.count) {
		uint32_t first = path.items[path.count - 1], last = builder->at[first].last;
		size_t next = builder->at[last].first_edge++;

		if (next >= builder->edges.count || builder->edges.items[next].from != last) {
			path.count--;
			if (pp_vec_push(&builder->postorder, first, builder->err))
				return -1;
			continue;
		}

		uint32_t to = builder->edges.items[next].to;

		if (!builder->at[to].is_seen && pp_vec_push(&path, to, builder->err))
			return -1;
		builder->at[to].is_seen = true;
	}
	return 0;
}

/* A loop that only a jump table enters has no orphan, so the root leads to what is left over. */
static int order_blocks(struct builder *builder)
{
	if (search_from(builder, 0))
		return -1;
	builder->postorder.count--;
	for (uint32_t i = 1; i < builder->count; i++)
		if (builder->at[i].last && !builder->at[i].is_seen && !builder->at[i].is_padding &&
		    (search_from(builder, i) || add_jump(builder, 0, i)))
			return -1;
	return pp_vec_push(&builder->postorder, 0, builder->err);
}

static int lay_out(struct builder *builder, struct pp_blocks *out)
{
	out->count = builder->postorder.count;
	out->edge_count = builder->edges.count;
	out->has_unread_table = builder->has_orphans && builder->indirect_jumps.count;
	out->items = calloc(out->count, sizeof(*out->items));
	out->edges = calloc(2 * out->edge_count + 1, sizeof(*out->edges));
	if (!out->items || !out->edges)
		return pp_fail_no_memory(builder->err);
	for (uint32_t block = 1; block < out->count; block++) {
		uint32_t first = builder->postorder.items[out->count - 1 - block];
		uint32_t last = builder->at[first].last;

		builder->at[first].block = builder->at[last].block = block;
		out->items[block].first = node_of(builder, first);
		out->items[block].last = node_of(builder, last);
	}
	PP_EACH(edge, &builder->edges) {
		*edge = (struct edge){ builder->at[edge->from].block, builder->at[edge->to].block };
		out->items[edge->from].successors.count++;
		out->items[edge->to].predecessors.count++;
	}

	uint32_t *space = out->edges;

	PP_EACH(block, out)
		space = pp_edges_reserve(&block->predecessors,
					 pp_edges_reserve(&block->successors, space));
	PP_EACH(edge, &builder->edges) {
		pp_edges_append(out->edges, &out->items[edge->from].successors, edge->to);
		pp_edges_append(out->edges, &out->items[edge->to].predecessors, edge->from);
	}
	return 0;
}

static int build(struct pp_function *function, struct pp_blocks *out, struct pp_error *err)
{
	PP_CLEANUP(builder_fini) struct builder builder = { function, .err = err };

	if (pp_function_body(function, &builder.body, err))
		return -1;
	builder.count = builder.body->graph.count + 1;
	builder.at = calloc(builder.count, sizeof(*builder.at));
	if (!builder.at)
		return pp_fail_no_memory(err);
	if (add_known_jumps(&builder) || adopt_orphans(&builder) || cut_blocks(&builder) ||
	    order_blocks(&builder) || lay_out(&builder, out) || pp_find_structure(out, err))
		return -1;
	return pp_find_pieces(function->image, builder.body, out, err);
}

int pp_function_blocks(struct pp_function *function, const struct pp_blocks **out,
		       struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);

	if (!analysis->blocks) {
		struct pp_blocks *blocks = calloc(1, sizeof(*blocks));

		if (!blocks)
			return pp_fail_no_memory(err);
		if (build(function, blocks, err)) {
			pp_blocks_free(blocks);
			return -1;
		}
		analysis->blocks = blocks;
	}
	*out = analysis->blocks;
	return 0;
}

void pp_blocks_free(struct pp_blocks *blocks)
{
	if (!blocks)
		return;
	free(blocks->items);
	free(blocks->edges);
	pp_vec_fini(&blocks->pieces);
	free(blocks);
}

size_t pp_blocks_bytes(const struct pp_blocks *blocks)
{
	if (!blocks)
		return 0;
	return blocks->count * sizeof(*blocks->items) +
	       2 * blocks->edge_count * sizeof(*blocks->edges) +
	       blocks->pieces.capacity * sizeof(*blocks->pieces.items);
}
