/* 32-bit Arm, little-endian EABI. Probes go on A32 code only. */
#include "arch/arm_exidx.h"
#include "arch/backend.h"

#define R(n) PP_REG("r" #n, n, 4 * (n))

static const struct pp_reg regs[] = {
	R(0),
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
	PP_REG("fp", 11, 44),
	PP_REG("ip", 12, 48),
	PP_REG("sp", 13, 52),
	PP_REG("lr", 14, 56),
	PP_REG("pc", 15, 60),
	PP_REG("cpsr", PP_NO_DWARF, 64),
	PP_REG("ORIG_r0", PP_NO_DWARF, 68),
};

enum {
	FP = 11,
	SP = 13,
	LR = 14,
	PC = 15,
	ALWAYS = 14,	    /* a condition */
	UNCONDITIONAL = 15, /* a separate opcode space */
	MAX_KPROBE_STACK_STORE = 64,
};

static void decode_symbol(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			  struct pp_decoded_symbol *out)
{
	(void)file;
	out->is_mapping = pp_is_mapping_symbol(raw->name, "atd");
	if ((raw->type == STT_FUNC || raw->type == STT_GNU_IFUNC) && (raw->value & 1)) {
		out->address = raw->value - 1;
		out->alternate_isa = true;
	}
}

/* Instructions. */

static bool is_data_processing(uint32_t word)
{
	bool is_multiply_or_extra_load = (word & 0x02000090) == 0x00000090;
	bool is_test_or_miscellaneous = (word & 0x01800000) == 0x01000000;

	return pp_bits(word, 26, 2) == 0 && !is_multiply_or_extra_load && !is_test_or_miscellaneous;
}

/* For all but the branches with an offset, and the unconditional space. */
static enum pp_flow indirect_flow(uint32_t word)
{
	unsigned base = pp_bits(word, 16, 4);

	if ((word & 0x0ffffff0) == 0x012fff30) /* blx */
		return PP_FLOW_CALL;
	if ((word & 0x0ffffff0) == 0x012fff10 || (word & 0x0feffff0) == 0x01a0f000) /* bx, mov pc */
		return pp_bits(word, 0, 4) == LR ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP;
	if ((word & 0x0fffffff) == 0x028ef000) /* add pc, lr, #0, as Go returns */
		return PP_FLOW_RETURN;
	if ((word & 0x0e108000) == 0x08108000) /* ldm with pc */
		return base == SP || base == FP ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP;
	if ((word & 0x0c50f000) == 0x0410f000 && (word & 0x02000010) != 0x02000010) /* ldr pc */
		return base == SP ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP;
	if (is_data_processing(word) && pp_bits(word, 12, 4) == PC)
		return pp_bits(word, 20, 1) ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP;
	return PP_FLOW_NEXT;
}

static bool step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	uint32_t word, condition;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;
	*out = (struct pp_step){ .length = 4 };
	condition = word >> 28;
	if (pp_bits(word, 25, 3) == 5) { /* b, bl, blx */
		uint32_t link = pp_bits(word, 24, 1);

		out->flow = link || condition == UNCONDITIONAL ? PP_FLOW_CALL : PP_FLOW_JUMP;
		out->target = (uint32_t)(address + 8 + (uint64_t)pp_sign_extend(word, 24) * 4 +
					 (condition == UNCONDITIONAL ? 2 * link : 0));
	} else if ((word & 0xfff000f0) == 0xe7f000f0) { /* udf */
		out->flow = PP_FLOW_RETURN;
		out->conditional = out->is_trap = true;
	} else if (condition != UNCONDITIONAL) {
		out->flow = indirect_flow(word);
	}
	if (out->flow != PP_FLOW_NEXT && condition < ALWAYS)
		out->conditional = true;
	return true;
}

