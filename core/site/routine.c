#include "site/routine.h"

#include <stdio.h>

#include "code/frame.h"
#include "image/frames.h"
#include "image/literals.h"
#include "insn/pattern.h"

enum {
	MAX_LOOK_BACK = 24, /* instructions, for what sets a jump's register */
	MAX_PARTS = 4096,
};

struct reader {
	struct pp_destinations *destinations;
	struct pp_image *image;
	const struct pp_arch *arch;
	const struct pp_symbol *symbol;
	struct pp_routine *routine;
	struct pp_error *err;
};

bool pp_dataflow_at(struct pp_image *image, uint64_t address, struct pp_dataflow *out)
{
	*out = pp_no_dataflow;
	if (pp_image_arch(image)->linkage->decode(pp_image_bytes(image, address, UINT8_MAX), out))
		return true;
	*out = pp_no_dataflow;
	return false;
}

const struct pp_flow_node *pp_only_predecessor(const struct pp_flow_node *node)
{
	return node->fallen_into && !node->jumped_to ? node - 1 : NULL;
}

int pp_code_around(struct pp_image *image, uint64_t address, struct pp_symbol *out,
		   struct pp_error *err)
{
	struct pp_frame_range range;

	if (!pp_image_symbol_at(image, address, out, err))
		return 0;
	if (!pp_is_refusal(err) || pp_image_frame_range(image, address, &range, err))
		return -1;
	*out = (struct pp_symbol){ .address = range.start,
				   .size = range.size,
				   .local_entry =
					   pp_image_local_entry(image, range.start, range.size) };
	return 0;
}

static bool is_inside(const struct pp_routine *routine, uint64_t address)
{
	PP_EACH(part, &routine->parts)
		if (address >= part->start && address < part->end)
			return true;
	return false;
}

/* The parts. */

static int add_part(struct reader *r, uint64_t start, uint64_t size)
{
	struct pp_routine *routine = r->routine;
	struct pp_symbol code = { .address = start, .size = size };
	struct pp_part part = { start, start + size, routine->parts.count > 0 };
	uint64_t end = start;

	if (is_inside(routine, start))
		return 0;
	if (routine->parts.count == MAX_PARTS)
		return pp_fail(r->err, PP_LIMIT, "the function at 0x%" PRIx64 " has over %d parts",
			       routine->entry, MAX_PARTS);
	if (pp_vec_push(&routine->parts, part, r->err))
		return -1;

	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };

	if (pp_flow_of_symbol(r->image, &code, &graph, r->err))
		return -1;
	PP_EACH(node, &graph) {
		if (pp_vec_push(&routine->graph, *node, r->err))
			return -1;
		end += node->step.length;
	}
	routine->is_complete &= end == part.end;
	return 0;
}

static int add_described_parts(struct reader *r, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start < end && add_part(r, start, end - start))
			return -1;
	return 0;
}

/* Only a table of jumps or of handlers may lead there. */
static int add_named_cold_part(struct reader *r)
{
	PP_AUTO_VEC struct pp_symbols found = { 0 };
	PP_AUTO_FREE char *name = NULL;

	if (asprintf(&name, "%s.cold", r->symbol->name) < 0) {
		name = NULL;
		return pp_fail_no_memory(r->err);
	}
	if (pp_image_symbols_named(r->image, name, &found, r->err))
		return -1;
	PP_EACH(part, &found)
		if ((r->symbol->global ? found.count == 1 : part->file == r->symbol->file) &&
		    add_part(r, part->address, part->size))
			return -1;
	return 0;
}

static bool is_linker_stub(struct pp_image *image, uint64_t address)
{
	struct pp_section section;

	return !pp_image_section_at(image, address, &section) || strstr(section.name, "plt") ||
	       strstr(section.name, "glink");
}

/* Without a name, a part is code that is entered in its middle, or in a frame that is set up. */
static bool is_part(struct pp_image *image, const struct pp_symbol *code, uint64_t entered_at)
{
	if (code->name)
		return code->role == PP_ROLE_COLD;
	return entered_at > code->address + code->local_entry ||
	       !pp_image_frame_is_fresh(image, code->address);
}

