#include "quirks/stale.h"

#include <sys/param.h>

#include "code/frame.h"

enum {
	MAX_INSTRUCTIONS = 512,
	MAX_STORED = 64, /* bytes, from a register that is not a general one */
	MAX_PUSHED = 64, /* bytes; a store that moves the stack further has saved a pair at most */
};

static bool operands_of(struct pp_function *function, const struct pp_flow_node *node,
			struct pp_operands *out)
{
	return pp_image_arch(function->image)
		->operands(pp_image_bytes(function->image, node->address, node->step.length), out);
}

/* Whether the instruction may refer to those bytes above the CFA. */
static bool may_refer_to(struct pp_function *function, const struct pp_flow_node *node,
			 int64_t start, uint64_t size)
{
	struct pp_operands operands;

	if (!operands_of(function, node, &operands))
		return true;
	if (operands.base == PP_NO_DWARF)
		return false;

	struct pp_cfa_rule cfa = pp_cfa_rule_at(function->image, node->address);

	if (cfa.base == PP_NO_DWARF)
		return true;
	return cfa.base == operands.base &&
	       (!operands.is_offset_known ||
		(uint64_t)operands.offset - (uint64_t)cfa.offset - (uint64_t)start < size);
}

/*
 * When a function never reads a struct that comes on the stack, its callers drop the stores that
 * fill it in, and copy whatever was there. DWARF still gives DW_OP_fbreg 8. The evidence is that no
 * instruction refers to the struct.
 */
int pp_check_record_is_read(struct pp_quirks *quirks, struct pp_function *function, int64_t offset,
			    uint64_t size, struct pp_error *err)
{
	const struct pp_flow_graph *graph;

	if (!pp_quirk_is_on(quirks, PP_LLVM_UNREAD_RECORD))
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;
	PP_EACH(node, graph)
		if (may_refer_to(function, node, offset, size))
			return 0;
	pp_quirk_apply(quirks, PP_LLVM_UNREAD_RECORD);
	return pp_fail(err, PP_OPTIMIZED_OUT, "is never read, so callers need not fill it in");
}

struct pp_store pp_store_at(struct pp_image *image, const struct pp_flow_node *node, uint64_t *sets)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_bytes code = pp_image_bytes(image, node->address, node->step.length);
	struct pp_dataflow data = pp_no_dataflow;
	struct pp_store store;

	*sets = arch->linkage->decode(code, &data) ? data.sets : 0;
	if (arch->store && arch->store(code, &store))
		return store;
	if (data.kind != PP_DATA_STORE || !(data.offset || data.stored))
		return (struct pp_store){ .base = PP_NO_DWARF };
	return (struct pp_store){ data.base, data.offset, data.stored };
}

/*
 * Whether the instruction may store the word that far above the CFA, or make an address in the
 * frame. A frame pointer, whose bit goes in `frame`, counts as one only once it is used.
 */
static bool may_fill(struct pp_image *image, const struct pp_flow_node *node, int64_t start,
		     uint64_t *frame)
{
	const struct pp_arch *arch = pp_image_arch(image);
	int stack = pp_stack_register(arch);
	struct pp_dataflow data;
	uint64_t sets;

	if (node->step.flow != PP_FLOW_NEXT)
		return false;
	if (!pp_decode_node(image, node, &data))
		return true;
	if (data.reads & *frame)
		return true;
	if (!(data.reads & pp_reg_bit(stack)) || data.kind == PP_DATA_LOAD)
		return false;
	if (data.kind == PP_DATA_COPY && (data.sets & arch->linkage->frame_pointers)) {
		*frame |= data.sets;
		return false;
	}

	struct pp_store store = pp_store_at(image, node, &sets);
	int64_t depth = pp_stack_depth(image, node->address), first = store.offset - depth;
	int64_t count = store.size
				?: data.reads == pp_reg_bit(stack) ? MAX_STORED
								   : arch->word_size;

	if (sets & pp_reg_bit(stack)) {
		int saved = __builtin_popcountll(data.reads & ~pp_reg_bit(stack));

		first = -pp_stack_depth(image, node->address + node->step.length);
		count = -first - depth <= MAX_PUSHED ? -first - depth
						     : 2 * (int64_t)arch->word_size;
		if (data.kind != PP_DATA_STORE)
			return false;
		/* One instruction may make the whole frame, and save a pair at its bottom. */
		if (saved)
			count = MIN(count, MAX(saved, 2) * (int64_t)arch->word_size);
	} else if (store.base != stack) {
		return true;
	}
	return depth < 0 || (first < start + arch->word_size && first + count > start);
}

/*
 * GCC gives a struct that comes in registers a slot in the frame. The stores of the words that the
 * function has no use for go, and DW_OP_fbreg -56 stays. The evidence is that nothing fills the
 * word, either before the site or before the first call.
 */
int pp_is_word_unfilled(struct pp_quirks *quirks, struct pp_function *function, uint64_t pc,
			int64_t offset, struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	bool has_called = false;
	uint64_t frame = 0;

	if (!pp_quirk_is_on(quirks, PP_GCC_UNUSED_RECORD))
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;

	const struct pp_flow_node *first = pp_flow_at(graph, function->entry);

	if (!first)
		return 0;
	for (const struct pp_flow_node *node = first;
	     node < graph->items + graph->count && node - first < MAX_INSTRUCTIONS &&
	     (node->address < pc || !has_called);
	     node++) {
		if (may_fill(function->image, node, offset, &frame))
			return 0;
		has_called |= node->step.flow == PP_FLOW_CALL;
	}
	return pp_quirk_apply(quirks, PP_GCC_UNUSED_RECORD);
}