/* By the `cmp` with a constant that last set the flags; 0 if there is none. */
static uint32_t count_cases(const struct pp_trail *jump)
{
	uint32_t word;

	for (const struct pp_trail *at = jump->previous;
	     at && pp_code_word(at->code, 0, 4, false, &word); at = at->previous) {
		if ((word & 0x0d900000) != 0x01100000) /* neither tst, teq, cmp nor cmn */
			continue;

		uint32_t byte = pp_bits(word, 0, 8), rotation = 2 * pp_bits(word, 8, 4);

		return pp_bits(word, 20, 8) == 0x35
			       ? (byte >> rotation | byte << (-rotation & 31)) + 1
			       : 0;
	}
	return 0;
}

/* A table follows its jump. GCC's jumps are conditional, and have that to the default between. */
static bool table_of_jump(const struct pp_trail *jump, struct pp_jump_table *out)
{
	uint32_t word;

	if (!pp_code_word(jump->code, 0, 4, false, &word))
		return false;

	uint64_t table = jump->address + (pp_bits(word, 16, 4) == PC ? 8 : 4);

	if ((word & 0x0ffffff0) == 0x008ff100) { /* add pc, pc, INDEX, lsl #2 */
		*out = (struct pp_jump_table){ .base = table,
					       .count = count_cases(jump),
					       .shift = 2 };
		return out->count;
	}
	*out = (struct pp_jump_table){ table, is_data_processing(word) ? table : 0, .entry_size = 4,
				       .is_signed = true };
	return true;
}

static bool is_predicated(struct pp_bytes code)
{
	uint32_t word;

	return pp_code_word(code, 0, 4, false, &word) && word >> 28 < ALWAYS;
}

enum {
	SETS_LOW = 1,  /* the register in bits 12 to 15 */
	SETS_HIGH = 2, /* the one in bits 16 to 19 */
	SETS_PAIR = 4, /* the one after SETS_LOW's */
	SETS_FLAGS = 8,
	LOADS = 16, /* and so may write its base back */
};

/* The first row that fits decides. */
static const struct {
	uint32_t mask, value;
	unsigned effects;
} effects[] = {
	{ 0xf0000000, 0xf0000000, 0 },
	{ 0x0fc000f0, 0x00000090, SETS_HIGH },			  /* mul, mla */
	{ 0x0f0000f0, 0x00000090, SETS_LOW | SETS_HIGH },	  /* other multiplications */
	{ 0x0e0000f0, 0x00000090, 0 },				  /* exclusive loads and stores */
	{ 0x0e100090, 0x00100090, SETS_LOW | LOADS },		  /* ldrh, ldrsb, ldrsh */
	{ 0x0e1000f0, 0x000000d0, SETS_LOW | SETS_PAIR | LOADS }, /* ldrd */
	{ 0x0e000090, 0x00000090, 0 },				  /* strh, strd */
	{ 0x0fb00000, 0x03000000, SETS_LOW },			  /* movw, movt */
	{ 0x0ff000f0, 0x01600010, SETS_LOW },			  /* clz */
	{ 0x0d900000, 0x01100000, SETS_FLAGS },			  /* tst, teq, cmp, cmn */
	{ 0x0d900000, 0x01000000, 0 },			  /* branches, system instructions */
	{ 0x0c000000, 0x00000000, SETS_LOW },		  /* data processing */
	{ 0x0ff000f0, 0x07f000f0, 0 },			  /* udf */
	{ 0x0f800010, 0x07000010, SETS_LOW | SETS_HIGH }, /* division, signed products */
	{ 0x0fe00010, 0x07800010, SETS_HIGH },		  /* usad8 */
	{ 0x0e000010, 0x06000010, SETS_LOW },		  /* other media instructions */
	{ 0x0c100000, 0x04100000, SETS_LOW | LOADS },	  /* ldr, ldrb */
	{ 0 },
};

