/* The integer instructions of RV64GC. */
#include "arch/backend.h"

enum {
	RA = 1,
	SP = 2,
	GP = 3,
	T0 = 5, /* the link register of __riscv_save_N */
	S0 = 8,
	A1 = 11,
};

/* Register 0 reads as zero. */
static int reg_at(uint32_t word, unsigned low)
{
	return (int)pp_bits(word, low, 5) ?: PP_NO_DWARF;
}

static uint64_t bit_at(uint32_t word, unsigned low)
{
	return pp_reg_bit(reg_at(word, low));
}

/* One of the eight that a compressed instruction names in three bits. */
static int short_reg_at(uint32_t word, unsigned low)
{
	return S0 + (int)pp_bits(word, low, 3);
}

static bool decode_full(uint32_t word, struct pp_dataflow *out)
{
	int to = reg_at(word, 7), first = reg_at(word, 15), second = reg_at(word, 20);
	int64_t immediate = pp_sign_extend(word >> 20, 12);

	switch (word & 0x7f) {
	case 0x03:
		return pp_data_moves(out, PP_DATA_LOAD, to, first, immediate);
	case 0x07: /* loads and stores of floats */
	case 0x27:
		return pp_data_uses(out, 0, pp_reg_bit(first));
	case 0x13:
		if (!pp_bits(word, 12, 3)) /* addi */
			return pp_data_moves(out, PP_DATA_COPY, to, first, immediate);
		/* fall through */
	case 0x1b:
		return pp_data_uses(out, pp_reg_bit(to), pp_reg_bit(first));
	case 0x17: /* auipc, lui, jal */
	case 0x37:
	case 0x6f:
		return pp_data_uses(out, pp_reg_bit(to), 0);
	case 0x23:
		out->stored = 1 << pp_bits(word, 12, 2);
		return pp_data_stores(out, pp_reg_bit(second), first,
				      (immediate & ~31) | pp_bits(word, 7, 5));
	case 0x2f: /* atomic */
	case 0x33:
	case 0x3b:
		return pp_data_combines(out,
					(word & 0xfe00707f) == 0x33 ? PP_DATA_SUM : PP_DATA_OTHER,
					to, first, second);
	case 0x63: /* branches */
		return pp_data_uses(out, 0, pp_reg_bit(first) | pp_reg_bit(second));
	case 0x67: /* jalr */
		if (to == PP_NO_DWARF)
			return pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, first,
					     immediate);
		return pp_data_uses(out, pp_reg_bit(to), pp_reg_bit(first));
	default:
		return false;
	}
}

/* c.jr, c.mv, c.jalr and c.add */
static bool decode_register_pair(uint32_t word, struct pp_dataflow *out)
{
	int first = reg_at(word, 7), second = reg_at(word, 2);
	bool is_second_form = pp_bits(word, 12, 1);

	if (second != PP_NO_DWARF)
		return is_second_form ? pp_data_combines(out, PP_DATA_SUM, first, first, second)
				      : pp_data_moves(out, PP_DATA_COPY, first, second, 0);
	return is_second_form ? pp_data_uses(out, pp_reg_bit(RA), pp_reg_bit(first))
			      : pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, first, 0);
}

