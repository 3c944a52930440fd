/* DWARF's base types, enumerations and subranges. */
#include "type/dwarf_type.h"

const char pp_unknown_width[] = "has a width in bits that the compiler did not record";

/* GCC names it "unsigned _BitInt(12)". Older clang has no width there or in DW_AT_bit_size. */
static bool is_bit_precise(Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);

	return name && (strstr(name, "_BitInt") || strstr(name, "_ExtInt"));
}

static void read_encoding(struct pp_type_view *type, uint64_t encoding)
{
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	switch (encoding) {
	case DW_ATE_address:
	case DW_ATE_ASCII:
	case DW_ATE_boolean:
	case DW_ATE_signed:
	case DW_ATE_signed_char:
	case DW_ATE_UCS:
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
	case DW_ATE_UTF:
		type->kind = PP_SHAPE_INTEGER;
		break;
	case DW_ATE_float:
		type->kind = PP_SHAPE_FLOAT;
		break;
	default:
		type->kind = PP_SHAPE_OTHER;
		if (!type->obstacle)
			type->obstacle = "is neither a binary integer nor a real binary float";
	}
}

static void read_byte_order(struct pp_type_view *type)
{
	uint64_t order = DW_END_default;

	pp_die_number(&type->die, DW_AT_endianity, &order);
	if (order == DW_END_big || order == DW_END_little)
		type->is_reversed = (order == DW_END_big) != pp_die_is_big_endian(&type->die);
	else if (order != DW_END_default)
		type->obstacle = "has a byte order that is not known";
}

/* How many unused bits lie below the value (DWARF 5, section 5.1.2). */
static uint64_t low_padding(struct pp_type_view *type, uint64_t bits)
{
	uint64_t spare = 8 * type->size - bits, offset = 0;

	if (pp_die_number(&type->die, DW_AT_bit_offset, &offset))
		return spare - offset;
	/* The ABIs keep a _BitInt in the low bits, for which GCC writes no offset. */
	if (!pp_die_number(&type->die, DW_AT_data_bit_offset, &offset) &&
	    is_bit_precise(&type->die))
		return 0;
	return pp_die_is_big_endian(&type->die) ? spare - offset : offset;
}

static void read_width(struct pp_type_view *type)
{
	uint64_t bits;

	if (!pp_die_number(&type->die, DW_AT_bit_size, &bits)) {
		if (is_bit_precise(&type->die))
			type->obstacle = type->obstacle ?: pp_unknown_width;
		return;
	}
	if (!type->size && bits % 8 == 0)
		type->size = bits / 8;
	if (bits == 8 * type->size && !low_padding(type, bits))
		return;
	if (type->kind != PP_SHAPE_INTEGER || !bits || bits > 8 * type->size || bits > UINT16_MAX ||
	    low_padding(type, bits))
		type->obstacle = "has padding bits in a place that is not supported";
	else
		type->bit_count = bits;
}

void pp_describe_base(struct pp_type_view *type)
{
	uint64_t encoding = 0;

	pp_die_number(&type->die, DW_AT_encoding, &encoding);
	read_encoding(type, encoding);
	read_byte_order(type);
	read_width(type);
}

static int take_underlying_type(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	struct pp_type_view underlying;

	if (pp_describe_type(type->dwarf, &type->die, depth + 1, &underlying, err))
		return -1;
	type->kind = underlying.kind == PP_SHAPE_INTEGER || underlying.kind == PP_SHAPE_FLOAT
			     ? underlying.kind
			     : PP_SHAPE_OTHER;
	type->size = type->size ?: underlying.size;
	type->obstacle = type->obstacle ?: underlying.obstacle;
	type->bit_count = underlying.bit_count < 8 * type->size ? underlying.bit_count : 0;
	type->is_signed = underlying.is_signed;
	type->is_reversed = underlying.is_reversed;
	return 0;
}

static bool has_negative_enumerator(Dwarf_Die *enumeration)
{
	Dwarf_Die child;
	Dwarf_Attribute attr;
	Dwarf_Sword value;

	pp_for_each_child(child, enumeration)
		if (dwarf_attr(&child, DW_AT_const_value, &attr) &&
		    dwarf_whatform(&attr) == DW_FORM_sdata && !dwarf_formsdata(&attr, &value) &&
		    value < 0)
			return true;
	return false;
}

int pp_describe_enumeration(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	type->kind = PP_SHAPE_INTEGER;
	if (!dwarf_hasattr(&type->die, DW_AT_type))
		type->is_signed = has_negative_enumerator(&type->die);
	else if (take_underlying_type(type, depth, err))
		return -1;
	read_byte_order(type);
	read_width(type);
	return 0;
}

int pp_describe_subrange(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	struct pp_property lower = pp_read_property(&type->die, DW_AT_lower_bound);

	if (take_underlying_type(type, depth, err))
		return -1;
	/* Ada and Pascal give no sign bit to a range that needs none. */
	if (lower.kind != PP_PROPERTY_COMPUTED && lower.value >= 0)
		type->is_signed = false;
	read_width(type);
	return 0;
}