static uint64_t only_sets(struct pp_bytes code)
{
	uint32_t word;
	size_t row = 0;

	if (!pp_code_word(code, 0, 4, false, &word))
		return 0;
	while ((word & effects[row].mask) != effects[row].value)
		row++;

	unsigned what = effects[row].effects;
	uint64_t low = UINT64_C(1) << pp_bits(word, 12, 4);
	uint64_t high = UINT64_C(1) << pp_bits(word, 16, 4);
	bool writes_back = (what & LOADS) && (!pp_bits(word, 24, 1) || pp_bits(word, 21, 1));

	/* The PC's bit is included so that a comparison, which sets no register, is not 0. */
	return (what ? UINT64_C(1) << PC : 0) | (what & SETS_LOW ? low : 0) |
	       (what & SETS_PAIR ? low << 1 : 0) | ((what & SETS_HIGH) || writes_back ? high : 0);
}

static const struct pp_encoding refused[] = {
	{ 0xfe000000, 0xfa000000, NULL }, /* blx */
	{ 0xfe300000, 0xf4100000, NULL }, /* preloads */
	{ 0xfe300010, 0xf6100000, NULL },
	{ 0xf0000000, 0xf0000000, "a barrier, vector or system instruction" },
	{ 0x0f000000, 0x0f000000, "a system call" },
	{ 0x0c000000, 0x0c000000, "a floating-point or coprocessor instruction" },
	{ 0x0ff000f0, 0x07f000f0, "an undefined instruction" },
	{ 0x0fd000f0, 0x07100010, "a division" },
	{ 0x0f0000f0, 0x01000090, "an exclusive load or store" },
	{ 0x0ff000f0, 0x01000000, NULL }, /* mrs from cpsr */
	{ 0x0ff000d0, 0x01200010, NULL }, /* bx, blx */
	{ 0x0ff000f0, 0x01600010, NULL }, /* clz */
	{ 0x0f9000f0, 0x01000050, NULL }, /* saturating arithmetic */
	{ 0x0f900080, 0x01000000, "a status-register or system instruction" },
	{ 0x0fff00fc, 0x03200000, NULL }, /* nop, yield, wfe, wfi */
	{ 0x0fff00ff, 0x03200004, NULL }, /* sev */
	{ 0x0fb00000, 0x03200000, "a status-register write or hint" },
	{ 0x0e000010, 0x06000010, NULL }, /* media instructions */
	{ 0x0f0000f0, 0x00000090, NULL }, /* multiplications */
	{ 0x0d200000, 0x04200000, "an unprivileged load or store" },
	{ 0x0f200090, 0x00200090, "an unprivileged load or store" },
	{ 0x0e400000, 0x08400000, "a transfer of user-mode registers" },
	{ 0x0c10f000, 0x0010f000, "an exception return" },
	{ 0 },
};

/* A kprobe's handler runs on the same stack, and leaves only 64 bytes below sp untouched. */
static bool stores_far_below_stack(uint32_t word)
{
	bool is_word_or_byte =
		(word & 0x0c100000) == 0x04000000 && (word & 0x02000010) != 0x02000010;
	bool is_half_or_double = (word & 0x0e1000b0) == 0x000000b0;
	bool by_register = is_word_or_byte ? pp_bits(word, 25, 1) : !pp_bits(word, 22, 1);
	bool subtracts_first = (word & 0x01800000) == 0x01000000;
	uint32_t distance = is_word_or_byte ? pp_bits(word, 0, 12)
					    : pp_bits(word, 8, 4) << 4 | pp_bits(word, 0, 4);

	if (!(is_word_or_byte || is_half_or_double) || pp_bits(word, 16, 4) != SP)
		return false;
	return by_register || (subtracts_first && distance > MAX_KPROBE_STACK_STORE);
}

static enum pp_reservation_role reservation_role(uint32_t word)
{
	if ((word & 0x0f800ff0) != 0x01800f90)
		return PP_NO_RESERVATION;
	return pp_bits(word, 20, 1) ? PP_RESERVES : PP_NEEDS_RESERVATION;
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
	if (kind == PP_KPROBE && stores_far_below_stack(word))
		return "a store that may reach far below the stack pointer";
	if (kind == PP_UPROBE && (word & 0x0e00c000) == 0x0800c000)
		return "a transfer of both lr and pc";
	return pp_breaks_reservation(&pp_arch_arm, reservation_role, function, offset);
}

