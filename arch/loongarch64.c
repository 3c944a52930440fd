/* loongarch64. Encodings are from volume 1 of the LoongArch Reference Manual. */
#include "arch/backend.h"

#define R(n) PP_REG("r" #n, n, 8 * (n))

/* The kernel keeps a flag of its own in the place of r0, so DWARF's register 0 is not there. */
static const struct pp_reg regs[] = {
	PP_REG("r0", PP_NO_DWARF, 0),
	R(1),
	R(2),
	R(3),
	R(4),
	R(5),
	R(6),
	R(7),
	R(8),
	R(9),
	R(10),
	R(11),
	R(12),
	R(13),
	R(14),
	R(15),
	R(16),
	R(17),
	R(18),
	R(19),
	R(20),
	R(21),
	R(22),
	R(23),
	R(24),
	R(25),
	R(26),
	R(27),
	R(28),
	R(29),
	R(30),
	R(31),
	PP_REG("orig_a0", PP_NO_DWARF, 256),
	PP_REG("csr_era", PP_NO_DWARF, 264),
	PP_REG("csr_badvaddr", PP_NO_DWARF, 272),
	PP_REG("csr_crmd", PP_NO_DWARF, 280),
	PP_REG("csr_prmd", PP_NO_DWARF, 288),
	PP_REG("csr_euen", PP_NO_DWARF, 296),
	PP_REG("csr_ecfg", PP_NO_DWARF, 304),
	PP_REG("csr_estat", PP_NO_DWARF, 312),
};

enum {
	RA = 1,
	A1 = 5,
	FP = 22,
	/* Where an instruction has its registers. */
	RD = 0,
	RJ = 5,
	RK = 10,
};

/* By the top six bits. */
enum {
	OP_BEQZ = 0x10,
	OP_BNEZ,
	OP_FLOAT_BRANCH,
	OP_JIRL,
	OP_B,
	OP_BL,
	OP_BEQ,
	OP_BNE,
	OP_BLT,
	OP_BGE,
	OP_BLTU,
	OP_BGEU,
};

enum {
	NOP = 0x03400000,
	ERTN = 0x06483800,
	BREAK = 0x54, /* the top 17 bits */
	FIRST_PROBE_BREAK = BREAK << 15 | 10,
	LAST_PROBE_BREAK = BREAK << 15 | 13,
	PCALAU12I = 0x0d, /* the top 7 bits */
	PCADDU18I = 0x0f,
};

/* Symbols. */

static void decode_symbol(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			  struct pp_decoded_symbol *out)
{
	(void)file;
	out->is_mapping = pp_is_local_label(raw);
}

/* Instructions. */

static bool read_insn(struct pp_bytes code, uint64_t offset, uint32_t *out)
{
	return pp_code_word(code, offset, 4, false, out);
}

static int64_t immediate_at(uint32_t word, unsigned low, unsigned bits)
{
	return pp_sign_extend(pp_bits(word, low, bits), bits);
}

/* It counts words, and any bits past the first 16 lie at the bottom of the instruction. */
static int64_t branch_distance(uint32_t word, unsigned bits)
{
	return 4 * pp_sign_extend(pp_bits(word, 0, bits - 16) << 16 | pp_bits(word, 10, 16), bits);
}

static bool step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	uint32_t word;

	if (!read_insn(code, 0, &word))
		return false;

	unsigned op = word >> 26;

	*out = (struct pp_step){ .length = 4 };
	if (op == OP_JIRL) {
		out->flow = pp_bits(word, RD, 5)	 ? PP_FLOW_CALL
			    : pp_bits(word, RJ, 5) == RA ? PP_FLOW_RETURN
							 : PP_FLOW_INDIRECT_JUMP;
	} else if (op >= OP_BEQZ && op <= OP_BGEU) {
		unsigned bits = op < OP_B ? 21 : op < OP_BEQ ? 26 : 16;

		out->flow = op == OP_BL ? PP_FLOW_CALL : PP_FLOW_JUMP;
		out->conditional = op != OP_B && op != OP_BL;
		out->target = address + (uint64_t)branch_distance(word, bits);
	} else if (word == ERTN || word >> 15 == BREAK) {
		out->flow = PP_FLOW_RETURN;
		out->conditional = out->is_trap = word != ERTN;
	}
	return true;
}

