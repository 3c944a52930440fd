/* The integer instructions of aarch64, by the encoding groups of the Arm ARM. */
#include "arch/backend.h"

enum {
	FP = 29,
	LR = 30,
	SP = 31,
};

/* Register 31 is the zero register in most fields, and sp only in some. */
static int reg_at(uint32_t word, unsigned low)
{
	unsigned number = pp_bits(word, low, 5);

	return number == SP ? PP_NO_DWARF : (int)number;
}

static uint64_t bit_at(uint32_t word, unsigned low)
{
	return pp_reg_bit(reg_at(word, low));
}

static bool with_immediate(uint32_t word, struct pp_dataflow *out)
{
	unsigned operation = pp_bits(word, 29, 2);
	int64_t amount = (int64_t)pp_bits(word, 10, 12) << 12 * pp_bits(word, 22, 1);

	switch (pp_bits(word, 23, 3)) {
	case 0 ... 1: /* adr, adrp */
		return pp_data_uses(out, bit_at(word, 0), 0);
	case 2: /* add, sub */
		return pp_data_moves(out, PP_DATA_COPY,
				     operation & 1 ? reg_at(word, 0) : (int)pp_bits(word, 0, 5),
				     (int)pp_bits(word, 5, 5), operation & 2 ? -amount : amount);
	case 5: /* movn, movz, movk */
		return pp_data_uses(out, bit_at(word, 0), operation == 3 ? bit_at(word, 0) : 0);
	case 6: /* bit fields, of which bfm keeps the rest */
		return pp_data_uses(out, bit_at(word, 0),
				    bit_at(word, 5) | (operation == 1 ? bit_at(word, 0) : 0));
	case 7: /* extr */
		return pp_data_uses(out, bit_at(word, 0), bit_at(word, 5) | bit_at(word, 16));
	default:
		return pp_data_uses(out, bit_at(word, 0), bit_at(word, 5));
	}
}

static bool with_registers(uint32_t word, struct pp_dataflow *out)
{
	if ((word & 0x7fe0ffe0) == 0x2a0003e0) /* mov */
		return pp_data_moves(out, PP_DATA_COPY, reg_at(word, 0), reg_at(word, 16), 0);
	if ((word & 0x7f000000) == 0x0b000000) /* add */
		return pp_data_combines(out, PP_DATA_SUM, reg_at(word, 0), reg_at(word, 5),
					reg_at(word, 16));
	if ((word & 0x1fe00000) == 0x1a400000) /* ccmp, with a register or a constant */
		return pp_data_uses(out, 0,
				    bit_at(word, 5) | (word & 0x800 ? 0 : bit_at(word, 16)));
	if ((word & 0x5fe00000) == 0x5ac00000) /* one source */
		return pp_data_uses(out, bit_at(word, 0), bit_at(word, 5));
	return pp_data_uses(out, bit_at(word, 0),
			    bit_at(word, 5) | bit_at(word, 16) |
				    (pp_bits(word, 24, 5) == 0x1b ? bit_at(word, 10) : 0));
}

