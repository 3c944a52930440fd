/* s390x. */
#include "arch/backend.h"

#define R(n) PP_REG("r" #n, n, 24 + 8 * (n))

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
	R(11),
	R(12),
	R(13),
	R(14),
	R(15),
	PP_REG("pswm", 64, 8, .bpf_only = true),
	PP_REG("pswa", 65, 16, .bpf_only = true),
};

enum {
	SAVE_AREA_SIZE = 160,
	PSW_OFFSET = 8, /* in pt_regs. A signal frame's registers start with it */
};

/* Instructions. */

enum {
	NEVER = 0, /* condition masks */
	ALWAYS = 15,
	RETURN_ADDRESS = 14,
};

/* An instruction, with its first byte in bits 47 to 40 whatever its length. */
struct insn {
	uint64_t bits;
	uint8_t length;
};

static bool read_insn(struct pp_bytes code, struct insn *out)
{
	static const uint8_t lengths[] = { 2, 4, 4, 6 };
	struct pp_reader reader = pp_reader_of(code, true);

	if (!code.size)
		return false;
	out->length = lengths[code.data[0] >> 6];
	out->bits = pp_read_uint(&reader, out->length) << 8 * (6 - out->length);
	return !reader.overrun;
}

/* Counts from the left, as the Principles of Operation do. */
static uint32_t field(struct insn insn, unsigned first, unsigned count)
{
	return pp_bits(insn.bits, 48 - first - count, count);
}

/* The first byte, and the extension that some formats have elsewhere. */
static unsigned opcode_of(struct insn insn)
{
	unsigned first = field(insn, 0, 8);

	switch (first) {
	case 0xa7:
	case 0xc0:
	case 0xcc:
		return first << 8 | field(insn, 12, 4);
	case 0xe3:
	case 0xeb:
	case 0xec:
		return first << 8 | field(insn, 40, 8);
	default:
		return first;
	}
}

static void branch(enum pp_flow flow, unsigned mask, uint64_t target, struct pp_step *out)
{
	if (mask == NEVER)
		return;
	out->flow = flow;
	out->conditional = mask != ALWAYS;
	out->target = target;
}

static bool step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	const unsigned sometimes = 1;
	unsigned mask, reg;
	uint64_t near, far;
	struct insn insn;

	if (!read_insn(code, &insn))
		return false;
	*out = (struct pp_step){ .length = insn.length };
	mask = field(insn, 8, 4);
	reg = field(insn, 12, 4);
	near = address + (uint64_t)pp_sign_extend(field(insn, 16, 16), 16) * 2;
	far = address + (uint64_t)pp_sign_extend(field(insn, 16, 32), 32) * 2;
	switch (opcode_of(insn)) {
	case 0x07: /* bcr; with register 0 it does not branch */
		branch(reg == RETURN_ADDRESS ? PP_FLOW_RETURN : PP_FLOW_INDIRECT_JUMP,
		       reg ? mask : NEVER, 0, out);
		break;
	case 0x47:   /* bc */
	case 0xe347: /* bic */
		branch(PP_FLOW_INDIRECT_JUMP, mask, 0, out);
		break;
	case 0x05: /* balr */
	case 0x0d: /* basr */
		branch(PP_FLOW_CALL, reg ? ALWAYS : NEVER, 0, out);
		break;
	case 0x45: /* bal */
	case 0x4d: /* bas */
		branch(PP_FLOW_CALL, ALWAYS, 0, out);
		break;
	case 0xa704: /* brc */
		branch(PP_FLOW_JUMP, mask, near, out);
		break;
	case 0xc004: /* brcl */
		branch(PP_FLOW_JUMP, mask, far, out);
		break;
	case 0xa705: /* bras */
		branch(PP_FLOW_CALL, ALWAYS, near, out);
		break;
	case 0xc005: /* brasl */
		branch(PP_FLOW_CALL, ALWAYS, far, out);
		break;
	case 0xcc06: /* brcth */
		branch(PP_FLOW_JUMP, sometimes, far, out);
		break;
	case 0x84 ... 0x85:	/* brxh, brxle */
	case 0xa706 ... 0xa707: /* brct, brctg */
	case 0xec44 ... 0xec45: /* brxhg, brxlg */
	case 0xec64 ... 0xec65: /* compare and branch relative */
	case 0xec76 ... 0xec77:
	case 0xec7c ... 0xec7f:
		branch(PP_FLOW_JUMP, sometimes, near, out);
		break;
	case 0x46:		/* bct */
	case 0x86 ... 0x87:	/* bxh, bxle */
	case 0xe346:		/* bctg */
	case 0xeb44 ... 0xeb45: /* bxhg, bxleg */
		branch(PP_FLOW_INDIRECT_JUMP, sometimes, 0, out);
		break;
	case 0xece4 ... 0xece5: /* compare and branch */
	case 0xecf6 ... 0xecf7:
	case 0xecfc ... 0xecff:
		branch(field(insn, 16, 16) == RETURN_ADDRESS << 12 ? PP_FLOW_RETURN
								   : PP_FLOW_INDIRECT_JUMP,
		       sometimes, 0, out);
		break;
	default:
		break;
	}
	return true;
}

