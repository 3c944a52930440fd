#include "code/flow.h"

enum {
	MAX_SWITCH_LENGTH = 8 /* instructions, from the sum of a table and its entry to the jump */
};

static bool falls_through(const struct pp_step *step)
{
	return step->conditional || step->flow == PP_FLOW_NEXT || step->flow == PP_FLOW_CALL;
}

static int decode(struct pp_image *image, uint64_t address, uint64_t size,
		  struct pp_flow_graph *graph, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_bytes code = pp_image_bytes(image, address, size);
	struct pp_flow_node node = { .address = address };

	while (code.size && arch->step(code, node.address, &node.step)) {
		if (pp_vec_push(graph, node, err))
			return -1;
		node.fallen_into = falls_through(&node.step);
		node.address += node.step.length;
		code.data += node.step.length;
		code.size -= node.step.length;
	}
	return 0;
}

static int compare_nodes(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_flow_node *)a)->address,
			  ((const struct pp_flow_node *)b)->address);
}

struct pp_flow_node *pp_flow_at(const struct pp_flow_graph *graph, uint64_t address)
{
	struct pp_flow_node key = { .address = address };

	return graph->count ? bsearch(&key, graph->items, graph->count, sizeof(key), compare_nodes)
			    : NULL;
}

/* A jump to itself is one that awaits a relocation. */
static struct pp_flow_node *jump_target(const struct pp_flow_graph *graph,
					const struct pp_flow_node *node)
{
	if (node->step.flow != PP_FLOW_JUMP || node->step.target == node->address)
		return NULL;
	return pp_flow_at(graph, node->step.target);
}

static struct pp_flow_node *next_in_line(const struct pp_flow_graph *graph,
					 struct pp_flow_node *node)
{
	return node + 1 < graph->items + graph->count && node[1].fallen_into ? node + 1 : NULL;
}

/* LLVM may compute a switch's target in the link register, and its jump then reads as a return. */
static bool is_switch(struct pp_image *image, const struct pp_flow_graph *graph,
		      const struct pp_flow_node *jump)
{
	int link = pp_image_arch(image)->linkage->link;
	struct pp_dataflow data;

	if (jump->step.flow != PP_FLOW_RETURN || !pp_image_arch(image)->jump_table ||
	    link == PP_NO_DWARF)
		return false;
	for (const struct pp_flow_node *node = jump;
	     node-- != graph->items && jump - node < MAX_SWITCH_LENGTH &&
	     node->step.flow == PP_FLOW_NEXT && pp_decode_node(image, node, &data);)
		if (data.sets & pp_reg_bit(link))
			return data.kind == PP_DATA_SUM;
	return false;
}

static void link_jumps(struct pp_image *image, struct pp_flow_graph *graph)
{
	PP_EACH(node, graph) {
		struct pp_flow_node *target = jump_target(graph, node);

		if (is_switch(image, graph, node))
			node->step.flow = PP_FLOW_INDIRECT_JUMP;
		if (!target)
			continue;
		target->jumped_to = true;
		if (target < node)
			target->loop_end = node->address;
	}
}

void pp_flow_measure_runs(struct pp_flow_graph *graph)
{
	for (size_t i = graph->count; i--;) {
		struct pp_flow_node *node = &graph->items[i], *next = next_in_line(graph, node);
		bool branches = node->step.flow != PP_FLOW_NEXT && node->step.flow != PP_FLOW_CALL;

		node->straight_rest =
			next && !branches && !next->jumped_to ? next->straight_rest + 1 : 0;
	}
}

int pp_flow_of_ranges(struct pp_image *image, Dwarf_Die *die, struct pp_flow_graph *out,
		      struct pp_error *err)
{
	Dwarf_Addr base, start, end;
	unsigned ranges = 0;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0; ranges++)
		if (decode(image, start, end - start, out, err))
			return -1;
	if (ranges > 1)
		pp_vec_sort(out, compare_nodes);
	link_jumps(image, out);
	pp_flow_measure_runs(out);
	return 0;
}

int pp_flow_of_symbol(struct pp_image *image, const struct pp_symbol *symbol,
		      struct pp_flow_graph *out, struct pp_error *err)
{
	if (decode(image, symbol->address, symbol->size, out, err))
		return -1;
	link_jumps(image, out);
	pp_flow_measure_runs(out);
	return 0;
}

uint64_t pp_flow_block_end(const struct pp_flow_graph *graph, uint64_t address)
{
	const struct pp_flow_node *node = pp_flow_at(graph, address);

	if (!node)
		return address;
	node += node->straight_rest;
	return node->address + node->step.length;
}

enum {
	OUTSIDE = 1,
	INSIDE = 2
};

struct visit {
	struct pp_flow_node *node;
	uint8_t state;
};

