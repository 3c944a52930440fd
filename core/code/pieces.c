/* Lays a function's rows over its blocks. */
#include "code/blocks.h"

struct cutter {
	struct pp_image *image;
	const struct pp_body *body;
	struct pp_blocks *blocks;
	uint32_t *innermost; /* each instruction's instance, unless the body has markers */
	struct pp_error *err;
};

unsigned pp_traits_at(struct pp_image *image, const struct pp_flow_node *node)
{
	struct pp_bytes code = pp_image_bytes(image, node->address, node->step.length);

	return code.size == node->step.length ? pp_image_arch(image)->traits(code) : 0;
}

/* An instance comes before those inlined into it, which then overwrite its entries. */
static void paint_copies(const struct pp_body *body, uint32_t *innermost)
{
	const struct pp_flow_graph *graph = &body->graph;
	Dwarf_Addr base, start, end;

	for (uint32_t copy = 1; copy < body->copies.count; copy++)
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&body->copies.items[copy].die, at, &base,
							  &start, &end)) > 0;)
			for (size_t node = PP_COUNT_LEADING(i, graph->count,
							    graph->items[i].address < start);
			     node < graph->count && graph->items[node].address < end; node++)
				innermost[node] = copy;
}

static uint32_t copy_of(const struct cutter *cutter, const struct pp_row *row,
			const struct pp_flow_node *node)
{
	const struct pp_body *body = cutter->body;
	const struct pp_pieces *pieces = &cutter->blocks->pieces;

	if (!body->has_markers)
		return cutter->innermost[node - body->graph.items];
	if (pieces->count && pp_same_line(pieces->items[pieces->count - 1].row, row))
		return pieces->items[pieces->count - 1].copy;
	return pp_body_function_of(body, row) - body->copies.items;
}

static int start_piece(struct cutter *cutter, uint32_t block, const struct pp_row *row,
		       const struct pp_flow_node *node)
{
	struct pp_piece piece = { node->address, row, block, copy_of(cutter, row, node),
				  .is_marker = cutter->body->has_markers && row->is_statement &&
					       row->address == node->address };

	return pp_vec_push(&cutter->blocks->pieces, piece, cutter->err);
}

static void add_instruction(const struct cutter *cutter, struct pp_piece *piece,
			    const struct pp_flow_node *node)
{
	const struct pp_block *block = &cutter->blocks->items[piece->block];
	const struct pp_step *step = &node->step;
	bool jumps = step->flow == PP_FLOW_JUMP || step->flow == PP_FLOW_INDIRECT_JUMP;

	piece->last = node;
	piece->traits |= pp_traits_at(cutter->image, node);
	piece->calls = step->flow == PP_FLOW_CALL || (jumps && !block->successors.count);
	piece->branches =
		node == block->last && !step->is_trap &&
		(block->successors.count > 1 || (step->conditional && step->flow != PP_FLOW_CALL));
}

static int cut_block(struct cutter *cutter, uint32_t index)
{
	const struct pp_body *body = cutter->body;
	const struct pp_block *block = &cutter->blocks->items[index];
	const struct pp_row *next = pp_body_row_from(body, block->first->address);
	struct pp_pieces *pieces = &cutter->blocks->pieces;
	bool is_open = false;

	for (const struct pp_flow_node *node = block->first; node <= block->last; node++) {
		for (; next < pp_body_rows_end(body) && next->address <= node->address; next++) {
			/* In a damaged table, several rows may lie inside one instruction. */
			bool owns_node =
				next->owns_instruction && (next + 1 == pp_body_rows_end(body) ||
							   next[1].address > node->address);

			if (!owns_node && !(body->has_markers && next->is_statement))
				continue;
			if (start_piece(cutter, index, next, node))
				return -1;
			is_open = true;
		}
		if (next == body->rows.items)
			continue;
		if (!is_open && start_piece(cutter, index, next - 1, node))
			return -1;
		add_instruction(cutter, &pieces->items[pieces->count - 1], node);
		is_open = node->step.flow != PP_FLOW_CALL;
	}
	return 0;
}

int pp_find_pieces(struct pp_image *image, const struct pp_body *body, struct pp_blocks *blocks,
		   struct pp_error *err)
{
	PP_AUTO_FREE uint32_t *innermost = calloc(body->graph.count + 1, sizeof(*innermost));
	struct cutter cutter = { image, body, blocks, innermost, err };

	if (!innermost)
		return pp_fail_no_memory(err);
	if (!body->has_markers)
		paint_copies(body, innermost);
	for (uint32_t block = 1; block < blocks->count; block++) {
		blocks->items[block].first_piece = blocks->pieces.count;
		if (cut_block(&cutter, block))
			return -1;
		blocks->items[block].end_piece = blocks->pieces.count;
	}
	return 0;
}