static int add_parts_jumped_to(struct reader *r)
{
	for (size_t i = 0; i < r->routine->graph.count; i++) {
		struct pp_step step = r->routine->graph.items[i].step;
		struct pp_symbol code;

		if (step.flow != PP_FLOW_JUMP || is_inside(r->routine, step.target) ||
		    is_linker_stub(r->image, step.target))
			continue;
		if (pp_code_around(r->image, step.target, &code, r->err))
			return -1;
		if (code.size && is_part(r->image, &code, step.target) &&
		    add_part(r, code.address, code.size))
			return -1;
	}
	return 0;
}

/* The graph. */

static int compare_nodes(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_flow_node *)a)->address,
			  ((const struct pp_flow_node *)b)->address);
}

static bool falls_through(const struct pp_step *step)
{
	return step->conditional || step->flow == PP_FLOW_NEXT || step->flow == PP_FLOW_CALL;
}

static void link_nodes(struct pp_flow_graph *graph)
{
	PP_EACH(node, graph) {
		const struct pp_flow_node *before = node > graph->items ? node - 1 : NULL;

		node->jumped_to = false;
		node->fallen_into = before && falls_through(&before->step) &&
				    before->address + before->step.length == node->address;
	}
	PP_EACH(node, graph) {
		struct pp_flow_node *target = pp_flow_at(graph, node->step.target);

		if (target && node->step.flow != PP_FLOW_NEXT)
			target->jumped_to = true;
	}
}

/* Marks the data that `from` refers to, and what follows it unless the symbols call that code. */
static int mark_pool(struct reader *r, const struct pp_flow_node *from,
		     const struct pp_dataflow *use, bool *is_data)
{
	const struct pp_flow_graph *graph = &r->routine->graph;
	uint64_t start = from->address + (uint64_t)(int64_t)use->literal.offset;
	const struct pp_flow_node *node = pp_flow_at(graph, start - start % from->step.length);
	bool is_last = !use->literal.offset; /* a table that ends the function */

	for (; node && node < graph->items + graph->count; node++) {
		bool is_literal = node->address < start + use->literal.size || is_last;

		if (is_data[node - graph->items] && node->address >= start + use->literal.size)
			break;
		if (node->address > start && node->jumped_to && is_last)
			break;
		if (!is_literal && node->step.flow != PP_FLOW_NEXT &&
		    pp_image_is_literal(r->image, r->symbol, node->address, &is_literal, r->err))
			return -1;
		if (!is_literal && node->step.flow != PP_FLOW_NEXT)
			break;
		is_data[node - graph->items] = is_literal;
	}
	return 0;
}

/* A constant may look like a return, and a probe there would change it. */
static int drop_data(struct reader *r)
{
	struct pp_flow_graph *graph = &r->routine->graph;
	PP_AUTO_FREE bool *is_data = calloc(graph->count + 1, sizeof(*is_data));
	struct pp_dataflow use;
	size_t kept = 0;

	if (!is_data)
		return pp_fail_no_memory(r->err);
	PP_EACH(node, graph)
		if (!is_data[node - graph->items] &&
		    pp_dataflow_at(r->image, node->address, &use) && use.literal.size &&
		    mark_pool(r, node, &use, is_data))
			return -1;
	PP_EACH(node, graph)
		if (!is_data[node - graph->items])
			graph->items[kept++] = *node;
	graph->count = kept;
	return 0;
}

/* Computed jumps. */

/* Goes back from `*node` to what makes the value that `wanted` copies, past further copies. */
static struct pp_dataflow trace_back(struct reader *r, const struct pp_flow_node **node,
				     struct pp_dataflow wanted)
{
	const struct pp_flow_node *start = *node, *before;
	struct pp_dataflow at;

