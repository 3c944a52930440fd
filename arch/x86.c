/* x86_64 and i386: registers, calling conventions and operands. */
#include "arch/x86_code.h"
#include "arch/x86_traits.h"

static const struct pp_reg x86_64_regs[] = {
	PP_REG("ax", 0, 80),   PP_REG("dx", 1, 96),   PP_REG("cx", 2, 88),
	PP_REG("bx", 3, 40),   PP_REG("si", 4, 104),  PP_REG("di", 5, 112),
	PP_REG("bp", 6, 32),   PP_REG("sp", 7, 152),  PP_REG("r8", 8, 72),
	PP_REG("r9", 9, 64),   PP_REG("r10", 10, 56), PP_REG("r11", 11, 48),
	PP_REG("r12", 12, 24), PP_REG("r13", 13, 16), PP_REG("r14", 14, 8),
	PP_REG("r15", 15, 0),  PP_REG("ip", 16, 128), PP_REG("flags", 49, 144),
	PP_REG("cs", 51, 136), PP_REG("ss", 52, 160), PP_REG("orig_ax", PP_NO_DWARF, 120),
};

static const struct pp_reg i386_regs[] = {
	PP_REG("ax", 0, 24),
	PP_REG("cx", 1, 4),
	PP_REG("dx", 2, 8),
	PP_REG("bx", 3, 0),
	PP_REG("sp", 4, 60),
	PP_REG("bp", 5, 20),
	PP_REG("si", 6, 12),
	PP_REG("di", 7, 16),
	PP_REG("ip", 8, 48),
	PP_REG("flags", 9, 56),
	PP_REG("es", 40, 32),
	PP_REG("cs", 41, 52),
	PP_REG("ss", 42, 64),
	PP_REG("ds", 43, 28),
	PP_REG("fs", 44, 36),
	PP_REG("gs", 45, 40),
	PP_REG("orig_ax", PP_NO_DWARF, 44),
};

/* Calling conventions. */

/* The value of the last compiler option that begins with `start`, or "". */
static const char *option(const struct pp_abi_call *call, const char *start)
{
	const char *last = NULL;

	for (const char *at = call->options; at && (at = strstr(at, start)); last = at)
		at += strlen(start);
	return last ?: "";
}

static bool has_option(const struct pp_abi_call *call, const char *name)
{
	return call->options && strstr(call->options, name);
}

static bool x86_64_place(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
			 struct pp_abi_slot *slot)
{
	if (type->class == PP_ABI_FLOAT) {
		/* long double goes on the stack, and __float128 of the same size does not. */
		if (type->size > 8)
			return false;
		if (pp_slot_take_float(cursor, slot))
			return true;
	} else if (type->size <= 16 && !type->has_misaligned_member &&
		   pp_slot_take_registers(cursor, type->size, slot)) {
		return true;
	} else if (type->class == PP_ABI_INTEGER && type->size > 8) {
		/* gcc and clang before 18 place an __int128 differently here. */
		return false;
	}
	pp_slot_take_stack(cursor, type->size, type->alignment, slot);
	return true;
}

static void x86_64_assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
				struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t di_si_dx_cx_r8_r9[] = { 5, 4, 1, 2, 8, 9 }, ax_dx[] = { 0, 1 };
	struct pp_slot_cursor in = { .arch = arch,
				     .regs = di_si_dx_cx_r8_r9,
				     .reg_count = 6,
				     .floats_left = 8,
				     .stack_base = 8 };
	struct pp_slot_cursor out = { .arch = arch, .regs = ax_dx, .reg_count = 2 };

	if (call->result.class == PP_ABI_INTEGER_RECORD && has_option(call, " -fpcc-struct-return"))
		return;
	/* Microsoft's convention agrees only on a result of one word. */
	if (pp_starts_with(option(call, " -mabi="), "ms")) {
		if (call->result.class == PP_ABI_INTEGER && call->result.size <= 8)
			pp_slot_take_registers(&out, call->result.size, result);
		return;
	}
	if (call->result.class == PP_ABI_FLOAT) {
		result->kind = PP_SLOT_FLOAT_REGISTER;
	} else if (call->result.class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(&call->result))
			return;
		if (call->result.has_misaligned_member ||
		    !pp_slot_take_registers(&out, call->result.size, result)) {
			pp_slot_take_reference(&out, result);
			in.next_reg++;
		}
	}
	pp_slots_assign(&in, call, x86_64_place, params);
}

static bool i386_place(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
		       struct pp_abi_slot *slot)
{
	if (type->alignment > 8 && type->size >= 16)
		return false;
	if (type->class != PP_ABI_FLOAT) {
		if (pp_slot_take_registers(cursor, type->size, slot))
			return true;
		cursor->next_reg = cursor->reg_count;
	}
	pp_slot_take_stack(cursor, type->size, 0, slot);
	return true;
}

