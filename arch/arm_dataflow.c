/* The integer instructions of A32. A condition is ignored. */
#include "arch/backend.h"

enum {
	FP = 11,
	SP = 13,
	LR = 14,
	PC = 15,
	ARGUMENT_REGISTERS = 0xf,
	PC_AHEAD = 8, /* pc reads as the instruction's address plus this */
	/* Data-processing operations. */
	SUB = 2,
	ADD = 4,
	FIRST_TEST = 8,
	LAST_TEST = 11,
	MOV = 13,
	MVN = 15,
};

static int reg_at(uint32_t word, unsigned low)
{
	unsigned number = pp_bits(word, low, 4);

	return number == PC ? PP_PROGRAM_COUNTER : (int)number;
}

static uint64_t bit_at(uint32_t word, unsigned low)
{
	return pp_reg_bit(reg_at(word, low));
}

static int64_t signed_by_up_bit(uint32_t word, uint32_t amount)
{
	return pp_bits(word, 23, 1) ? (int64_t)amount : -(int64_t)amount;
}

static void note_literal(uint32_t word, int64_t offset, uint8_t size, struct pp_dataflow *out)
{
	if (pp_bits(word, 16, 4) != PC)
		return;
	out->literal.offset = (int32_t)(PC_AHEAD + offset);
	out->literal.size = size;
}

static bool process(uint32_t word, struct pp_dataflow *out)
{
	unsigned operation = pp_bits(word, 21, 4), rotation = 2 * pp_bits(word, 8, 4);
	bool is_immediate = pp_bits(word, 25, 1);
	int to = reg_at(word, 12), first = reg_at(word, 16);
	uint32_t byte = pp_bits(word, 0, 8), amount = byte >> rotation | byte << (-rotation & 31);

	if (!is_immediate)
		out->reads = bit_at(word, 0) | (pp_bits(word, 4, 1) ? bit_at(word, 8) : 0);
	if (operation >= FIRST_TEST && operation <= LAST_TEST)
		return pp_data_uses(out, 0, pp_reg_bit(first));
	if (is_immediate && (operation == ADD || operation == SUB)) {
		int64_t offset = operation == ADD ? (int64_t)amount : -(int64_t)amount;

		/* adr may point at data: GCC's 8-byte constants, or LLVM's tables. */
		if (to != PP_PROGRAM_COUNTER && to != LR)
			note_literal(word, offset, 8, out);
		return pp_data_moves(out, PP_DATA_COPY, to, first, offset);
	}
	if (operation == ADD)
		return pp_data_moves(out, PP_DATA_SUM, to, first, 0);
	if (operation == MOV && !is_immediate && !pp_bits(word, 4, 8))
		return pp_data_moves(out, PP_DATA_COPY, to, reg_at(word, 0), 0);
	return pp_data_uses(out, pp_reg_bit(to),
			    operation == MOV || operation == MVN ? 0 : pp_reg_bit(first));
}

/* `index` is PP_NO_DWARF where the instruction has `amount` instead. */
static bool transfer(uint32_t word, bool loads, int index, uint32_t amount, uint8_t size,
		     struct pp_dataflow *out)
{
	bool adds_first = pp_bits(word, 24, 1);
	int value = reg_at(word, 12), base = reg_at(word, 16);
	uint64_t second = size == 8 ? pp_reg_bit(value) << 1 : 0;
	int64_t offset = signed_by_up_bit(word, amount);

	out->sets = !adds_first || pp_bits(word, 21, 1) ? pp_reg_bit(base) : 0;
	out->stored = !loads && adds_first && index == PP_NO_DWARF ? size : 0;
	if (!loads)
		return pp_data_stores(out, pp_reg_bit(value) | second | pp_reg_bit(index), base,
				      offset);
	out->sets |= second;
	if (index != PP_NO_DWARF)
		return pp_data_combines(out, PP_DATA_LOAD_INDEXED, value, base, index);
	note_literal(word, offset, size, out);
	if (value == PP_PROGRAM_COUNTER && !adds_first)
		out->popped = offset;
	return pp_data_moves(out, PP_DATA_LOAD, value, base, adds_first ? offset : 0);
}

static bool transfer_many(uint32_t word, struct pp_dataflow *out)
{
	int base = reg_at(word, 16);
	uint64_t list = pp_bits(word, 0, PC) | (uint64_t)pp_bits(word, PC, 1) << PP_PROGRAM_COUNTER;

	out->sets = pp_bits(word, 21, 1) ? pp_reg_bit(base) : 0;
	/* Dead argument registers are pushed to make room. */
	if (!pp_bits(word, 20, 1))
		return pp_data_stores(out, base == SP ? list & ~ARGUMENT_REGISTERS : list, base, 0);
	if (pp_bits(word, SP, 1))
		pp_data_moves(out, PP_DATA_LOAD, SP, base, 0);
	else if (base == SP && out->sets && pp_bits(word, PC, 1))
		out->popped = signed_by_up_bit(word, 4 * (uint32_t)__builtin_popcountll(list));
	return pp_data_uses(out, list, pp_reg_bit(base));
}

static bool multiply(uint32_t word, struct pp_dataflow *out)
{
	bool is_long = pp_bits(word, 23, 1), accumulates = pp_bits(word, 21, 1);
	uint64_t sets = bit_at(word, 16) | (is_long ? bit_at(word, 12) : 0);

	if (accumulates)
		out->reads = is_long ? sets : bit_at(word, 12);
	return pp_data_uses(out, sets, bit_at(word, 0) | bit_at(word, 8));
}

