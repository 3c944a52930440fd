/* riscv64. */
#include "arch/backend.h"

#define X(n, name) PP_REG(name, n, 8 * (n))

static const struct pp_reg regs[] = {
	X(1, "ra"),
	X(2, "sp"),
	X(3, "gp"),
	X(4, "tp"),
	X(5, "t0"),
	X(6, "t1"),
	X(7, "t2"),
	X(8, "s0"),
	X(9, "s1"),
	X(10, "a0"),
	X(11, "a1"),
	X(12, "a2"),
	X(13, "a3"),
	X(14, "a4"),
	X(15, "a5"),
	X(16, "a6"),
	X(17, "a7"),
	X(18, "s2"),
	X(19, "s3"),
	X(20, "s4"),
	X(21, "s5"),
	X(22, "s6"),
	X(23, "s7"),
	X(24, "s8"),
	X(25, "s9"),
	X(26, "s10"),
	X(27, "s11"),
	X(28, "t3"),
	X(29, "t4"),
	X(30, "t5"),
	X(31, "t6"),
	PP_REG("epc", PP_NO_DWARF, 0),
	PP_REG("status", PP_NO_DWARF, 256),
	PP_REG("badaddr", PP_NO_DWARF, 264),
	PP_REG("cause", PP_NO_DWARF, 272),
	PP_REG("orig_a0", PP_NO_DWARF, 280),
};

enum {
	RA = 1,
	FTRACE_SITE_SIZE = 8,
	OP_FENCE = 0x0f,
	OP_AUIPC = 0x17,
	OP_BRANCH = 0x63,
	OP_JALR = 0x67,
	OP_JAL = 0x6f,
	OP_SYSTEM = 0x73,
	EBREAK = 0x00100073,
	SRET = 0x10200073,
	C_EBREAK = 0x9002,
};

/* Symbols. */

static void decode_symbol(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			  struct pp_decoded_symbol *out)
{
	(void)file;
	out->is_mapping = pp_is_mapping_symbol(raw->name, "xd") ||
			  pp_starts_with(raw->name, "$xrv") || pp_is_local_label(raw);
}

static bool starts_with_ftrace_site(struct pp_bytes code)
{
	static const uint8_t compressed_nops[FTRACE_SITE_SIZE] = { 1, 0, 1, 0, 1, 0, 1, 0 };
	static const uint8_t nops[FTRACE_SITE_SIZE] = { 0x13, 0, 0, 0, 0x13, 0, 0, 0 };

	return code.size > FTRACE_SITE_SIZE &&
	       (memcmp(code.data, compressed_nops, FTRACE_SITE_SIZE) == 0 ||
		memcmp(code.data, nops, FTRACE_SITE_SIZE) == 0);
}

/*
 * At boot the ftrace site becomes two instructions. Kernels that later patch only the second, the
 * call, allow a kprobe on the first. The others allow none on either, yet accept a return probe
 * only at offset 0.
 */
static const struct pp_entry_style entry_styles[] = {
	{ .symbol = "ftrace_call_adjust",
	  .shown_by_prefix = true,
	  .padding = FTRACE_SITE_SIZE,
	  .reserved = { .offset = 2, .size = FTRACE_SITE_SIZE - 2 } },
	{ .reserved.size = FTRACE_SITE_SIZE },
};

static int entry_offset(const struct pp_entry_query *query, uint64_t *out, struct pp_error *err)
{
	bool is_reserved = query->kind == PP_KPROBE &&
			   !(query->style && query->style->reserved.offset) &&
			   (!query->code.size || starts_with_ftrace_site(query->code));

	if (is_reserved && query->is_return)
		return pp_fail(err, PP_NOT_ENTRY,
			       "a return probe must be at offset 0, which this riscv64 kernel "
			       "reserves for ftrace; probe the function's last line instead");
	*out = is_reserved ? FTRACE_SITE_SIZE : 0;
	return 0;
}

/* Instructions. */

/* Gives the length, or 0. */
static unsigned read_insn(struct pp_bytes code, uint64_t offset, uint32_t *out)
{
	if (!pp_code_word(code, offset, 2, false, out))
		return 0;
	if ((*out & 3) != 3)
		return 2;
	return pp_code_word(code, offset, 4, false, out) ? 4 : 0;
}

/* `order` says which bit of the immediate each instruction bit holds, from bit `top` down. */
static uint64_t unscramble(uint32_t word, unsigned top, const int8_t *order, size_t count)
{
	uint64_t value = 0;

	for (size_t i = 0; i < count; i++)
		if (order[i] >= 0)
			value |= (uint64_t)pp_bits(word, top - i, 1) << order[i];
	return (uint64_t)pp_sign_extend(value, order[0] + 1);
}