static enum pp_reservation_role reservation_role(uint32_t word)
{
	if (word >> 26 == 0x08) /* ll, sc */
		return pp_bits(word, 24, 1) ? PP_NEEDS_RESERVATION : PP_RESERVES;
	if (word >> 12 == 0x38578) /* llacq, screl */
		return pp_bits(word, 10, 1) ? PP_NEEDS_RESERVATION : PP_RESERVES;
	return word >> 15 == 0x70ae ? PP_NEEDS_RESERVATION : PP_NO_RESERVATION; /* sc.q */
}

static bool is_atomic_update(uint32_t word)
{
	return word >> 15 >= 0x70c0 && word >> 15 <= 0x70e3;
}

static bool is_atomic(uint32_t word)
{
	return is_atomic_update(word) || reservation_role(word) != PP_NO_RESERVATION;
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	uint32_t word, next;

	if (!read_insn(function, offset, &word))
		return "an invalid instruction";
	if (is_atomic(word))
		return "an atomic instruction";
	if (word >> 26 == OP_FLOAT_BRANCH)
		return "a branch on a floating-point condition";
	if (word >= FIRST_PROBE_BREAK && word <= LAST_PROBE_BREAK)
		return "a breakpoint of its own";
	/* It computes the distance in 32 bits, so the call that follows would go astray. */
	if (word >> 25 == PCADDU18I && pp_bits(word, 19, 6))
		return "a pcaddu18i that reaches backwards, which it simulates wrongly";
	/* A uprobe copies two words, and the kernel judges both. */
	if (kind == PP_UPROBE && read_insn(function, offset + 4, &next)) {
		if (is_atomic(next))
			return "the instruction before an atomic one";
		if (next >> 26 == OP_FLOAT_BRANCH)
			return "the instruction before a branch on a floating-point condition";
	}
	return pp_breaks_reservation(&pp_arch_loongarch64, reservation_role, function, offset);
}

