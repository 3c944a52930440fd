/* The common integer instructions of s390x, by the formats of the Principles of Operation. */
#include "arch/backend.h"

enum {
	FRAME_POINTER = 11,
	RETURN_ADDRESS = 14,
	SP = 15,
};

/* What an instruction does with its first operand, a register. */
enum use {
	UNKNOWN,
	READS,
	SETS,
	CHANGES,
	ADDS,
	LOADS, /* sets it to the second operand as that is */
	STORES,
	ADDRESS, /* sets it to the second operand's address */
};

/* An instruction's bytes, read by hex digit. Those past its length are not used. */
struct insn {
	uint8_t bytes[6];
};

static int digit(const struct insn *insn, unsigned index)
{
	return index % 2 ? insn->bytes[index / 2] & 15 : insn->bytes[index / 2] >> 4;
}

static uint64_t bit_at(const struct insn *insn, unsigned index)
{
	return pp_reg_bit(digit(insn, index));
}

/* In an address, register 0 stands for none. */
static int address_register(const struct insn *insn, unsigned index)
{
	return digit(insn, index) ?: PP_NO_DWARF;
}

static int64_t displacement(const struct insn *insn, bool is_long)
{
	return (digit(insn, 5) << 8 | insn->bytes[3]) +
	       (is_long ? pp_sign_extend(insn->bytes[4], 8) * 4096 : 0);
}

static bool apply(enum use use, int first, uint64_t others, struct pp_dataflow *out)
{
	uint64_t bit = pp_reg_bit(first);

	if (use == ADDS)
		pp_data_moves(out, PP_DATA_SUM, first, first, 0);
	return use != UNKNOWN && pp_data_uses(out, use == READS || use == STORES ? 0 : bit,
					      others | (use == SETS || use == LOADS ? 0 : bit));
}

static bool with_register(enum use use, int first, int second, struct pp_dataflow *out)
{
	if (use == LOADS)
		return pp_data_moves(out, PP_DATA_COPY, first, second, 0);
	return apply(use, first, pp_reg_bit(second), out);
}

/* The formats RX and RXY. */
static bool with_memory(enum use use, int first, const struct insn *insn, bool is_long,
			struct pp_dataflow *out)
{
	int index = address_register(insn, 3), base = address_register(insn, 4);
	bool has_both = index != PP_NO_DWARF && base != PP_NO_DWARF;

	if (use == STORES)
		return pp_data_stores(out, pp_reg_bit(first) | pp_reg_bit(index), base, 0);
	if (use != LOADS && use != ADDRESS)
		return apply(use, first, pp_reg_bit(index) | pp_reg_bit(base), out);
	if (has_both)
		return pp_data_combines(out, use == LOADS ? PP_DATA_LOAD_INDEXED : PP_DATA_SUM,
					first, base, index);
	return pp_data_moves(out, use == LOADS ? PP_DATA_LOAD : PP_DATA_COPY, first,
			     base == PP_NO_DWARF ? index : base, displacement(insn, is_long));
}

/* Lists of opcodes, or of their last bytes, for each use. */
struct uses {
	const char *of[ADDRESS + 1];
};

static enum use use_of(const struct uses *uses, uint8_t opcode)
{
	for (enum use use = READS; opcode && use <= ADDRESS; use++)
		if (uses->of[use] && strchr(uses->of[use], opcode))
			return use;
	return UNKNOWN;
}

static const struct uses short_registers = { { [READS] = "\x15\x19",
					       [SETS] = "\x10\x11\x12\x13",
					       [CHANGES] = "\x14\x16\x17\x1b\x1f",
					       [ADDS] = "\x1a\x1e",
					       [LOADS] = "\x18" } };
static const struct uses short_memory = { { [READS] = "\x49\x55\x59",
					    [CHANGES] = "\x43\x4a\x4b\x4c\x54\x56\x57\x5b\x71",
					    [ADDS] = "\x5a\x5e",
					    [LOADS] = "\x48\x58",
					    [STORES] = "\x40\x42\x50",
					    [ADDRESS] = "\x41" } };
