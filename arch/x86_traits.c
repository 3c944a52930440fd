/* What x86 instructions do, as far as that decides where a line's probe may go. */
#include "arch/traits.h"
#include "arch/x86_decode.h"

enum {
	ESCAPED = 0x100, /* added to an opcode that follows 0F */
	AX = 0,		 /* registers, as instructions number them */
	SP = 4,
	BP = 5,
	HAS_SIB = 4,
	NO_BASE = 5,
};

static unsigned opcode_of(const struct pp_x86_insn *insn)
{
	return insn->map * ESCAPED + insn->opcode;
}

static unsigned mod_of(const struct pp_x86_insn *insn)
{
	return insn->modrm >> 6;
}

/* Also the rest of the opcode, for an instruction with one operand. */
static unsigned reg_of(const struct pp_x86_insn *insn)
{
	return pp_bits(insn->modrm, 3, 3);
}

/* With the stack pointer for its base, an operand is most likely a spill slot. */
static bool is_in_data(const struct pp_x86_insn *insn)
{
	return mod_of(insn) != 3 &&
	       !((insn->modrm & 7) == HAS_SIB && (insn->sib & 7) == SP && !(insn->rex & 1));
}

static bool writes_operand(const struct pp_x86_insn *insn)
{
	switch (opcode_of(insn)) {
	case 0x00 ... 0x37:
		return (insn->opcode & 7) < 2;
	case 0x80 ... 0x83:
		return reg_of(insn) != 7; /* cmp */
	case 0xfe ... 0xff:
		return reg_of(insn) < 2; /* inc, dec */
	case 0x86 ... 0x89:
	case 0xc0 ... 0xc1:
	case 0xc6 ... 0xc7:
	case 0xd0 ... 0xd3:
	case ESCAPED + 0x11:
	case ESCAPED + 0x29:
	case ESCAPED + 0x7f:
	case ESCAPED + 0xd6:
		return true;
	default:
		return insn->lock;
	}
}

/* `first` is the instruction's first byte, where compilers put the prefix of a scalar form. */
static bool is_packed(const struct pp_x86_insn *insn, uint8_t first)
{
	bool is_scalar = insn->repne || first == 0xf3;

	switch (opcode_of(insn)) {
	case ESCAPED + 0x58 ... ESCAPED + 0x5f: /* arithmetic on floating-point numbers */
		/* VEX has the prefix in two bits, of which the upper means a scalar. */
		return !is_scalar && !insn->vector;
	case ESCAPED + 0x60 ... ESCAPED + 0x6d:
	case ESCAPED + 0x6f ... ESCAPED + 0x76:
	case ESCAPED + 0xd1 ... ESCAPED + 0xd5:
	case ESCAPED + 0xd7 ... ESCAPED + 0xee:
	case ESCAPED + 0xf0 ... ESCAPED + 0xfe:
	case 2 * ESCAPED... 2 * ESCAPED + 0x40:
		return true;
	case ESCAPED + 0x11:
	case ESCAPED + 0x29:
	case ESCAPED + 0x7f:
		return is_in_data(insn) && (insn->opcode == 0x7f || !is_scalar);
	default:
		return false;
	}
}

static unsigned traits(struct pp_bytes code, bool long_mode)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, long_mode, &insn))
		return 0;
	switch (opcode_of(&insn)) {
	case 0x90:
		return insn.rex & 1 ? 0 : PP_TRAIT_NOP;
	case 0xcc: /* int3, with which linkers and kernels pad */
	case ESCAPED + 0x1f:
		return PP_TRAIT_NOP;
	case 0x8d: /* lea 0(%esi), %esi */
		return (insn.modrm & 0x3f) == 0x36 ||
				       ((insn.modrm & 0x3f) == 0x34 && insn.sib == 0x26)
			       ? (long_mode || insn.displacement ? 0 : PP_TRAIT_NOP)
			       : 0;
	case ESCAPED + 0x40 ... ESCAPED + 0x4f:
		return PP_TRAIT_SELECT;
	default:
		return (writes_operand(&insn) && is_in_data(&insn) ? PP_TRAIT_STORE : 0) |
		       (is_packed(&insn, code.data[0]) ? PP_TRAIT_VECTOR : 0);
	}
}

unsigned pp_x86_64_traits(struct pp_bytes code)
{
	return traits(code, true);
}

unsigned pp_i386_traits(struct pp_bytes code)
{
	return traits(code, false);
}

/* "jmp *TABLE(,%rax,8)", a load from the same, or "lea TABLE(%rip), %rdx". */
static uint64_t jump_table(struct pp_bytes code, uint64_t address, bool long_mode)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, long_mode, &insn) || mod_of(&insn) != 0)
		return 0;
	if (long_mode && opcode_of(&insn) == 0x8d && (insn.modrm & 7) == NO_BASE)
		return address + insn.length + (uint64_t)insn.displacement;
	if ((opcode_of(&insn) == 0xff || opcode_of(&insn) == 0x8b) && (insn.modrm & 7) == HAS_SIB &&
	    (insn.sib & 7) == NO_BASE && insn.sib >> 6 == (long_mode ? 3 : 2))
		return (uint64_t)insn.displacement & pp_bit_mask(long_mode ? 64 : 32);
	return 0;
}

uint64_t pp_x86_64_jump_table(struct pp_bytes code, uint64_t address)
{
	return jump_table(code, address, true);
}

uint64_t pp_i386_jump_table(struct pp_bytes code, uint64_t address)
{
	return jump_table(code, address, false);
}