static unsigned traits(struct pp_bytes code)
{
	static const struct pp_trait_encoding table[] = {
		{ 0xffffffff, NOP, PP_TRAIT_NOP },
		{ 0xffff0000, 0x00130000, PP_TRAIT_SELECT }, /* maskeqz, masknez */
		{ 0xfffc0000, 0x0d000000, PP_TRAIT_SELECT }, /* fsel */
		{ 0xf8000000, 0x70000000, PP_TRAIT_VECTOR },
		{ 0x000003e0, 0x00000060, 0 }, /* at the stack pointer */
		{ 0xff400000, 0x2c400000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* vst, xvst */
		{ 0xfff78000, 0x38440000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* vstx, xvstx */
		{ 0xff000000, 0x29000000, PP_TRAIT_STORE },		      /* st */
		{ 0xfd000000, 0x25000000, PP_TRAIT_STORE },		      /* stptr */
		{ 0xfff38000, 0x38100000, PP_TRAIT_STORE },		      /* stx */
		{ 0 },
	};

	return pp_traits_find(table, code, 4, false);
}

static bool branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	static const uint8_t taken[] = {
		[OP_BEQZ] = PP_IS_EQUAL, [OP_BNEZ] = PP_IS_LESS | PP_IS_GREATER,
		[OP_BEQ] = PP_IS_EQUAL,	 [OP_BNE] = PP_IS_LESS | PP_IS_GREATER,
		[OP_BLT] = PP_IS_LESS,	 [OP_BGE] = PP_IS_EQUAL | PP_IS_GREATER,
		[OP_BLTU] = PP_IS_LESS,	 [OP_BGEU] = PP_IS_EQUAL | PP_IS_GREATER,
	};
	uint32_t word;

	if (!read_insn(code, 0, &word))
		return false;

	unsigned op = word >> 26;

	return op < PP_COUNT(taken) && taken[op] &&
	       pp_test_registers(arch, pp_bits(word, RJ, 5), op < OP_BEQ ? 0 : pp_bits(word, RD, 5),
				 op < OP_BLTU, taken[op], out);
}

/* What instructions do with registers. */

/* Register 0 reads as zero. */
static int reg_at(uint32_t word, unsigned low)
{
	return (int)pp_bits(word, low, 5) ?: PP_NO_DWARF;
}

static uint64_t bit_at(uint32_t word, unsigned low)
{
	return pp_reg_bit(reg_at(word, low));
}

/* Those whose top ten bits are zero. */
static bool decode_on_registers(uint32_t word, struct pp_dataflow *out)
{
	int to = reg_at(word, RD), first = reg_at(word, RJ), second = reg_at(word, RK);

	switch (word >> 15) {
	case 0x00: /* from clo.w to ext.w.b */
		return second >= 0x04 && second <= 0x17 &&
		       pp_data_uses(out, pp_reg_bit(to), pp_reg_bit(first));
	case 0x21: /* add.d */
		return pp_data_combines(out, PP_DATA_SUM, to, first, second);
	case 0x2a: /* or, which is also the move */
		if (first == PP_NO_DWARF || second == PP_NO_DWARF)
			return pp_data_moves(out, PP_DATA_COPY, to,
					     first == PP_NO_DWARF ? second : first, 0);
		/* fall through */
	case 0x08 ... 0x20:
	case 0x22 ... 0x29:
	case 0x2b ... 0x4f:
	case 0x58 ... 0x5b:
		return pp_data_combines(out, PP_DATA_OTHER, to, first, second);
	default:
		return false;
	}
}

static bool decode_float(uint32_t word, struct pp_dataflow *out)
{
	switch (word >> 10) {
	case 0x4529 ... 0x452b: /* movgr2fr, movgr2fcsr, movgr2cf */
	case 0x4530:
	case 0x4536:
		return pp_data_uses(out, 0, bit_at(word, RJ));
	case 0x452d ... 0x452f: /* the same, the other way */
	case 0x4532:
	case 0x4537:
		return pp_data_uses(out, bit_at(word, RD), 0);
	default:
		return true;
	}
}

/* Those that reach memory at the sum of two registers. */
static bool decode_indexed(uint32_t word, struct pp_dataflow *out)
{
	int base = reg_at(word, RJ), index = reg_at(word, RK);

	switch (pp_bits(word, 15, 7)) {
	case 0x00:
	case 0x08:
	case 0x10:
	case 0x18: /* ldx */
	case 0x40:
	case 0x48:
	case 0x50:
		return pp_data_combines(out, PP_DATA_LOAD_INDEXED, reg_at(word, RD), base, index);
	case 0x20:
	case 0x28:
	case 0x30:
	case 0x38: /* stx */
		return pp_data_stores(out, bit_at(word, RD) | pp_reg_bit(index), base, 0);
	case 0x60:
	case 0x68:
	case 0x70:
	case 0x78: /* fldx, fstx */
		return pp_data_uses(out, 0, pp_reg_bit(base) | pp_reg_bit(index));
	default:
		return false;
	}
}

static bool decode_branch(uint32_t word, struct pp_dataflow *out)
{
	switch (word >> 26) {
	case OP_BEQZ ... OP_BNEZ:
		return pp_data_uses(out, 0, bit_at(word, RJ));
	case OP_JIRL:
		if (bit_at(word, RD))
			return pp_data_uses(out, bit_at(word, RD), bit_at(word, RJ));
		return pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, reg_at(word, RJ),
				     branch_distance(word, 16));
	case OP_BL:
		return pp_data_uses(out, pp_reg_bit(RA), 0);
	case OP_BEQ ... OP_BGEU:
		return pp_data_uses(out, 0, bit_at(word, RJ) | bit_at(word, RD));
	default:
		return word >> 26 == OP_B || word >> 26 == OP_FLOAT_BRANCH;
	}
}

