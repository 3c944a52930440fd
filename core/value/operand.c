#include "value/operand.h"

#include "dwarf/die.h"

static bool is_plain_integer(Dwarf_Die *type, uint64_t encoding)
{
	return !dwarf_hasattr(type, DW_AT_endianity) &&
	       (encoding == DW_ATE_address || encoding == DW_ATE_boolean ||
		encoding == DW_ATE_UTF ||
		(encoding >= DW_ATE_signed && encoding <= DW_ATE_unsigned_char));
}

int pp_operand_take_type(struct pp_evaluation *run, const Dwarf_Op *op, struct pp_operand *out)
{
	uint64_t encoding = 0, size = 0, bits;
	Dwarf_Die type;

	if (dwarf_getlocation_die(&run->attr, op, &type))
		return pp_fail_malformed(run);
	pp_die_number(&type, DW_AT_encoding, &encoding);
	pp_die_number(&type, DW_AT_byte_size, &size);
	if (encoding == DW_ATE_float)
		return pp_fail(run->err, PP_FLOAT_REGISTER, "is computed in floating point");
	if (!is_plain_integer(&type, encoding))
		return pp_fail(run->err, PP_UNSUPPORTED,
			       "is computed in a type that is no integer");
	if (!pp_die_number(&type, DW_AT_bit_size, &bits))
		bits = 8 * size;
	/* LLVM rounds DW_AT_byte_size, but names the type by its true width: DW_ATE_signed_1. */
	if (pp_die_name(&type) && pp_starts_with(pp_die_name(&type), "DW_ATE_")) {
		uint64_t named = strtoul(strrchr(pp_die_name(&type), '_') + 1, NULL, 10);

		if (named != bits && pp_evaluation_applies(run, PP_LLVM_ROUNDED_TYPE))
			bits = named;
	}
	if (bits < 1 || bits > 64)
		return pp_fail_too_wide(run);
	out->bits = bits;
	out->type = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? PP_TYPED_SIGNED
										: PP_TYPED_UNSIGNED;
	return 0;
}
