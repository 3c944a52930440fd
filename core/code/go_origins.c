#include "code/go_origins.h"

#include "code/frame.h"

enum {
	MAX_HOLDINGS = 8,    /* with which one block is entered */
	MAX_RESULT_GAP = 16, /* instructions from a call to the load of its result */
};

/* Where the value is just before `node` runs. */
struct trail {
	uint32_t block;
	const struct pp_flow_node *node;
	struct pp_holding held;
	const struct pp_flow_node *load; /* the one that has led to the slot, or NULL */
};

struct search {
	struct pp_function *function;
	const struct pp_blocks *blocks;
	int stack;
	PP_VEC(trails, struct trail) pending;
	struct seen {
		struct pp_holding held[MAX_HOLDINGS];
		size_t count;
	} * seen; /* for each block */
	struct pp_go_origins *out;
	struct pp_error *err;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->pending);
	free(search->seen);
}

/* 1 once it is added, which ends the trail; -1 on failure. */
static int found(struct search *search, int kind, const struct pp_flow_node *node,
		 const struct trail *trail)
{
	struct pp_go_origin origin = { kind, node, trail->held };

	return pp_vec_push(search->out, origin, search->err) ?: 1;
}

/* Every other call may change all registers. */
static bool keeps_registers(struct pp_image *image, const struct pp_flow_node *call)
{
	const char *callee = pp_callee_name(image, call) ?: "";

	return strstr(callee, "gcWriteBarrier") || pp_starts_with(callee, "runtime.duff");
}

/* The register, if the mask has just one. */
static int only(uint64_t registers)
{
	return registers && !(registers & (registers - 1)) ? __builtin_ctzll(registers)
							   : PP_NO_DWARF;
}

/* These two give 0 if the value was there before the trail's node too, or was moved by it. */

static int undo_in_register(struct search *search, struct trail *trail)
{
	struct pp_image *image = search->function->image;
	const struct pp_flow_node *node = trail->node;
	int reg = trail->held.reg;
	struct pp_dataflow data;

	if (node->step.flow == PP_FLOW_CALL)
		return keeps_registers(image, node) ? 0
						    : found(search, PP_ORIGIN_CALL, node, trail);
	if (node->step.flow != PP_FLOW_NEXT)
		return 0;
	if (!pp_decode_node(image, node, &data))
		return found(search, PP_ORIGIN_UNKNOWN, node, trail);
	if (!(data.sets & pp_reg_bit(reg)))
		return 0;
	if (data.kind == PP_DATA_COPY && !data.offset && data.base != PP_NO_DWARF &&
	    data.base != search->stack) {
		trail->held.reg = data.base;
		return 0;
	}
	if (data.base == search->stack && data.reads == pp_reg_bit(search->stack) &&
	    (data.kind == PP_DATA_LOAD || data.moves_pair)) {
		int64_t within = data.moves_pair && reg == data.pair[1]
					 ? pp_image_arch(image)->word_size
					 : 0;

		trail->held = (struct pp_holding){
			PP_NO_DWARF, data.offset + within - pp_stack_depth(image, node->address)
		};
		trail->load = node;
		return 0;
	}
	return found(search,
		     pp_traits_at(image, node) & PP_TRAIT_SELECT ? PP_ORIGIN_UNKNOWN
		     : data.reads || data.kind == PP_DATA_LOAD	 ? PP_ORIGIN_COMPUTED
								 : PP_ORIGIN_CONSTANT,
		     node, trail);
}