static bool decode(struct pp_bytes code, struct pp_dataflow *out)
{
	uint32_t word;

	if (!read_insn(code, 0, &word))
		return false;

	int to = reg_at(word, RD), from = reg_at(word, RJ);
	uint64_t rd = pp_reg_bit(to), rj = pp_reg_bit(from);
	int64_t bytes = immediate_at(word, 10, 12), words = 4 * immediate_at(word, 10, 14);

	switch (word >> 22) {
	case 0x00:
		return decode_on_registers(word, out);
	case 0x01: /* shifts, bstrpick.w, and bstrins.w, which keeps the other bits */
		return pp_data_uses(out, rd, (word & 0x208000) == 0x200000 ? rj | rd : rj);
	case 0x02: /* bstrins.d */
		return pp_data_uses(out, rd, rj | rd);
	case 0x04:
		return decode_float(word, out);
	case 0x0b: /* addi.d */
		return pp_data_moves(out, PP_DATA_COPY, to, from, bytes);
	case 0x03: /* the others with a constant */
	case 0x08 ... 0x0a:
	case 0x0c ... 0x0f:
	case 0x40 ... 0x4f:
		return pp_data_uses(out, rd, rj);
	case 0x20 ... 0x37: /* on floats and vectors alone */
		return true;
	case 0x58 ... 0x5f: /* lu32i.d */
		return pp_data_uses(out, rd, rd);
	case 0x50 ... 0x57: /* lu12i.w, and those that add to the program counter */
	case 0x60 ... 0x7f:
		return pp_data_uses(out, rd, 0);
	case 0x90 ... 0x93: /* ldptr */
	case 0x98 ... 0x9b:
		return pp_data_moves(out, PP_DATA_LOAD, to, from, words);
	case 0x94 ... 0x97: /* stptr */
	case 0x9c ... 0x9f:
		out->stored = pp_bits(word, 25, 1) ? 8 : 4;
		return pp_data_stores(out, rd, from, words);
	case 0xa0 ... 0xa3: /* ld */
	case 0xa8 ... 0xaa:
		return pp_data_moves(out, PP_DATA_LOAD, to, from, bytes);
	case 0xa4 ... 0xa7: /* st */
		out->stored = 1 << pp_bits(word, 22, 2);
		return pp_data_stores(out, rd, from, bytes);
	case 0xac:
	case 0xae:
	case 0xb0:
	case 0xb2: /* loads of floats and vectors */
		return pp_data_moves(out, PP_DATA_LOAD, PP_NO_DWARF, from, bytes);
	case 0xad:
	case 0xaf:
	case 0xb1:
	case 0xb3: /* and their stores */
		return pp_data_stores(out, 0, from, bytes);
	case 0xe0:
		return decode_indexed(word, out);
	default:
		return decode_branch(word, out);
	}
}

static uint64_t only_sets(struct pp_bytes code)
{
	struct pp_dataflow data = pp_no_dataflow;
	uint32_t word;

	if (!read_insn(code, 0, &word) || word >> 26 >= OP_BEQZ || !decode(code, &data) ||
	    data.kind == PP_DATA_STORE)
		return 0;
	return data.sets;
}

/* One that keeps no old value names register 0, which no variable is in. */
static uint64_t update_sets(struct pp_bytes code)
{
	uint32_t word;

	return read_insn(code, 0, &word) && is_atomic_update(word)
		       ? pp_reg_bit((int)pp_bits(word, RD, 5))
		       : 0;
}

/* For pcaddi, pcalau12i, pcaddu12i and pcaddu18i. */
static uint64_t relative_address(uint32_t word, uint64_t pc)
{
	static const uint8_t shifts[] = { 2, 12, 12, 18 };

	return (word >> 25 == PCALAU12I ? pc & ~pp_bit_mask(12) : pc) +
	       ((uint64_t)immediate_at(word, 5, 20) << shifts[pp_bits(word, 25, 2)]);
}

static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	uint32_t word;

	if (!read_insn(code, 0, &word))
		return false;
	*out = (struct pp_address_part){ .base = PP_NO_DWARF };
	if (word >> 27 == 3)
		out->amount = relative_address(word, pc);
	else if ((word & 0xffc003e0) == 0x02800000) /* addi.w to register 0 */
		out->amount = (uint64_t)immediate_at(word, 10, 12);
	else if ((word & 0xffc003e0) == 0x03800000) /* ori with it */
		out->amount = pp_bits(word, 10, 12);
	else
		return false;
	return true;
}

static const struct pp_linkage linkage = {
	.decode = decode,
	.address_part = address_part,
	.link = RA,
	.link_carriers = 1 << RA,
	.frame_pointers = 1 << FP,
	.second_result = A1,
	.go = { (const uint8_t[]){ 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19 }, 16,
		16, .is_recent = true, .stack_offset = 8, .goroutine = 22 },
};

/* The calling convention. */

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t a0_to_a7[] = { 4, 5, 6, 7, 8, 9, 10, 11 };
	unsigned float_abi = call->e_flags & EF_LARCH_ABI_MODIFIER_MASK;
	bool has_floats = float_abi == EF_LARCH_ABI_DOUBLE_FLOAT;

	/* Kernels have no floats, and BTF comes without a header that says so. */
	if (has_floats || float_abi == EF_LARCH_ABI_SOFT_FLOAT || call->kind == PP_KPROBE)
		pp_slots_assign_by_pairs(arch, a0_to_a7, has_floats, call, params, result);
}

/* USDT operands. */

