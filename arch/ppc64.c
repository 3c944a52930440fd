/* 64-bit POWER in both byte orders. Each file says in e_flags whether it is ELFv1 or ELFv2. */
#include "arch/backend.h"

#define GPR(n) PP_REG("gpr" #n, n, 8 * (n), .alias = "r" #n)

/* The special registers have the numbers that gcc gives them in .debug_info. */
static const struct pp_reg regs[] = {
	GPR(0),
	GPR(1),
	GPR(2),
	GPR(3),
	GPR(4),
	GPR(5),
	GPR(6),
	GPR(7),
	GPR(8),
	GPR(9),
	GPR(10),
	GPR(11),
	GPR(12),
	GPR(13),
	GPR(14),
	GPR(15),
	GPR(16),
	GPR(17),
	GPR(18),
	GPR(19),
	GPR(20),
	GPR(21),
	GPR(22),
	GPR(23),
	GPR(24),
	GPR(25),
	GPR(26),
	GPR(27),
	GPR(28),
	GPR(29),
	GPR(30),
	GPR(31),
	PP_REG("nip", PP_NO_DWARF, 256),
	PP_REG("msr", PP_NO_DWARF, 264),
	PP_REG("ctr", 109, 280),
	PP_REG("link", 108, 288),
	PP_REG("xer", 101, 296),
	PP_REG("ccr", PP_NO_DWARF, 304),
	PP_REG("softe", PP_NO_DWARF, 312),
	PP_REG("trap", PP_NO_DWARF, 320),
	PP_REG("dar", 119, 328),
	PP_REG("dsisr", 118, 336),
};

enum {
	ELFV1 = 1,
	ELFV2 = 2,
	/* Where the parameter save area starts in the caller's frame. */
	ELFV1_PARAMETERS = 48,
	ELFV2_PARAMETERS = 32,
	REGISTER_PARAMETER_BYTES = 64,
	/* The two instructions that set up the TOC pointer. */
	USUAL_LOCAL_ENTRY = 8,
};

/* Symbols. A file that states no ABI uses the features of neither, or is an old ELFv1 one. */

static void decode_symbol(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			  struct pp_decoded_symbol *out)
{
	uint64_t code;

	if ((file->e_flags & EF_PPC64_ABI) == ELFV2) {
		out->local_entry = (uint8_t)PPC64_LOCAL_ENTRY_OFFSET(raw->other);
	} else if (raw->type != STT_FUNC && raw->type != STT_GNU_IFUNC) {
		return;
	} else if (strcmp(raw->section, ".opd") == 0) {
		if (file->read_word && file->read_word(file->context, raw->value, &code))
			out->address = code;
	} else if (raw->name[0] == '.' && raw->name[1]) {
		out->name = raw->name + 1;
	}
}

/* With kallsyms alone this gives 0, which the kernel moves to the right place in either ABI. */
static int be_entry_offset(const struct pp_entry_query *query, uint64_t *out, struct pp_error *err)
{
	(void)err;
	*out = query->local_entry;
	return 0;
}

static int le_entry_offset(const struct pp_entry_query *query, uint64_t *out, struct pp_error *err)
{
	(void)err;
	*out = query->kind == PP_KPROBE && !query->has_elf_symbol ? USUAL_LOCAL_ENTRY
								  : query->local_entry;
	return 0;
}

/* Instructions. */

enum {
	OP_PREFIX = 1,
	OP_BC = 16,
	OP_B = 18,
	OP_BRANCH_UNIT = 19,
	XO_BCLR = 16,
	XO_RFID = 18,
	XO_HRFID = 274,
	XO_BCCTR = 528,
	XO_BCTAR = 560,
	BRANCH_ALWAYS = 0x14, /* in the BO field */
};

static void step_branch(uint32_t word, uint64_t address, struct pp_step *out)
{
	unsigned opcode = word >> 26, extended = pp_bits(word, 1, 10);
	bool link = word & 1, absolute = word & 2;

	if (opcode != OP_BRANCH_UNIT) {
		int64_t distance = pp_sign_extend(word & ~3U, opcode == OP_B ? 26 : 16);

		out->flow = link ? PP_FLOW_CALL : PP_FLOW_JUMP;
		out->target = (absolute ? 0 : address) + (uint64_t)distance;
	} else if (extended == XO_BCLR) {
		out->flow = link ? PP_FLOW_CALL : PP_FLOW_RETURN;
	} else if (extended == XO_BCCTR || extended == XO_BCTAR) {
		out->flow = link ? PP_FLOW_CALL : PP_FLOW_INDIRECT_JUMP;
	} else {
		if (extended == XO_RFID || extended == XO_HRFID)
			out->flow = PP_FLOW_RETURN;
		return;
	}
	out->conditional =
		opcode != OP_B && (pp_bits(word, 21, 5) & BRANCH_ALWAYS) != BRANCH_ALWAYS;
}