	while (wanted.kind == PP_DATA_COPY && !wanted.offset) {
		before = start - *node < MAX_LOOK_BACK ? pp_only_predecessor(*node) : NULL;
		if (!before || before->step.flow == PP_FLOW_CALL ||
		    !pp_dataflow_at(r->image, before->address, &at))
			break;
		*node = before;
		if (at.sets & pp_reg_bit(wanted.base))
			wanted = at.to == wanted.base ? at : pp_no_dataflow;
	}
	return wanted;
}

/* The instruction that makes a jump's destination. Without indexed loads, an add comes first. */
static struct pp_dataflow origin_of(struct reader *r, const struct pp_flow_node *jump)
{
	struct pp_dataflow origin;

	pp_dataflow_at(r->image, jump->address, &origin);
	origin = trace_back(r, &jump, origin);

	struct pp_dataflow address = { PP_DATA_COPY, .base = origin.base };

	if (origin.kind == PP_DATA_LOAD && !origin.offset &&
	    trace_back(r, &jump, address).kind == PP_DATA_SUM)
		origin.kind = PP_DATA_LOAD_INDEXED;
	return origin;
}

/* What shows whether computed jumps stay in the function. */
struct switches {
	bool has_sum; /* a compiler keeps to one kind of table */
	bool has_unreached_code;
	bool has_unreached_frameless_code; /* which no exception handler is */
	bool frame_shows_epilogues;
	int64_t entry_depth;
};

static bool is_branch(const struct pp_step *step)
{
	return step->flow != PP_FLOW_NEXT && !step->is_trap;
}

/* Some compilers describe only prologues, and the frame then seems to outlast a tail call. */
static bool follows_epilogue(struct reader *r, const struct pp_flow_node *node, int64_t entry_depth)
{
	for (unsigned i = 0; i < MAX_LOOK_BACK && node->fallen_into; i++)
		if (pp_stack_depth(r->image, (--node)->address) != entry_depth)
			return true;
	return false;
}

/* Padding is not reached either, but holds no branch. */
static struct switches find_switches(struct reader *r)
{
	struct switches found = { .entry_depth = pp_stack_depth(r->image, r->routine->entry) };
	bool is_reached = false;

	PP_EACH(node, &r->routine->graph) {
		is_reached = node->address == r->routine->entry || node->jumped_to ||
			     (is_reached && node->fallen_into);
		if (!is_branch(&node->step))
			continue;

		bool is_frameless = pp_stack_depth(r->image, node->address) == found.entry_depth;

		found.has_unreached_code |= !is_reached;
		found.has_unreached_frameless_code |= !is_reached && is_frameless;
		found.frame_shows_epilogues |= node->step.flow == PP_FLOW_RETURN && is_frameless &&
					       follows_epilogue(r, node, found.entry_depth);
		found.has_sum |= node->step.flow == PP_FLOW_INDIRECT_JUMP &&
				 origin_of(r, node).kind == PP_DATA_SUM;
	}
	return found;
}

/* Whether the link was saved at that place, and so the jump returns. */
static bool loads_link(struct reader *r, const struct pp_flow_node *jump,
		       const struct pp_dataflow *origin)
{
	const struct pp_linkage *linkage = r->arch->linkage;
	struct pp_dataflow first;

	pp_dataflow_at(r->image, jump->address, &first);
	return origin->kind == PP_DATA_LOAD && (pp_reg_bit(first.base) & linkage->link_carriers) &&
	       (origin->base == pp_stack_register(r->arch) ||
		(pp_reg_bit(origin->base) & linkage->frame_pointers));
}

/* False for a switch. */
static bool classify_computed_jump(struct reader *r, const struct pp_flow_node *jump,
				   const struct switches *switches, struct pp_transfer *out)
{
	struct pp_dataflow origin = origin_of(r, jump);
	bool is_frameless = pp_stack_depth(r->image, jump->address) == switches->entry_depth;

	if (origin.kind == PP_DATA_SUM || (!is_frameless && switches->frame_shows_epilogues))
		return false;
	if (origin.kind == PP_DATA_LOAD_INDEXED && !switches->has_sum &&
	    (is_frameless ? switches->has_unreached_frameless_code : switches->has_unreached_code))
		return false;
	if (loads_link(r, jump, &origin))
		out->kind = PP_TRANSFER_RETURN;
	else if (switches->has_unreached_frameless_code && !switches->has_sum)
		out->kind = PP_TRANSFER_UNSURE_JUMP;
	return true;
}