/* gcc writes numbers, and LLVM the names of the calling convention. */
static bool take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out)
{
	static const char *const names[] = { "$zero", "$ra", "$tp", "$sp", "$a0", "$a1", "$a2",
					     "$a3",   "$a4", "$a5", "$a6", "$a7", "$t0", "$t1",
					     "$t2",   "$t3", "$t4", "$t5", "$t6", "$t7", "$t8",
					     "$r21",  "$fp", "$s0", "$s1", "$s2", "$s3", "$s4",
					     "$s5",   "$s6", "$s7", "$s8" };
	unsigned number = 0;

	if (!pp_take_numbered(text, "$r", PP_COUNT(names), &number))
		while (!pp_take_word(text, names[number]))
			if (++number == PP_COUNT(names))
				return false;
	*out = pp_reg_by_dwarf(arch, number);
	return true;
}

/* REGISTER, NUMBER, or memory without brackets: BASE,OFFSET, BASE,INDEX or BASE,%pc_lo12(SYMBOL) */
static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood = true;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (!take_register(&at, arch, &out->base)) {
		if (pp_take(&at, "$f") || pp_take(&at, "$vr") || pp_take(&at, "$xr"))
			return pp_sdt_fail_float(text, err);
		understood = pp_take_number(&at, &out->displacement);
	} else if (pp_take(&at, ",")) {
		out->in_memory = true;
		if (pp_take(&at, "%le_lo12"))
			return pp_sdt_fail_thread_local(text, err);
		if (pp_take(&at, "%pc_lo12(")) {
			/* The base holds the symbol's page. */
			out->base = NULL;
			understood = pp_take_sum(&at, out) && pp_take(&at, ")");
		} else {
			understood = take_register(&at, arch, &out->index) ||
				     pp_take_number(&at, &out->displacement);
		}
	}
	return pp_sdt_finish(understood, text, at, err);
}

/* Later than the <elf.h> of glibc 2.36. */
#ifndef R_LARCH_ADD6
#define R_LARCH_32_PCREL 99
#define R_LARCH_ADD6 105
#define R_LARCH_SUB6 106
#define R_LARCH_ADD_ULEB128 107
#define R_LARCH_SUB_ULEB128 108
#define R_LARCH_64_PCREL 109
#endif

/* Linker relaxation may shorten code, so even distances within a function are relocations. */
static const struct pp_relocation relocations[] = {
	{ R_LARCH_64, PP_RELOCATION_SET, 64 },
	{ R_LARCH_32, PP_RELOCATION_SET, 32 },
	{ R_LARCH_64_PCREL, PP_RELOCATION_RELATIVE, 64 },
	{ R_LARCH_32_PCREL, PP_RELOCATION_RELATIVE, 32 },
	{ R_LARCH_ADD6, PP_RELOCATION_ADD, 6 },
	{ R_LARCH_ADD8, PP_RELOCATION_ADD, 8 },
	{ R_LARCH_ADD16, PP_RELOCATION_ADD, 16 },
	{ R_LARCH_ADD24, PP_RELOCATION_ADD, 24 },
	{ R_LARCH_ADD32, PP_RELOCATION_ADD, 32 },
	{ R_LARCH_ADD64, PP_RELOCATION_ADD, 64 },
	{ R_LARCH_ADD_ULEB128, PP_RELOCATION_ADD, PP_RELOCATION_ULEB128 },
	{ R_LARCH_SUB6, PP_RELOCATION_SUBTRACT, 6 },
	{ R_LARCH_SUB8, PP_RELOCATION_SUBTRACT, 8 },
	{ R_LARCH_SUB16, PP_RELOCATION_SUBTRACT, 16 },
	{ R_LARCH_SUB24, PP_RELOCATION_SUBTRACT, 24 },
	{ R_LARCH_SUB32, PP_RELOCATION_SUBTRACT, 32 },
	{ R_LARCH_SUB64, PP_RELOCATION_SUBTRACT, 64 },
	{ R_LARCH_SUB_ULEB128, PP_RELOCATION_SUBTRACT, PP_RELOCATION_ULEB128 },
	{ 0 },
};

/* Disassembly. */

/* The last operand, in decimal. Before 2.41, binutils adds its bits: "-20(0x3ffec)". */
static bool read_distance(const char *operands, uint64_t *out)
{
	const char *comma = strrchr(operands, ','), *at = comma ? comma + 1 : operands;
	int64_t distance;

	if (!pp_take_number(&at, &distance))
		return false;
	*out = (uint64_t)distance;
	return true;
}