static unsigned traits(struct pp_bytes code)
{
	static const struct pp_trait_encoding table[] = {
		{ 0xffffffff, 0xe320f000, PP_TRAIT_NOP },
		{ 0xfe000000, 0xf2000000, PP_TRAIT_VECTOR },
		{ 0xff100000, 0xf4000000, PP_TRAIT_VECTOR },
		{ 0xf00f0000, 0xe00d0000, 0 }, /* at the stack pointer */
		{ 0xfc100000, 0xe4000000, PP_TRAIT_STORE },
		{ 0xfe1000b0, 0xe00000b0, PP_TRAIT_STORE }, /* strh, strd */
		{ 0xfe100000, 0xe8000000, PP_TRAIT_STORE }, /* stm */
		{ 0xe0000000, 0xe0000000, 0 },
		{ 0x0f000000, 0x0a000000, 0 }, /* a branch */
		{ 0, 0, PP_TRAIT_SELECT },     /* anything else with a condition */
	};

	return pp_traits_find(table, code, 4, false);
}

/* The calling convention, AAPCS. */

static bool place_in_core(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
			  struct pp_abi_slot *slot)
{
	unsigned alignment = type->alignment >= 8 ? 8 : 4;

	if (alignment == 8 && type->is_packed && (cursor->next_reg & 1 || cursor->stack_used % 8))
		return false;
	if (alignment == 8)
		cursor->next_reg += cursor->next_reg & 1;
	if (pp_slot_take_registers(cursor, type->size, slot))
		return true;
	if (cursor->next_reg < cursor->reg_count)
		pp_slot_take_split(cursor, type->size, slot);
	else
		pp_slot_take_stack(cursor, type->size, alignment, slot);
	return true;
}

/* Past eight floating-point parameters, the place depends on how singles fill the gaps. */
static bool place_with_vfp(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
			   struct pp_abi_slot *slot)
{
	return type->class == PP_ABI_FLOAT ? pp_slot_take_float(cursor, slot)
					   : place_in_core(cursor, type, slot);
}

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t r0_to_r3[] = { 0, 1, 2, 3 };
	bool vfp = (call->e_flags & EF_ARM_ABI_FLOAT_HARD) && !call->variadic;
	pp_slot_rule *place = vfp ? place_with_vfp : place_in_core;
	struct pp_slot_cursor in = {
		.arch = arch, .regs = r0_to_r3, .reg_count = 4, .floats_left = 8
	};
	struct pp_slot_cursor out = in;

	if (call->result.class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(&call->result))
			return;
		if (call->result.class == PP_ABI_INTEGER_RECORD && call->result.size > 4)
			in.next_reg++;
		else
			place(&out, &call->result, result);
	}
	pp_slots_assign(&in, call, place, params);
}

/* USDT operands. */

static bool take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out)
{
	unsigned number;

	if (pp_take_word(text, "sl"))
		number = 10;
	else if (!pp_take_numbered(text, "r", 16, &number))
		return pp_take_register(text, arch, out);
	*out = pp_reg_by_dwarf(arch, number);
	return true;
}

/* [BASE], [BASE, #OFFSET] or [BASE, INDEX{, lsl #N}] */
static bool take_memory(const char **text, const struct pp_arch *arch, struct pp_sdt_operand *out)
{
	out->in_memory = true;
	if (!take_register(text, arch, &out->base) || out->base->dwarf == PC)
		return false;
	if (!pp_take(text, ","))
		return pp_take(text, "]");
	if (take_register(text, arch, &out->index))
		return pp_take_index_shift(text, out) && pp_take(text, "]");
	return pp_take(text, "#") && pp_take_number(text, &out->displacement) && pp_take(text, "]");
}