static enum pp_flow register_flow(unsigned link, unsigned base)
{
	return link ? PP_FLOW_CALL : base == RA ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP;
}

static void step_compressed(uint32_t word, uint64_t address, struct pp_step *out)
{
	static const int8_t jump[] = { 11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5 };
	static const int8_t branch[] = { 8, 4, 3, -1, -1, -1, 7, 6, 2, 1, 5 };

	if ((word & 0xe003) == 0xa001) { /* c.j */
		out->flow = PP_FLOW_JUMP;
		out->target = address + unscramble(word, 12, jump, PP_COUNT(jump));
	} else if ((word & 0xc003) == 0xc001) { /* c.beqz, c.bnez */
		out->flow = PP_FLOW_JUMP;
		out->conditional = true;
		out->target = address + unscramble(word, 12, branch, PP_COUNT(branch));
	} else if ((word & 0xe07f) == 0x8002 && pp_bits(word, 7, 5)) { /* c.jr, c.jalr */
		out->flow = register_flow(pp_bits(word, 12, 1), pp_bits(word, 7, 5));
	}
}

static void step_full(uint32_t word, uint64_t address, struct pp_step *out)
{
	unsigned link = pp_bits(word, 7, 5);

	if ((word & 0x7f) == OP_JAL) {
		uint32_t distance = pp_bits(word, 31, 1) << 20 | pp_bits(word, 12, 8) << 12 |
				    pp_bits(word, 20, 1) << 11 | pp_bits(word, 21, 10) << 1;

		out->flow = link ? PP_FLOW_CALL : PP_FLOW_JUMP;
		out->target = address + (uint64_t)pp_sign_extend(distance, 21);
	} else if ((word & 0x7f) == OP_BRANCH) {
		uint32_t distance = pp_bits(word, 31, 1) << 12 | pp_bits(word, 7, 1) << 11 |
				    pp_bits(word, 25, 6) << 5 | pp_bits(word, 8, 4) << 1;

		out->flow = PP_FLOW_JUMP;
		out->conditional = true;
		out->target = address + (uint64_t)pp_sign_extend(distance, 13);
	} else if ((word & 0x7f) == OP_JALR) {
		out->flow = register_flow(link, pp_bits(word, 15, 5));
	} else if (word == SRET) {
		out->flow = PP_FLOW_RETURN;
	}
}

static bool step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	uint32_t word;
	unsigned length = read_insn(code, 0, &word);

	if (!length)
		return false;
	*out = (struct pp_step){ .length = (uint8_t)length };
	if (word == EBREAK || word == C_EBREAK) {
		out->flow = PP_FLOW_RETURN;
		out->conditional = out->is_trap = true;
	} else if (length == 2) {
		step_compressed(word, address, out);
	} else {
		step_full(word, address, out);
	}
	return true;
}

static enum pp_reservation_role reservation_role(uint32_t word)
{
	if ((word & 0xf000607f) != 0x1000202f)
		return PP_NO_RESERVATION;
	return pp_bits(word, 27, 1) ? PP_NEEDS_RESERVATION : PP_RESERVES;
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	uint32_t word;

	if (!read_insn(function, offset, &word))
		return "an invalid instruction";
	if (kind == PP_KPROBE && offset && offset < FTRACE_SITE_SIZE &&
	    starts_with_ftrace_site(function))
		return "the inside of a function's ftrace site";
	if (word == C_EBREAK || (word & 0x7f) == OP_SYSTEM)
		return "a system instruction";
	if ((word & 0x7f) == OP_FENCE)
		return "a fence";
	return pp_breaks_reservation(&pp_arch_riscv64, reservation_role, function, offset);
}

static unsigned traits(struct pp_bytes code)
{
	static const struct pp_trait_encoding compressed[] = {
		{ 0xffff, 0x0001, PP_TRAIT_NOP },
		{ 0xc003, 0xc000, PP_TRAIT_STORE },
		{ 0 },
	};
	static const struct pp_trait_encoding full[] = {
		{ 0xffffffff, 0x00000013, PP_TRAIT_NOP },
		{ 0xfe00507f, 0x0e005033, PP_TRAIT_SELECT }, /* czero */
		{ 0x0000007f, 0x00000057, PP_TRAIT_VECTOR },
		{ 0x000f807f, 0x00010023, 0 }, /* at the stack pointer */
		{ 0x0000007f, 0x00000023, PP_TRAIT_STORE },
		{ 0 },
	};

	return code.size == 2 ? pp_traits_find(compressed, code, 2, false)
			      : pp_traits_find(full, code, 4, false);
}

