#include "quirks/width.h"

#include <dwarf.h>

const Dwarf_Op *pp_width_witness(const Dwarf_Op *op, const Dwarf_Op *end)
{
	unsigned above = 0; /* operands on top of the result */

	for (op++; op < end; op++) {
		switch (op->atom) {
		case DW_OP_lit0 ... DW_OP_lit31:
		case DW_OP_const1u ... DW_OP_consts:
		case DW_OP_breg0 ... DW_OP_breg31:
		case DW_OP_bregx:
		case DW_OP_fbreg:
		case DW_OP_entry_value:
		case DW_OP_GNU_entry_value:
			above++;
			break;
		case DW_OP_and ... DW_OP_mul:
		case DW_OP_or:
		case DW_OP_plus:
		case DW_OP_shl ... DW_OP_xor:
			above -= above > 0;
			break;
		case DW_OP_neg:
		case DW_OP_not:
		case DW_OP_plus_uconst:
			break;
		case DW_OP_convert:
		case DW_OP_GNU_convert:
			if (!above)
				return op;
			break;
		case DW_OP_deref:
		case DW_OP_deref_size:
			if (!above)
				return NULL;
			break;
		default:
			return NULL;
		}
	}
	return end;
}