/* By the first two bytes. */
static const struct pp_encoding refused[] = {
	{ 0xff00, 0x0000, "an invalid instruction" },
	{ 0xff00, 0x4400, "an execute instruction" },
	{ 0xff0f, 0xc600, "an execute instruction" },
	{ 0xff00, 0x8300, "a diagnose instruction" },
	{ 0xff00, 0x0b00, "a branch that sets the addressing mode" },
	{ 0xff00, 0x0c00, "a branch that sets the addressing mode" },
	{ 0xfe00, 0xac00, "a change of the system mask" },
	{ 0xffff, 0xb98d, "a read of the program status word" },
	{ 0xffff, 0x0101, "a linkage instruction" }, /* pr */
	{ 0xffff, 0xb218, "a linkage instruction" }, /* pc */
	{ 0xffff, 0xb228, "a linkage instruction" }, /* pt */
	{ 0xffff, 0xb240, "a linkage instruction" }, /* bakr */
	{ 0xffff, 0xb258, "a linkage instruction" }, /* bsg */
	{ 0xffff, 0xb25a, "a linkage instruction" }, /* bsa */
	{ 0xfffe, 0xe560, "the start of a transaction" },
	{ 0xffff, 0xb2f8, "the end of a transaction" },
	{ 0 },
};

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	struct insn insn;

	(void)kind;
	if (!read_insn(pp_bytes_from(function, offset), &insn))
		return "an invalid instruction";
	return pp_encoding_find(refused, field(insn, 0, 16));
}

static uint8_t stored_bytes(struct insn insn)
{
	switch (field(insn, 0, 8) == 0xe5 ? field(insn, 0, 16) : opcode_of(insn)) {
	case 0x42:   /* stc */
	case 0x92:   /* mvi */
	case 0xe372: /* stcy */
	case 0xeb52: /* mviy */
		return 1;
	case 0x40:   /* sth */
	case 0xe370: /* sthy */
	case 0xe544: /* mvhhi */
		return 2;
	case 0x50:   /* st */
	case 0xe350: /* sty */
	case 0xe3cb: /* stfh */
	case 0xe54c: /* mvhi */
		return 4;
	case 0xe324: /* stg */
	case 0xe548: /* mvghi */
		return 8;
	case 0xd2: /* mvc, which spills a value that was in memory */
		return field(insn, 8, 8) < 8 ? field(insn, 8, 8) + 1 : 0;
	default:
		return 0;
	}
}

static bool store(struct pp_bytes code, struct pp_store *out)
{
	struct insn insn;

	if (!read_insn(code, &insn))
		return false;

	/* sthrl, stgrl and strl */
	static const uint8_t relative_sizes[16] = { [0x7] = 2, [0xb] = 8, [0xf] = 4 };
	unsigned first = field(insn, 0, 8);

	if (first == 0xc4) {
		*out = (struct pp_store){ PP_PROGRAM_COUNTER,
					  2 * pp_sign_extend(field(insn, 16, 32), 32),
					  relative_sizes[field(insn, 12, 4)] };
		return out->size;
	}

	bool is_long = first == 0xe3 || first == 0xeb;
	bool is_indexed = (first == 0xe3 || first <= 0x50) && field(insn, 12, 4);

	*out = (struct pp_store){ .base = (int)field(insn, 16, 4),
				  .offset = field(insn, 20, 12) +
					    (is_long ? pp_sign_extend(field(insn, 32, 8), 8) * 4096
						     : 0),
				  .size = stored_bytes(insn) };
	return out->size && !is_indexed;
}