static bool step(struct pp_bytes code, uint64_t address, bool big_endian, struct pp_step *out)
{
	uint32_t word, opcode;

	if (!pp_code_word(code, 0, 4, big_endian, &word))
		return false;
	opcode = word >> 26;
	*out = (struct pp_step){ .length = opcode == OP_PREFIX ? 8 : 4 };
	if (opcode == OP_B || opcode == OP_BC || opcode == OP_BRANCH_UNIT)
		step_branch(word, address, out);
	return out->length <= code.size;
}

static bool le_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	return step(code, address, false, out);
}

static bool be_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	return step(code, address, true, out);
}

#define X_FORM(opcode, extended, what)                             \
	{                                                          \
		0xfc0007fe, (opcode) << 26 | (extended) << 1, what \
	}

static const struct pp_encoding refused[] = {
	{ 0xf8000000, 0x08000000, "a trap" },
	X_FORM(31U, 4, "a trap"),
	X_FORM(31U, 68, "a trap"),
	{ 0xfc000000, 0x44000000, "a system call" },
	X_FORM(31U, 146, "a write to the machine state register"),
	X_FORM(31U, 178, "a write to the machine state register"),
	X_FORM(19U, 18, "an interrupt return"),
	X_FORM(19U, 38, "an interrupt return"),
	X_FORM(19U, 39, "an interrupt return"),
	X_FORM(19U, 50, "an interrupt return"),
	X_FORM(19U, 51, "an interrupt return"),
	X_FORM(19U, 82, "an interrupt return"),
	X_FORM(19U, 274, "an interrupt return"),
	X_FORM(19U, 306, "an interrupt return"),
	X_FORM(19U, 370, "a power-saving instruction"),
	X_FORM(19U, 402, "a power-saving instruction"),
	X_FORM(19U, 434, "a power-saving instruction"),
	X_FORM(19U, 466, "a power-saving instruction"),
	X_FORM(19U, 498, "a power-saving instruction"),
	{ 0 },
};

static enum pp_reservation_role reservation_role(uint32_t word)
{
	switch (word >> 26 == 31 ? pp_bits(word, 1, 10) : 0) {
	case 20:  /* lwarx */
	case 52:  /* lbarx */
	case 84:  /* ldarx */
	case 116: /* lharx */
	case 276: /* lqarx */
		return PP_RESERVES;
	case 150: /* stwcx. */
	case 182: /* stqcx. */
	case 214: /* stdcx. */
	case 694: /* stbcx. */
	case 726: /* sthcx. */
		return PP_NEEDS_RESERVATION;
	default:
		return PP_NO_RESERVATION;
	}
}

/* The general registers that an instruction sets, a bit for each. */

enum {
	SETS_RT = 1,
	SETS_RA = 2,
	STORES = 4,
	FIRST_NONVOLATILE = 14
};

static bool is_among(unsigned opcode, const uint16_t *list)
{
	while (*list && *list != opcode)
		list++;
	return *list;
}

/* By the extended opcode of primary opcode 31. */
static unsigned extended_effects(unsigned opcode)
{
	static const uint16_t arithmetic[] = { 8,   9,	 10,  11,  40,	73,  75,  104, 136,
					       138, 200, 202, 232, 233, 234, 235, 266, 393,
					       395, 425, 427, 457, 459, 489, 491, 0 };
	static const uint16_t loads_and_moves[] = { 19,	 21,  23,  87,	128, 265, 267, 279, 339,
						    341, 343, 532, 534, 777, 779, 790, 0 };
	static const uint16_t logic[] = { 24,  26,  27,	 28,  58,  60,	122, 124, 154,
					  186, 252, 284, 316, 378, 412, 444, 476, 506,
					  508, 536, 538, 539, 570, 792, 794, 824, 826,
					  827, 890, 891, 922, 954, 986, 0 };
	static const uint16_t updating_loads[] = { 53, 55, 119, 311, 373, 375, 0 };
	static const uint16_t updating_float_loads[] = { 567, 631, 0 };
	static const uint16_t updating_stores[] = { 181, 183, 247, 439, 695, 759, 0 };
	bool is_isel = (opcode & 31) == 15;

	if (is_among(opcode, logic) || is_among(opcode, updating_float_loads))
		return SETS_RA;
	if (is_among(opcode, updating_loads))
		return SETS_RT | SETS_RA;
	if (is_among(opcode, updating_stores))
		return SETS_RA | STORES;
	return is_isel || is_among(opcode & 0x1ff, arithmetic) || is_among(opcode, loads_and_moves)
		       ? SETS_RT
		       : 0;
}

