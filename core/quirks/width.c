#include "quirks/width.h"

#include <dwarf.h>
#include <sys/param.h>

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

static uint64_t constant_of(const Dwarf_Op *op)
{
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return op->atom - DW_OP_lit0;
	return op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts ? op->number : 0;
}

unsigned pp_bits_kept(const Dwarf_Op *op, const Dwarf_Op *end, unsigned bits)
{
	unsigned kept = bits;

	for (op++; op + 1 < end; op++) {
		uint64_t number = constant_of(op);

		if (op[1].atom == DW_OP_and &&
		    (number == UINT8_MAX || number == UINT16_MAX || number == UINT32_MAX))
			kept = MIN(kept, (unsigned)__builtin_popcountll(number));
		else if (op[1].atom == DW_OP_shl && op + 3 < end && op[3].atom == DW_OP_shra &&
			 number < bits && number == constant_of(op + 2))
			kept = MIN(kept, bits - (unsigned)number);
	}
	return kept;
}

unsigned pp_sign_extension_at(const Dwarf_Op *op, const Dwarf_Op *end)
{
	if (end - op < PP_SIGN_EXTENSION_OPS || op[0].atom != DW_OP_dup ||
	    op[2].atom != DW_OP_shr || op[3].atom != DW_OP_lit0 || op[4].atom != DW_OP_not ||
	    op[5].atom != DW_OP_mul || op[7].atom != DW_OP_shl || op[8].atom != DW_OP_or)
		return 0;

	uint64_t bits = constant_of(op + 6);

	return bits > 1 && bits < 64 && constant_of(op + 1) == bits - 1 ? (unsigned)bits : 0;
}