static const struct pp_mnemonic mnemonics[] = {
	PP_MNEMONIC("bl", NULL, CALL, .read_target = read_distance),
	PP_MNEMONIC("b%", NULL, JUMP, .read_target = read_distance),
	PP_MNEMONIC("ret", NULL, RETURN),
	PP_MNEMONIC("ertn", NULL, RETURN),
	PP_MNEMONIC("jr", "$ra", RETURN),
	PP_MNEMONIC("jirl", "$zero,$ra,0", RETURN),
	PP_MNEMONIC("jr", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("jirl", "$zero,*", INDIRECT_JUMP),
	PP_MNEMONIC("jirl", NULL, CALL),
	{ 0 },
};

/* pcaddi, pcalau12i, pcaddu12i or pcaddu18i; an optional ld.d or addi.d; and jirl. */
static bool read_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	struct pp_tracked r[32] = { 0 };
	uint32_t word;

	for (uint64_t at = 0; read_insn(query->code, at, &word); at += 4) {
		struct pp_tracked *to = &r[pp_bits(word, RD, 5)], from = r[pp_bits(word, RJ, 5)];
		uint64_t pc = query->address + at;

		if (word >> 27 == 3)
			*to = pp_tracked_value(relative_address(word, pc));
		else if (word >> 22 == 0xa3)
			*to = pp_tracked_load(from, immediate_at(word, 10, 12));
		else if (word >> 22 == 0x0b)
			*to = pp_tracked_add(from, immediate_at(word, 10, 12));
		else
			return word >> 26 == OP_JIRL &&
			       pp_tracked_branch(pp_tracked_add(from, branch_distance(word, 16)),
						 at + 4, out);
	}
	return false;
}

static const struct pp_syntax syntax = {
	.triple = "loongarch64-linux-gnu",
	.objdump_advice = "; where those lack it, as on Debian 12, llvm-objdump-19 reads it",
	.mnemonics = mnemonics,
	.conditions = PP_LIST("eq", "ne", "lt", "ge", "gt", "le", "ltu", "geu", "gtu", "leu", "eqz",
			      "nez", "lez", "gez", "ltz", "gtz", "ceqz", "cnez"),
	.comment = "#",
	.targets_are_distances = true,
	.offset_table_reads = PP_LIST("add.d *"),
	.address_table_reads = PP_LIST("ldx.d *", "ld.d *,0", "ldptr.d *,0"),
	.read_far_branch = read_far_branch,
};

/*
 * libdw knows LoongArch from 0.189 on. RISC-V has the same link register, and also saves r22, the
 * frame pointer. A signal frame has the program counter before the registers.
 */
static const struct pp_unwinding unwinding = {
	.link = "r1",
	.link_column = RA,
	.kernel_unwinder = PP_READS_PROLOGUE,
	.stand_in_machine = EM_RISCV,
	.signal_returns = { { "__vdso_rt_sigreturn",
			      .registers = PP_SIGINFO_SIZE + PP_GENERIC_MCONTEXT + 8,
			      .pc = PP_SIGINFO_SIZE + PP_GENERIC_MCONTEXT } },
};

const struct pp_arch pp_arch_loongarch64 = {
	.name = "loongarch64",
	.spellings = PP_LIST("loong64", "loongarch"),
	.uname = "loongarch64",
	.c = { .kernel_name = "loongarch",
	       .triple = "loongarch64-linux-gnu",
	       .macros = "__loongarch__ __loongarch64 __loongarch_lp64 __loongarch_grlen=64 "
			 "__loongarch_frlen=64 __loongarch_hard_float __loongarch_double_float" },
	.machine = EM_LOONGARCH,
	.word_size = 8,
	.has_signed_char = true,
	.regs = regs,
	.reg_count = PP_COUNT(regs),
	.sp = "r3",
	.pc = "csr_era",
	.result = "r4",
	.go_closure = "r29",
	.forbids_irqentry_text = true,
	.judged_bytes_after = 4,
	/* Of ftrace's two words, the first only saves the link, and the second is the call. */
	.entry_styles = &(const struct pp_entry_style){ .reserved = { .offset = 4, .size = 4 } },
	.has_numbered_arguments = true,
	.numbers_stack_arguments = true,
	.syntax = &syntax,
	.linkage = &linkage,
	.unwinding = &unwinding,
	.threads = { .reg = "r2",
		     .vector_at = -16,
		     .offset_relocation = R_LARCH_TLS_TPREL64,
		     .module_relocation = R_LARCH_TLS_DTPMOD64 },
	.decode_symbol = decode_symbol,
	.relocations = relocations,
	.step = step,
	.traits = traits,
	.branch_test = branch_test,
	.only_sets = only_sets,
	.update_sets = update_sets,
	.unprobeable = unprobeable,
	.assign_slots = assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