/* The kernel is built with -mregparm=3 and -freg-struct-return. */
static void i386_assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			      struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t ax_dx_cx[] = { 0, 2, 1 };
	bool kernel = call->kind == PP_KPROBE;
	bool returns_records = kernel || has_option(call, " -freg-struct-return");
	char given = *option(call, " -mregparm=");
	unsigned regparm = given >= '0' && given <= '3' ? (unsigned)(given - '0') : kernel ? 3 : 0;
	struct pp_slot_cursor in = { .arch = arch,
				     .regs = ax_dx_cx,
				     .reg_count = call->variadic ? 0 : regparm,
				     .stack_base = 4 };
	struct pp_slot_cursor out = { .arch = arch, .regs = ax_dx_cx, .reg_count = 2 };
	const struct pp_abi_type *type = &call->result;
	bool fits = type->size <= 8 && (type->size & (type->size - 1)) == 0;
	struct pp_abi_slot hidden = { 0 };

	if (type->class == PP_ABI_FLOAT && type->size <= 12) {
		result->kind = PP_SLOT_FLOAT_REGISTER;
	} else if (type->class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(type))
			return;
		if (fits && (type->class == PP_ABI_INTEGER || returns_records)) {
			pp_slot_take_registers(&out, type->size, result);
		} else {
			pp_slot_take_reference(&out, result);
			pp_slot_take_reference(&in, &hidden);
		}
	}
	pp_slots_assign(&in, call, i386_place, params);
}

/* USDT operands, in AT&T syntax. */

struct named_register {
	const struct pp_reg *reg;
	unsigned size, shift;
};

static bool take_register(const char **text, const struct pp_arch *arch, struct named_register *out)
{
	static const char *const spellings[][5] = {
		{ "rax", "eax", "ax", "al", "ah" }, { "rbx", "ebx", "bx", "bl", "bh" },
		{ "rcx", "ecx", "cx", "cl", "ch" }, { "rdx", "edx", "dx", "dl", "dh" },
		{ "rsi", "esi", "si", "sil" },	    { "rdi", "edi", "di", "dil" },
		{ "rbp", "ebp", "bp", "bpl" },	    { "rsp", "esp", "sp", "spl" },
		{ "r8", "r8d", "r8w", "r8b" },	    { "r9", "r9d", "r9w", "r9b" },
		{ "r10", "r10d", "r10w", "r10b" },  { "r11", "r11d", "r11w", "r11b" },
		{ "r12", "r12d", "r12w", "r12b" },  { "r13", "r13d", "r13w", "r13b" },
		{ "r14", "r14d", "r14w", "r14b" },  { "r15", "r15d", "r15w", "r15b" },
	};
	const char *at = *text;

	if (!pp_take(&at, "%"))
		return false;
	for (size_t row = 0; row < PP_COUNT(spellings); row++) {
		for (unsigned column = 0; column < 5 && spellings[row][column]; column++) {
			if (!pp_take_word(&at, spellings[row][column]))
				continue;
			out->reg = pp_reg_by_name(arch, spellings[row][row < 8 ? 2 : 0]);
			out->size = column == 4 ? 1 : 8 >> column;
			out->shift = column == 4 ? 8 : 0;
			if (!out->reg || out->size > arch->word_size)
				return false;
			*text = at;
			return true;
		}
	}
	return false;
}

static bool take_address_register(const char **text, const struct pp_arch *arch,
				  const struct pp_reg **out)
{
	struct named_register named;

	if (!take_register(text, arch, &named) || named.size != arch->word_size)
		return false;
	*out = named.reg;
	return true;
}

/* [SUM][(BASE[,INDEX[,SCALE]])] */
static bool take_memory(const char **text, const struct pp_arch *arch, struct pp_sdt_operand *out)
{
	int64_t scale = 1;

	out->in_memory = true;
	if (**text != '(' && !pp_take_sum(text, out))
		return false;
	if (pp_take_word(text, "@GOTOFF")) {
		out->minus_symbol = "_GLOBAL_OFFSET_TABLE_";
		if ((**text == '+' || **text == '-') && !pp_take_sum(text, out))
			return false;
	}
	if (!pp_take(text, "("))
		return true;
	if (pp_take(text, "%rip)"))
		return out->symbol;
	if (**text != ',' && !take_address_register(text, arch, &out->base))
		return false;
	if (pp_take(text, ",")) {
		if (!take_address_register(text, arch, &out->index) ||
		    (pp_take(text, ",") && !pp_take_number(text, &scale)))
			return false;
		out->scale = (unsigned)scale;
	}
	return (scale == 1 || scale == 2 || scale == 4 || scale == 8) && pp_take(text, ")");
}

static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	struct named_register named;
	const char *at = text;
	bool understood = true;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (pp_take(&at, "%fs:") || pp_take(&at, "%gs:") || strcasestr(text, "tpoff"))
		return pp_sdt_fail_thread_local(text, err);
	if (pp_take(&at, "%xmm") || pp_take(&at, "%ymm") || pp_take(&at, "%st"))
		return pp_sdt_fail_float(text, err);
	if (take_register(&at, arch, &named)) {
		out->base = named.reg;
		out->base_shift = named.shift;
	} else if (pp_take(&at, "$")) {
		understood = pp_take_sum(&at, out);
	} else {
		understood = take_memory(&at, arch, out);
	}
	return pp_sdt_finish(understood, text, at, err);
}