/* An opcode of six bytes has its second half at the end. */
static unsigned long_traits(const uint8_t *bytes)
{
	bool is_on_stack = bytes[2] >> 4 == 15;

	if (bytes[0] == 0xe7)
		return PP_TRAIT_VECTOR;
	switch (bytes[0] << 8 | bytes[5]) {
	case 0xebe2: /* locg */
	case 0xebf2: /* loc */
	case 0xebe3: /* stocg */
	case 0xebf3: /* stoc */
	case 0xec42: /* lochi */
	case 0xec46: /* locghi */
		return PP_TRAIT_SELECT;
	case 0xe324: /* stg */
	case 0xe350: /* sty */
	case 0xe370: /* sthy */
	case 0xe372: /* stcy */
		return is_on_stack ? 0 : PP_TRAIT_STORE;
	default:
		/* mvhi and the like, and mvc */
		return (bytes[0] == 0xe5 || bytes[0] == 0xd2) && !is_on_stack ? PP_TRAIT_STORE : 0;
	}
}

static unsigned traits(struct pp_bytes code)
{
	static const struct pp_trait_encoding two_bytes[] = {
		{ 0xfff0, 0x0700, PP_TRAIT_NOP },
		{ 0 },
	};
	static const struct pp_trait_encoding four_bytes[] = {
		{ 0xfff00000, 0x47000000, PP_TRAIT_NOP },
		{ 0xfffffff8, 0xa714fff8, PP_TRAIT_RESUME }, /* jo, to just before */
		{ 0xffef0000, 0xb9e20000, PP_TRAIT_SELECT }, /* locgr, locr */
		{ 0x0000f000, 0x0000f000, 0 },		     /* at the stack pointer */
		{ 0xfd000000, 0x40000000, PP_TRAIT_STORE },  /* sth, stc */
		{ 0xff000000, 0x50000000, PP_TRAIT_STORE },  /* st */
		{ 0xff000000, 0x92000000, PP_TRAIT_STORE },  /* mvi */
		{ 0 },
	};

	if (code.size == 6)
		return long_traits(code.data);
	return code.size == 2 ? pp_traits_find(two_bytes, code, 2, true)
			      : pp_traits_find(four_bytes, code, 4, true);
}

static uint64_t jump_table(struct pp_bytes code, uint64_t address)
{
	struct pp_address_part part;

	return pp_s390x_linkage.address_part(code, address, &part) ? part.amount : 0;
}

static bool branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	const uint8_t *bytes = code.data;

	if (code.size >= 4 && (bytes[0] == 0xa7 || bytes[0] == 0xc0) && (bytes[1] & 0xf) == 4) {
		/* brc and brcl: the mask's highest bit is for condition code 0. */
		*out = (struct pp_branch_test){
			pp_reg_by_name(arch, "pswm"), { 44, 45 }, 2, .taken = 0
		};
		for (unsigned condition = 0; condition < 4; condition++)
			out->taken |= pp_bits(bytes[1], 7 - condition, 1) << condition;
		return true;
	}
	if (code.size != 6 || bytes[0] != 0xec)
		return false;

	/* Compare and branch: cgrj, clgrj, crj and clrj; cgij, clgij, cij and clij. */
	bool has_constant = bytes[5] >= 0x7c && bytes[5] <= 0x7f;

	if (!has_constant && (bytes[5] & 0xfe) != 0x64 && (bytes[5] & 0xfe) != 0x76)
		return false;
	*out = (struct pp_branch_test){
		pp_reg_by_dwarf(arch, bytes[1] >> 4),
		.width = bytes[5] & 2 ? 32 : 64,
		.is_signed = !(bytes[5] & 1),
		.other = has_constant ? NULL : pp_reg_by_dwarf(arch, bytes[1] & 0xf),
		.constant = bytes[5] & 1 ? bytes[4] : (int8_t)bytes[4],
		.taken = (has_constant ? bytes[1] & 0xf : bytes[4] >> 4) >> 1
	};
	return true;
}

/* The calling convention. */

static bool fits_register(const struct pp_abi_type *type)
{
	return type->size <= 8 && (type->size & (type->size - 1)) == 0;
}

