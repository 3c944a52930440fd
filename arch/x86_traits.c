#include "arch/x86_traits.h"

#include "arch/x86_decode.h"

enum {
	ESCAPED = 0x100, /* added to an opcode that follows 0F */
	AX = 0,		 /* registers, as instructions number them */
	DX = 2,
	SP = 4,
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

/* For an instruction that ends with its opcode. */
static bool has_repeat_prefix(struct pp_bytes code, const struct pp_x86_insn *insn)
{
	return memchr(code.data, 0xf3, insn->length) || memchr(code.data, 0xf2, insn->length);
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
	case 0xa4 ... 0xa7: /* movs, cmps */
	case 0xaa ... 0xaf: /* stos, lods, scas */
		return has_repeat_prefix(code, &insn) ? PP_TRAIT_REPEATS : 0;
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

/* A load or an addition of "TABLE@GOTOFF(%ebx,%eax,4)". */
bool pp_i386_jump_table_offset(struct pp_bytes code, int64_t *out)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, false, &insn) || mod_of(&insn) != 2 ||
	    (opcode_of(&insn) != 0x8b && opcode_of(&insn) != 0x03) || (insn.modrm & 7) != HAS_SIB)
		return false;
	*out = insn.displacement;
	return true;
}

/* Without a REX prefix, a byte register from 4 up is the second byte of one from 0 up. */
static uint64_t register_bit(const struct pp_x86_insn *insn, unsigned number, bool is_byte,
			     bool long_mode)
{
	static const uint8_t long_mode_dwarf[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

	if (is_byte && !insn->rex)
		number &= 3;
	return UINT64_C(1) << (long_mode && number < 8 ? long_mode_dwarf[number] : number);
}

static uint64_t reg_bit(const struct pp_x86_insn *insn, bool is_byte, bool long_mode)
{
	return register_bit(insn, reg_of(insn) | (insn->rex & 4) << 1, is_byte, long_mode);
}

/* The flags count for every instruction, so that one which only compares gives a bit too. */
static uint64_t flags_bit(bool long_mode)
{
	return UINT64_C(1) << (long_mode ? 49 : 9);
}

static uint64_t only_sets(struct pp_bytes code, bool long_mode)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, long_mode, &insn) || insn.apx || insn.vector || insn.lock)
		return 0;

	bool is_byte = !(insn.opcode & 1);
	uint64_t flags = flags_bit(long_mode), operand = 0;
	unsigned extension = (insn.rex & 1) << 3;

	if (mod_of(&insn) == 3)
		operand = flags |
			  register_bit(&insn, (insn.modrm & 7) | extension, is_byte, long_mode);
	switch (opcode_of(&insn)) {
	case 0x00 ... 0x37: /* arithmetic, to either operand */
		if ((insn.opcode & 7) > 3)
			return 0;
		return insn.opcode & 2 ? flags | reg_bit(&insn, is_byte, long_mode) : operand;
	case 0x38 ... 0x3d: /* cmp */
	case 0x84 ... 0x85: /* test */
		return flags;
	case 0x80 ... 0x83:
		return reg_of(&insn) == 7 ? flags : operand;
	case 0x88 ... 0x89:
	case 0xc0 ... 0xc1:
		return operand;
	case 0xc7:
		return reg_of(&insn) ? 0 : operand;
	case 0x8b:
	case 0x8d:
	case ESCAPED + 0xb6 ... ESCAPED + 0xb7:
	case ESCAPED + 0xbe ... ESCAPED + 0xbf:
		return flags | reg_bit(&insn, false, long_mode);
	case 0xb8 ... 0xbf:
		return flags | register_bit(&insn, (insn.opcode & 7) | extension, false, long_mode);
	default:
		return 0;
	}
}

uint64_t pp_x86_64_only_sets(struct pp_bytes code)
{
	return only_sets(code, true);
}

uint64_t pp_i386_only_sets(struct pp_bytes code)
{
	return only_sets(code, false);
}

static uint64_t update_sets(struct pp_bytes code, bool long_mode)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, long_mode, &insn) || !insn.lock || insn.apx)
		return 0;

	uint64_t flags = flags_bit(long_mode), ax = register_bit(&insn, AX, false, long_mode);

	switch (opcode_of(&insn)) {
	case 0x86 ... 0x87:			/* xchg */
	case ESCAPED + 0xc0 ... ESCAPED + 0xc1: /* xadd */
		return flags | reg_bit(&insn, !(insn.opcode & 1), long_mode);
	case ESCAPED + 0xb0 ... ESCAPED + 0xb1: /* cmpxchg */
		return flags | ax;
	case ESCAPED + 0xc7: /* cmpxchg8b, cmpxchg16b */
		return flags | ax | register_bit(&insn, DX, false, long_mode);
	default:
		return flags;
	}
}

uint64_t pp_x86_64_update_sets(struct pp_bytes code)
{
	return update_sets(code, true);
}

uint64_t pp_i386_update_sets(struct pp_bytes code)
{
	return update_sets(code, false);
}

bool pp_x86_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	const uint32_t carry = PP_BIT_0, parity = PP_BIT_1, zero = PP_BIT_2, sign = PP_BIT_3,
		       overflow = PP_BIT_4;
	const uint32_t holds[] = { overflow,
				   carry,
				   zero,
				   carry | zero,
				   sign,
				   parity,
				   sign ^ overflow,
				   zero | (sign ^ overflow) };
	bool is_near = code.size == 6 && code.data[0] == 0x0f;

	if ((!is_near && code.size != 2) || code.data[is_near] >> 4 != (is_near ? 8 : 7))
		return false;

	unsigned condition = code.data[is_near] & 0xf;

	*out = (struct pp_branch_test){ pp_reg_by_name(arch, "flags"),
					{ 0, 2, 6, 7, 11 },
					5,
					.taken = holds[condition / 2] ^ -(condition & 1) };
	return true;
}
