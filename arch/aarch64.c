/* aarch64, little-endian. */
#include "arch/aarch64_switch.h"
#include "arch/backend.h"

#define X(n) PP_REG("x" #n, n, 8 * (n))

static const struct pp_reg regs[] = {
	X(0),
	X(1),
	X(2),
	X(3),
	X(4),
	X(5),
	X(6),
	X(7),
	X(8),
	X(9),
	X(10),
	X(11),
	X(12),
	X(13),
	X(14),
	X(15),
	X(16),
	X(17),
	X(18),
	X(19),
	X(20),
	X(21),
	X(22),
	X(23),
	X(24),
	X(25),
	X(26),
	X(27),
	X(28),
	X(29),
	PP_REG("x30", 30, 240, .alias = "lr"),
	PP_REG("sp", 31, 248),
	PP_REG("pc", 32, 256),
	PP_REG("pstate", PP_NO_DWARF, 264),
};

static void decode_symbol(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			  struct pp_decoded_symbol *out)
{
	(void)file;
	out->is_mapping = pp_is_mapping_symbol(raw->name, "xd");
}

/* Instructions. */

static uint64_t branch_target(uint64_t address, uint32_t word, unsigned low, unsigned count)
{
	return address + (uint64_t)pp_sign_extend(word >> low, count) * 4;
}

static unsigned landing_pad(struct pp_bytes function)
{
	uint32_t word;

	return pp_code_word(function, 0, 4, false, &word) && (word & 0xffffff3f) == 0xd503241f ? 4
											       : 0;
}

static bool step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;
	*out = (struct pp_step){ .length = 4 };
	if ((word & 0x7c000000) == 0x14000000) { /* b, bl */
		out->flow = word >> 31 ? PP_FLOW_CALL : PP_FLOW_JUMP;
		out->target = branch_target(address, word, 0, 26);
	} else if ((word & 0xff000000) == 0x54000000) { /* b.cond; 14 and 15 are "always" */
		out->flow = PP_FLOW_JUMP;
		out->conditional = pp_bits(word, 0, 4) < 14;
		out->target = branch_target(address, word, 5, 19);
	} else if ((word & 0x7c000000) == 0x34000000) { /* cbz, cbnz, tbz, tbnz */
		out->flow = PP_FLOW_JUMP;
		out->conditional = true;
		out->target = branch_target(address, word, 5, pp_bits(word, 25, 1) ? 14 : 19);
	} else if ((word & 0x7e000000) == 0x74000000) { /* cbCC, cbbCC, cbhCC */
		out->flow = PP_FLOW_JUMP;
		out->conditional = true;
		out->target = branch_target(address, word, 5, 9);
	} else if ((word & 0xfe1f0000) == 0xd61f0000) { /* br, blr, ret, eret, signed or not */
		unsigned operation = pp_bits(word, 21, 3);

		out->flow = operation == 0   ? PP_FLOW_INDIRECT_JUMP
			    : operation == 1 ? PP_FLOW_CALL
					     : PP_FLOW_RETURN;
	} else if ((word & 0xffe0001f) == 0xd4200000) { /* brk */
		out->flow = PP_FLOW_RETURN;
		out->conditional = out->is_trap = true;
	}
	return true;
}

static const struct pp_encoding refused[] = {
	{ 0xff000000, 0xd4000000, "an exception-generating instruction" },
	{ 0xfff8f01f, 0xd500401f, "a write to a system register" },
	{ 0xfff00000, 0xd5100000, "a write to a system register" },
	{ 0xffffffe0, 0xd53b4220, "a read of the interrupt mask" },
	{ 0xffffffff, 0xd503201f, NULL }, /* nop */
	{ 0xffffffff, 0xd50320ff, NULL }, /* xpaclri */
	{ 0xffffffbf, 0xd503211f, NULL }, /* pacia1716, pacib1716 */
	{ 0xffffff9f, 0xd503231f, NULL }, /* paciaz, paciasp, pacibz, pacibsp */
	{ 0xffffff3f, 0xd503241f, NULL }, /* bti */
	{ 0xfffff01f, 0xd503201f, "a hint instruction that it cannot step" },
	{ 0xffffffff, 0xd69f03e0, "an exception return" },
	/* Kernels that cannot decode these two step them out of line, to a wrong target. */
	{ 0xff000010, 0x54000010, "a conditional branch with a consistency hint" },
	{ 0x7e000000, 0x74000000, "a branch that compares two values" },
	{ 0xfe1ff800, 0xd61f0800, "an authenticated branch" },
	{ 0x3f800000, 0x08000000, "an exclusive load or store" },
	{ 0x3b200c00, 0x19000400, "a memory copy or set instruction" },
	{ 0xff000000, 0xd8000000, "a PC-relative prefetch" },
	{ 0x3f000000, 0x1c000000, "a PC-relative vector load" },
	{ 0 },
};