/* The transfers. */

/* A return that follows a store of its own destination is a jump, as in a retpoline. */
static bool is_disguised_jump(struct reader *r, const struct pp_flow_node *node)
{
	struct pp_dataflow before;

	if (r->arch->linkage->link != PP_NO_DWARF)
		return origin_of(r, node).kind == PP_DATA_SUM;
	return pp_only_predecessor(node) && pp_dataflow_at(r->image, node[-1].address, &before) &&
	       before.kind == PP_DATA_STORE && before.base == pp_stack_register(r->arch) &&
	       !before.offset;
}

/* A long branch, or one through the GOT, starts at the instruction itself or just before it. */
static int find_far_callee(struct reader *r, const struct pp_flow_node *node,
			   struct pp_destination *callee, uint64_t *target)
{
	const struct pp_flow_node *starts[] = { node, pp_only_predecessor(node) };
	struct pp_far_branch far;

	for (size_t i = 0; i < PP_COUNT(starts) && starts[i]; i++) {
		uint64_t size = node->address + node->step.length - starts[i]->address;

		if (!pp_read_far_branch(r->image, starts[i]->address, size, &far))
			continue;
		if (far.through_slot)
			return pp_destination_in_slot(r->destinations, far.address, callee, r->err);
		*target = far.address;
		break;
	}
	return 0;
}

static int find_callee(struct reader *r, const struct pp_flow_node *node, struct pp_transfer *out)
{
	struct pp_destination callee = { 0 };

	out->target = node->step.target;
	if ((!out->target && find_far_callee(r, node, &callee, &out->target)) ||
	    (out->target && pp_destination_at(r->destinations, out->target, &callee, r->err)))
		return -1;
	out->name = callee.name;
	if (callee.name)
		out->target = callee.symbol.name ? callee.symbol.address + callee.offset : 0;
	if (out->name && pp_patterns_match(r->arch->syntax->indirect_thunks, out->name, NULL) &&
	    !pp_patterns_match(r->arch->syntax->return_thunks, out->name, NULL)) {
		out->name = NULL;
		out->target = 0;
	}
	return 0;
}

bool pp_is_shared_epilogue(const struct pp_arch *arch, const char *name)
{
	return name && pp_patterns_match(arch->linkage->epilogues, name, NULL);
}

static bool only_returns(const struct pp_arch *arch, const char *name)
{
	return (name && pp_patterns_match(arch->syntax->return_thunks, name, NULL)) ||
	       pp_is_shared_epilogue(arch, name);
}

/* Assembly may end in the next function. What follows a call or a jump there is only padding. */
static bool runs_off_end(const struct pp_routine *routine, const struct pp_flow_node *node)
{
	if (node->step.flow != PP_FLOW_NEXT ||
	    node->address + node->step.length != routine->parts.items[0].end)
		return false;
	while (node->fallen_into &&
	       (node[-1].step.flow == PP_FLOW_NEXT || (node[-1].step.flow == PP_FLOW_JUMP)))
		node--;
	return node->address == routine->entry;
}

/*
 * After a call that never returns, unoptimised LLVM code jumps to an empty last block, and so to
 * whatever follows the function. A tail call would free the frame first.
 */
static bool is_never_reached(struct reader *r, const struct pp_flow_node *node)
{
	return node->step.flow == PP_FLOW_JUMP &&
	       node->step.target == r->routine->parts.items[0].end && pp_only_predecessor(node) &&
	       node[-1].step.flow == PP_FLOW_CALL &&
	       pp_stack_depth(r->image, node->address) !=
		       pp_stack_depth(r->image, r->routine->entry);
}