static bool branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	unsigned left, right = 0, function;
	uint32_t word;

	if (!pp_code_word(code, 0, code.size == 2 ? 2 : 4, false, &word))
		return false;
	if (code.size == 2 && (word & 0xc003) == 0xc001) { /* c.beqz, c.bnez */
		left = 8 + pp_bits(word, 7, 3);
		function = pp_bits(word, 13, 1);
	} else if ((word & 0x7f) == 0x63) {
		left = pp_bits(word, 15, 5);
		right = pp_bits(word, 20, 5);
		function = pp_bits(word, 12, 3);
	} else {
		return false;
	}

	return pp_test_registers(arch, left, right, !(function & 2),
				 (function & 4 ? PP_IS_LESS : PP_IS_EQUAL) ^ (function & 1 ? 7 : 0),
				 out);
}

/* The calling convention. */

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t a0_to_a7[] = { 10, 11, 12, 13, 14, 15, 16, 17 };
	unsigned float_abi = call->e_flags & EF_RISCV_FLOAT_ABI;
	bool has_floats = float_abi == EF_RISCV_FLOAT_ABI_DOUBLE;

	if (has_floats || float_abi == EF_RISCV_FLOAT_ABI_SOFT)
		pp_slots_assign_by_pairs(arch, a0_to_a7, has_floats, call, params, result);
}

/* USDT operands. */

static bool take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out)
{
	unsigned number;

	if (pp_take_word(text, "zero"))
		number = 0;
	else if (pp_take_word(text, "fp"))
		number = 8;
	else if (!pp_take_numbered(text, "x", 32, &number))
		return pp_take_register(text, arch, out);
	*out = pp_reg_by_dwarf(arch, number);
	return true;
}

/* REGISTER, NUMBER, OFFSET(BASE) or %lo(SYMBOL)(BASE) */
static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood = true;
	unsigned number;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (pp_take(&at, "%tprel"))
		return pp_sdt_fail_thread_local(text, err);
	if (pp_take(&at, "%pcrel_lo("))
		return pp_fail(err, PP_UNSUPPORTED,
			       "the operand '%s' needs a relocation that the linked file has lost",
			       text);
	if (pp_take_numbered(&at, "fa", 8, &number) || pp_take_numbered(&at, "fs", 12, &number) ||
	    pp_take_numbered(&at, "ft", 12, &number))
		return pp_sdt_fail_float(text, err);
	if (!take_register(&at, arch, &out->base)) {
		understood = pp_take(&at, "%lo(") ? pp_take_sum(&at, out) && pp_take(&at, ")")
						  : pp_take_number(&at, &out->displacement);
		out->in_memory = pp_take(&at, "(");
		if (out->in_memory)
			understood = understood && take_register(&at, arch, &out->base) &&
				     pp_take(&at, ")");
		/* The linker may have deleted the instruction that loads the upper part. */
		if (out->symbol)
			out->base = NULL;
	}
	return pp_sdt_finish(understood, text, at, err);
}

#ifndef R_RISCV_SET_ULEB128
#define R_RISCV_SET_ULEB128 60
#define R_RISCV_SUB_ULEB128 61
#endif

/* Linker relaxation may shorten code, so even distances within a function are relocations. */
static const struct pp_relocation relocations[] = {
	{ R_RISCV_64, PP_RELOCATION_SET, 64 },
	{ R_RISCV_32, PP_RELOCATION_SET, 32 },
	{ R_RISCV_32_PCREL, PP_RELOCATION_RELATIVE, 32 },
	{ R_RISCV_SET6, PP_RELOCATION_SET, 6 },
	{ R_RISCV_SET8, PP_RELOCATION_SET, 8 },
	{ R_RISCV_SET16, PP_RELOCATION_SET, 16 },
	{ R_RISCV_SET32, PP_RELOCATION_SET, 32 },
	{ R_RISCV_ADD8, PP_RELOCATION_ADD, 8 },
	{ R_RISCV_ADD16, PP_RELOCATION_ADD, 16 },
	{ R_RISCV_ADD32, PP_RELOCATION_ADD, 32 },
	{ R_RISCV_ADD64, PP_RELOCATION_ADD, 64 },
	{ R_RISCV_SUB6, PP_RELOCATION_SUBTRACT, 6 },
	{ R_RISCV_SUB8, PP_RELOCATION_SUBTRACT, 8 },
	{ R_RISCV_SUB16, PP_RELOCATION_SUBTRACT, 16 },
	{ R_RISCV_SUB32, PP_RELOCATION_SUBTRACT, 32 },
	{ R_RISCV_SUB64, PP_RELOCATION_SUBTRACT, 64 },
	{ R_RISCV_SET_ULEB128, PP_RELOCATION_SET, PP_RELOCATION_ULEB128 },
	{ R_RISCV_SUB_ULEB128, PP_RELOCATION_SUBTRACT, PP_RELOCATION_ULEB128 },
	{ 0 },
};