/* The kernel's own test, which also takes a load-acquire for the start of an atomic sequence. */
static bool follows_exclusive_load(struct pp_bytes function, uint64_t offset)
{
	uint32_t word;

	for (uint64_t back = 4; back <= offset && back <= 128; back += 4)
		if (pp_code_word(function, offset - back, 4, false, &word) &&
		    (word & 0x3f000000) == 0x08000000)
			return pp_bits(word, 22, 1);
	return false;
}

static enum pp_reservation_role reservation_role(uint32_t word)
{
	if ((word & 0x3f800000) != 0x08000000)
		return PP_NO_RESERVATION;
	return pp_bits(word, 22, 1) ? PP_RESERVES : PP_NEEDS_RESERVATION;
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	const char *what;
	uint32_t word;

	if (!pp_code_word(function, offset, 4, false, &word))
		return "an invalid instruction";
	what = pp_encoding_find(refused, word);
	if (what)
		return what;
	if (kind == PP_KPROBE)
		return follows_exclusive_load(function, offset)
			       ? "an instruction soon after an exclusive or acquiring load"
			       : NULL;
	if ((word & 0x3b000000) == 0x18000000)
		return "a PC-relative load";
	return pp_breaks_reservation(&pp_arch_aarch64, reservation_role, function, offset);
}