static bool place(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
		  struct pp_abi_slot *slot)
{
	if (!fits_register(type))
		pp_slot_take_reference(cursor, slot);
	else if (type->class == PP_ABI_FLOAT ? !pp_slot_take_float(cursor, slot)
					     : !pp_slot_take_registers(cursor, type->size, slot))
		pp_slot_take_stack(cursor, type->size, 0, slot);
	return true;
}

static void assign_slots(const struct pp_arch *arch, const struct pp_abi_call *call,
			 struct pp_abi_slot *params, struct pp_abi_slot *result)
{
	static const uint8_t r2_to_r6[] = { 2, 3, 4, 5, 6 };
	struct pp_slot_cursor in = { .arch = arch,
				     .regs = r2_to_r6,
				     .reg_count = 5,
				     .floats_left = 4,
				     .stack_base = SAVE_AREA_SIZE };
	struct pp_slot_cursor out = in;

	if (call->result.class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(&call->result))
			return;
		if (call->result.class == PP_ABI_INTEGER_RECORD || !fits_register(&call->result))
			in.next_reg++;
		else
			place(&out, &call->result, result);
	}
	pp_slots_assign(&in, call, place, params);
}

/* USDT operands. */

/* In an address, register 0 stands for none. */
static bool take_address_register(const char **text, const struct pp_reg **out)
{
	unsigned number;

	if (!pp_take_numbered(text, "%r", 16, &number))
		return false;
	*out = number ? &regs[number] : NULL;
	return true;
}

/* %rN, NUMBER, OFFSET(BASE) or OFFSET(INDEX,BASE) */
static int parse_sdt_operand(const struct pp_arch *arch, const char *text,
			     struct pp_sdt_operand *out, struct pp_error *err)
{
	const char *at = text;
	bool understood = true;
	unsigned number;

	*out = (struct pp_sdt_operand){ .scale = 1 };
	if (pp_take(&at, "%f") || pp_take(&at, "%v"))
		return pp_sdt_fail_float(text, err);
	if (pp_take_numbered(&at, "%r", 16, &number)) {
		out->base = pp_reg_by_dwarf(arch, number);
	} else if (!pp_take_sum(&at, out)) {
		understood = false;
	} else if (pp_take(&at, "(")) {
		out->in_memory = true;
		if (strchr(at, ','))
			understood = take_address_register(&at, &out->index) && pp_take(&at, ",");
		understood =
			understood && take_address_register(&at, &out->base) && pp_take(&at, ")");
	}
	return pp_sdt_finish(understood, text, at, err);
}

static const struct pp_relocation relocations[] = {
	{ R_390_64, PP_RELOCATION_SET, 64 },
	{ R_390_32, PP_RELOCATION_SET, 32 },
	{ R_390_PC64, PP_RELOCATION_RELATIVE, 64 },
	{ R_390_PC32, PP_RELOCATION_RELATIVE, 32 },
	{ 0 },
};

/* Disassembly. */

/* "brasl %r14,41d60": the first operand is the register that gets the return address. */
static bool read_call_target(const char *operands, uint64_t *out)
{
	unsigned link;

	return pp_take_numbered(&operands, "%r", 16, &link) && pp_take(&operands, ",") &&
	       pp_read_address(operands, out);
}

