#include "arch/ppc64_code.h"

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

bool pp_ppc64le_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
{
	return step(code, address, false, out);
}

bool pp_ppc64_step(struct pp_bytes code, uint64_t address, struct pp_step *out)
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

	return (what & SETS_RT ? UINT64_C(1) << pp_bits(word, 21, 5) : 0) |
	       (what & SETS_RA ? UINT64_C(1) << pp_bits(word, 16, 5) : 0);
}

static uint64_t only_sets(struct pp_bytes code, bool big_endian)
{
	uint32_t word;

	return pp_code_word(code, 0, 4, big_endian, &word) && !(effects(word) & STORES)
		       ? registers_set(word)
		       : 0;
}

uint64_t pp_ppc64le_only_sets(struct pp_bytes code)
{
	return only_sets(code, false);
}

uint64_t pp_ppc64_only_sets(struct pp_bytes code)
{
	return only_sets(code, true);
}

bool pp_ppc64_store(struct pp_bytes code, struct pp_store *out)
{
	/* stw, stb, sth and std */
	static const uint8_t sizes[64] = { [36] = 4, [38] = 1, [44] = 2, [62] = 8 };
	uint32_t word;

	if (!pp_code_word(code, 0, 4, true, &word))
		return false;
	*out = (struct pp_store){ (int)pp_bits(word, 16, 5), pp_sign_extend(word, 16),
				  sizes[word >> 26] };
	return out->size && !(out->size == 8 && (word & 3));
}

/* GCC puts a switch's table right after its jump, with distances from there. */
bool pp_ppc64_table_of_jump(const struct pp_trail *jump, struct pp_jump_table *out)
{
	uint64_t table = jump->address + 4;

	*out = (struct pp_jump_table){ table, table, .entry_size = 4, .is_signed = true };
	return true;
}

static const char *unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset,
			       bool big_endian)
{
	const char *what;
	uint32_t word;

	if (!pp_code_word(function, offset, 4, big_endian, &word))
		return "an invalid instruction";
	/* Linux 6.1 emulates such an instruction, but does not reload r14-r31 on return to user. */
	if (kind == PP_UPROBE && registers_set(word) >> FIRST_NONVOLATILE)
		return "an instruction that sets one of r14 to r31 without losing the result";
	what = pp_encoding_find(refused, word);
	return what ? what
		    : pp_breaks_reservation(big_endian ? &pp_arch_ppc64 : &pp_arch_ppc64le,
					    reservation_role, function, offset);
}

const char *pp_ppc64le_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				   uint64_t offset)
{
	return unprobeable(kind, function, offset, false);
}

const char *pp_ppc64_unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset)
{
	return unprobeable(kind, function, offset, true);
}

static const struct pp_trait_encoding trait_encodings[] = {
	{ 0xffffffff, 0x60000000, PP_TRAIT_NOP },
	{ 0xffffffff, 0x60420000, PP_TRAIT_NOP },    /* the one that ends a dispatch group */
	{ 0xfc00003e, 0x7c00001e, PP_TRAIT_SELECT }, /* isel */
	{ 0xfc000030, 0x10000030, 0 },		     /* maddld and the like */
	{ 0xfc000000, 0x10000000, PP_TRAIT_VECTOR },
	{ 0xfc0007fe, 0x7c000798, PP_TRAIT_VECTOR | PP_TRAIT_STORE }, /* stxvd2x */
	{ 0x001f0000, 0x00010000, 0 },				      /* at the stack pointer */
	{ 0xd0000000, 0x90000000, PP_TRAIT_STORE },		      /* stw, stb, sth */
	{ 0xfc000000, 0xf8000000, PP_TRAIT_STORE },		      /* std */
	{ 0xfc00053e, 0x7c00012e, PP_TRAIT_STORE },		      /* stwx, stbx, sthx */
	{ 0xfc0007be, 0x7c00012a, PP_TRAIT_STORE },		      /* stdx */
	{ 0 },
};

unsigned pp_ppc64le_traits(struct pp_bytes code)
{
	return pp_traits_find(trait_encodings, code, 4, false);
}

unsigned pp_ppc64_traits(struct pp_bytes code)
{
	return pp_traits_find(trait_encodings, code, 4, true);
}

/* Only a bc that leaves the count register alone. */
bool pp_ppc64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			  struct pp_branch_test *out)
{
	uint32_t word;

	return pp_code_word(code, 0, 4, arch->big_endian, &word) &&
	       (word & 0xfe800003) == 0x40800000 &&
	       pp_test_bit(pp_reg_by_name(arch, "ccr"), 31 - pp_bits(word, 16, 5),
			   pp_bits(word, 24, 1), out);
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

const struct pp_syntax pp_ppc64le_syntax = {
	COMMON_SYNTAX,
	.triple = "powerpc64le-linux-gnu",
	.read_far_branch = le_far_branch,
};

const struct pp_syntax pp_ppc64_syntax = {
	COMMON_SYNTAX,
	.triple = "powerpc64-linux-gnu",
	.read_far_branch = be_far_branch,
};