static bool transfer(uint32_t word, struct pp_dataflow *out)
{
	bool is_vector = pp_bits(word, 26, 1), is_scaled = pp_bits(word, 24, 1);
	int base = (int)pp_bits(word, 5, 5), value = is_vector ? PP_NO_DWARF : reg_at(word, 0);

	if ((word & 0x3b000000) == 0x18000000) { /* a literal */
		out->literal.offset = (int32_t)pp_sign_extend(word >> 5, 19) * 4;
		out->literal.size = 4 << (is_vector ? word >> 30 : pp_bits(word, 30, 1));
		return pp_data_moves(out, PP_DATA_LOAD, value, PP_NO_DWARF, 0);
	}
	if (pp_bits(word, 28, 2) == 2) { /* a pair */
		uint64_t both = is_vector ? 0 : bit_at(word, 0) | bit_at(word, 10);

		out->sets = pp_bits(word, 23, 1) ? pp_reg_bit(base) : 0;
		out->moves_pair = !is_vector && !out->sets && word >> 31;
		out->pair[0] = reg_at(word, 0);
		out->pair[1] = reg_at(word, 10);
		if (pp_bits(word, 22, 1))
			return pp_data_uses(out, both, 0) &&
			       pp_data_moves(out, PP_DATA_OTHER, PP_NO_DWARF, base,
					     pp_sign_extend(word >> 15, 7) * 8);
		out->stored = out->sets ? 0 : 8 << (word >> (is_vector ? 30 : 31));
		return pp_data_stores(out, both, base,
				      pp_sign_extend(word >> 15, 7) * (out->stored / 2));
	}

	bool is_indexed = !is_scaled && pp_bits(word, 21, 1);
	bool writes_back = !is_scaled && !is_indexed && pp_bits(word, 10, 1);
	unsigned scale = is_vector && pp_bits(word, 23, 1) ? 4 : word >> 30;
	int64_t offset =
		is_scaled ? (int64_t)pp_bits(word, 10, 12) << scale : pp_sign_extend(word >> 12, 9);

	if (pp_bits(word, 28, 2) != 3 || (is_indexed && pp_bits(word, 10, 2) != 2) ||
	    (word & 0xc4800000) == 0xc0800000) /* atomic, or a prefetch */
		return false;
	out->sets = writes_back ? pp_reg_bit(base) : 0;
	if (!pp_bits(word, 22, is_vector ? 1 : 2)) {
		out->stored = is_indexed || writes_back ? 0 : 1 << scale;
		return pp_data_stores(out, pp_reg_bit(value) | (is_indexed ? bit_at(word, 16) : 0),
				      base, is_indexed ? 0 : offset);
	}
	if (is_indexed)
		return pp_data_combines(out, PP_DATA_LOAD_INDEXED, value, base, reg_at(word, 16));
	return pp_data_moves(out, PP_DATA_LOAD, value, base,
			     writes_back && !pp_bits(word, 11, 1) ? 0 : offset);
}

static bool branch(uint32_t word, struct pp_dataflow *out)
{
	if ((word & 0x7c000000) == 0x34000000) /* cbz, tbz */
		return pp_data_uses(out, 0, bit_at(word, 0));
	if ((word & 0xffbffc1f) == 0xd61f0000) /* br, ret */
		return pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, reg_at(word, 5), 0);
	if ((word & 0xfffffc1f) == 0xd63f0000) /* blr */
		return pp_data_uses(out, 0, bit_at(word, 5));
	if ((word & 0xfff00000) == 0xd5300000) /* mrs */
		return pp_data_uses(out, bit_at(word, 0), 0);
	/* b, bl, b.cond, and the hints and barriers */
	return (word & 0x7c000000) == 0x14000000 || (word & 0xff000000) == 0x54000000 ||
	       (word & 0xffffe01f) == 0xd503201f;
}

static bool decode(struct pp_bytes code, struct pp_dataflow *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;
	if (pp_bits(word, 26, 3) == 4)
		return with_immediate(word, out);
	if (pp_bits(word, 26, 3) == 5)
		return branch(word, out);
	if (pp_bits(word, 25, 3) == 5)
		return with_registers(word, out);
	if ((word & 0x0a000000) == 0x08000000)
		return transfer(word, out);
	if ((word & 0x7f20fc00) != 0x1e200000) /* not between an integer and a float */
		return false;
	if (pp_bits(word, 17, 2) == 1 || pp_bits(word, 16, 3) == 7)
		return pp_data_uses(out, 0, bit_at(word, 5));
	return pp_data_uses(out, bit_at(word, 0), 0);
}

/* adr and adrp */
static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word) || (word & 0x1f000000) != 0x10000000)
		return false;

	uint64_t distance =
		(uint64_t)pp_sign_extend(pp_bits(word, 5, 19) << 2 | pp_bits(word, 29, 2), 21);

	*out = (struct pp_address_part){ PP_NO_DWARF, word >> 31 ? ((pc >> 12) + distance) << 12
								 : pc + distance };
	return true;
}

const struct pp_linkage pp_aarch64_linkage = {
	.decode = decode,
	.address_part = address_part,
	.link = LR,
	.link_carriers = UINT64_C(1) << LR,
	.frame_pointers = 1 << FP,
	.second_result = 1,
	.go = { (const uint8_t[]){ 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 }, 16, 16,
		.stack_offset = 8, .goroutine = 28 },
};