static unsigned traits(struct pp_bytes code)
{
	static const struct pp_trait_encoding table[] = {
		{ 0xffffffff, 0xd503201f, PP_TRAIT_NOP },
		{ 0x1fe00800, 0x1a800000, PP_TRAIT_SELECT }, /* csel, csinc, csinv, csneg */
		{ 0x1fe00000, 0x1a400000, PP_TRAIT_SELECT }, /* ccmp, ccmn */
		{ 0x9e000000, 0x0e000000, PP_TRAIT_VECTOR }, /* Advanced SIMD */
		{ 0x1e000000, 0x04000000, PP_TRAIT_VECTOR }, /* SVE */
		{ 0x0a0003e0, 0x080003e0, 0 },		     /* at the stack pointer */
		{ 0x3ec00000, 0x3c800000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* str q */
		{ 0xfe400000, 0xac000000, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* stp q */
		{ 0x3ac00000, 0x38000000, PP_TRAIT_STORE },
		{ 0x3a400000, 0x28000000, PP_TRAIT_STORE }, /* stp */
		{ 0 },
	};

	return pp_traits_find(table, code, 4, false);
}

static bool branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	const uint32_t overflow = PP_BIT_0, carry = PP_BIT_1, zero = PP_BIT_2, negative = PP_BIT_3;
	const uint32_t at_least = ~(negative ^ overflow);
	const uint32_t holds[] = { zero,	  carry,    negative,	     overflow,
				   carry & ~zero, at_least, at_least & ~zero };
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;

	const struct pp_reg *reg =
		pp_bits(word, 0, 5) < 31 ? pp_reg_by_dwarf(arch, pp_bits(word, 0, 5)) : NULL;
	unsigned condition = pp_bits(word, 0, 4);

	if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
		return pp_test_bit(reg, pp_bits(word, 31, 1) << 5 | pp_bits(word, 19, 5),
				   pp_bits(word, 24, 1), out);
	if ((word & 0x7e000000) == 0x34000000) { /* cbz, cbnz */
		*out = (struct pp_branch_test){ reg, .width = word >> 31 ? 64 : 32,
						.taken = pp_bits(word, 24, 1) ? PP_IS_GREATER
									      : PP_IS_EQUAL };
		return reg;
	}
	if ((word & 0xff000010) != 0x54000000 || condition / 2 == PP_COUNT(holds))
		return false;
	*out = (struct pp_branch_test){ pp_reg_by_name(arch, "pstate"),
					{ 28, 29, 30, 31 },
					4,
					.taken = holds[condition / 2] ^ -(condition & 1) };
	return true;
}

/* The calling convention, AAPCS64. */

static bool place(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
		  struct pp_abi_slot *slot)
{
	if (type->class == PP_ABI_FLOAT) {
		if (pp_slot_take_float(cursor, slot))
			return true;
	} else if (type->size > 16) {
		pp_slot_take_reference(cursor, slot);
		return true;
	} else {
		if (type->alignment == 16)
			cursor->next_reg += cursor->next_reg & 1;
		if (pp_slot_take_registers(cursor, type->size, slot))
			return true;
		cursor->next_reg = cursor->reg_count;
	}
	pp_slot_take_stack(cursor, type->size, type->alignment, slot);
	return true;
}

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t x0_to_x7[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
	struct pp_slot_cursor in = {
		.arch = arch, .regs = x0_to_x7, .reg_count = 8, .floats_left = 8
	};
	struct pp_slot_cursor out = in;

	/* A larger result's address is passed in x8, and need not survive the call. */
	if (pp_abi_type_is_plain(&call->result) && call->result.size <= 16)
		place(&out, &call->result, result);
	pp_slots_assign(&in, call, place, params);
}

/* USDT operands. */

/* [BASE], [BASE, OFFSET], [BASE, INDEX{, lsl N}] or [PAGE, :lo12:SYMBOL] */
static bool take_memory(const char **text, const struct pp_arch *arch, struct pp_sdt_operand *out)
{
	out->in_memory = true;
	if (!pp_take_register(text, arch, &out->base))
		return false;
	if (!pp_take(text, ","))
		return pp_take(text, "]");
	if (pp_take_register(text, arch, &out->index))
		return pp_take_index_shift(text, out) && pp_take(text, "]");
	pp_take(text, "#");
	if (pp_take(text, ":lo12:")) {
		out->base = NULL;
		return pp_take_sum(text, out) && pp_take(text, "]");
	}
	return pp_take_number(text, &out->displacement) && pp_take(text, "]");
}

static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood = true;
	unsigned number;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (strstr(text, ":tprel"))
		return pp_sdt_fail_thread_local(text, err);
	for (const char *letter = "vqdshb"; *letter; letter++)
		if (pp_take_numbered(&at, (char[]){ *letter, 0 }, 32, &number))
			return pp_sdt_fail_float(text, err);
	if (pp_take(&at, "[")) {
		understood = take_memory(&at, arch, out);
	} else if (pp_take_numbered(&at, "w", 31, &number)) {
		out->base = pp_reg_by_dwarf(arch, number);
	} else if (!pp_take_register(&at, arch, &out->base) && !pp_take_word(&at, "xzr") &&
		   !pp_take_word(&at, "wzr")) {
		pp_take(&at, "#");
		understood = pp_take_sum(&at, out);
	}
	return pp_sdt_finish(understood, text, at, err);
}

