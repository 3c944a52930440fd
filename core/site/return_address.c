#include "site/return_address.h"

#include <gelf.h>

#include "code/frame.h"
#include "image/frames.h"

int pp_lacks_return_address(struct pp_image *image, const struct pp_symbol *function,
			    struct pp_error *err)
{
	struct pp_frame_range range;
	GElf_Ehdr header;

	if (gelf_getehdr(pp_image_elf(image), &header) && header.e_entry &&
	    pp_code_address(image, header.e_entry) == function->address)
		return 1;
	if (pp_image_frame_range(image, function->address, &range, err))
		return -1;
	return range.size && !pp_image_frame_is_fresh(image, function->address);
}

/* Where the call frame information has the return address, from `start` to `end`. */
struct saved_link {
	uint64_t start, end;
	int base; /* PP_NO_DWARF unless it is in memory */
	int64_t offset;
};

static void find_saved_link(struct pp_image *image, uint64_t pc, struct saved_link *link)
{
	if (pc >= link->start && pc < link->end)
		return;

	PP_AUTO_FREE Dwarf_Frame *frame = pp_frame_rules(image, pc);
	Dwarf_Op storage[3], *cfa, *rule;
	size_t cfa_count, count;
	Dwarf_Addr start, end;

	*link = (struct saved_link){ .base = PP_NO_DWARF };
	if (!frame)
		return;

	int column = dwarf_frame_info(frame, &start, &end, NULL);

	*link = (struct saved_link){ start, end, PP_NO_DWARF, 0 };
	if (dwarf_frame_cfa(frame, &cfa, &cfa_count) || cfa_count != 1 ||
	    cfa->atom != DW_OP_bregx ||
	    dwarf_frame_register(frame, column, storage, &rule, &count) || count != 2 ||
	    rule[0].atom != DW_OP_call_frame_cfa || rule[1].atom != DW_OP_plus_uconst)
		return;
	link->base = (int)cfa->number;
	link->offset = (int64_t)(cfa->number2 + rule[1].number);
}

/* What a path has done on its way to a node. */
struct path {
	const struct pp_flow_node *node;
	uint64_t holders;	/* the registers that have the return address */
	uint64_t caller_frames; /* those that point to the caller's frame */
	uint64_t own_frames;	/* copies of the stack pointer */
	bool stack_moved;
};

PP_VEC(paths, struct path);

struct walk {
	struct pp_image *image;
	const struct pp_linkage *linkage;
	int sp;
	struct saved_link saved;
};

static bool is_frame_register(const struct walk *walk, int number)
{
	return number == walk->sp || (pp_reg_bit(number) & walk->linkage->frame_pointers);
}

static bool loads_return_address(struct walk *walk, const struct path *path,
				 const struct pp_dataflow *data)
{
	if (data->kind != PP_DATA_LOAD)
		return false;
	if (pp_reg_bit(data->base) & path->caller_frames)
		return data->offset == walk->linkage->link_in_caller_frame;
	if (!is_frame_register(walk, data->base))
		return false;
	if (walk->linkage->link == PP_NO_DWARF && !path->stack_moved)
		return data->base == walk->sp && !data->offset;
	find_saved_link(walk->image, path->node->address, &walk->saved);
	return data->base == walk->saved.base && data->offset == walk->saved.offset;
}

