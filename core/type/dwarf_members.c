/* The members, enumerators and variants of DWARF's types. */
#include "dwarf/language.h"
#include "type/dwarf_type.h"

/* False if only the running program knows it. */
static bool member_byte_offset(Dwarf_Die *member, uint64_t *out)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	*out = 0;
	if (!dwarf_attr(member, DW_AT_data_member_location, &attr) ||
	    (dwarf_whatform(&attr) != DW_FORM_sec_offset && !dwarf_formudata(&attr, out)))
		return true;
	if (dwarf_getlocation(&attr, &ops, &count) || count != 1 || ops->atom != DW_OP_plus_uconst)
		return false;
	*out = ops->number;
	return true;
}

/* DW_AT_bit_offset counts from the most significant bit of a storage unit, and may be negative. */
static uint64_t old_style_bit_offset(Dwarf_Die *die, const struct pp_member *member)
{
	uint64_t unit_size = member->type.size;
	Dwarf_Attribute attr;
	Dwarf_Word from_top;

	if (!dwarf_attr(die, DW_AT_bit_offset, &attr) || dwarf_formudata(&attr, &from_top))
		return 0;
	pp_die_number(die, DW_AT_byte_size, &unit_size);
	return pp_die_is_big_endian(die) ? from_top : 8 * unit_size - from_top - member->bit_count;
}

static int read_member(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_member *member,
		       struct pp_error *err)
{
	uint64_t bytes, size, bits = 0;

	member->name = dwarf_diename(die);
	if (pp_describe_type(dwarf, die, 0, &member->type, err))
		return -1;
	pp_check_understood(die, &member->type);
	member->die = *die;
	member->has_computed_offset = !member_byte_offset(die, &bytes);
	if (!pp_die_number(die, DW_AT_bit_size, &bits) && member->type.kind == PP_SHAPE_INTEGER &&
	    pp_die_number(die, DW_AT_byte_size, &size) && size != member->type.size)
		member->type.obstacle = "has another size than the member that holds it";
	/* A bitfield brings its own width. */
	if (bits && member->type.obstacle == pp_unknown_width)
		member->type.obstacle = NULL;
	member->bit_count = bits;
	if (!pp_die_number(die, DW_AT_data_bit_offset, &member->bit_offset))
		member->bit_offset = 8 * bytes + old_style_bit_offset(die, member);
	return 0;
}

static bool is_static(Dwarf_Die *member)
{
	return dwarf_tag(member) == DW_TAG_variable ||
	       (dwarf_tag(member) == DW_TAG_member && dwarf_hasattr(member, DW_AT_declaration));
}

bool pp_dwarf_static_member(const struct pp_type_view *type, const char *name, Dwarf_Die *out)
{
	Dwarf_Die record = type->die, child;

	pp_for_each_child(child, &record) {
		const char *own = is_static(&child) ? dwarf_diename(&child) : NULL;

		if (own && strcmp(own, name) == 0) {
			*out = child;
			return true;
		}
	}
	return false;
}

/* Each starts as a copy of `model`. */
static int add_members(struct pp_dwarf *dwarf, Dwarf_Die parent, const struct pp_member *model,
		       struct pp_members *out, struct pp_error *err)
{
	Dwarf_Die child;

	pp_for_each_child(child, &parent) {
		int tag = dwarf_tag(&child);
		struct pp_member member = *model;

		if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_static(&child))
			continue;
		if (tag == DW_TAG_inheritance)
			member.role = PP_MEMBER_BASE;
		if (read_member(dwarf, &child, &member, err) || pp_vec_push(out, member, err))
			return -1;
	}
	return 0;
}

/* In C, scalar_storage_order holds for a whole struct. GCC before 14 does not mark its enums. */
static void share_byte_order(Dwarf_Die record, struct pp_member *first, struct pp_member *end)
{
	bool is_reversed = false;
	Dwarf_Die unit;

	for (const struct pp_member *member = first; member < end; member++)
		is_reversed |= member->type.is_reversed;
	if (!is_reversed || !dwarf_diecu(&record, &unit, NULL, NULL) ||
	    pp_unit_language(&unit) != PP_LANGUAGE_C)
		return;
	for (struct pp_member *member = first; member < end; member++)
		member->type.is_reversed |= pp_holds_numbers(&member->type);
}

int pp_dwarf_members(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err)
{
	size_t first = out->count;

	if (add_members(type->dwarf, type->die, &(struct pp_member){ .role = PP_MEMBER_FIELD }, out,
			err))
		return -1;
	if (out->count > first)
		share_byte_order(type->die, out->items + first, out->items + out->count);
	return 0;
}

/* A constant's form does not tell its sign, so its type must. */
static int read_constant(Dwarf_Die *die, unsigned name, const struct pp_type_view *type,
			 uint64_t *out, struct pp_error *err)
{
	unsigned bits = type->size && type->size < 8 ? 8 * type->size : 64;
	Dwarf_Attribute attr;
	Dwarf_Word value;

	if (!dwarf_attr(die, name, &attr) || dwarf_formudata(&attr, &value))
		return pp_fail(err, PP_UNSUPPORTED,
			       "a case of a type is not one number of up to 64 bits");
	*out = type->is_signed ? (uint64_t)pp_sign_extend(value, bits) : value & pp_bit_mask(bits);
	return 0;
}

static int add_enumerators(const struct pp_type_view *type, struct pp_members *out,
			   struct pp_error *err)
{
	Dwarf_Die enumeration = type->die, child;

	pp_for_each_child(child, &enumeration) {
		struct pp_member member = { .role = PP_MEMBER_ENUMERATOR,
					    .name = dwarf_diename(&child) };

		if (dwarf_tag(&child) == DW_TAG_enumerator &&
		    (read_constant(&child, DW_AT_const_value, type, &member.value, err) ||
		     pp_vec_push(out, member, err)))
			return -1;
	}
	return 0;
}

bool pp_find_variant_part(Dwarf_Die record, Dwarf_Die *out)
{
	Dwarf_Die child;

	pp_for_each_child(child, &record) {
		if (dwarf_tag(&child) == DW_TAG_variant_part) {
			*out = child;
			return true;
		}
	}
	return false;
}

/* A part with a single variant has no discriminant. */
static int add_variants(struct pp_dwarf *dwarf, Dwarf_Die *part, struct pp_members *out,
			struct pp_error *err)
{
	struct pp_member discriminant = { .role = PP_MEMBER_DISCRIMINANT };
	Dwarf_Die child;

	if (pp_die_reference(part, DW_AT_discr, &child) &&
	    (read_member(dwarf, &child, &discriminant, err) || pp_vec_push(out, discriminant, err)))
		return -1;
	pp_for_each_child(child, part) {
		struct pp_member model = { .role = PP_MEMBER_DEFAULT_VARIANT };

		if (dwarf_tag(&child) != DW_TAG_variant)
			continue;
		if (dwarf_hasattr(&child, DW_AT_discr_value) ||
		    dwarf_hasattr(&child, DW_AT_discr_list)) {
			model.role = PP_MEMBER_VARIANT;
			if (read_constant(&child, DW_AT_discr_value, &discriminant.type,
					  &model.value, err))
				return -1;
		}
		if (add_members(dwarf, child, &model, out, err))
			return -1;
	}
	return 0;
}

int pp_dwarf_cases(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err)
{
	Dwarf_Die part;

	return pp_find_variant_part(type->die, &part) ? add_variants(type->dwarf, &part, out, err)
						      : add_enumerators(type, out, err);
}