/* Disassembly. */

static const struct pp_mnemonic mnemonics[] = {
	PP_MNEMONIC("jal", "zero,*", JUMP, .read_target = pp_last_operand),
	PP_DIRECT("jal", CALL),
	PP_DIRECT("j", JUMP),
	PP_MNEMONIC("ret", NULL, RETURN),
	PP_MNEMONIC("sret", NULL, RETURN),
	PP_MNEMONIC("jr", "ra", RETURN),
	PP_MNEMONIC("jalr", "zero,0(ra)", RETURN),
	PP_MNEMONIC("jr", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("jalr", "zero,*", INDIRECT_JUMP),
	PP_MNEMONIC("jalr", NULL, CALL),
	PP_DIRECT("b%", JUMP),
	{ 0 },
};

/* auipc, an optional ld, and jalr. */
static bool read_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	struct pp_tracked x[32] = { 0 };
	unsigned length;
	uint32_t word;

	for (uint64_t at = 0; (length = read_insn(query->code, at, &word)); at += length) {
		struct pp_tracked *to = &x[pp_bits(word, 7, 5)], from = x[pp_bits(word, 15, 5)];
		int64_t immediate = pp_sign_extend(word >> 20, 12);

		if ((word & 0x7f) == OP_AUIPC)
			*to = pp_tracked_add(pp_tracked_value(query->address + at),
					     pp_sign_extend(word & 0xfffff000, 32));
		else if ((word & 0x707f) == 0x3003) /* ld */
			*to = pp_tracked_load(from, immediate);
		else if ((word & 0x707f) == OP_JALR)
			return pp_tracked_branch(pp_tracked_add(from, immediate), at + 4, out);
		else if ((word & 0xe07f) == 0x8002) /* c.jr, c.jalr */
			return pp_tracked_branch(*to, at + 2, out);
		else
			break;
	}
	return false;
}

static const struct pp_syntax syntax = {
	.triple = "riscv64-linux-gnu",
	.mnemonics = mnemonics,
	.conditions = PP_LIST("eq", "ne", "lt", "ge", "gt", "le", "ltu", "geu", "gtu", "leu", "eqz",
			      "nez", "lez", "gez", "ltz", "gtz"),
	.comment = "#",
	.offset_table_reads = PP_LIST("add *", "lw *", "lwu *"),
	.address_table_reads = PP_LIST("ld *,0(*"),
	.read_far_branch = read_far_branch,
};

static const struct pp_unwinding unwinding = {
	.link = "ra",
	.link_column = RA,
	.signal_returns = { { "__vdso_rt_sigreturn",
			      .registers = PP_SIGINFO_SIZE + PP_GENERIC_MCONTEXT } },
};

const struct pp_arch pp_arch_riscv64 = {
	.name = "riscv64",
	.spellings = PP_LIST("riscv", "riscv64gc", "rv64"),
	.uname = "riscv64",
	.c = { .kernel_name = "riscv",
	       .triple = "riscv64-linux-gnu",
	       .macros = "__riscv __riscv_xlen=64 __riscv_flen=64 __riscv_float_abi_double" },
	.machine = EM_RISCV,
	.word_size = 8,
	.regs = regs,
	.reg_count = PP_COUNT(regs),
	.sp = "sp",
	.pc = "epc",
	.result = "a0",
	.go_closure = "s10",
	.forbids_irqentry_text = true,
	.may_have_ftrace_prefix = true,
	.entry_styles = entry_styles,
	.syntax = &syntax,
	.linkage = &pp_riscv64_linkage,
	.unwinding = &unwinding,
	.threads = { .reg = "tp",
		     .vector_at = -16,
		     .vector_bias = 0x800,
		     .offset_relocation = R_RISCV_TLS_TPREL64,
		     .module_relocation = R_RISCV_TLS_DTPMOD64 },
	.decode_symbol = decode_symbol,
	.entry_offset = entry_offset,
	.relocations = relocations,
	.step = step,
	.traits = traits,
	.branch_test = branch_test,
	.unprobeable = unprobeable,
	.assign_slots = assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
