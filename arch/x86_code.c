#include "arch/x86_code.h"

#include "arch/x86_decode.h"

enum {
	ESCAPED = 0x100,	    /* added to an opcode that follows 0F */
	MODRM_ABSOLUTE_CALL = 0x15, /* relative to the next instruction in long mode */
	MODRM_ABSOLUTE_JUMP = 0x25,
	MODRM_EBX_JUMP = 0xa3,
	UDB = 0xd6,    /* a trap in long mode, and SALC otherwise */
	JMPABS = 0xa1, /* after REX2 */
	EMULATION_PREFIX_SIZE = 5,
	CALL_LENGTH = 5,
	SMALLEST_PAGE = 4096,
};

/* -1 for the maps that hold no branch and nothing special. */
static int legacy_opcode(const struct pp_x86_insn *insn)
{
	return insn->vector || insn->map > 1 ? -1 : insn->map * ESCAPED + insn->opcode;
}

static unsigned modrm_reg(const struct pp_x86_insn *insn)
{
	return pp_bits(insn->modrm, 3, 3);
}

static bool step(struct pp_bytes code, uint64_t address, bool long_mode, struct pp_step *out)
{
	struct pp_x86_insn insn;
	uint64_t target;

	if (!pp_x86_decode(code, long_mode, &insn))
		return false;
	*out = (struct pp_step){ .length = insn.length };
	target = (address + insn.length + (uint64_t)insn.immediate) &
		 pp_bit_mask(long_mode ? 64 : 32);
	switch (legacy_opcode(&insn)) {
	case 0xc7:
		if (insn.modrm != 0xf8) /* xbegin */
			break;
		/* fall through */
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
	case ESCAPED + 0x80 ... ESCAPED + 0x8f:
		out->conditional = true;
		/* fall through */
	case 0xe9:
	case 0xeb:
		out->flow = PP_FLOW_JUMP;
		out->target = target;
		break;
	case 0xe8:
		out->target = target;
		/* fall through */
	case 0x9a:
		out->flow = PP_FLOW_CALL;
		break;
	case JMPABS:
		if (insn.apx) {
			out->flow = PP_FLOW_JUMP;
			out->target = (uint64_t)insn.immediate;
		}
		break;
	case 0xea:
		out->flow = PP_FLOW_INDIRECT_JUMP;
		break;
	case 0xff:
		if (modrm_reg(&insn) >= 2 && modrm_reg(&insn) <= 5)
			out->flow = modrm_reg(&insn) <= 3 ? PP_FLOW_CALL : PP_FLOW_INDIRECT_JUMP;
		break;
	case UDB:
		if (!long_mode)
			break;
		/* fall through */
	case 0xcc:
	case ESCAPED + 0x0b: /* ud2 */
		out->conditional = out->is_trap = true;
		/* fall through */
	case 0xc2:
	case 0xc3:
	case 0xca:
	case 0xcb:
	case 0xcf:
	case ESCAPED + 0x07: /* sysret */
	case ESCAPED + 0x35: /* sysexit */
		out->flow = PP_FLOW_RETURN;
		break;
	default:
		break;
	}
	return true;
}

static const char *refused_in_kernel(const struct pp_x86_insn *insn)
{
	switch (legacy_opcode(insn)) {
	case 0xcc ... 0xce:
	case 0xf1:
	case ESCAPED + 0x0b: /* ud2, ud1, ud0 */
	case ESCAPED + 0xb9:
	case ESCAPED + 0xff:
		return "a trap";
	case 0x9a:
	case 0xea:
	case 0xcf:
		return "a far branch";
	case 0xff:
		if (modrm_reg(insn) == 3 || modrm_reg(insn) == 5)
			return "a far branch";
		/* A paravirtual call has this form in the file, and is made direct at boot. */
		if (insn->modrm == MODRM_ABSOLUTE_CALL)
			return NULL;
		if ((modrm_reg(insn) == 2 || modrm_reg(insn) == 4) && insn->modrm < 0xc0)
			return "a branch through memory";
		return NULL;
	case ESCAPED + 0x01:
		return (insn->modrm & 0xf8) == 0xc0 ? "a virtual-machine instruction" : NULL;
	default:
		return NULL;
	}
}

