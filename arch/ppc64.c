/* 64-bit POWER in both byte orders. Each file says in e_flags whether it is ELFv1 or ELFv2. */
#include "arch/ppc64_code.h"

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

/* Symbols. A file without an ABI version in e_flags is old ELFv1, or valid under both. */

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

/*
 * A function that needs no TOC has no global entry. +8 is then past an ftrace site of two words,
 * which is harmless, but past the first real instruction where the site is a single nop.
 */
static const struct pp_entry_style le_entry_styles[] = {
	{ .symbol = "ftrace_ool_stub_text", .only_without_code = true, .needs_bare_symbol = true },
	{ 0 },
};

/* The global entry sets r2: from r12, or in a program at a fixed address from constants. */
static uint8_t le_local_entry_in_code(struct pp_bytes function)
{
	enum {
		ADDIS_R2_R12 = 0x3c4c,
		LIS_R2 = 0x3c40,
		ADDI_R2_R2 = 0x3842,
		ADD_R2_R2_R12 = 0x7c426214,
	};
	uint32_t first, second;

	if (!pp_code_word(function, 0, 4, false, &first) ||
	    !pp_code_word(function, 4, 4, false, &second))
		return 0;

	bool sets_high_half = first >> 16 == ADDIS_R2_R12 || first >> 16 == LIS_R2;

	return (sets_high_half && second >> 16 == ADDI_R2_R2) || second == ADD_R2_R2_R12
		       ? USUAL_LOCAL_ENTRY
		       : 0;
}

static int le_entry_offset(const struct pp_entry_query *query, uint64_t *out, struct pp_error *err)
{
	(void)err;
	if (query->has_elf_symbol)
		*out = query->local_entry;
	else
		*out = query->kind == PP_KPROBE ? USUAL_LOCAL_ENTRY
						: le_local_entry_in_code(query->code);
	return 0;
}

/* The calling convention. Every parameter takes doublewords, of which eight are in registers. */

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
		pp_slot_take_split(cursor, type->size, slot);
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

/* USDT operands, in which a bare number is a register and a constant starts with 'i'. */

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

/* The kernel's $retval follows the system call convention, and may negate the register. */
/* LLVM 14 gives a 32-bit value in gprN the number of the SPE register N, which ppc64 lacks. */
#define BOTH_BYTE_ORDERS                                                                         \
	.machine = EM_PPC64, .word_size = 8, .regs = regs, .reg_count = PP_COUNT(regs),          \
	.sp = "gpr1", .pc = "nip", .result = "gpr3", .go_closure = "gpr11",                      \
	.retval_is_altered = true, .decode_symbol = decode_symbol, .assign_slots = assign_slots, \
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

#define THREADS                                                                              \
	{                                                                                    \
		.reg = "gpr13", .bias = 0x7000, .vector_at = -0x7008, .vector_bias = 0x8000, \
		.offset_relocation = R_PPC64_TPREL64, .module_relocation = R_PPC64_DTPMOD64  \
	}

static const struct pp_unwinding unwinding = {
	.link = "link",
	.link_column = 65,
	.kernel_unwinder = PP_ADDS_LINK,
};

const struct pp_arch pp_arch_ppc64le = {
	BOTH_BYTE_ORDERS,
	.name = "ppc64le",
	.spellings = PP_LIST("ppc64el", "powerpc64le"),
	.uname = "ppc64le",
	.c = { .kernel_name = "powerpc",
	       .triple = "powerpc64le-linux-gnu",
	       .macros = "__powerpc__ __powerpc64__ __PPC64__ _CALL_ELF=2" },
	.stack_arguments_offset = ELFV2_PARAMETERS + REGISTER_PARAMETER_BYTES,
	.syntax = &pp_ppc64le_syntax,
	.linkage = &pp_ppc64le_linkage,
	.unwinding = &unwinding,
	.threads = THREADS,
	.entry_styles = le_entry_styles,
	.entry_offset = le_entry_offset,
	.relocations = relocations,
	.step = pp_ppc64le_step,
	.traits = pp_ppc64le_traits,
	.table_of_jump = pp_ppc64_table_of_jump,
	.branch_test = pp_ppc64_branch_test,
	.unprobeable = pp_ppc64le_unprobeable,
	.only_sets = pp_ppc64le_only_sets,
};

const struct pp_arch pp_arch_ppc64 = {
	BOTH_BYTE_ORDERS,
	.name = "ppc64",
	.spellings = PP_LIST("powerpc64"),
	.uname = "ppc64",
	.c = { .kernel_name = "powerpc",
	       .triple = "powerpc64-linux-gnu",
	       .macros = "__powerpc__ __powerpc64__ __PPC64__ _CALL_ELF=1" },
	.big_endian = true,
	.stack_arguments_offset = ELFV1_PARAMETERS + REGISTER_PARAMETER_BYTES,
	.syntax = &pp_ppc64_syntax,
	.linkage = &pp_ppc64_linkage,
	.unwinding = &unwinding,
	.threads = THREADS,
	.entry_offset = be_entry_offset,
	.relocations = relocations,
	.step = pp_ppc64_step,
	.traits = pp_ppc64_traits,
	.table_of_jump = pp_ppc64_table_of_jump,
	.branch_test = pp_ppc64_branch_test,
	.unprobeable = pp_ppc64_unprobeable,
	.only_sets = pp_ppc64_only_sets,
	.store = pp_ppc64_store,
};
