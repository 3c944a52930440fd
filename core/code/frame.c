#include "code/frame.h"

#include "code/analysis.h"

Dwarf_Frame *pp_frame_rules(struct pp_image *image, uint64_t pc)
{
	struct pp_error ignored;
	struct pp_dwarf *dwarf;
	Dwarf_Frame *frame;
	Dwarf_CFI *cfi = pp_image_dwarf(image, &dwarf, &ignored)
				 ? NULL
				 : dwarf_getcfi(pp_dwarf_handle(dwarf));

	if (cfi && !dwarf_cfi_addrframe(cfi, pc, &frame))
		return frame;
	cfi = pp_cache_eh_frame(image);
	return cfi && !dwarf_cfi_addrframe(cfi, pc, &frame) ? frame : NULL;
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
