/* The encoding rules are those of the Intel SDM, volume 2, chapter 2 and appendix A, and of APX. */
#include "arch/x86_decode.h"

enum {
	MAX_LENGTH = 15,
	REX_W = 8,
	REX2 = 0xd5,
	EVEX = 0x62,
	APX_MAP = 4,
};

/*
 * What follows each opcode. A capital is a ModRM byte and then what the small letter stands for.
 *   .  nothing          m  ModRM                 r  ModRM that always names a register
 *   b  1 byte           w  2 bytes               e  3 bytes
 *   d  4 bytes          z  2 or 4 bytes          v  2, 4 or 8 bytes
 *   j  a branch offset  o  an address            f  a far pointer
 *   t, u  as b and z, but only for TEST          x  invalid
 */
static const char one_byte_forms[] = "mmmmbz..mmmmbz.x" /* 00 */
				     "mmmmbz..mmmmbz.." /* 10 */
				     "mmmmbzx.mmmmbzx." /* 20 */
				     "mmmmbzx.mmmmbzx." /* 30 */
				     "................" /* 40 */
				     "................" /* 50 */
				     "..mmxxxxzZbB...." /* 60 */
				     "bbbbbbbbbbbbbbbb" /* 70 */
				     "BZBBmmmmmmmmmmmm" /* 80 */
				     "..........f....." /* 90 */
				     "oooo....bz......" /* a0 */
				     "bbbbbbbbvvvvvvvv" /* b0 */
				     "BBw.mmBZe.w..b.." /* c0 */
				     "mmmmbb..mmmmmmmm" /* d0 */
				     "bbbbbbbbjjfb...." /* e0 */
				     "x.xx..TU......mm" /* f0 */;

static const char two_byte_forms[] = "mmmmx.....x.xm.B" /* 00 */
				     "mmmmmmmmmmmmmmmm" /* 10 */
				     "rrrrxxxxmmmmmmmm" /* 20 */
				     "......x.xxxxxxxx" /* 30 */
				     "mmmmmmmmmmmmmmmm" /* 40 */
				     "mmmmmmmmmmmmmmmm" /* 50 */
				     "mmmmmmmmmmmmmmmm" /* 60 */
				     "BBBBmmm.mmmmmmmm" /* 70 */
				     "jjjjjjjjjjjjjjjj" /* 80 */
				     "mmmmmmmmmmmmmmmm" /* 90 */
				     "...mBmmm...mBmmm" /* a0 */
				     "mmmmmmmmmmBmmmmm" /* b0 */
				     "mmBmBBBm........" /* c0 */
				     "mmmmmmmmmmmmmmmm" /* d0 */
				     "mmmmmmmmmmmmmmmm" /* e0 */
				     "mmmmmmmmmmmmmmmm" /* f0 */;

static const uint8_t invalid_in_long_mode[] = { 0x06, 0x07, 0x0e, 0x16, 0x17, 0x1e, 0x1f,
						0x27, 0x2f, 0x37, 0x3f, 0x60, 0x61, 0x82,
						0x9a, 0xce, 0xd4, 0xd5, 0xea };

static uint8_t read_byte(struct pp_reader *reader)
{
	return (uint8_t)pp_read_uint(reader, 1);
}

static int64_t read_signed(struct pp_reader *reader, unsigned size)
{
	return size ? pp_sign_extend(pp_read_uint(reader, size), 8 * size) : 0;
}

static bool note_legacy_prefix(uint8_t byte, struct pp_x86_insn *insn)
{
	switch (byte) {
	case 0x26:
	case 0x2e:
	case 0x36:
	case 0x3e:
		return insn->flat_segment = true;
	case 0x66:
		return insn->operand_size = true;
	case 0x67:
		return insn->address_size = true;
	case 0xf0:
		return insn->lock = true;
	case 0xf2:
		return insn->repne = true;
	default:
		return byte == 0x64 || byte == 0x65 || byte == 0xf3;
	}
}

/* Returns the first byte after the prefixes. */
static uint8_t read_prefixes(struct pp_reader *reader, bool long_mode, struct pp_x86_insn *insn)
{
	for (;;) {
		uint8_t byte = read_byte(reader);

		if (long_mode && (byte & 0xf0) == 0x40)
			insn->rex = byte;
		else if (note_legacy_prefix(byte, insn))
			insn->rex = 0;
		else
			return byte;
	}
}

/* These prefixes reuse the opcodes of LES, LDS, BOUND and POP with operands that those forbid. */
static bool starts_vector_prefix(uint8_t byte, struct pp_reader rest, bool long_mode)
{
	uint8_t next = read_byte(&rest);

	if (byte == 0x8f)
		return (next & 0x1f) >= 8;
	return (byte == 0xc4 || byte == 0xc5 || byte == EVEX) && (long_mode || next >= 0xc0);
}

