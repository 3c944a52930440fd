#include "quirks/stack.h"

#include <sys/param.h>

#include "code/frame.h"

void pp_stack_fini(struct pp_stack *stack)
{
	pp_vec_fini(&stack->stores);
	pp_vec_fini(&stack->objects);
}

/* The depth with the frame set up and no arguments pushed, as it is between basic blocks. */
static int resting_depth(struct pp_stack *stack, int64_t *out, struct pp_error *err)
{
	struct pp_image *image = stack->function->image;
	const struct pp_frame_signs *signs;
	uint64_t body;

	if (pp_quirks_prologue_end(stack->quirks, stack->function, &body, err) ||
	    pp_function_frame_signs(stack->function, &signs, err))
		return -1;

	int64_t frameless = signs->depth_at_entry;

	*out = signs->depth_at_jump;
	if (*out == frameless && body)
		*out = pp_stack_depth(image, body);
	/* A frame that is set up late, and taken down in the same block. */
	if (*out == frameless && signs->first_call)
		*out = pp_stack_depth(image, signs->first_call);
	return 0;
}

/*
 * LLVM gives a slot one offset from the stack pointer for the whole function. That leaves out the
 * arguments pushed for a call, and what the epilogue has popped.
 */
int pp_stack_pointer_skew(struct pp_stack *stack, uint64_t pc, int64_t *out, struct pp_error *err)
{
	*out = 0;
	if (!pp_quirk_is_on(stack->quirks, PP_LLVM_MOVED_STACK_POINTER))
		return 0;

	int64_t depth = pp_stack_depth(stack->function->image, pc);

	if (depth >= 0 && !stack->has_resting_depth) {
		if (resting_depth(stack, &stack->resting_depth, err))
			return -1;
		stack->has_resting_depth = true;
	}
	if (depth < 0 || stack->resting_depth < 0 || depth == stack->resting_depth)
		return 0;
	*out = depth - stack->resting_depth;
	pp_quirk_apply(stack->quirks, PP_LLVM_MOVED_STACK_POINTER);
	return pp_quirk_check_release(stack->quirks, PP_LLVM_MOVED_STACK_POINTER, err);
}

static int load_stores(struct pp_stack *stack, struct pp_error *err)
{
	struct pp_image *image = stack->function->image;
	const struct pp_flow_graph *graph;
	struct pp_dataflow data;
	struct pp_store store;

	if (stack->has_stores)
		return 0;
	if (pp_function_flow(stack->function, &graph, err))
		return -1;
	PP_EACH(node, graph) {
		if (pp_image_arch(image)->store(
			    pp_image_bytes(image, node->address, node->step.length), &store)) {
			if (pp_vec_push(&stack->stores, store, err))
				return -1;
		} else if (pp_decode_node(image, node, &data) && data.kind == PP_DATA_COPY &&
			   data.offset && data.to != data.base) {
			store = (struct pp_store){ data.base, data.offset, .size = 0 };
			if (pp_vec_push(&stack->objects, store, err))
				return -1;
		}
	}
	stack->has_stores = true;
	return 0;
}

/*
 * LLVM gives the address of a spill slot's first byte, whatever the variable's width. On a
 * big-endian target, an int spilled by an 8-byte store at N is at N + 4. Only the store instruction
 * shows the slot's size. What has its address taken is no spill slot.
 */
int pp_correct_spill_read(struct pp_stack *stack, const struct pp_builder *builder, uint64_t pc,
			  const struct pp_expr **address, uint64_t *size, struct pp_error *err)
{
	const struct pp_arch *arch = builder->arch;
	int64_t start, end = 0, skew = 0;
	const struct pp_reg *base = pp_expr_split_address(*address, &start);
	bool is_stored = false;

	if (!pp_quirk_is_on(stack->quirks, PP_LLVM_NARROW_SPILL) || !base || !*size ||
	    *size > arch->word_size)
		return 0;
	if (load_stores(stack, err) || (base == pp_reg_by_name(arch, arch->sp) &&
					pp_stack_pointer_skew(stack, pc, &skew, err)))
		return -1;
	start = (int64_t)((uint64_t)start - (uint64_t)skew);
	PP_EACH(object, &stack->objects)
		if (object->base == base->dwarf && object->offset == start)
			return 0;
	PP_EACH(store, &stack->stores) {
		if (store->base != base->dwarf || start < store->offset ||
		    start >= store->offset + store->size)
			continue;
		if (is_stored && end != store->offset + store->size) {
			pp_quirk_apply(stack->quirks, PP_LLVM_NARROW_SPILL);
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: DWARF does not tell which bytes of its stack slot "
				       "hold it");
		}
		end = store->offset + store->size;
		is_stored = true;
	}
	if (!is_stored || (uint64_t)(end - start) == *size)
		return 0;
	pp_quirk_apply(stack->quirks, PP_LLVM_NARROW_SPILL);
	*size = MIN(*size, (uint64_t)(end - start));
	*address = pp_expr_offset(builder, *address, end - start - (int64_t)*size);
	return *address ? 0 : pp_fail_no_memory(err);
}

/* The room between the CFA and the saved registers; negative if none is saved at `pc`. */
static int64_t pushed_argument_bytes(struct pp_image *image, uint64_t pc)
{
	const struct pp_arch *arch = pp_image_arch(image);
	PP_AUTO_FREE Dwarf_Frame *rules = pp_frame_rules(image, pc);
	int64_t highest = INT32_MIN;
	int32_t offset;

	for (const struct pp_reg *reg = arch->regs; reg < arch->regs + arch->reg_count; reg++)
		if (reg->dwarf >= arch->argument_pointer.first_saved_register &&
		    pp_is_saved_in_frame(rules, reg->dwarf, &offset))
			highest = MAX(highest, offset);
	return highest == INT32_MIN ? -1 : -highest - arch->word_size;
}

/*
 * On arm, GCC's var-tracking pass rewrites sp-based addresses in terms of its argument pointer, and
 * gets the sign of that pointer's distance from the CFA wrong. So a DW_OP_fbreg in a location list
 * is too low by twice that distance. Single locations do not come from that pass, and addresses
 * based on a frame pointer are rewritten correctly.
 */
int pp_correct_frame_offset(struct pp_stack *stack, uint64_t pc, int64_t *offset,
			    struct pp_error *err)
{
	struct pp_image *image = stack->function->image;

	if (!pp_quirk_is_on(stack->quirks, PP_GCC_ARGUMENT_POINTER) ||
	    pp_stack_depth(image, pc) < 0)
		return 0;

	int64_t pushed = pushed_argument_bytes(image, pc);
	int64_t gap = stack->alternate_isa ? 0 : pp_image_arch(image)->argument_pointer.gap;
	int64_t skew = 2 * (gap + MAX(pushed, 0));

	if (!skew)
		return 0;
	pp_quirk_apply(stack->quirks, PP_GCC_ARGUMENT_POINTER);
	/* Among the arguments, a right offset and a skewed one look alike. */
	if (pushed < 0 || *offset >= -pushed)
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is lost: GCC's DWARF for it could mean either of two stack slots");
	*offset += skew;
	return pp_quirk_check_release(stack->quirks, PP_GCC_ARGUMENT_POINTER, err);
}
