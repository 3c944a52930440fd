#include "arch/x86_code.h"
#include "arch/x86_decode.h"

enum {
	EVEX = 0x62,
	MOV_TO_RM = 0x89,
	MOV_FROM_RM = 0x8b,
	HAS_SIB = 4,
	NO_INDEX = 4,
	NO_BASE = 5,
};

/* The DWARF number of a register field, whose fourth bit is in the REX prefix. */
static int number_of(const struct pp_x86_insn *insn, bool is_64, unsigned field, unsigned rex_bit)
{
	static const uint8_t first_eight[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

	if (!is_64)
		return (int)(field & 7);
	return insn->rex >> rex_bit & 1 ? 8 + (int)(field & 7) : first_eight[field & 7];
}

static bool operands(struct pp_bytes code, bool is_64, struct pp_operands *out)
{
	struct pp_x86_insn insn;

	*out = (struct pp_operands){ .base = PP_NO_DWARF };
	if (!pp_x86_decode(code, is_64, &insn) || insn.apx)
		return false;

	unsigned mode = insn.modrm >> 6, base = insn.modrm & 7;

	if (mode == 3) {
		int reg = number_of(&insn, is_64, insn.modrm >> 3, 2),
		    rm = number_of(&insn, is_64, base, 0);

		if (insn.map || insn.vector || insn.operand_size ||
		    (insn.opcode != MOV_TO_RM && insn.opcode != MOV_FROM_RM))
			return true;
		out->copied_bytes = insn.rex & 8 ? 8 : 4;
		out->from = insn.opcode == MOV_TO_RM ? reg : rm;
		out->to = insn.opcode == MOV_TO_RM ? rm : reg;
		return true;
	}
	/* EVEX scales a short displacement by a size that only the opcode tells. */
	out->is_offset_known =
		*code.data != EVEX &&
		(base != HAS_SIB || ((insn.sib >> 3 & 7) == NO_INDEX && !(insn.rex & 2)));
	base = base == HAS_SIB ? insn.sib & 7U : base;
	if (insn.modrm && (mode || base != NO_BASE))
		out->base = number_of(&insn, is_64, base, 0);
	out->offset = insn.displacement;
	return true;
}

bool pp_x86_64_operands(struct pp_bytes code, struct pp_operands *out)
{
	return operands(code, true, out);
}

bool pp_i386_operands(struct pp_bytes code, struct pp_operands *out)
{
	return operands(code, false, out);
}