/* Takes the path over its instruction; true if that uses the return address. */
static bool uses_return_address(struct walk *walk, struct path *path)
{
	const struct pp_step *step = &path->node->step;
	struct pp_dataflow data;

	/* Once the return address is saved, an unknown instruction may reuse its register. */
	if (!pp_dataflow_at(walk->image, path->node->address, &data) && path->stack_moved)
		path->holders = 0;

	bool loads = loads_return_address(walk, path, &data), reads = data.reads & path->holders;
	bool moves = loads || (reads && data.kind == PP_DATA_COPY && !data.offset);
	bool is_kept = moves && (pp_reg_bit(data.to) & walk->linkage->link_carriers);
	bool is_saved = reads && data.kind == PP_DATA_STORE && data.base == walk->sp;
	bool follows_chain =
		walk->linkage->link_in_caller_frame && data.kind == PP_DATA_LOAD &&
		(data.base == walk->sp || (pp_reg_bit(data.base) & path->own_frames)) &&
		!data.offset && data.to != walk->sp;

	path->holders = (path->holders & ~data.sets) | (is_kept ? pp_reg_bit(data.to) : 0);
	path->caller_frames &= ~data.sets;
	path->own_frames &= ~data.sets;
	if (data.kind == PP_DATA_COPY && data.base == walk->sp && !data.offset)
		path->own_frames |= pp_reg_bit(data.to);
	if (follows_chain)
		path->caller_frames |= pp_reg_bit(data.to);
	path->stack_moved |= (data.sets & pp_reg_bit(walk->sp)) || step->flow == PP_FLOW_CALL;
	if (step->flow == PP_FLOW_CALL)
		path->holders = path->caller_frames = 0;
	return (loads || reads) && !is_kept && !is_saved && step->flow != PP_FLOW_RETURN &&
	       data.to != PP_PROGRAM_COUNTER;
}

int pp_reads_return_address(const struct pp_routine *routine, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(routine->image);
	const struct pp_flow_graph *graph = &routine->graph;
	struct walk walk = { routine->image, arch->linkage, pp_stack_register(arch), { 0 } };
	struct path path = { pp_flow_at(graph, routine->entry), pp_reg_bit(arch->linkage->link),
			     .stack_moved = false };
	PP_AUTO_FREE bool *seen = calloc(graph->count + 1, sizeof(*seen));
	PP_AUTO_VEC struct paths pending = { 0 };

	if (!seen)
		return pp_fail_no_memory(err);
	/* The cases of a switch come last, since nothing is known of their registers. */
	PP_EACH(node, graph)
		if (!node->fallen_into && !node->jumped_to &&
		    pp_vec_push(&pending, ((struct path){ node, .stack_moved = true }), err))
			return -1;
	if (pp_vec_push(&pending, path, err))
		return -1;
	while (pending.count) {
		path = pending.items[--pending.count];
		if (!path.node || seen[path.node - graph->items])
			continue;
		seen[path.node - graph->items] = true;
		if (uses_return_address(&walk, &path))
			return 1;

		const struct pp_flow_node *node = path.node;

		path.node = node->step.flow == PP_FLOW_JUMP ? pp_flow_at(graph, node->step.target)
							    : NULL;
		if (path.node && pp_vec_push(&pending, path, err))
			return -1;
		path.node = node + 1;
		if (path.node < graph->items + graph->count && path.node->fallen_into &&
		    pp_vec_push(&pending, path, err))
			return -1;
	}
	return 0;
}

/* A compiler restores the stack pointer from its frame, or from a copy that the function made. */
bool pp_switches_stack(const struct pp_routine *routine)
{
	const struct pp_arch *arch = pp_image_arch(routine->image);
	int sp = pp_stack_register(arch);
	uint64_t own = pp_reg_bit(sp) | arch->linkage->frame_pointers, sources = 0, derived = own;
	bool has_frame_pointer = false;
	struct pp_dataflow data;

	PP_EACH(node, &routine->graph) {
		pp_dataflow_at(routine->image, node->address, &data);
		if (data.to == sp && data.kind == PP_DATA_LOAD && !(pp_reg_bit(data.base) & own))
			return true;
		if (data.to == sp && data.kind == PP_DATA_COPY)
			sources |= pp_reg_bit(data.base);
		if (data.base == sp && data.kind == PP_DATA_COPY)
			has_frame_pointer |= pp_reg_bit(data.to) & arch->linkage->frame_pointers;
		if ((data.reads & pp_reg_bit(sp)) && data.kind != PP_DATA_LOAD)
			derived |= data.sets;
		if (data.kind == PP_DATA_LOAD && data.base == sp && !data.offset &&
		    arch->linkage->link_in_caller_frame)
			derived |= data.sets;
	}
	return (sources & ~derived) && !has_frame_pointer;
}
