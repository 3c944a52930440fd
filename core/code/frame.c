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

int64_t pp_stack_depth(struct pp_image *image, uint64_t pc)
{
	const struct pp_arch *arch = pp_image_arch(image);
	PP_AUTO_FREE Dwarf_Frame *frame = pp_frame_rules(image, pc);
	Dwarf_Op *ops;
	size_t count;

	/* libdw gives a rule of a register and an offset as one DW_OP_bregx. */
	if (!frame || dwarf_frame_cfa(frame, &ops, &count) || count != 1 ||
	    ops->atom != DW_OP_bregx ||
	    pp_reg_by_dwarf(arch, ops->number) != pp_reg_by_name(arch, arch->sp))
		return -1;
	return (int64_t)ops->number2;
}