static int undo_in_slot(struct search *search, struct trail *trail)
{
	struct pp_image *image = search->function->image;
	const struct pp_arch *arch = pp_image_arch(image);
	const struct pp_flow_node *node = trail->node;
	struct pp_dataflow data;

	/* A result may come back on the stack. */
	if (node->step.flow == PP_FLOW_CALL && trail->load &&
	    pp_plain_run_start(trail->load, MAX_RESULT_GAP) == node + 1 &&
	    !arch->linkage->go.reg_count)
		return found(search, PP_ORIGIN_UNKNOWN, node, trail);
	if (node->step.flow != PP_FLOW_NEXT || !pp_decode_node(image, node, &data) ||
	    !(data.reads & pp_reg_bit(search->stack)))
		return 0;

	struct pp_store store = { data.base, data.offset, data.stored };

	if (!(arch->store &&
	      arch->store(pp_image_bytes(image, node->address, node->step.length), &store)) &&
	    data.kind != PP_DATA_STORE)
		return 0;

	int64_t within = trail->held.offset + pp_stack_depth(image, node->address) - store.offset;

	if (store.base != search->stack || within < 0 || within >= (store.size ?: 1))
		return 0;

	int from = data.moves_pair ? data.pair[within >= arch->word_size]
		   : data.kind == PP_DATA_STORE && !within
			   ? only(data.reads & ~pp_reg_bit(search->stack))
			   : PP_NO_DWARF;

	if (from == PP_NO_DWARF)
		return found(search, PP_ORIGIN_UNKNOWN, trail->load ?: node, trail);
	*trail = (struct trail){ trail->block, node, { from, 0 }, NULL };
	return 0;
}

static int go_to_predecessors(struct search *search, struct trail trail)
{
	const struct pp_block *block = &search->blocks->items[trail.block];
	struct seen *seen = &search->seen[trail.block];

	for (size_t i = 0; i < seen->count; i++)
		if (seen->held[i].reg == trail.held.reg &&
		    seen->held[i].offset == trail.held.offset)
			return 0;
	if (seen->count == MAX_HOLDINGS)
		return found(search, PP_ORIGIN_UNKNOWN, trail.node, &trail);
	seen->held[seen->count++] = trail.held;
	/* The code that grows the stack comes back to the entry, with the arguments as they were.
	 */
	if (block->first->address == search->function->entry)
		return trail.load && trail.held.offset < 0
			       ? found(search, PP_ORIGIN_UNKNOWN, trail.load, &trail)
			       : found(search, PP_ORIGIN_CALLER, NULL, &trail);
	PP_EACH(before, &block->predecessors) {
		trail.block = *before;
		trail.node = *before ? search->blocks->items[*before].last + 1 : block->first;
		if (*before ? pp_vec_push(&search->pending, trail, search->err)
			    : found(search, PP_ORIGIN_UNKNOWN, trail.node, &trail) < 0)
			return -1;
	}
	return 0;
}

static int follow(struct search *search, struct trail trail)
{
	int ended = 0;

	while (!ended && trail.node > search->blocks->items[trail.block].first) {
		trail.node--;
		ended = (trail.held.reg == PP_NO_DWARF ? undo_in_slot : undo_in_register)(search,
											  &trail);
	}
	return ended ?: go_to_predecessors(search, trail);
}

int pp_find_go_origins(struct pp_function *function, uint64_t pc, struct pp_holding held,
		       struct pp_go_origins *out, struct pp_error *err)
{
	PP_CLEANUP(search_fini)
	struct search search = { function,
				 .stack = pp_stack_register(pp_image_arch(function->image)),
				 .out = out, .err = err };
	const struct pp_flow_graph *graph;

	if (pp_function_flow(function, &graph, err) ||
	    pp_function_blocks(function, &search.blocks, err))
		return -1;
	search.seen = calloc(search.blocks->count, sizeof(*search.seen));
	if (!search.seen)
		return pp_fail_no_memory(err);

	struct trail start = { 1, pp_flow_at(graph, pc), held, NULL };

	for (; start.node && start.block < search.blocks->count; start.block++)
		if (search.blocks->items[start.block].first <= start.node &&
		    start.node <= search.blocks->items[start.block].last &&
		    pp_vec_push(&search.pending, start, err))
			return -1;
	while (search.pending.count)
		if (follow(&search, search.pending.items[--search.pending.count]) < 0)
			return -1;
	return 0;
}