/* The kernel's uprobes check a vector instruction's opcode byte as if it had no prefix. */
static const char *refused_vector(uint8_t opcode, bool long_mode)
{
	static const uint8_t refused[] = { 0x07, 0x17, 0x1f, 0x6c, 0x6d, 0x6e, 0x6f, 0xcc,
					   0xcd, 0xce, 0xcf, 0xe4, 0xe5, 0xe6, 0xe7, 0xec,
					   0xed, 0xee, 0xef, 0xf1, 0xf4, 0xfa, 0xfb };
	static const uint8_t refused_in_long_mode[] = { 0x06, 0x0e, 0x16, 0x1e, 0x27, 0x2f,
							0x37, 0x3f, 0x60, 0x61, 0x62, 0x82,
							0x9a, 0xd4, 0xd5, 0xd6, 0xea };

	if (memchr(refused, opcode, sizeof(refused)) ||
	    (long_mode && memchr(refused_in_long_mode, opcode, sizeof(refused_in_long_mode))))
		return "a vector instruction that it takes for a privileged or invalid one";
	if ((opcode & 0xf0) == 0x70 || opcode == 0x90 || opcode == 0xe8 || opcode == 0xe9 ||
	    opcode == 0xeb)
		return "a vector instruction that it would emulate as a branch";
	return NULL;
}

static const char *refused_in_program(const struct pp_x86_insn *insn, bool long_mode)
{
	if (insn->lock)
		return "a locked instruction";
	if (insn->flat_segment)
		return "an instruction with a segment or notrack prefix";
	if (insn->vector)
		return refused_vector(insn->opcode, long_mode);
	switch (legacy_opcode(insn)) {
	case 0x07:
	case 0x1f:
		return "a pop to a segment register";
	case 0xcc ... 0xcf:
	case 0xf1:
		return "an interrupt instruction";
	case 0x6c ... 0x6f:
	case 0xe4 ... 0xe7:
	case 0xec ... 0xef:
	case 0xf4:
	case 0xfa:
	case 0xfb:
		return "a privileged instruction";
	case 0x70 ... 0x7f:
	case 0xe8:
	case 0xe9:
	case 0xeb:
	case ESCAPED + 0x80 ... ESCAPED + 0x8f:
		return insn->operand_size ? "a branch with an operand-size prefix" : NULL;
	default:
		return NULL;
	}
}

static bool loads_stack_segment(const struct pp_x86_insn *insn)
{
	return legacy_opcode(insn) == 0x17 || (legacy_opcode(insn) == 0x8e && modrm_reg(insn) == 2);
}

static bool starts_with(struct pp_bytes code, const char *bytes, size_t count)
{
	return code.size >= count && !memcmp(code.data, bytes, count);
}

/* ud2 and "xen" or "kvm" hand the next instruction to a hypervisor. The kernel sees them as one. */
static bool is_emulated(struct pp_bytes function, uint64_t offset)
{
	for (uint64_t back = 0; back <= EMULATION_PREFIX_SIZE && back <= offset; back++) {
		struct pp_bytes code = pp_bytes_from(function, offset - back);

		if (starts_with(code, "\x0f\x0bxen", EMULATION_PREFIX_SIZE) ||
		    starts_with(code, "\x0f\x0bkvm", EMULATION_PREFIX_SIZE))
			return true;
	}
	return false;
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset,
			       bool long_mode)
{
	struct pp_x86_insn insn;

	if (kind == PP_KPROBE && is_emulated(function, offset))
		return "an instruction that a hypervisor emulates";
	if (!pp_x86_decode(pp_bytes_from(function, offset), long_mode, &insn))
		return "an invalid instruction";
	if (long_mode && legacy_opcode(&insn) == UDB)
		return "a trap";
	if (insn.apx)
		return "an APX instruction of this form";
	if (loads_stack_segment(&insn))
		return "a load of the stack segment";
	return kind == PP_KPROBE ? refused_in_kernel(&insn) : refused_in_program(&insn, long_mode);
}

bool pp_x86_64_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	return step(code, address, true, out);
}

bool pp_i386_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	return step(code, address, false, out);
}

const char *pp_x86_64_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				  uint64_t offset)
{
	return unprobeable(kind, function, offset, true);
}

const char *pp_i386_unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	return unprobeable(kind, function, offset, false);
}

unsigned pp_x86_64_landing_pad(struct pp_bytes function)
{
	return starts_with(function, "\xf3\x0f\x1e\xfa", 4) ? 4 : 0; /* endbr64 */
}

/*
 * Uprobes check APX by the opcode byte alone, whatever its map. To step a RIP-relative operand,
 * they edit the prefix as if it were REX or VEX.
 */
static bool is_steppable_apx(const struct pp_x86_insn *insn)
{
	if ((insn->modrm & 0xc7) == 0x05 || legacy_opcode(insn) == JMPABS ||
	    loads_stack_segment(insn) || refused_in_program(insn, true))
		return false;
	return !insn->map || !refused_vector(insn->opcode, true);
}

bool pp_x86_64_probeable_lately(struct pp_bytes code, uint64_t address)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, true, &insn))
		return false;
	if (insn.apx)
		return is_steppable_apx(&insn);
	return insn.length == 10 && starts_with(code, "\x66\x2e\x0f\x1f\x84", 5) &&
	       address % SMALLEST_PAGE + insn.length <= SMALLEST_PAGE;
}

