/* The common integer instructions of 64-bit POWER. */
#include "arch/backend.h"

enum {
	LR = PP_FIRST_BRANCH_REGISTER,
	CTR,
	SPR_LR = 8,
	SPR_CTR = 9,
	NOP = 0x60000000,
};

struct fields {
	int t, a, b;
	int base; /* `a`, for which 0 means none */
};

static bool move_special(uint32_t word, const struct fields *f, bool to_special,
			 struct pp_dataflow *out)
{
	unsigned number = pp_bits(word, 16, 5) | pp_bits(word, 11, 5) << 5;
	int special = number == SPR_LR ? LR : number == SPR_CTR ? CTR : PP_NO_DWARF;

	return pp_data_moves(out, PP_DATA_COPY, to_special ? special : f->t,
			     to_special ? f->t : special, 0);
}

/* Primary opcode 31. */
static bool decode_extended(uint32_t word, const struct fields *f, struct pp_dataflow *out)
{
	uint64_t t = pp_reg_bit(f->t), a = pp_reg_bit(f->a), b = pp_reg_bit(f->b);

	if (pp_bits(word, 1, 5) == 15) /* isel */
		return pp_data_uses(out, t, pp_reg_bit(f->base) | b);
	switch (pp_bits(word, 1, 10)) {
	case 0: /* cmp, cmpl */
	case 32:
		return pp_data_uses(out, 0, a | b);
	case 266: /* add */
		return pp_data_combines(out, PP_DATA_SUM, f->t, f->a, f->b);
	case 8 ... 11: /* other arithmetic */
	case 40:
	case 73:
	case 75:
	case 136:
	case 138:
	case 233:
	case 235:
	case 265:
	case 267:
	case 457:
	case 459:
	case 489:
	case 491:
	case 777:
	case 779:
		return pp_data_uses(out, t, a | b);
	case 104: /* neg, subfze, addze, addme */
	case 200:
	case 202:
	case 234:
		return pp_data_uses(out, t, a);
	case 444: /* or */
		if (f->t == f->b)
			return pp_data_moves(out, PP_DATA_COPY, f->a, f->t, 0);
		/* fall through */
	case 24: /* shifts and logic */
	case 27 ... 28:
	case 60:
	case 124:
	case 284:
	case 316:
	case 412:
	case 476:
	case 536:
	case 539:
	case 792:
	case 794:
		return pp_data_uses(out, a, t | b);
	case 26: /* counts, shifts by a constant, extensions */
	case 58:
	case 506:
	case 824:
	case 826 ... 827:
	case 890 ... 891:
	case 922:
	case 954:
	case 986:
		return pp_data_uses(out, a, t);
	case 21: /* ldx, lwzx, lbzx, lhzx, lwax, lhax */
	case 23:
	case 87:
	case 279:
	case 341:
	case 343:
		return pp_data_combines(out, PP_DATA_LOAD_INDEXED, f->t, f->base, f->b);
	case 149: /* stdx, stwx, stbx, sthx */
	case 151:
	case 215:
	case 407:
		return pp_data_stores(out, t | b, f->base, 0);
	case 19: /* mfcr */
		return pp_data_uses(out, t, 0);
	case 144: /* mtcrf */
		return pp_data_uses(out, 0, t);
	case 339:
		return move_special(word, f, false, out);
	case 467:
		return move_special(word, f, true, out);
	default:
		return false;
	}
}

static bool decode_branch_unit(uint32_t word, struct pp_dataflow *out)
{
	unsigned extended = pp_bits(word, 1, 10);

	if (extended != 16 && extended != 528)	 /* neither bclr nor bcctr */
		return pp_bits(word, 1, 5) == 1; /* logic on conditions */
	return pp_data_moves(out, PP_DATA_COPY, word & 1 ? PP_NO_DWARF : PP_PROGRAM_COUNTER,
			     extended == 16 ? LR : CTR, 0);
}