static const struct pp_relocation relocations[] = {
	{ R_AARCH64_ABS64, PP_RELOCATION_SET, 64 },
	{ R_AARCH64_ABS32, PP_RELOCATION_SET, 32 },
	{ R_AARCH64_PREL64, PP_RELOCATION_RELATIVE, 64 },
	{ R_AARCH64_PREL32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

/* Disassembly. */

static const struct pp_mnemonic mnemonics[] = {
	PP_DIRECT("bl", CALL),
	PP_MNEMONIC("blr*", NULL, CALL),
	PP_DIRECT("b", JUMP),
	PP_DIRECT("b.al", JUMP),
	PP_DIRECT("b.nv", JUMP),
	PP_DIRECT("b.*", JUMP, .conditional = true),
	PP_DIRECT("bc.*", JUMP, .conditional = true),
	PP_DIRECT("cb*", JUMP, .conditional = true),
	PP_DIRECT("tb*z", JUMP, .conditional = true),
	PP_MNEMONIC("br", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("bra*", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("ret*", NULL, RETURN),
	PP_MNEMONIC("eret*", NULL, RETURN),
	{ 0 },
};

static bool read_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	struct pp_tracked x[32] = { 0 };
	uint32_t word;

	for (uint64_t at = 0; pp_code_word(query->code, at, 4, false, &word); at += 4) {
		struct pp_tracked *to = &x[pp_bits(word, 0, 5)], from = x[pp_bits(word, 5, 5)];
		int64_t pages =
			pp_sign_extend(pp_bits(word, 5, 19) << 2 | pp_bits(word, 29, 2), 21);

		if ((word & 0x9f000000) == 0x90000000) /* adrp */
			*to = pp_tracked_value(((query->address + at) & ~UINT64_C(0xfff)) +
					       (uint64_t)pages * 4096);
		else if ((word & 0xffc00000) == 0xf9400000) /* ldr */
			*to = pp_tracked_load(from, pp_bits(word, 10, 12) * 8);
		else if ((word & 0xffc00000) == 0x91000000) /* add */
			*to = pp_tracked_add(from, pp_bits(word, 10, 12));
		else if ((word & 0xffdffc1f) == 0xd61f0000) /* br, blr */
			return pp_tracked_branch(from, at + 4, out);
		else if ((word & 0xfffff01f) != 0xd503201f) /* not bti or another hint */
			break;
	}
	return false;
}

static const struct pp_syntax syntax = {
	.triple = "aarch64-linux-gnu",
	.mnemonics = mnemonics,
	.comment = "/",
	.offset_table_reads = PP_LIST("add x*,x*,w*", "add x*,x*,x*"),
	.address_table_reads = PP_LIST("ldr x*#3]"),
	.stubs = PP_LIST("__*_veneer", "__AArch64*Thunk_*"),
	.indirect_thunks = PP_LIST("__call_indirect_x*", "__llvm_slsblr_thunk_*"),
	.read_far_branch = read_far_branch,
};

/* The tag is a pointer's signature, and the fault address comes before the registers. */
static const struct pp_unwinding unwinding = {
	.link = "x30",
	.link_column = 30,
	.code_tag_bits = UINT64_C(0xffff) << 48,
	.signal_returns = { { "__kernel_rt_sigreturn",
			      .registers = PP_SIGINFO_SIZE + PP_GENERIC_MCONTEXT + 8 } },
};

const struct pp_arch pp_arch_aarch64 = {
	.name = "aarch64",
	.spellings = PP_LIST("arm64"),
	.uname = "aarch64",
	.c = { .kernel_name = "arm64",
	       .triple = "aarch64-linux-gnu",
	       .macros = "__aarch64__ __AARCH64EL__" },
	.machine = EM_AARCH64,
	.word_size = 8,
	.regs = regs,
	.reg_count = PP_COUNT(regs),
	.sp = "sp",
	.pc = "pc",
	.result = "x0",
	.go_closure = "x26",
	.forbids_entry_text = true,
	.forbids_irqentry_text = true,
	.may_have_ftrace_prefix = true,
	.has_literal_pools = true,
	.entry_styles = &(const struct pp_entry_style){ .reserved = { .offset = 4, .size = 4 } },
	.reserves_faulting_instructions = true,
	.has_numbered_arguments = true,
	.syntax = &syntax,
	.linkage = &pp_aarch64_linkage,
	.unwinding = &unwinding,
	.threads = { .is_saved_late = true,
		     .header_size = 16,
		     .offset_relocation = R_AARCH64_TLS_TPREL,
		     .module_relocation = R_AARCH64_TLS_DTPMOD,
		     .descriptor_relocation = R_AARCH64_TLSDESC },
	.decode_symbol = decode_symbol,
	.relocations = relocations,
	.landing_pad = landing_pad,
	.step = step,
	.traits = traits,
	.branch_test = branch_test,
	.table_of_jump = pp_aarch64_table_of_jump,
	.unprobeable = unprobeable,
	.assign_slots = assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