static unsigned effects(uint32_t word)
{
	switch (word >> 26) {
	case 4: /* maddhd, maddhdu, maddld */
		return (word & 60) == 48 ? SETS_RT : 0;
	case 7:
	case 8:
	case 12 ... 15:
	case 32:
	case 34:
	case 40:
	case 42:
		return SETS_RT;
	case 19: /* addpcis */
		return (word >> 1 & 31) == 2 ? SETS_RT : 0;
	case 20:
	case 21:
	case 23 ... 30:
	case 49:
	case 51:
		return SETS_RA;
	case 31:
		return extended_effects(word >> 1 & 1023);
	case 33:
	case 35:
	case 41:
	case 43:
		return SETS_RT | SETS_RA;
	case 37:
	case 39:
	case 45:
	case 53:
	case 55:
		return SETS_RA | STORES;
	case 58:
		return (word & 3) == 1 ? SETS_RT | SETS_RA : SETS_RT;
	case 62:
		return (word & 3) == 1 ? SETS_RA | STORES : 0;
	default:
		return 0;
	}
}

static uint64_t registers_set(uint32_t word)
{
	unsigned what = effects(word);

	return (uint64_t) !!(what & SETS_RT) << (word >> 21 & 31) | (uint64_t) !!(what & SETS_RA)
									    << (word >> 16 & 31);
}

static uint64_t only_sets(struct pp_bytes code, bool big_endian)
{
	uint32_t word;

	return pp_code_word(code, 0, 4, big_endian, &word) && !(effects(word) & STORES)
		       ? registers_set(word)
		       : 0;
}

static uint64_t le_only_sets(struct pp_bytes code)
{
	return only_sets(code, false);
}

static uint64_t be_only_sets(struct pp_bytes code)
{
	return only_sets(code, true);
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset,
			       bool big_endian)
{
	const char *what;
	uint32_t word;

	if (!pp_code_word(function, offset, 4, big_endian, &word))
		return "an invalid instruction";
	/* Seen on Linux 6.1: a uprobe emulates it, and the return to user mode drops the result. */
	if (kind == PP_UPROBE && registers_set(word) >> FIRST_NONVOLATILE)
		return "an instruction that sets one of r14 to r31 without losing the result";
	what = pp_encoding_find(refused, word);
	return what ? what
		    : pp_breaks_reservation(big_endian ? &pp_arch_ppc64 : &pp_arch_ppc64le,
					    reservation_role, function, offset);
}

static const char *le_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				  uint64_t offset)
{
	return unprobeable(kind, function, offset, false);
}

static const char *be_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				  uint64_t offset)
{
	return unprobeable(kind, function, offset, true);
}

/* The calling convention. Every parameter has doublewords; the first eight are in registers. */

static bool place(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
		  struct pp_abi_slot *slot)
{
	struct pp_abi_slot shadowed = { 0 };

	if (type->alignment > 8 || (type->class == PP_ABI_FLOAT && type->size > 8))
		return false;
	if (type->class == PP_ABI_FLOAT && pp_slot_take_float(cursor, slot))
		slot = &shadowed;
	if (pp_slot_take_registers(cursor, type->size, slot))
		return true;
	if (cursor->next_reg < cursor->reg_count)
		pp_slot_skip_split(cursor, type->size);
	else
		pp_slot_take_stack(cursor, type->size, 0, slot);
	return true;
}

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t r3_to_r10[] = { 3, 4, 5, 6, 7, 8, 9, 10 };
	bool v2 = !arch->big_endian || (call->e_flags & EF_PPC64_ABI) == ELFV2;
	struct pp_slot_cursor in = {
		.arch = arch,
		.regs = r3_to_r10,
		.reg_count = 8,
		.floats_left = 13,
		.stack_base = (v2 ? ELFV2_PARAMETERS : ELFV1_PARAMETERS) + REGISTER_PARAMETER_BYTES,
	};
	struct pp_slot_cursor out = in;
	const struct pp_abi_type *type = &call->result;
	bool is_record = type->class == PP_ABI_INTEGER_RECORD;

	if (type->class == PP_ABI_FLOAT) {
		result->kind = PP_SLOT_FLOAT_REGISTER;
	} else if (type->class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(type))
			return;
		if (type->size > 16 || (is_record && !v2))
			in.next_reg++;
		else
			pp_slot_take_registers(&out, type->size, result);
	}
	pp_slots_assign(&in, call, place, params);
}

