/* The common integer instructions of x86_64 and i386, and the vector moves. */
#include "arch/backend.h"
#include "arch/x86_decode.h"
#include "arch/x86_traits.h"

enum {
	/* As instructions number them. */
	AX = 0,
	CX = 1,
	DX = 2,
	SP = 4,
	BP = 5,
	/* The operations of the first four rows of opcodes, and of opcodes 80 to 83. */
	ADD = 0,
	SBB = 3,
	SUB = 5,
	XOR = 6,
	CMP = 7,
};

struct operands {
	struct pp_x86_insn insn;
	bool long_mode;
	int reg, rm; /* `rm` is PP_NO_DWARF for memory */
	int base, index;
};

static int number(const struct operands *o, unsigned encoded)
{
	static const uint8_t first_eight[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

	return o->long_mode && encoded < 8 ? first_eight[encoded] : (int)encoded;
}

static uint64_t bit(const struct operands *o, unsigned encoded)
{
	return pp_reg_bit(number(o, encoded));
}

/* Without a REX prefix, byte registers 4 to 7 are ah to bh. */
static int extended(const struct operands *o, unsigned low, unsigned rex_bit, bool is_byte)
{
	if (is_byte && !o->insn.rex)
		return number(o, low & 3);
	return number(o, (low & 7) | pp_bits(o->insn.rex, rex_bit, 1) << 3);
}

static void read_operands(struct operands *o, bool reg_is_byte, bool rm_is_byte)
{
	unsigned mod = o->insn.modrm >> 6, base = o->insn.modrm & 7;

	o->reg = extended(o, o->insn.modrm >> 3, 2, reg_is_byte);
	o->rm = o->base = o->index = PP_NO_DWARF;
	if (mod == 3) {
		o->rm = extended(o, base, 0, rm_is_byte);
		return;
	}
	if (base == SP) {
		base = o->insn.sib & 7;
		o->index = extended(o, o->insn.sib >> 3, 1, false);
		if (o->index == number(o, SP))
			o->index = PP_NO_DWARF;
	}
	if (mod || base != BP)
		o->base = extended(o, base, 0, false);
}

static uint64_t address_registers(const struct operands *o)
{
	return pp_reg_bit(o->base) | pp_reg_bit(o->index);
}

/* `to` gets the r/m operand as it is, or is PP_NO_DWARF. */
static bool read_rm(const struct operands *o, int to, struct pp_dataflow *out)
{
	if (o->rm != PP_NO_DWARF)
		return to == PP_NO_DWARF ? pp_data_uses(out, 0, pp_reg_bit(o->rm))
					 : pp_data_moves(out, PP_DATA_COPY, to, o->rm, 0);
	if (o->index != PP_NO_DWARF)
		return pp_data_combines(out, PP_DATA_LOAD_INDEXED, to, o->base, o->index);
	return pp_data_moves(out, PP_DATA_LOAD, to, o->base, o->insn.displacement);
}

static bool set_rm(const struct operands *o, uint64_t reads, struct pp_dataflow *out)
{
	if (o->rm != PP_NO_DWARF)
		return pp_data_uses(out, pp_reg_bit(o->rm), reads);
	return pp_data_stores(out, reads | pp_reg_bit(o->index), o->base, o->insn.displacement);
}

static bool change_rm(const struct operands *o, uint64_t reads, struct pp_dataflow *out)
{
	return pp_data_uses(out, pp_reg_bit(o->rm),
			    reads | pp_reg_bit(o->rm) | address_registers(o));
}

static bool set_reg(const struct operands *o, bool reads_it, struct pp_dataflow *out)
{
	read_rm(o, PP_NO_DWARF, out);
	return pp_data_uses(out, pp_reg_bit(o->reg), reads_it ? pp_reg_bit(o->reg) : 0);
}

static bool push(const struct operands *o, uint64_t reads, struct pp_dataflow *out)
{
	out->sets |= bit(o, SP);
	return pp_data_stores(out, reads, number(o, SP), 0);
}

static bool arithmetic(const struct operands *o, struct pp_dataflow *out)
{
	unsigned operation = o->insn.opcode >> 3;
	bool to_reg = o->insn.opcode & 2;

	if ((o->insn.opcode & 7) > 5)
		return false;
	if (o->insn.opcode & 4)
		return pp_data_uses(out, operation == CMP ? 0 : bit(o, AX), bit(o, AX));
	if (operation == CMP)
		return read_rm(o, PP_NO_DWARF, out) && pp_data_uses(out, 0, pp_reg_bit(o->reg));
	if (o->reg == o->rm && (operation == XOR || operation == SUB || operation == SBB))
		return pp_data_uses(out, pp_reg_bit(o->reg), 0);
	if (operation == ADD && (o->rm != PP_NO_DWARF || (to_reg && o->index != PP_NO_DWARF))) {
		int to = to_reg ? o->reg : o->rm;

		out->reads = address_registers(o);
		return pp_data_combines(out, PP_DATA_SUM, to, to, to_reg ? o->rm : o->reg);
	}
	return to_reg ? set_reg(o, true, out) : change_rm(o, pp_reg_bit(o->reg), out);
}

static bool unary_group(const struct operands *o, unsigned operation, struct pp_dataflow *out)
{
	if (operation < 2) /* test */
		return read_rm(o, PP_NO_DWARF, out);
	if (operation < 4) /* not, neg */
		return change_rm(o, 0, out);
	read_rm(o, PP_NO_DWARF, out);
	return pp_data_uses(out, bit(o, AX) | bit(o, DX),
			    bit(o, AX) | (operation >= 6 && (o->insn.opcode & 1) ? bit(o, DX) : 0));
}

static bool decode_one_byte(struct operands *o, struct pp_dataflow *out)
{
	uint8_t opcode = o->insn.opcode;
	unsigned operation = pp_bits(o->insn.modrm, 3, 3);
	int named = extended(o, opcode, 0, (opcode & 0xf8) == 0xb0);
	bool is_byte = !(opcode & 1) && opcode != 0x6a;

	read_operands(o, is_byte, is_byte);
	switch (opcode) {
	case 0x00 ... 0x3f:
		return arithmetic(o, out);
	case 0x40 ... 0x4f: /* inc, dec */
		return pp_data_uses(out, pp_reg_bit(named), pp_reg_bit(named));
	case 0x50 ... 0x57: /* LLVM pushes a dead rax to align the stack */
		return push(o, o->long_mode && named == AX ? 0 : pp_reg_bit(named), out);
	case 0x58 ... 0x5f: /* pop */
		out->sets = bit(o, SP);
		return pp_data_moves(out, PP_DATA_LOAD, named, number(o, SP), 0);
	case 0x68:
	case 0x6a:
		return push(o, 0, out);
	case 0x63: /* movsxd */
	case 0x69: /* imul */
	case 0x6b:
		return set_reg(o, false, out);
	case 0x80 ... 0x83:
		return operation == CMP ? read_rm(o, PP_NO_DWARF, out) : change_rm(o, 0, out);
	case 0x84 ... 0x85: /* test */
		return read_rm(o, PP_NO_DWARF, out) && pp_data_uses(out, 0, pp_reg_bit(o->reg));
	case 0x88 ... 0x89: /* mov */
		return o->rm == PP_NO_DWARF ? set_rm(o, pp_reg_bit(o->reg), out)
					    : pp_data_moves(out, PP_DATA_COPY, o->rm, o->reg, 0);
	case 0x8a ... 0x8b:
		return read_rm(o, o->reg, out);
	case 0x8d: /* lea */
		if (o->index == PP_NO_DWARF)
			return pp_data_moves(out, PP_DATA_COPY, o->reg, o->base,
					     o->insn.displacement);
		return pp_data_combines(out, o->base == PP_NO_DWARF ? PP_DATA_OTHER : PP_DATA_SUM,
					o->reg, o->base, o->index);
	case 0x90: /* nop, unless it names r8 */
		return named == AX;
	case 0x98: /* cltq */
	case 0x99: /* cqto */
		return pp_data_uses(out, bit(o, opcode & 1 ? DX : AX), bit(o, AX));
	case 0xa0 ... 0xa1:
		return pp_data_moves(out, PP_DATA_LOAD, AX, PP_NO_DWARF, 0);
	case 0xa2 ... 0xa3:
	case 0xa8 ... 0xa9:
		return pp_data_uses(out, 0, bit(o, AX));
	case 0xb0 ... 0xbf:
		return pp_data_uses(out, pp_reg_bit(named), 0);
	case 0xc0 ... 0xc1: /* shifts */
	case 0xd0 ... 0xd3:
		return change_rm(o, opcode >= 0xd2 ? bit(o, CX) : 0, out);
	case 0xc2 ... 0xc3: /* ret */
		return pp_data_moves(out, PP_DATA_LOAD, PP_PROGRAM_COUNTER, number(o, SP), 0);
	case 0xc6 ... 0xc7:
		return !operation && set_rm(o, 0, out);
	case 0xc9: /* leave */
		return pp_data_uses(out, bit(o, SP) | bit(o, BP), bit(o, BP));
	case 0x70 ... 0x7f: /* direct branches */
	case 0xe8 ... 0xe9:
	case 0xeb:
		return true;
	case 0xd8 ... 0xdf: /* x87, of which only fnstsw sets a general register */
		return pp_data_uses(out, opcode == 0xdf && o->insn.modrm == 0xe0 ? bit(o, AX) : 0,
				    address_registers(o));
	case 0xf6 ... 0xf7:
		return unary_group(o, operation, out);
	case 0xfe ... 0xff:
		if (operation < 2) /* inc, dec */
			return change_rm(o, 0, out);
		out->sets = operation == 6 ? bit(o, SP) : 0; /* push */
		return read_rm(o, operation == 4 ? PP_PROGRAM_COUNTER : PP_NO_DWARF, out);
	default:
		return false;
	}
}

static bool decode_two_bytes(struct operands *o, struct pp_dataflow *out)
{
	uint8_t opcode = o->insn.opcode;

	read_operands(o, false, (opcode & 0xf0) == 0x90 || opcode == 0xb6 || opcode == 0xbe);
	switch (opcode) {
	case 0x1e ... 0x1f: /* endbr, nop */
	case 0x80 ... 0x8f: /* direct branches */
		return true;
	case 0x10 ... 0x17: /* vector moves and arithmetic */
	case 0x28 ... 0x29:
	case 0x51 ... 0x6d:
	case 0x6f:
	case 0x7f:
	case 0xd6:
	case 0xef:
		return pp_data_uses(out, 0, address_registers(o));
	case 0x2a: /* to a vector register */
	case 0x6e:
		return read_rm(o, PP_NO_DWARF, out);
	case 0x2c ... 0x2d: /* from one */
		return pp_data_uses(out, pp_reg_bit(o->reg), address_registers(o));
	case 0x7e:
		return o->insn.operand_size ? set_rm(o, 0, out)
					    : pp_data_uses(out, 0, address_registers(o));
	case 0x40 ... 0x4f: /* cmov */
	case 0xaf:	    /* imul */
		return set_reg(o, true, out);
	case 0x90 ... 0x9f: /* set */
		return set_rm(o, 0, out);
	case 0xa4 ... 0xa5: /* shld, shrd */
	case 0xac ... 0xad:
		return change_rm(o, pp_reg_bit(o->reg) | (opcode & 1 ? bit(o, CX) : 0), out);
	case 0xb6 ... 0xb8: /* movzx, popcnt, bit scans, movsx */
	case 0xbc ... 0xbf:
		return set_reg(o, false, out);
	default:
		return false;
	}
}

static bool decode(struct pp_bytes code, bool long_mode, struct pp_dataflow *out)
{
	struct operands o = { .long_mode = long_mode };

	if (!pp_x86_decode(code, long_mode, &o.insn) || o.insn.vector || o.insn.apx ||
	    o.insn.map > 1 || (o.insn.address_size && !long_mode))
		return false;
	return o.insn.map ? decode_two_bytes(&o, out) : decode_one_byte(&o, out);
}

/* How many bytes the instruction writes to its r/m operand; 0 if none, or if it is not known. */
static uint8_t written_bytes(const struct pp_x86_insn *insn, uint8_t first_byte)
{
	unsigned operation = pp_bits(insn->modrm, 3, 3);
	uint8_t wide = insn->rex & 8 ? 8 : 4;
	uint8_t size = !(insn->opcode & 1) ? 1 : insn->operand_size && wide == 4 ? 2 : wide;

	switch (insn->map << 8 | insn->opcode) {
	case 0x00 ... 0x37:
		return (insn->opcode & 7) < 2 ? size : 0;
	case 0x80 ... 0x83:
		return operation != CMP ? size : 0;
	case 0x88 ... 0x89:
	case 0xc0 ... 0xc1:
	case 0xc6 ... 0xc7:
	case 0xd0 ... 0xd3:
		return size;
	case 0xf6 ... 0xf7: /* not, neg */
		return operation / 2 == 1 ? size : 0;
	case 0xfe ... 0xff: /* inc, dec */
		return operation < 2 ? size : 0;
	case 0x111: /* movsd, movss, movups */
		return insn->repne ? 8 : first_byte == 0xf3 ? 4 : 16;
	case 0x113: /* movlps, movhps, movq */
	case 0x117:
	case 0x1d6:
		return 8;
	case 0x129:
		return 16;
	case 0x17e: /* movd */
		return insn->operand_size ? wide : 0;
	case 0x17f:
		return insn->operand_size || first_byte == 0xf3 ? 16 : 8;
	case 0x190 ... 0x19f: /* set */
		return 1;
	default:
		return 0;
	}
}

static bool store(struct pp_bytes code, bool long_mode, struct pp_store *out)
{
	struct operands o = { .long_mode = long_mode };

	if (!pp_x86_decode(code, long_mode, &o.insn) || o.insn.vector || o.insn.apx ||
	    o.insn.address_size)
		return false;
	if (!long_mode && !o.insn.map && (o.insn.opcode | 1) == 0xa3) { /* mov from %eax */
		*out = (struct pp_store){ PP_ABSOLUTE, o.insn.immediate,
					  o.insn.opcode == 0xa2 ? 1
					  : o.insn.operand_size ? 2
								: 4 };
		return true;
	}
	read_operands(&o, false, false);
	*out = (struct pp_store){ o.base, o.insn.displacement,
				  written_bytes(&o.insn, code.data[0]) };
	if (!long_mode && (o.insn.modrm & 0xc7) == BP)
		out->base = PP_ABSOLUTE;
	else if ((o.insn.modrm & 0xc7) == BP)
		*out = (struct pp_store){ PP_PROGRAM_COUNTER, o.insn.length + out->offset,
					  out->size };
	return out->size && out->base != PP_NO_DWARF && o.index == PP_NO_DWARF;
}

bool pp_x86_64_store(struct pp_bytes code, struct pp_store *out)
{
	return store(code, true, out);
}

bool pp_i386_store(struct pp_bytes code, struct pp_store *out)
{
	return store(code, false, out);
}

static bool decode_x86_64(struct pp_bytes code, struct pp_dataflow *out)
{
	return decode(code, true, out);
}

static bool decode_i386(struct pp_bytes code, struct pp_dataflow *out)
{
	return decode(code, false, out);
}

/* lea from %rip */
static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, true, &insn) || insn.map || insn.opcode != 0x8d ||
	    (insn.modrm & 0xc7) != BP)
		return false;
	*out = (struct pp_address_part){ PP_NO_DWARF,
					 pc + insn.length + (uint64_t)insn.displacement };
	return true;
}

const struct pp_linkage pp_x86_64_linkage = {
	.decode = decode_x86_64,
	.address_part = address_part,
	.link = PP_NO_DWARF,
	.frame_pointers = 1 << 6,
	.second_result = 1,
	/* ax, bx, cx, di, si and r8 to r11 */
	.go = { (const uint8_t[]){ 0, 3, 2, 5, 4, 8, 9, 10, 11 }, 9, 15, .stack_offset = 8,
		.goroutine = 14 },
};

const struct pp_linkage pp_i386_linkage = {
	.decode = decode_i386,
	.data_pointer = { "_GLOBAL_OFFSET_TABLE_", 0xff & ~(1 << SP) },
	.link = PP_NO_DWARF,
	.frame_pointers = 1 << BP,
	.second_result = DX,
	.go.stack_offset = 4,
};