static void read_vector_prefix(struct pp_reader *reader, uint8_t byte, struct pp_x86_insn *insn)
{
	uint8_t first = read_byte(reader), second = byte == 0xc5 ? 0 : read_byte(reader);

	insn->vector = true;
	insn->map = byte == 0xc5 ? 1 : first & (byte == EVEX ? 0x07 : 0x1f);
	if (byte != EVEX)
		return;
	read_byte(reader);
	/* These are integer instructions, whose immediates follow the operand size. */
	if (insn->map == APX_MAP) {
		insn->apx = true;
		insn->rex = second & 0x80 ? REX_W : 0;
		insn->operand_size = (second & 3) == 1;
	}
}

static void read_opcode(struct pp_reader *reader, bool long_mode, struct pp_x86_insn *insn)
{
	uint8_t byte = read_prefixes(reader, long_mode, insn);

	if (long_mode && byte == REX2) {
		insn->apx = true;
		insn->rex = read_byte(reader);
		insn->map = insn->rex >> 7;
		byte = read_byte(reader);
	} else if (starts_vector_prefix(byte, *reader, long_mode)) {
		read_vector_prefix(reader, byte, insn);
		byte = read_byte(reader);
	} else if (byte == 0x0f) {
		insn->map = 1;
		byte = read_byte(reader);
		if (byte == 0x38 || byte == 0x3a) {
			insn->map = byte == 0x38 ? 2 : 3;
			byte = read_byte(reader);
		}
	}
	insn->opcode = byte;
}

/* Those with an immediate keep the form that they have without EVEX, but for SHLD and SHRD. */
static char apx_form(uint8_t opcode)
{
	if (opcode == 0x24 || opcode == 0x2c)
		return 'B';
	return strchr("BZTU", one_byte_forms[opcode]) ? one_byte_forms[opcode] : 'm';
}

static char form_of(const struct pp_x86_insn *insn, bool long_mode)
{
	switch (insn->map) {
	case 0:
		if (insn->vector || (long_mode && memchr(invalid_in_long_mode, insn->opcode,
							 sizeof(invalid_in_long_mode))))
			return 'x';
		return one_byte_forms[insn->opcode];
	case 1:
		/* SSE4a's EXTRQ and INSERTQ share VMREAD's opcode. */
		if (insn->opcode == 0x78 && !insn->vector && (insn->operand_size || insn->repne))
			return 'W';
		return two_byte_forms[insn->opcode];
	case 2:
	case 5:
	case 6:
	case 9:
		return 'm';
	case 3:
	case 8:
		return 'B';
	case APX_MAP:
		return insn->apx && long_mode ? apx_form(insn->opcode) : 'x';
	case 7:
	case 10:
		return 'D';
	default:
		return 'x';
	}
}

static void read_modrm(struct pp_reader *reader, bool long_mode, struct pp_x86_insn *insn)
{
	bool narrow = !long_mode && insn->address_size;
	unsigned mod, base, size = 0;

	insn->modrm = read_byte(reader);
	mod = insn->modrm >> 6;
	base = insn->modrm & 7;
	if (mod == 3)
		return;
	if (!narrow && base == 4)
		base = (insn->sib = read_byte(reader)) & 7;
	if (mod == 1)
		size = 1;
	else if (mod == 2 || base == (narrow ? 6 : 5))
		size = narrow ? 2 : 4;
	insn->displacement = read_signed(reader, size);
}

static unsigned immediate_size(char form, const struct pp_x86_insn *insn, bool long_mode)
{
	bool wide = insn->rex & REX_W, is_test = (insn->modrm & 0x30) == 0;
	unsigned operand = insn->operand_size && !wide ? 2 : 4;

	switch (form) {
	case 'b':
	case 'B':
		return 1;
	case 'w':
	case 'W':
		return 2;
	case 'e':
		return 3;
	case 'D':
		return 4;
	case 'z':
	case 'Z':
		return operand;
	case 'v':
		return wide ? 8 : operand;
	case 'j':
		return long_mode ? 4 : operand;
	case 'o':
		return (long_mode ? 8 : 4) >> insn->address_size;
	case 'f':
		return operand + 2;
	case 'T':
		return is_test;
	case 'U':
		return is_test ? operand : 0;
	default:
		return 0;
	}
}

bool pp_x86_decode(struct pp_bytes code, bool long_mode, struct pp_x86_insn *out)
{
	struct pp_x86_insn insn = { 0 };
	struct pp_reader reader;
	char form;

	if (code.size > MAX_LENGTH)
		code.size = MAX_LENGTH;
	reader = pp_reader_of(code, false);
	read_opcode(&reader, long_mode, &insn);
	form = form_of(&insn, long_mode);
	if (form == 'r')
		insn.modrm = read_byte(&reader);
	else if (form == 'm' || (form >= 'A' && form <= 'Z'))
		read_modrm(&reader, long_mode, &insn);
	insn.immediate = read_signed(&reader, immediate_size(form, &insn, long_mode));
	if (form == 'x' || reader.overrun)
		return false;
	insn.length = (uint8_t)(code.size - pp_reader_left(&reader));
	*out = insn;
	return true;
}