static const struct pp_mnemonic mnemonics[] = {
	PP_MNEMONIC("bras", NULL, CALL, .read_target = read_call_target),
	PP_MNEMONIC("brasl", NULL, CALL, .read_target = read_call_target),
	/* Register 0 and mask 0 mean "do not branch". */
	PP_MNEMONIC("b*r", "*%r0", NEXT),
	PP_MNEMONIC("brc*", "0,*", NEXT),
	PP_MNEMONIC("bc*", "0,*", NEXT),
	PP_MNEMONIC("basr", NULL, CALL),
	PP_MNEMONIC("balr", NULL, CALL),
	PP_MNEMONIC("bas", NULL, CALL),
	PP_MNEMONIC("bal", NULL, CALL),
	PP_DIRECT("j%", JUMP),
	PP_DIRECT("jg%", JUMP),
	PP_DIRECT("jx*", JUMP, .conditional = true),
	PP_DIRECT("brc*", JUMP, .conditional = true),
	PP_DIRECT("brx*", JUMP, .conditional = true),
	PP_DIRECT("c*rj%", JUMP, .conditional = true),
	PP_DIRECT("c*ij%", JUMP, .conditional = true),
	PP_MNEMONIC("b%r", "*%r14", RETURN),
	PP_MNEMONIC("b%r", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("b%", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("bi%", NULL, INDIRECT_JUMP),
	PP_MNEMONIC("c*rb%", "*,0(%r14)", RETURN, .conditional = true),
	PP_MNEMONIC("c*ib%", "*,0(%r14)", RETURN, .conditional = true),
	PP_MNEMONIC("c*rb%", "*)", INDIRECT_JUMP, .conditional = true),
	PP_MNEMONIC("c*ib%", "*)", INDIRECT_JUMP, .conditional = true),
	{ 0 },
};

/* A PLT entry: larl %r1,SLOT; lg %r1,0(%r1); br %r1 */
static bool read_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	static const uint8_t load_and_branch[] = { 0xe3, 0x10, 0x10, 0x00, 0x00, 0x04, 0x07, 0xf1 };
	struct pp_bytes rest = pp_bytes_from(query->code, 6);
	struct insn larl;

	if (rest.size < sizeof(load_and_branch) || !read_insn(query->code, &larl) ||
	    field(larl, 0, 16) != 0xc010 ||
	    memcmp(rest.data, load_and_branch, sizeof(load_and_branch)) != 0)
		return false;
	return pp_tracked_branch(pp_tracked_load(pp_tracked_value(query->address),
						 pp_sign_extend(field(larl, 16, 32), 32) * 2),
				 larl.length + sizeof(load_and_branch), out);
}

static const struct pp_syntax syntax = {
	.triple = "s390x-linux-gnu",
	.mnemonics = mnemonics,
	.conditions = PP_LIST("o", "h", "p", "nle", "l", "m", "nhe", "lh", "ne", "nz", "e", "z",
			      "nlh", "he", "nl", "nm", "le", "nh", "np", "no", "c"),
	.comment = "#",
	.offset_table_reads = PP_LIST("ag*", "alg*", "la *(*,*)", "b *(*,*)"),
	.address_table_reads = PP_LIST("lg *(*,*)"),
	.indirect_thunks = PP_LIST("__s390_indirect_jump*", "__s390x_indirect_jump*"),
	.return_thunks = PP_LIST("__s390*_indirect_jump_r14*"),
	.read_far_branch = read_far_branch,
};

static const struct pp_unwinding unwinding = {
	.link = "r14",
	.link_column = 14,
	.cfa_offset = SAVE_AREA_SIZE,
	.kernel_unwinder = PP_FOLLOWS_FTRACE_FRAME,
	.signal_returns = { { "__kernel_sigreturn", .registers = SAVE_AREA_SIZE + 16 - PSW_OFFSET },
			    { "__kernel_rt_sigreturn",
			      .registers =
				      SAVE_AREA_SIZE + 8 + PP_SIGINFO_SIZE + 40 - PSW_OFFSET } },
};

const struct pp_arch pp_arch_s390x = {
	.name = "s390x",
	.spellings = PP_LIST("s390"),
	.uname = "s390x",
	.c = { .kernel_name = "s390", .triple = "s390x-linux-gnu", .macros = "__s390__ __s390x__" },
	.machine = EM_S390,
	.word_size = 8,
	.big_endian = true,
	.regs = regs,
	.reg_count = PP_COUNT(regs),
	.sp = "r15",
	.pc = "pswa",
	.result = "r2",
	.go_closure = "r12",
	.separate_user_space = true,
	.signals_repeat_hits = true,
	.numbers_stack_arguments = true,
	.lately_reserves_faulting_instructions = true,
	.forbids_irqentry_text = true,
	.alternative_entry = { .size = 13, .length_at = 12 },
	.relocations = relocations,
	.syntax = &syntax,
	.linkage = &pp_s390x_linkage,
	.unwinding = &unwinding,
	.threads = { .is_saved_late = true,
		     .has_blocks_below = true,
		     .vector_at = 8,
		     .offset_relocation = R_390_TLS_TPOFF,
		     .module_relocation = R_390_TLS_DTPMOD },
	.step = step,
	.traits = traits,
	.branch_test = branch_test,
	.jump_table = jump_table,
	.unprobeable = unprobeable,
	.store = store,
	.assign_slots = assign_slots,
	.parse_sdt_operand = parse_sdt_operand,
};