PP_VEC(visits, struct visit);

static struct pp_mark *first_mark_at(struct pp_marks *marks, uint64_t address)
{
	return marks->items + PP_COUNT_LEADING(i, marks->count, marks->items[i].address < address);
}

/* Moves `*next` past the marks up to `address`. */
static uint8_t pass_marks(const struct pp_marks *marks, struct pp_mark **next, uint64_t address,
			  uint8_t state)
{
	struct pp_mark *mark = *next;

	for (; mark < marks->items + marks->count && mark->address <= address; mark++) {
		if (mark->address < address)
			continue;
		mark->is_start |= mark->is_inside && state == OUTSIDE;
		mark->goes_on |= mark->is_inside && state == INSIDE;
		state = mark->is_inside ? INSIDE : OUTSIDE;
	}
	*next = mark;
	return state;
}

/* `seen` holds, for each node, the states in which it has been reached. */
static int walk_from(const struct pp_flow_graph *graph, struct pp_flow_node *root,
		     struct pp_marks *marks, uint8_t *seen, struct pp_error *err)
{
	PP_AUTO_VEC struct visits pending = { 0 };

	if (pp_vec_push(&pending, ((struct visit){ root, OUTSIDE }), err))
		return -1;
	while (pending.count) {
		struct visit at = pending.items[--pending.count];
		struct pp_mark *next = NULL;

		for (; at.node && !(seen[at.node - graph->items] & at.state);
		     at.node = next_in_line(graph, at.node)) {
			struct pp_flow_node *target = jump_target(graph, at.node);

			seen[at.node - graph->items] |= at.state;
			next = next ?: first_mark_at(marks, at.node->address);
			at.state = pass_marks(marks, &next, at.node->address, at.state);
			if (target &&
			    pp_vec_push(&pending, ((struct visit){ target, at.state }), err))
				return -1;
		}
	}
	return 0;
}

/* NULL unless just one is inside. */
static struct pp_mark *only_mark_inside(struct pp_marks *marks)
{
	struct pp_mark *only = NULL;

	PP_EACH(mark, marks) {
		if (mark->is_inside && only)
			return NULL;
		only = mark->is_inside ? mark : only;
	}
	return only;
}

int pp_flow_find_starts(const struct pp_flow_graph *graph, uint64_t entry, struct pp_marks *marks,
			struct pp_error *err)
{
	struct pp_mark *only = only_mark_inside(marks);

	if (only)
		only->is_start = true;
	if (only || !marks->count)
		return 0;

	PP_AUTO_FREE uint8_t *seen = calloc(graph->count + 1, 1);
	uint8_t state = OUTSIDE;
	size_t at = 0;

	if (!seen)
		return pp_fail_no_memory(err);
	if (walk_from(graph, pp_flow_at(graph, entry), marks, seen, err))
		return -1;
	/* What is left is reached through a jump table, a handler or a patched jump. */
	PP_EACH(mark, marks) {
		while (at < graph->count && graph->items[at].address < mark->address)
			at++;
		if (at == graph->count || graph->items[at].address != mark->address) {
			struct pp_mark *first = first_mark_at(marks, mark->address);

			state = pass_marks(marks, &first, mark->address, state);
		} else if (!seen[at] && walk_from(graph, &graph->items[at], marks, seen, err)) {
			return -1;
		}
	}
	return 0;
}

int pp_flow_leads_to(const struct pp_flow_graph *graph, uint64_t from, uint64_t to,
		     struct pp_error *err)
{
	struct pp_flow_node *first = pp_flow_at(graph, from), *last = pp_flow_at(graph, to);

	if (!first || !last || first > last)
		return 0;

	PP_AUTO_FREE bool *reached = calloc(last - first + 1, sizeof(*reached));

	if (!reached)
		return pp_fail_no_memory(err);
	reached[0] = true;
	for (struct pp_flow_node *node = first; node < last; node++) {
		struct pp_flow_node *target = jump_target(graph, node);

		if (!reached[node - first])
			continue;
		if (next_in_line(graph, node))
			reached[node + 1 - first] = true;
		if (target && target > node && target <= last)
			reached[target - first] = true;
	}
	return reached[last - first];
}

bool pp_decode_node(struct pp_image *image, const struct pp_flow_node *node,
		    struct pp_dataflow *out)
{
	*out = pp_no_dataflow;
	return pp_image_arch(image)->linkage->decode(
		pp_image_bytes(image, node->address, node->step.length), out);
}

const char *pp_callee_name(struct pp_image *image, const struct pp_flow_node *call)
{
	struct pp_symbol callee;
	struct pp_error ignored;

	return pp_image_symbol_at(image, call->step.target, &callee, &ignored) ? NULL : callee.name;
}