/* Whether the instruction stores into those bytes from the register, or takes their address. */
static bool touches(struct pp_image *image, const struct pp_flow_node *node, int base,
		    int64_t start, uint64_t size)
{
	uint64_t sets;
	struct pp_store store = pp_store_at(image, node, &sets);
	struct pp_dataflow data;

	if (store.base == base)
		return (uint64_t)store.offset - (uint64_t)start < size ||
		       (uint64_t)start - (uint64_t)store.offset <
			       (store.size ?: (unsigned)MAX_STORED);
	return pp_decode_node(image, node, &data) && data.kind == PP_DATA_COPY &&
	       data.base == base && data.to != base && data.offset == start;
}

/*
 * If the source assigns to a parameter before it passes on its address, the first store goes
 * altogether. The evidence is that the slot is touched only after the site.
 */
static bool is_touched_only_later(struct pp_image *image, const struct pp_flow_graph *graph,
				  uint64_t pc, int base, int64_t start, uint64_t size)
{
	PP_EACH(node, graph)
		if (touches(image, node, base, start, size))
			return node->address >= pc;
	return false;
}

static int fail_unstored(struct pp_quirks *quirks, struct pp_error *err)
{
	pp_quirk_apply(quirks, PP_LLVM_LATE_STORE);
	return pp_fail(err, PP_OPTIMIZED_OUT, "has yet to be stored in its stack slot");
}

/*
 * LLVM schedules the stores of a parameter among the instructions of the first statement:
 *
 *	3324:	li 3, 114		prologue_end
 *	3348:	std 4, 48(1)		DW_OP_fbreg 48, for the whole function
 *	3358:	bl consume
 *
 * The evidence is a store into the slot that is still to come in the straight run where the
 * function starts. One into a word that an earlier store has written is an assignment.
 */
int pp_check_is_stored(struct pp_quirks *quirks, struct pp_function *function, uint64_t entry,
		       uint64_t pc, const struct pp_expr *address, uint64_t size,
		       struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	int64_t start;
	const struct pp_reg *base = pp_expr_split_address(address, &start);
	uint64_t stored = 0, sets; /* a bit for each of the slot's first offsets */

	if (!base || !pp_quirk_is_on(quirks, PP_LLVM_LATE_STORE) || pc < function->entry)
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;

	const struct pp_flow_node *first = pp_flow_at(graph, MIN(entry, pc));

	/* An inlined function starts among the instructions that prepare its arguments. */
	for (const struct pp_flow_node *node = first ? pp_plain_run_start(first, MAX_INSTRUCTIONS)
						     : NULL;
	     node && node < graph->items + graph->count && node->step.flow == PP_FLOW_NEXT &&
	     !node->loop_end;
	     node++) {
		struct pp_store store = pp_store_at(function->image, node, &sets);
		uint64_t offset = (uint64_t)store.offset - (uint64_t)start;

		if (sets & pp_reg_bit(base->dwarf)) {
			if (node->address >= pc)
				break;
			stored = 0;
		} else if (store.base == base->dwarf && offset < size && offset < 64) {
			if (node->address >= pc && !(stored & UINT64_C(0xff) << (offset & ~7)))
				return fail_unstored(quirks, err);
			stored |= UINT64_C(1) << offset;
		}
	}
	return !stored && size <= quirks->arch->word_size * 2U &&
			       is_touched_only_later(function->image, graph, pc, base->dwarf, start,
						     size)
		       ? fail_unstored(quirks, err)
		       : 0;
}

/*
 * LLVM takes a move that extends with zeros for a plain copy. For `wide = narrow`, it then names
 * the source, whose upper half holds anything, until that is overwritten:
 *
 *	115b:	mov %ebx,%r14d		[115e, 116a): DW_OP_reg3 (rbx)
 *					[116a, 1186): DW_OP_reg14 (r14)
 *
 * The evidence is such a move out of the register just before the entry starts, or one that fills
 * the next entry's register some time before that is named.
 */
int pp_check_is_extended(struct pp_quirks *quirks, struct pp_function *function,
			 const struct pp_stay *stay, struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	bool starts_after_move = false, goes_on_in_copy = false;

	if (!pp_quirk_is_on(quirks, PP_LLVM_UNEXTENDED_REGISTER))
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;

	size_t first = PP_COUNT_LEADING(i, graph->count, graph->items[i].address < stay->start);

	for (size_t i = first ? first - 1 : 0; i < graph->count; i++) {
		const struct pp_flow_node *node = &graph->items[i];
		uint64_t end = node->address + node->step.length;
		struct pp_operands move;

		if (end > (stay->next == PP_NO_DWARF ? stay->start : stay->end))
			break;
		if (!operands_of(function, node, &move) || !move.copied_bytes)
			continue;

		bool extends = move.from == stay->reg && move.to != stay->reg &&
			       move.copied_bytes < quirks->arch->word_size;

		starts_after_move |= extends && end == stay->start;
		if (move.to == stay->next)
			goes_on_in_copy = extends && end != stay->end;
	}
	if (!starts_after_move && !goes_on_in_copy)
		return 0;
	pp_quirk_apply(quirks, PP_LLVM_UNEXTENDED_REGISTER);
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: DWARF names the register that it was widened from");
}