static bool decode(struct pp_bytes code, bool big_endian, struct pp_dataflow *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, big_endian, &word))
		return false;

	struct fields f = { (int)pp_bits(word, 21, 5), (int)pp_bits(word, 16, 5),
			    (int)pp_bits(word, 11, 5), (int)pp_bits(word, 16, 5) ?: PP_NO_DWARF };
	uint64_t t = pp_reg_bit(f.t), a = pp_reg_bit(f.a);
	int64_t offset = pp_sign_extend(word, 16);
	unsigned opcode = word >> 26;

	switch (opcode) {
	case 0: /* a word of zeros starts the traceback table */
		out->literal.size = word ? 0 : 12;
		return !word;
	case 7 ... 8: /* mulli, subfic, addic */
	case 12 ... 13:
		return pp_data_uses(out, t, a);
	case 10 ... 11: /* cmpli, cmpi */
		out->compares_with_offset = true;
		out->offset = opcode == 10 ? pp_bits(word, 0, 16) : offset;
		return pp_data_uses(out, 0, a);
	case 14: /* addi, addis */
	case 15:
		return pp_data_moves(out, PP_DATA_COPY, f.t, f.base,
				     opcode == 15 ? offset * 0x10000 : offset);
	case 16: /* direct branches */
	case 18:
		return true;
	case 19:
		return decode_branch_unit(word, out);
	case 20: /* rlwimi */
		return pp_data_uses(out, a, t | a);
	case 21: /* rotations and logic with a constant */
	case 24 ... 29:
		return word == NOP || pp_data_uses(out, a, t);
	case 30: /* rotations of doublewords: rldimi inserts, rldcl and rldcr take a count */
		out->reads = pp_bits(word, 2, 3) == 3 ? a : word & 16 ? pp_reg_bit(f.b) : 0;
		return pp_data_uses(out, a, t);
	case 31:
		return decode_extended(word, &f, out);
	case 32 ... 35: /* loads, of which the odd ones update their base */
	case 40 ... 43:
		out->sets = opcode & 1 ? a : 0;
		return pp_data_moves(out, PP_DATA_LOAD, f.t, f.base, offset);
	case 36 ... 39: /* stores */
	case 44 ... 45:
		out->sets = opcode & 1 ? a : 0;
		return pp_data_stores(out, t, f.base, offset);
	case 48 ... 55: /* the same for floats */
		return pp_data_uses(out, opcode & 1 ? a : 0, pp_reg_bit(f.base));
	case 58:
		out->sets = (word & 3) == 1 ? a : 0;
		return pp_data_moves(out, PP_DATA_LOAD, f.t, f.base, offset & ~3);
	case 62:
		out->sets = (word & 3) == 1 ? a : 0;
		return pp_data_stores(out, t, f.base, offset & ~3);
	default:
		return false;
	}
}

static bool decode_little(struct pp_bytes code, struct pp_dataflow *out)
{
	return decode(code, false, out);
}

static bool decode_big(struct pp_bytes code, struct pp_dataflow *out)
{
	return decode(code, true, out);
}

static const uint8_t go_regs[] = { 3, 4, 5, 6, 7, 8, 9, 10, 14, 15, 16, 17 };
static const char *const epilogues[] = { "_restgpr0_*", "_restfpr_*", NULL };

#define BOTH_BYTE_ORDERS                                                                      \
	.link = LR, .link_carriers = UINT64_C(1) << LR | 1 << 0 | 1 << 9 | 1 << 11 | 1 << 12, \
	.link_in_caller_frame = 16, .frame_pointers = UINT64_C(1) << 31, .second_result = 4,  \
	.epilogues = epilogues, .data_pointer = { ".TOC.", 1 << 2 },                          \
	.go = { go_regs, PP_COUNT(go_regs), 12, .stack_offset = 32, .goroutine = 30 }

const struct pp_linkage pp_ppc64le_linkage = { .decode = decode_little, BOTH_BYTE_ORDERS };
const struct pp_linkage pp_ppc64_linkage = { .decode = decode_big, BOTH_BYTE_ORDERS };
