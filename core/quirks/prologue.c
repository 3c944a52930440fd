/*
 * LLVM sets prologue_end on the first instruction that has a line and is not flagged as setting up
 * the frame. Some back ends do not flag their saves, which may then borrow a parameter's line:
 *
 *	line 12			addi sp,sp,-128
 *	line 11, prologue_end	sd ra,120(sp); sd s0,112(sp); addi s0,sp,128
 *	line 0			the parameters are stored
 *	line 13			the first statement
 *
 * The evidence is call frame information by which the frame is still being built after the mark, or
 * else such code with no line between the mark and a later line.
 */
#include "code/frame.h"
#include "quirks/quirks.h"

struct frame_state {
	bool has_frame_pointer, has_saved_return;
	uint64_t end; /* of the addresses that these hold for */
};

static bool read_state(struct pp_image *image, uint64_t pc, struct frame_state *out)
{
	PP_AUTO_FREE Dwarf_Frame *rules = pp_frame_rules(image, pc);
	int return_register = rules ? dwarf_frame_info(rules, NULL, &out->end, NULL) : -1;
	Dwarf_Op room[3], *ops;
	size_t count;

	if (return_register < 0 || dwarf_frame_register(rules, return_register, room, &ops, &count))
		return false;
	out->has_frame_pointer = pp_stack_depth(image, pc) < 0;
	out->has_saved_return = count && ops->atom == DW_OP_call_frame_cfa;
	return out->end > pc;
}

/* The address from which the frame is whole, going no further than `limit`. */
static uint64_t frame_ready_at(struct pp_image *image, uint64_t pc, uint64_t limit)
{
	struct frame_state before, after;

	if (!read_state(image, pc, &before))
		return pc;
	for (; before.end <= limit && read_state(image, before.end, &after); before = after)
		if (after.has_frame_pointer > before.has_frame_pointer ||
		    after.has_saved_return > before.has_saved_return)
			pc = before.end;
	return pc;
}

/* The first call, branch or jump target from `address` on, which no probe is moved past. */
static uint64_t end_of_plain_run(const struct pp_flow_graph *graph, uint64_t address)
{
	const struct pp_flow_node *node = pp_flow_at(graph, address);

	for (; node && node < graph->items + graph->count; node++) {
		address = node->address;
		if (node->step.flow != PP_FLOW_NEXT || node->jumped_to)
			break;
	}
	return address;
}

/* The first row of the body, if stores that have no line come between it and the mark. */
static const struct pp_row *row_after_spills(const struct pp_prologue *prologue,
					     const struct pp_row *end, uint64_t limit)
{
	const struct pp_row *row = prologue->marked;
	int opening_line = prologue->opening->line;

	while (row < end && row->line && row->line <= opening_line)
		row++;
	if (row == end || row->line || row->address > limit)
		return NULL;
	while (row < end && row->line < opening_line)
		row++;
	return row < end ? row : NULL;
}

int pp_quirks_prologue_end(struct pp_quirks *quirks, struct pp_function *function, uint64_t *out,
			   struct pp_error *err)
{
	const struct pp_prologue *prologue;
	const struct pp_flow_graph *graph;
	const struct pp_rows *rows;

	if (pp_function_prologue(function, &prologue, err))
		return -1;
	*out = prologue->end;
	/* An optimiser mixes the saves into the body on purpose. */
	if (!prologue->marked || prologue->marked->line > prologue->opening->line ||
	    !function->is_unoptimized || !pp_quirk_is_on(quirks, PP_LLVM_EARLY_PROLOGUE_END))
		return 0;
	if (pp_function_rows(function, &rows, err) || pp_function_flow(function, &graph, err))
		return -1;

	uint64_t limit = end_of_plain_run(graph, prologue->end);
	uint64_t ready = frame_ready_at(function->image, prologue->end, limit);
	const struct pp_row *end = rows->items + rows->count;
	const struct pp_row *first = row_after_spills(prologue, end, limit);

	if (ready == prologue->end && (!first || first->line == prologue->marked->line))
		return 0;
	for (first = first ? first : prologue->marked; first < end && first->address < ready;)
		first++;
	if (first < end && pp_quirk_apply(quirks, PP_LLVM_EARLY_PROLOGUE_END))
		*out = first->address;
	return 0;
}
