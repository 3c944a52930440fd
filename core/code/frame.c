#include "code/frame.h"

#include "code/analysis.h"
#include "image/frame_rules.h"

Dwarf_Frame *pp_frame_rules(struct pp_image *image, uint64_t pc)
{
	Dwarf_Frame *frame;

	/* libdw takes NULL for the rules, and fails. */
	if (!dwarf_cfi_addrframe(pp_image_debug_frame(image), pc, &frame))
		return frame;
	return dwarf_cfi_addrframe(pp_image_eh_frame(image), pc, &frame) ? NULL : frame;
}

bool pp_is_saved_in_frame(Dwarf_Frame *rules, int reg, int32_t *offset)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (!rules || dwarf_frame_register(rules, reg, room, &ops, &count) || count != 2 ||
	    ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst)
		return false;
	*offset = (int32_t)ops[1].number;
	return true;
}

struct pp_cfa_rule pp_cfa_rule_at(struct pp_image *image, uint64_t pc)
{
	PP_AUTO_FREE Dwarf_Frame *frame = pp_frame_rules(image, pc);
	const struct pp_reg *base;
	Dwarf_Op *ops;
	size_t count;

	/* libdw gives a rule of a register and an offset as one DW_OP_bregx. */
	if (!frame || dwarf_frame_cfa(frame, &ops, &count) || count != 1 ||
	    ops->atom != DW_OP_bregx ||
	    !(base = pp_reg_by_dwarf(pp_image_arch(image), ops->number)))
		return (struct pp_cfa_rule){ .base = PP_NO_DWARF };
	return (struct pp_cfa_rule){ base->dwarf, (int64_t)ops->number2 };
}

int64_t pp_stack_depth(struct pp_image *image, uint64_t pc)
{
	struct pp_cfa_rule rule = pp_cfa_rule_at(image, pc);

	return rule.base == pp_stack_register(pp_image_arch(image)) ? rule.offset : -1;
}

int pp_function_frame_signs(struct pp_function *function, const struct pp_frame_signs **out,
			    struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);
	struct pp_frame_signs *signs = &analysis->frame_signs;
	const struct pp_flow_graph *graph;

	*out = signs;
	if (analysis->has_frame_signs)
		return 0;
	if (pp_function_flow(function, &graph, err))
		return -1;
	signs->depth_at_entry = signs->depth_at_jump =
		pp_stack_depth(function->image, function->entry);
	PP_EACH(node, graph) {
		if (signs->depth_at_jump == signs->depth_at_entry &&
		    node->step.flow == PP_FLOW_JUMP)
			signs->depth_at_jump = pp_stack_depth(function->image, node->address);
		if (!signs->first_call && node->step.flow == PP_FLOW_CALL &&
		    node->step.target != node->address + node->step.length)
			signs->first_call = node->address;
	}
	analysis->has_frame_signs = true;
	return 0;
}