/* 1 if control may leave at the node, 0 if not, -1 on failure. */
static int read_transfer(struct reader *r, const struct pp_flow_node *node,
			 const struct switches *switches, struct pp_transfer *out)
{
	const struct pp_step *step = &node->step;

	*out = (struct pp_transfer){ node->address, PP_TRANSFER_TAIL_CALL, step->conditional,
				     .name = NULL };
	if (!is_branch(step)) {
		out->kind = PP_TRANSFER_FALL;
		return runs_off_end(r->routine, node);
	}
	if (step->flow == PP_FLOW_RETURN) {
		out->kind =
			is_disguised_jump(r, node) ? PP_TRANSFER_UNSURE_JUMP : PP_TRANSFER_RETURN;
		return 1;
	}
	/* A call into its own middle only learns the program counter. */
	if (step->target && is_inside(r->routine, step->target) &&
	    (step->flow == PP_FLOW_JUMP ||
	     step->target - r->symbol->address > r->symbol->local_entry))
		return 0;
	if (is_never_reached(r, node))
		return 0;
	if (find_callee(r, node, out))
		return -1;
	if (step->flow == PP_FLOW_CALL)
		out->kind = PP_TRANSFER_CALL;
	else if (only_returns(r->arch, out->name))
		out->kind = PP_TRANSFER_RETURN;
	else if (step->flow == PP_FLOW_INDIRECT_JUMP && !out->name && !out->target)
		return classify_computed_jump(r, node, switches, out);
	return out->kind != PP_TRANSFER_TAIL_CALL || !is_inside(r->routine, out->target);
}

static int find_transfers(struct reader *r)
{
	struct switches switches = { 0 };
	struct pp_transfer transfer;

	PP_EACH(node, &r->routine->graph) {
		if (node->step.flow == PP_FLOW_INDIRECT_JUMP) {
			switches = find_switches(r);
			break;
		}
	}
	PP_EACH(node, &r->routine->graph) {
		int leaves = read_transfer(r, node, &switches, &transfer);

		if (leaves < 0 || (leaves && pp_vec_push(&r->routine->transfers, transfer, r->err)))
			return -1;
	}
	return 0;
}

static int read_routine(struct pp_destinations *destinations, const struct pp_symbol *symbol,
			Dwarf_Die *die, bool is_thorough, struct pp_routine *out,
			struct pp_error *err)
{
	struct pp_image *image = destinations->image;
	struct reader r = { destinations, image, pp_image_arch(image), symbol, out, err };

	out->image = image;
	out->entry = symbol->address;
	/* A module's branches await their relocations. */
	if (symbol->alternate_isa || !symbol->size || pp_image_info(image)->kind == PP_IMAGE_MODULE)
		return 0;
	out->is_complete = true;
	if (add_part(&r, symbol->address, symbol->size) || (die && add_described_parts(&r, die)) ||
	    (is_thorough && !die && symbol->name && add_named_cold_part(&r)) ||
	    add_parts_jumped_to(&r))
		return -1;
	pp_vec_sort(&out->graph, compare_nodes);
	link_nodes(&out->graph);
	if (drop_data(&r))
		return -1;
	link_nodes(&out->graph);
	return find_transfers(&r);
}

int pp_routine_read(struct pp_destinations *destinations, const struct pp_symbol *symbol,
		    Dwarf_Die *die, struct pp_routine *out, struct pp_error *err)
{
	return read_routine(destinations, symbol, die, true, out, err);
}

int pp_routine_at(struct pp_destinations *destinations, uint64_t address, struct pp_routine *out,
		  struct pp_error *err)
{
	struct pp_symbol symbol;

	if (pp_code_around(destinations->image, address, &symbol, err))
		return -1;
	return read_routine(destinations, &symbol, NULL, false, out, err);
}

void pp_routine_fini(struct pp_routine *routine)
{
	pp_vec_fini(&routine->parts);
	pp_vec_fini(&routine->graph);
	pp_vec_fini(&routine->transfers);
}