static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood;
	unsigned number;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (pp_take_numbered(&at, "s", 32, &number) || pp_take_numbered(&at, "d", 32, &number))
		return pp_sdt_fail_float(text, err);
	if (pp_take(&at, "["))
		understood = take_memory(&at, arch, out);
	else if (pp_take(&at, "#"))
		understood = pp_take_sum(&at, out);
	else
		understood = take_register(&at, arch, &out->base);
	return pp_sdt_finish(understood, text, at, err);
}

static const struct pp_relocation relocations[] = {
	{ R_ARM_ABS32, PP_RELOCATION_SET, 32 },
	{ R_ARM_TARGET1, PP_RELOCATION_SET, 32 },
	{ R_ARM_REL32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

/* Disassembly, of A32 and Thumb. */

static const struct pp_mnemonic mnemonics[] = {
	PP_DIRECT("b%", JUMP),
	PP_DIRECT("bl%", CALL),
	PP_DIRECT("blx%", CALL),
	PP_DIRECT("cb*z", JUMP, .conditional = true),
	PP_MNEMONIC("bx%", "lr", RETURN),
	PP_MNEMONIC("bx%", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("tbb%", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("tbh%", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("pop%", "*pc}", RETURN),
	PP_MNEMONIC("ldm*%", "sp*pc}*", RETURN),
	PP_MNEMONIC("ldm*%", "fp*pc}", RETURN),
	PP_MNEMONIC("ldm*%", "r11*pc}", RETURN),
	PP_MNEMONIC("ldm*%", "*pc}*", INDIRECT_JUMP),
	PP_MNEMONIC("ldr%", "pc,[sp*", RETURN),
	PP_MNEMONIC("ldr%", "pc,*", INDIRECT_JUMP),
	PP_MNEMONIC("mov%", "pc,lr", RETURN),
	PP_MNEMONIC("mov%", "pc,*", INDIRECT_JUMP),
	PP_MNEMONIC("movs%", "pc,*", RETURN),
	PP_MNEMONIC("subs%", "pc,*", RETURN),
	PP_MNEMONIC("add%", "pc,lr,#0", RETURN),
	PP_MNEMONIC("add%", "pc,*", INDIRECT_JUMP),
	PP_MNEMONIC("sub%", "pc,*", INDIRECT_JUMP),
	{ 0 },
};

static bool read_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	const uint32_t thumb_bx_pc = 0x4778;
	struct pp_tracked r[16] = { 0 };
	uint32_t word;

	for (uint64_t at = 0; pp_code_word(query->code, at, 4, false, &word); at += 4) {
		uint32_t byte = pp_bits(word, 0, 8), rotation = 2 * pp_bits(word, 8, 4);
		unsigned base = pp_bits(word, 16, 4);

		r[PC] = pp_tracked_value(query->address + at + 8);
		if ((word & 0xfff00000) == 0xe2800000) { /* add */
			r[pp_bits(word, 12, 4)] = pp_tracked_add(
				r[base], byte >> rotation | byte << (-rotation & 31));
		} else if ((word & 0xffd0f000) == 0xe590f000) { /* ldr pc */
			r[base].value = (uint32_t)r[base].value;
			return pp_tracked_branch(pp_tracked_load(r[base], pp_bits(word, 0, 12)),
						 at + 4, out);
		} else if (at > 0 || pp_bits(word, 0, 16) != thumb_bx_pc) {
			break;
		}
	}
	return false;
}

/* The table of a tbb or tbh ends where the nearest case begins. */
static uint64_t branch_table_size(struct pp_bytes table, unsigned entry_size)
{
	uint64_t size = table.size, at = 0;
	uint32_t halfwords;

	for (; at < size && pp_code_word(table, at, entry_size, false, &halfwords);
	     at += entry_size)
		if (2 * halfwords > at && 2 * halfwords < size)
			size = 2 * halfwords;
	return size;
}

/* In a stripped file, nothing else tells literal pools and branch tables from instructions. */
static bool find_data(const struct pp_data_query *query, uint64_t *start, uint64_t *size)
{
	const char *name = query->mnemonic, *at = strstr(query->operands, "[pc");
	int64_t offset = 0;

	if (!at)
		return false;
	at += strlen("[pc");
	if (pp_starts_with(name, "tb")) {
		*start = query->address + 4;
		*size = branch_table_size(pp_bytes_from(query->code, 4), name[2] == 'h' ? 2 : 1);
		return true;
	}
	if (!strstr(name, "ldr") || (pp_take(&at, ",#") && !pp_take_number(&at, &offset)) ||
	    !pp_take(&at, "]"))
		return false;
	*start = ((query->address + (query->alternate_isa ? 4 : 8)) & ~UINT64_C(3)) +
		 (uint64_t)offset;
	*size = pp_starts_with(name, "ldrd") || query->operands[0] == 'd' ? 8 : 4;
	return true;
}

static const struct pp_syntax syntax = {
	.triple = "arm-linux-gnueabihf",
	.alternate_isa_option = "-Mforce-thumb",
	.mnemonics = mnemonics,
	.conditions = PP_LIST("eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi",
			      "ls", "ge", "lt", "gt", "le"),
	.suffixes = PP_LIST(".n", ".w"),
	.comment = "@;",
	.offset_table_reads = PP_LIST("add*", "tb*", "ldr* pc,[pc,*,lsl#2]"),
	.address_table_reads = PP_LIST("ldr*,lsl#2]"),
	.stubs = PP_LIST("__*_veneer", "__*_from_arm", "__*_from_thumb", "__ARM*Thunk_*",
			 "__Thumb*Thunk_*"),
	.indirect_thunks = PP_LIST("__llvm_slsblr_thunk_*"),
	.read_far_branch = read_far_branch,
	.find_data = find_data,
};

static const struct pp_unwinding unwinding = {
	.link = "lr",
	.link_column = 14,
	.code_tag_bits = 1,
	.kernel_unwinder = PP_ASSUMES_PROLOGUE,
	.return_probe_lacks_sp = true,
	.table_section = ".ARM.exidx",
	.step_by_table = pp_arm_step_by_exidx,
};

const struct pp_arch pp_arch_arm = {
	.name = "arm",
	.spellings = PP_LIST("arm32", "armel", "armhf", "armv6l", "armv7", "armv7a", "armv7hl",
			     "armv7l", "armv8l"),
	.uname = "arm*l",
	.c = { .kernel_name = "arm",
	       .triple = "arm-linux-gnueabihf",
	       .macros = "__arm__ __ARMEL__ __ARM_EABI__ __ARM_PCS_VFP __LINUX_ARM_ARCH__=7" },
	.machine = EM_ARM,
	.word_size = 4,
	.regs = regs,
	.reg_count = PP_COUNT(regs),
	.sp = "sp",
	.pc = "pc",
	.result = "r0",
	.go_closure = "r7",
	.alternate_isa = "Thumb",
	.main_isa_option = "-marm",
	.argument_pointer = { .is_below_cfa = true, .gap = 4, .first_saved_register = 4 },
	.forbids_entry_text = true,
	.forbids_irqentry_text = true,
	.has_literal_pools = true,
	.entry_styles = &(const struct pp_entry_style){ .reserved.size = 4 },
	.syntax = &syntax,
	.linkage = &pp_arm_linkage,
	.unwinding = &unwinding,
	.threads = { .header_size = 8,
		     .offset_relocation = R_ARM_TLS_TPOFF32,
		     .module_relocation = R_ARM_TLS_DTPMOD32 },
	.decode_symbol = decode_symbol,
	.relocations = relocations,
	.step = step,
	.traits = traits,
	.table_of_jump = table_of_jump,
	.unprobeable = unprobeable,
	.is_predicated = is_predicated,
	.only_sets = only_sets,
	.assign_slots = assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
