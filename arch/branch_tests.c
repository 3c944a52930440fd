/* What conditional branches test. */
#include "arch/traits.h"

/* Masks of the indexes in which the first tested bit is set, the second, and so on. */
#define BIT_0 UINT32_C(0xaaaaaaaa)
#define BIT_1 UINT32_C(0xcccccccc)
#define BIT_2 UINT32_C(0xf0f0f0f0)
#define BIT_3 UINT32_C(0xff00ff00)
#define BIT_4 UINT32_C(0xffff0000)

static bool test_bit(const struct pp_reg *reg, unsigned bit, bool wants_set,
		     struct pp_branch_test *out)
{
	*out = (struct pp_branch_test){ reg, { bit }, 1, .taken = wants_set ? BIT_0 : ~BIT_0 };
	return reg;
}

bool pp_x86_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out)
{
	const uint32_t carry = BIT_0, parity = BIT_1, zero = BIT_2, sign = BIT_3, overflow = BIT_4;
	const uint32_t holds[] = { overflow,
				   carry,
				   zero,
				   carry | zero,
				   sign,
				   parity,
				   sign ^ overflow,
				   zero | (sign ^ overflow) };
	bool is_near = code.size == 6 && code.data[0] == 0x0f;

	if ((!is_near && code.size != 2) || code.data[is_near] >> 4 != (is_near ? 8 : 7))
		return false;

	unsigned condition = code.data[is_near] & 0xf;

	*out = (struct pp_branch_test){ pp_reg_by_name(arch, "flags"),
					{ 0, 2, 6, 7, 11 },
					5,
					.taken = holds[condition / 2] ^ -(condition & 1) };
	return true;
}

bool pp_aarch64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			    struct pp_branch_test *out)
{
	const uint32_t overflow = BIT_0, carry = BIT_1, zero = BIT_2, negative = BIT_3;
	const uint32_t at_least = ~(negative ^ overflow);
	const uint32_t holds[] = { zero,	  carry,    negative,	     overflow,
				   carry & ~zero, at_least, at_least & ~zero };
	uint32_t word;

	if (!pp_code_word(code, 0, 4, false, &word))
		return false;

	const struct pp_reg *reg =
		pp_bits(word, 0, 5) < 31 ? pp_reg_by_dwarf(arch, pp_bits(word, 0, 5)) : NULL;
	unsigned condition = pp_bits(word, 0, 4);

	if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
		return test_bit(reg, pp_bits(word, 31, 1) << 5 | pp_bits(word, 19, 5),
				pp_bits(word, 24, 1), out);
	if ((word & 0x7e000000) == 0x34000000) { /* cbz, cbnz */
		*out = (struct pp_branch_test){ reg, .width = word >> 31 ? 64 : 32,
						.taken = pp_bits(word, 24, 1) ? PP_IS_GREATER
									      : PP_IS_EQUAL };
		return reg;
	}
	if ((word & 0xff000010) != 0x54000000 || condition / 2 == PP_COUNT(holds))
		return false;
	*out = (struct pp_branch_test){ pp_reg_by_name(arch, "pstate"),
					{ 28, 29, 30, 31 },
					4,
					.taken = holds[condition / 2] ^ -(condition & 1) };
	return true;
}

/* Only a bc that leaves the count register alone. */
bool pp_ppc64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			  struct pp_branch_test *out)
{
	uint32_t word;

	return pp_code_word(code, 0, 4, arch->big_endian, &word) &&
	       (word & 0xfe800003) == 0x40800000 &&
	       test_bit(pp_reg_by_name(arch, "ccr"), 31 - pp_bits(word, 16, 5),
			pp_bits(word, 24, 1), out);
}

static uint32_t mirrored(uint32_t relations)
{
	return (relations & PP_IS_EQUAL) | (relations & PP_IS_LESS ? PP_IS_GREATER : 0) |
	       (relations & PP_IS_GREATER ? PP_IS_LESS : 0);
}

bool pp_riscv64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			    struct pp_branch_test *out)
{
	unsigned left, right = 0, function;
	uint32_t word;

	if (!pp_code_word(code, 0, code.size == 2 ? 2 : 4, false, &word))
		return false;
	if (code.size == 2 && (word & 0xc003) == 0xc001) { /* c.beqz, c.bnez */
		left = 8 + pp_bits(word, 7, 3);
		function = pp_bits(word, 13, 1);
	} else if ((word & 0x7f) == 0x63) {
		left = pp_bits(word, 15, 5);
		right = pp_bits(word, 20, 5);
		function = pp_bits(word, 12, 3);
	} else {
		return false;
	}

	uint32_t taken = (function & 4 ? PP_IS_LESS : PP_IS_EQUAL) ^ (function & 1 ? 7 : 0);

	/* Register 0 reads as zero, and its place in pt_regs has the program counter. */
	*out = (struct pp_branch_test){ pp_reg_by_dwarf(arch, left ?: right), .width = 64,
					.is_signed = !(function & 2),
					.other =
						left && right ? pp_reg_by_dwarf(arch, right) : NULL,
					.taken = left ? taken : mirrored(taken) };
	return (left || right) && out->reg;
}

bool pp_s390x_branch_test(const struct pp_arch *arch, struct pp_bytes code,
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