/* SDT operands, in which a bare number is a register and a constant starts with 'i'. */

static bool take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out)
{
	unsigned number;

	if (!pp_take_numbered(text, "%r", 32, &number) &&
	    !pp_take_numbered(text, "r", 32, &number) && !pp_take_numbered(text, "", 32, &number))
		return false;
	*out = pp_reg_by_dwarf(arch, number);
	return true;
}

/* OFFSET(BASE), SYMBOL@toc@l(BASE) or BASE,INDEX */
static bool take_memory(const char **text, const struct pp_arch *arch, struct pp_sdt_operand *out)
{
	bool understood, by_symbol = false;

	out->in_memory = true;
	if (strchr(*text, ',')) {
		understood = take_register(text, arch, &out->base) && pp_take(text, ",") &&
			     take_register(text, arch, &out->index);
	} else {
		understood = pp_take_sum(text, out);
		by_symbol = pp_take(text, "@toc@l") || pp_take(text, "@toc");
		understood = understood && by_symbol == (out->symbol != NULL) &&
			     pp_take(text, "(") && take_register(text, arch, &out->base) &&
			     pp_take(text, ")");
	}
	/* As a base, register 0 reads as zero. */
	if (understood && (by_symbol || out->base->dwarf == 0))
		out->base = NULL;
	return understood;
}

static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (strstr(text, "tprel"))
		return pp_sdt_fail_thread_local(text, err);
	if (pp_take(&at, "%f") || pp_take(&at, "%v"))
		return pp_sdt_fail_float(text, err);
	if (strpbrk(text, "(,"))
		understood = take_memory(&at, arch, out);
	else if (pp_take(&at, "i"))
		understood = pp_take_number(&at, &out->displacement);
	else
		understood = take_register(&at, arch, &out->base);
	return pp_sdt_finish(understood, text, at, err);
}

/* Disassembly. */

static const struct pp_mnemonic mnemonics[] = {
	PP_MNEMONIC("bcl", "20,*", CALL, .read_target = pp_last_operand), /* "always" */
	PP_DIRECT("b%", JUMP),
	PP_DIRECT("b%a", JUMP),
	PP_DIRECT("b%l", CALL),
	PP_DIRECT("b%la", CALL),
	PP_MNEMONIC("b%lr", NULL, RETURN),
	PP_MNEMONIC("b%ctr", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("b%tar", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("b%lrl", NULL, CALL),
	PP_MNEMONIC("b%ctrl", NULL, CALL),
	PP_MNEMONIC("b%tarl", NULL, CALL),
	PP_MNEMONIC("rfid", NULL, RETURN),
	PP_MNEMONIC("hrfid", NULL, RETURN),
	{ 0 },
};

/* Reads a stub as far as its mtctr. */
static bool read_far_branch(const struct pp_far_query *query, bool big_endian,
			    struct pp_far_branch *out)
{
	const uint64_t toc_bias = 0x8000;
	struct pp_tracked r[32] = { 0 };
	uint32_t word, suffix;

	if (query->got)
		r[2] = pp_tracked_value(query->got + toc_bias);
	for (uint64_t at = 0; pp_code_word(query->code, at, 4, big_endian, &word); at += 4) {
		struct pp_tracked *to = &r[pp_bits(word, 21, 5)], from = r[pp_bits(word, 16, 5)];
		int64_t immediate = pp_sign_extend(word, 16);

		if ((word & 0xfc000000) == 0x3c000000) { /* addis */
			*to = pp_tracked_add(from, immediate * 0x10000);
		} else if ((word & 0xfc000000) == 0x38000000) { /* addi */
			*to = pp_tracked_add(from, immediate);
		} else if ((word & 0xfc000003) == 0xe8000000) { /* ld */
			*to = pp_tracked_load(from, immediate);
		} else if ((word & 0xfffc0000) == 0x04100000 && /* pld */
			   pp_code_word(query->code, at + 4, 4, big_endian, &suffix) &&
			   suffix >> 26 == 57) {
			r[pp_bits(suffix, 21, 5)] = pp_tracked_load(
				pp_tracked_value(query->address + at),
				pp_sign_extend((uint64_t)word << 16 | pp_bits(suffix, 0, 16), 34));
			at += 4;
		} else if ((word & 0xfc1fffff) == 0x7c0903a6) { /* mtctr */
			return pp_tracked_branch(*to, at + 4, out);
		} else if ((word & 0xffff0003) != 0xf8410000 && word != 0x60000000) {
			break; /* neither the saving of r2 nor a nop */
		}
	}
	return false;
}

static bool le_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	return read_far_branch(query, false, out);
}

static bool be_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	return read_far_branch(query, true, out);
}