static const struct pp_relocation x86_64_relocations[] = {
	{ R_X86_64_64, PP_RELOCATION_SET, 64 },
	{ R_X86_64_32, PP_RELOCATION_SET, 32 },
	{ R_X86_64_32S, PP_RELOCATION_SET, 32 },
	{ R_X86_64_PC64, PP_RELOCATION_RELATIVE, 64 },
	{ R_X86_64_PC32, PP_RELOCATION_RELATIVE, 32 },
	{ R_X86_64_PLT32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

/* With IBT a function starts with endbr64, or else with an ftrace site that +4 would split. */
static const struct pp_entry_style x86_64_entry_styles[] = {
	{ .symbol = "ibt_selftest", .only_without_code = true, .padding = 4 },
	{ 0 },
};

static const struct pp_unwinding x86_64_unwinding = { .exact_unwinder_symbol = "unwind_init" };

const struct pp_arch pp_arch_x86_64 = {
	.name = "x86_64",
	.spellings = PP_LIST("amd64", "x86-64", "x64"),
	.uname = "x86_64",
	.c = { .kernel_name = "x86", .triple = "x86_64-linux-gnu", .macros = "__x86_64__" },
	.machine = EM_X86_64,
	.word_size = 8,
	.regs = x86_64_regs,
	.reg_count = PP_COUNT(x86_64_regs),
	.sp = "sp",
	.pc = "ip",
	.result = "ax",
	.go_closure = "dx",
	.has_signed_char = true,
	.relocations = x86_64_relocations,
	.has_numbered_arguments = true,
	.numbers_stack_arguments = true,
	.syntax = &pp_x86_64_syntax,
	.linkage = &pp_x86_64_linkage,
	.unwinding = &x86_64_unwinding,
	.threads = { .has_blocks_below = true,
		     .vector_at = 8,
		     .offset_relocation = R_X86_64_TPOFF64,
		     .module_relocation = R_X86_64_DTPMOD64,
		     .descriptor_relocation = R_X86_64_TLSDESC },
	.entry_styles = x86_64_entry_styles,
	.forbids_entry_text = true,
	.forbids_irqentry_text = true,
	.cfi_check_size = 12, /* mov, add and je */
	.operands = pp_x86_64_operands,
	.store = pp_x86_64_store,
	.landing_pad = pp_x86_64_landing_pad,
	.step = pp_x86_64_step,
	.traits = pp_x86_64_traits,
	.branch_test = pp_x86_branch_test,
	.jump_table = pp_x86_64_jump_table,
	.only_sets = pp_x86_64_only_sets,
	.update_sets = pp_x86_64_update_sets,
	.unprobeable = pp_x86_64_unprobeable,
	.probeable_lately = pp_x86_64_probeable_lately,
	.call_would_harm = pp_x86_64_call_would_harm,
	.home_area_size = 32, /* Microsoft's */
	.split_record_words = 2,
	.assign_slots = x86_64_assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};

static const struct pp_relocation i386_relocations[] = {
	{ R_386_32, PP_RELOCATION_SET, 32 },
	{ R_386_PC32, PP_RELOCATION_RELATIVE, 32 },
	{ R_386_PLT32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

static const struct pp_unwinding i386_unwinding = { .link = NULL };

const struct pp_arch pp_arch_i386 = {
	.name = "i386",
	.spellings = PP_LIST("i486", "i586", "i686", "386", "ia32"),
	.uname = "i[3-6]86",
	.c = { .kernel_name = "x86",
	       .triple = "i686-linux-gnu",
	       .multiarch = "i386-linux-gnu",
	       .macros = "__i386__" },
	.machine = EM_386,
	.word_size = 4,
	.regs = i386_regs,
	.reg_count = PP_COUNT(i386_regs),
	.sp = "sp",
	.pc = "ip",
	.result = "ax",
	.go_closure = "dx",
	.has_signed_char = true,
	.relocations = i386_relocations,
	.has_numbered_arguments = true,
	.numbers_stack_arguments = true,
	.syntax = &pp_i386_syntax,
	.linkage = &pp_i386_linkage,
	.unwinding = &i386_unwinding,
	.threads = { .is_descriptor = true,
		     .has_blocks_below = true,
		     .vector_at = 4,
		     .offset_relocation = R_386_TLS_TPOFF,
		     .module_relocation = R_386_TLS_DTPMOD32 },
	.forbids_entry_text = true,
	.forbids_irqentry_text = true,
	.step = pp_i386_step,
	.traits = pp_i386_traits,
	.branch_test = pp_x86_branch_test,
	.jump_table = pp_i386_jump_table,
	.jump_table_offset = pp_i386_jump_table_offset,
	.only_sets = pp_i386_only_sets,
	.update_sets = pp_i386_update_sets,
	.operands = pp_i386_operands,
	.store = pp_i386_store,
	.unprobeable = pp_i386_unprobeable,
	.split_record_words = 4,
	.assign_slots = i386_assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