static const struct uses long_registers = { {
	[READS] = "\x20\x21\x30\x31",
	[SETS] = "\x01\x02\x03\x06\x07\x10\x12\x13\x14\x16\x17\x26\x27\x84\x85\x94\x95",
	[CHANGES] = "\x09\x0b\x0c\x19\x1b\x1c\x80\x81\x82\xe2\xf2",
	[ADDS] = "\x08\x0a\x18\x1a",
	[LOADS] = "\x04",
} };
static const struct uses long_memory = { {
	[READS] = "\x20\x21\x30\x31\x55\x59",
	[CHANGES] = "\x09\x0b\x0c\x19\x1c\x54\x56\x57\x5b\x80\x81\x82",
	[ADDS] = "\x08\x0a\x18\x1a\x5a",
	[LOADS] = "\x02\x04\x12\x14\x15\x16\x58\x76\x77\x78\x90\x91\x94\x95",
	[STORES] = "\x24\x50\x70\x72",
	[ADDRESS] = "\x71",
} };

/* Registers `first` to `last`, which wrap around. */
static uint64_t register_range(int first, int last)
{
	uint64_t from = ~pp_bit_mask((unsigned)first), to = pp_bit_mask((unsigned)last + 1);

	return (first <= last ? from & to : from | to) & 0xffff;
}

/* The formats RSY and SIY. */
static bool decode_eb(const struct insn *insn, struct pp_dataflow *out)
{
	uint64_t range = register_range(digit(insn, 2), digit(insn, 3));
	int base = address_register(insn, 4);

	switch (insn->bytes[5]) {
	case 0x04: /* lmg */
		if (range & pp_reg_bit(SP))
			pp_data_moves(out, PP_DATA_LOAD, SP, base, 0);
		return pp_data_uses(out, range, pp_reg_bit(base));
	case 0x24: /* stmg */
		return pp_data_stores(out, range, base, 0);
	case 0x0a ... 0x0d: /* shifts and rotations */
	case 0x1c ... 0x1d:
	case 0xdc ... 0xdf:
		return pp_data_uses(out, bit_at(insn, 2), bit_at(insn, 3) | pp_reg_bit(base));
	case 0x6a: /* asi, agsi */
	case 0x7a:
		return pp_data_uses(out, 0, pp_reg_bit(base));
	default:
		return false;
	}
}

/* The format RIE. */
static bool decode_ec(const struct insn *insn, struct pp_dataflow *out)
{
	uint64_t first = bit_at(insn, 2), second = bit_at(insn, 3);

	switch (insn->bytes[5]) {
	case 0x55: /* risbg, which may zero the rest */
	case 0x59:
		return pp_data_uses(out, first, second | (insn->bytes[3] & 0x80 ? 0 : first));
	case 0x54: /* rnsbg, rosbg, rxsbg */
	case 0x56 ... 0x57:
		return pp_data_uses(out, first, first | second);
	case 0xd8 ... 0xdb: /* ahik and its kin */
		return pp_data_uses(out, first, second);
	case 0x64 ... 0x65: /* compare and branch */
	case 0x76 ... 0x77:
		return pp_data_uses(out, 0, first | second);
	case 0x7c ... 0x7f:
		return pp_data_uses(out, 0, first);
	default:
		return false;
	}
}

/*
 * The formats RI and RIL. `letters` is indexed by the fourth hex digit: '-' unknown, 'r' reads, 's'
 * sets, 'c' changes the register, 'b' branches.
 */
static bool with_immediate(const char *letters, const struct insn *insn, struct pp_dataflow *out)
{
	static const char uses[] = "-rsc";
	char letter = letters[digit(insn, 3)];

	return letter == 'b' /* a branch */ ||
	       apply((enum use)(strchr(uses, letter) - uses), digit(insn, 2), 0, out);
}