static bool miscellaneous(uint32_t word, struct pp_dataflow *out)
{
	if ((word & 0x0ffffff0) == 0x012fff10) /* bx */
		return pp_data_moves(out, PP_DATA_COPY, PP_PROGRAM_COUNTER, reg_at(word, 0), 0);
	if ((word & 0x0ffffff0) == 0x012fff30) /* blx */
		return pp_data_uses(out, 0, bit_at(word, 0));
	if ((word & 0x0ff000f0) == 0x01600010) /* clz */
		return pp_data_uses(out, bit_at(word, 12), bit_at(word, 0));
	if ((word & 0x0fb00000) == 0x03000000) /* movw, movt */
		return pp_data_uses(out, bit_at(word, 12),
				    pp_bits(word, 22, 1) ? bit_at(word, 12) : 0);
	if ((word & 0x0f900090) == 0x01000080) /* products of halves */
		return pp_data_uses(out, bit_at(word, 16), bit_at(word, 0) | bit_at(word, 8));
	return (word & 0x0fffffff) == 0x0320f000; /* nop */
}

static bool media(uint32_t word, struct pp_dataflow *out)
{
	uint64_t sources = bit_at(word, 0);

	if (pp_bits(word, 23, 2) == 2) /* signed products, division */
		return pp_data_uses(out, bit_at(word, 16), sources | bit_at(word, 8));
	if ((word & 0x0f8000f0) == 0x06800070) /* extensions, which may add */
		sources |= bit_at(word, 16);
	else if ((word & 0x0fe00070) == 0x07c00010) /* bfi */
		sources |= bit_at(word, 12);
	return pp_data_uses(out, bit_at(word, 12) & ~pp_reg_bit(PP_PROGRAM_COUNTER), sources);
}

static bool coprocessor(uint32_t word, struct pp_dataflow *out)
{
	bool to_core = pp_bits(word, 20, 1);
	uint64_t moved = bit_at(word, 12) & ~pp_reg_bit(PP_PROGRAM_COUNTER);

	if ((word & 0x0fe00000) == 0x0c400000) {
		moved |= bit_at(word, 16);
	} else if (pp_bits(word, 25, 1) == 0) { /* vldr, vstr and their kin */
		note_literal(word, signed_by_up_bit(word, 4 * pp_bits(word, 0, 8)),
			     4 << pp_bits(word, 8, 1), out);
		return pp_data_uses(out, pp_bits(word, 21, 1) ? bit_at(word, 16) : 0,
				    bit_at(word, 16));
	} else if (pp_bits(word, 24, 1)) { /* svc */
		return false;
	} else if (!pp_bits(word, 4, 1)) {
		return true;
	}
	return pp_data_uses(out, to_core ? moved : 0, to_core ? 0 : moved);
}

static bool decode(struct pp_bytes code, struct pp_dataflow *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word) || word >> 28 == 15)
		return false;

	bool loads = pp_bits(word, 20, 1);

	if ((word & 0x0e0000f0) == 0x00000090)
		return !pp_bits(word, 24, 1) && multiply(word, out);
	if ((word & 0x0e000090) == 0x00000090) { /* halves, signed bytes and pairs */
		bool is_pair = !loads && pp_bits(word, 6, 1);

		return transfer(word, is_pair ? !pp_bits(word, 5, 1) : loads,
				pp_bits(word, 22, 1) ? PP_NO_DWARF : reg_at(word, 0),
				pp_bits(word, 8, 4) << 4 | pp_bits(word, 0, 4), is_pair ? 8 : 2,
				out);
	}
	switch (pp_bits(word, 25, 3)) {
	case 0 ... 1:
		return (word & 0x01900000) == 0x01000000 ? miscellaneous(word, out)
							 : process(word, out);
	case 2:
		return transfer(word, loads, PP_NO_DWARF, pp_bits(word, 0, 12),
				pp_bits(word, 22, 1) ? 1 : 4, out);
	case 3:
		return pp_bits(word, 4, 1) ? media(word, out)
					   : transfer(word, loads, reg_at(word, 0), 0, 4, out);
	case 4:
		return transfer_many(word, out);
	case 5: /* b, bl */
		return true;
	default:
		return coprocessor(word, out);
	}
}

static bool address_part(struct pp_bytes code, uint64_t pc, struct pp_address_part *out)
{
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;

	uint32_t half = pp_bits(word, 16, 4) << 12 | pp_bits(word, 0, 12);

	if ((word & 0x0fff0ff0) == 0x008f0000) /* add to pc */
		*out = (struct pp_address_part){ reg_at(word, 0), pc + PC_AHEAD };
	else if ((word & 0x0ff00000) == 0x03000000) /* movw */
		*out = (struct pp_address_part){ PP_NO_DWARF, half };
	else if ((word & 0x0ff00000) == 0x03400000) /* movt, which follows that */
		*out = (struct pp_address_part){ reg_at(word, 12), half << 16 };
	else
		return false;
	return true;
}

const struct pp_linkage pp_arm_linkage = {
	.decode = decode,
	.address_part = address_part,
	.link = LR,
	.link_carriers = 1 << LR,
	.frame_pointers = 1 << FP,
	.kretprobe_lacks_stack_pointer = true,
	.second_result = 1,
	.keeps_skipped_returns = true,
	.go = { .stack_offset = 4, .goroutine = 10 },
};