#define COMMON_SYNTAX                                                                            \
	.mnemonics = mnemonics,                                                                  \
	.conditions = PP_LIST("lt", "le", "eq", "ge", "gt", "nl", "ne", "ng", "so", "ns", "un",  \
			      "nu", "t", "f", "c", "dnz", "dz", "dnzt", "dnzf", "dzt", "dzf"),   \
	.suffixes = PP_LIST("+", "-"), .comment = "#", .offset_table_reads = PP_LIST("add *"),   \
	.address_table_reads = PP_LIST("ldx *"), .jump_register_move = "mtctr",                  \
	.stubs = PP_LIST("*.plt_call.*", "*.plt_branch.*", "*.long_branch.*",                    \
			 "*.long_branch_r2off.*", "__plt_pcrel_*", "__plt_*", "__long_branch_*", \
			 "__toc_save_*", "__gep_setup_*")

static const struct pp_syntax le_syntax = {
	COMMON_SYNTAX,
	.triple = "powerpc64le-linux-gnu",
	.read_far_branch = le_far_branch,
};

static const struct pp_syntax be_syntax = {
	COMMON_SYNTAX,
	.triple = "powerpc64-linux-gnu",
	.read_far_branch = be_far_branch,
};

/* The kernel's $retval follows the system call convention, and may negate the register. */
/* LLVM 14 gives a 32-bit value in gprN the number of the SPE register N, which ppc64 lacks. */
#define BOTH_BYTE_ORDERS                                                                \
	.machine = EM_PPC64, .word_size = 8, .regs = regs, .reg_count = PP_COUNT(regs), \
	.sp = "gpr1", .pc = "nip", .result = "gpr3", .retval_is_altered = true,         \
	.decode_symbol = decode_symbol, .assign_slots = assign_slots,                   \
	.parse_sdt_operand = parse_sdt_operand, .dwarf_synonyms = { 1200, 32 }

static const struct pp_relocation relocations[] = {
	{ R_PPC64_ADDR64, PP_RELOCATION_SET, 64 },
	{ R_PPC64_UADDR64, PP_RELOCATION_SET, 64 },
	{ R_PPC64_ADDR32, PP_RELOCATION_SET, 32 },
	{ R_PPC64_UADDR32, PP_RELOCATION_SET, 32 },
	{ R_PPC64_REL64, PP_RELOCATION_RELATIVE, 64 },
	{ R_PPC64_REL32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

const struct pp_arch pp_arch_ppc64le = {
	BOTH_BYTE_ORDERS,
	.name = "ppc64le",
	.uname = "ppc64le",
	.c = { .kernel_name = "powerpc",
	       .triple = "powerpc64le-linux-gnu",
	       .macros = "__powerpc__ __powerpc64__ __PPC64__ _CALL_ELF=2" },
	.stack_arguments_offset = ELFV2_PARAMETERS + REGISTER_PARAMETER_BYTES,
	.syntax = &le_syntax,
	.entry_offset = le_entry_offset,
	.relocations = relocations,
	.step = le_step,
	.unprobeable = le_unprobeable,
	.only_sets = le_only_sets,
};

const struct pp_arch pp_arch_ppc64 = {
	BOTH_BYTE_ORDERS,
	.name = "ppc64",
	.uname = "ppc64",
	.c = { .kernel_name = "powerpc",
	       .triple = "powerpc64-linux-gnu",
	       .macros = "__powerpc__ __powerpc64__ __PPC64__ _CALL_ELF=1" },
	.big_endian = true,
	.stack_arguments_offset = ELFV1_PARAMETERS + REGISTER_PARAMETER_BYTES,
	.syntax = &be_syntax,
	.entry_offset = be_entry_offset,
	.relocations = relocations,
	.step = be_step,
	.unprobeable = be_unprobeable,
	.only_sets = be_only_sets,
};