/* An operand below the stack pointer or the frame pointer, with or without an index. */
static bool may_be_in_red_zone(const struct pp_x86_insn *insn)
{
	unsigned mod = insn->modrm >> 6;
	unsigned base = ((insn->modrm & 7) == 4 ? insn->sib : insn->modrm) & 7;

	return (mod == 1 || mod == 2) && (base == 4 || base == 5) && !(insn->rex & 1) &&
	       insn->displacement < 0;
}

/* Compilers use the red zone only in functions that make no call. */
static bool uses_red_zone(struct pp_bytes function)
{
	struct pp_x86_insn insn;
	struct pp_step next;
	bool uses = false;

	for (; function.size; function = pp_bytes_from(function, insn.length)) {
		if (!pp_x86_decode(function, true, &insn) || !step(function, 0, true, &next))
			return true;
		if (next.flow == PP_FLOW_CALL)
			return false;
		uses |= may_be_in_red_zone(&insn);
	}
	return uses;
}

bool pp_x86_64_call_would_harm(struct pp_bytes code, struct pp_bytes function)
{
	struct pp_x86_insn insn;

	if (!pp_x86_decode(code, true, &insn) || insn.length != CALL_LENGTH)
		return false;
	if (legacy_opcode(&insn) != ESCAPED + 0x1f &&
	    (legacy_opcode(&insn) != 0xe9 || insn.immediate))
		return false;
	return !function.size || uses_red_zone(function);
}

/* Disassembly, in AT&T syntax. */

static const struct pp_mnemonic mnemonics[] = {
	PP_DIRECT("call*", CALL),
	PP_MNEMONIC("lcall*", NULL, CALL),
	PP_DIRECT("jmp*", JUMP),
	PP_MNEMONIC("ljmp*", NULL, INDIRECT_JUMP),
	PP_DIRECT("j*", JUMP, .conditional = true),
	PP_DIRECT("loop*", JUMP, .conditional = true),
	PP_DIRECT("xbegin*", JUMP, .conditional = true),
	PP_MNEMONIC("ret*", NULL, RETURN),
	PP_MNEMONIC("lret*", NULL, RETURN),
	PP_MNEMONIC("iret*", NULL, RETURN),
	PP_MNEMONIC("sysret*", NULL, RETURN),
	PP_MNEMONIC("sysexit*", NULL, RETURN),
	{ 0 },
};

/* A branch through a fixed slot, after an optional endbr. */
static bool read_far_branch(const struct pp_far_query *query, bool long_mode,
			    struct pp_far_branch *out)
{
	struct pp_x86_insn insn;
	uint64_t length = 0, base;

	do {
		if (!pp_x86_decode(pp_bytes_from(query->code, length), long_mode, &insn))
			return false;
		length += insn.length;
	} while (length == insn.length && legacy_opcode(&insn) == ESCAPED + 0x1e);
	if (legacy_opcode(&insn) != 0xff)
		return false;
	if (insn.modrm == MODRM_ABSOLUTE_CALL || insn.modrm == MODRM_ABSOLUTE_JUMP)
		base = long_mode ? query->address + length : 0;
	else if (insn.modrm == MODRM_EBX_JUMP && !long_mode && query->got)
		base = query->got;
	else
		return false;
	pp_tracked_branch(pp_tracked_load(pp_tracked_value(base), insn.displacement), length, out);
	out->address &= pp_bit_mask(long_mode ? 64 : 32);
	return true;
}

static bool x86_64_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	return read_far_branch(query, true, out);
}

static bool i386_far_branch(const struct pp_far_query *query, struct pp_far_branch *out)
{
	return read_far_branch(query, false, out);
}

#define BOTH_MODES                                                                                 \
	.mnemonics = mnemonics,                                                                    \
	.prefixes =                                                                                \
		PP_LIST("bnd", "notrack", "rep*", "lock", "data16", "addr32", "rex*", "cs", "ds"), \
	.comment = "#", .destination_is_last = true, .branches_count_from_end = true,              \
	.offset_table_reads = PP_LIST("add*", "lea*(*,*)*"),                                       \
	.address_table_reads = PP_LIST("*,8)*", "*,4)*", "mov* (*),*"),                            \
	.indirect_thunks = PP_LIST("__x86_indirect_*thunk*", "__indirect_thunk_start",             \
				   "__llvm_retpoline_*", "__llvm_external_retpoline_*"),           \
	.return_thunks = PP_LIST("*_return_thunk")

const struct pp_syntax pp_x86_64_syntax = {
	BOTH_MODES,
	.triple = "x86_64-linux-gnu",
	.read_far_branch = x86_64_far_branch,
};

const struct pp_syntax pp_i386_syntax = {
	BOTH_MODES,
	.triple = "i686-linux-gnu",
	.read_far_branch = i386_far_branch,
};