static bool decode(struct pp_bytes code, struct pp_dataflow *out)
{
	struct insn insn = { { 0 } };

	memcpy(insn.bytes, code.data, code.size < 6 ? code.size : 6);

	uint8_t opcode = insn.bytes[0], next = insn.bytes[1];
	int first = digit(&insn, 2), second = digit(&insn, 3);

	switch (opcode) {
	case 0x07: /* bcr */
		return !first || !second ||
		       pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, second, 0);
	case 0x0d: /* basr */
		return pp_data_uses(out, pp_reg_bit(first), second ? pp_reg_bit(second) : 0);
	case 0x10 ... 0x1f:
		return with_register(use_of(&short_registers, opcode), first, second, out);
	case 0x47: /* bc */
		return !first || with_memory(ADDRESS, PP_PROGRAM_COUNTER, &insn, false, out);
	case 0x40 ... 0x46:
	case 0x48 ... 0x71:
		return with_memory(use_of(&short_memory, opcode), first, &insn, false, out);
	case 0x88 ... 0x8b: /* shifts */
		return apply(CHANGES, first, pp_reg_bit(address_register(&insn, 4)), out);
	case 0x91 ... 0x97: /* memory and a constant */
	case 0xe5:
		return pp_data_uses(out, 0, pp_reg_bit(address_register(&insn, 4)));
	case 0xa5:
		return with_immediate("ccccccccccccssss", &insn, out);
	case 0xa7:
		return with_immediate("rrrrbsccssccccrr", &insn, out);
	case 0xc0:
		return with_immediate("ss--bscccsccccss", &insn, out);
	case 0xc2:
		return with_immediate("cc--cc--ccccrrrr", &insn, out);
	case 0xc4: /* relative to the instruction */
		if (second == 7 || second == 11 || second == 15)
			return pp_data_stores(out, pp_reg_bit(first), PP_NO_DWARF, 0);
		return pp_data_moves(out, PP_DATA_LOAD, first, PP_NO_DWARF, 0);
	case 0xb3: /* ldgr and lgdr, by which GCC saves registers; both leave the rest alone */
		return next == 0xc1 || (next == 0xcd && apply(LOADS, digit(&insn, 6), 0, out));
	case 0xb2: /* msr, and ear */
		return next == 0x52 ? with_register(CHANGES, digit(&insn, 6), digit(&insn, 7), out)
				    : next == 0x4f && apply(SETS, digit(&insn, 6), 0, out);
	case 0xb9:
		if (next >= 0xe4 && (next & 15) >= 4) /* with three registers */
			return pp_data_combines(out, next == 0xe8 ? PP_DATA_SUM : PP_DATA_OTHER,
						digit(&insn, 6), digit(&insn, 7), digit(&insn, 4));
		return with_register(use_of(&long_registers, next), digit(&insn, 6),
				     digit(&insn, 7), out);
	case 0xe3:
		return with_memory(use_of(&long_memory, insn.bytes[5]), first, &insn, true, out);
	case 0xeb:
		return decode_eb(&insn, out);
	case 0xec:
		return decode_ec(&insn, out);
	default:
		return false;
	}
}

/* larl */
static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	uint32_t halfwords;

	if (!pp_code_word(code, 2, 4, true, &halfwords) || code.data[0] != 0xc0 ||
	    (code.data[1] & 0xf))
		return false;
	*out = (struct pp_address_part){ PP_NO_DWARF,
					 pc + (uint64_t)pp_sign_extend(halfwords, 32) * 2 };
	return true;
}

const struct pp_linkage pp_s390x_linkage = {
	.decode = decode,
	.address_part = address_part,
	.link = RETURN_ADDRESS,
	/* For older machines GCC loads the return address early, into r4. */
	.link_carriers = 1 << RETURN_ADDRESS | 1 << 4,
	.frame_pointers = 1 << FRAME_POINTER,
	.second_result = 3,
	.go = { (const uint8_t[]){ 2, 3, 4, 5, 6, 7, 8, 9 }, 8, 16, .is_recent = true,
		.stack_offset = 8, .goroutine = 13 },
};