static bool decode_compressed(uint32_t word, struct pp_dataflow *out)
{
	int low = short_reg_at(word, 2), high = short_reg_at(word, 7);
	uint64_t named = bit_at(word, 7);

	switch (pp_bits(word, 0, 2) << 4 | pp_bits(word, 13, 3)) {
	case 0x00: /* c.addi4spn */
		return word &&
		       pp_data_moves(out, PP_DATA_COPY, low, SP,
				     pp_bits(word, 11, 2) << 4 | pp_bits(word, 7, 4) << 6 |
					     pp_bits(word, 6, 1) << 2 | pp_bits(word, 5, 1) << 3);
	case 0x02: /* c.lw */
		return pp_data_moves(out, PP_DATA_LOAD, low, high,
				     pp_bits(word, 10, 3) << 3 | pp_bits(word, 6, 1) << 2 |
					     pp_bits(word, 5, 1) << 6);
	case 0x03: /* c.ld */
		return pp_data_moves(out, PP_DATA_LOAD, low, high,
				     pp_bits(word, 10, 3) << 3 | pp_bits(word, 5, 2) << 6);
	case 0x06 ... 0x07: /* c.sw, c.sd */
		out->stored = pp_bits(word, 13, 1) ? 8 : 4;
		return pp_data_stores(out, pp_reg_bit(low), high,
				      pp_bits(word, 10, 3) << 3 | pp_bits(word, 5, 1) << 6 |
					      pp_bits(word, 6, 1) << (out->stored == 8 ? 7 : 2));
	case 0x10 ... 0x11: /* c.addi, c.addiw, c.slli */
	case 0x20:
		return pp_data_uses(out, named, named);
	case 0x12 ... 0x13: /* c.li, c.lui, c.addi16sp */
		return pp_data_uses(out, named, named & pp_reg_bit(SP));
	case 0x14: /* arithmetic */
		return pp_data_uses(out, pp_reg_bit(high),
				    pp_reg_bit(high) |
					    (pp_bits(word, 10, 2) == 3 ? pp_reg_bit(low) : 0));
	case 0x01: /* c.fld, c.fsd, c.beqz, c.bnez */
	case 0x05:
	case 0x16 ... 0x17:
		return pp_data_uses(out, 0, pp_reg_bit(high));
	case 0x15: /* c.j, c.fldsp, c.fsdsp */
	case 0x21:
	case 0x25:
		return true;
	case 0x22: /* c.lwsp */
		return pp_data_moves(out, PP_DATA_LOAD, reg_at(word, 7), SP,
				     pp_bits(word, 12, 1) << 5 | pp_bits(word, 4, 3) << 2 |
					     pp_bits(word, 2, 2) << 6);
	case 0x23: /* c.ldsp */
		return pp_data_moves(out, PP_DATA_LOAD, reg_at(word, 7), SP,
				     pp_bits(word, 12, 1) << 5 | pp_bits(word, 5, 2) << 3 |
					     pp_bits(word, 2, 3) << 6);
	case 0x24:
		return decode_register_pair(word, out);
	case 0x26: /* c.swsp */
		out->stored = 4;
		return pp_data_stores(out, bit_at(word, 2), SP,
				      pp_bits(word, 9, 4) << 2 | pp_bits(word, 7, 2) << 6);
	case 0x27: /* c.sdsp */
		out->stored = 8;
		return pp_data_stores(out, bit_at(word, 2), SP,
				      pp_bits(word, 10, 3) << 3 | pp_bits(word, 7, 3) << 6);
	default:
		return false;
	}
}

static bool decode(struct pp_bytes code, struct pp_dataflow *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 2, false, &word))
		return false;
	if ((word & 3) != 3)
		return decode_compressed(word, out);
	return pp_code_word(code, 0, 4, false, &word) && decode_full(word, out);
}

static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	uint32_t word;

	*out = (struct pp_address_part){ .base = PP_NO_DWARF };
	if (pp_code_word(code, 0, 2, false, &word) && (word & 0xc003) == 0x4001) { /* c.li, c.lui */
		out->amount =
			(uint64_t)pp_sign_extend(pp_bits(word, 12, 1) << 5 | pp_bits(word, 2, 5), 6)
			<< (pp_bits(word, 13, 1) ? 12 : 0);
		return reg_at(word, 7) != SP;
	}
	if (!pp_code_word(code, 0, 4, false, &word) || (word & 0x5f) != 0x17) /* auipc, lui */
		return false;
	out->amount = (word & 0x20 ? 0 : pc) + (uint64_t)pp_sign_extend(word & 0xfffff000, 32);
	return true;
}

const struct pp_linkage pp_riscv64_linkage = {
	.decode = decode,
	.address_part = address_part,
	.data_pointer = { "__global_pointer$", 1 << GP },
	.link = RA,
	.link_carriers = 1 << RA | 1 << T0,
	.frame_pointers = 1 << S0,
	.second_result = A1,
	.kretprobe_lacks_stack_pointer = true,
	.epilogues = PP_LIST("__riscv_restore_*"),
	.go = { (const uint8_t[]){ 10, 11, 12, 13, 14, 15, 16, 17, 8, 9, 18, 19, 20, 21, 22, 23 },
		16, 16, .stack_offset = 8, .goroutine = 27 },
};
