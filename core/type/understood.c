/*
 * The tags and attributes of types that the readers follow, or that cannot change a value. DWARF
 * has many more, and vendors add to them. Ignoring one gives a plausible but wrong number, so a
 * value is refused if its type has one that is not listed here.
 */
#include "type/dwarf_type.h"

/* Vendors' attributes that dwarf.h lacks. */
enum {
	AT_GO_FIRST = 0x2900, /* Go's run-time type, a map's key, and the like */
	AT_GO_LAST = 0x29ff,
	AT_LLVM_NUM_EXTRA_INHABITANTS = 0x3e0b,
	AT_APPLE_FIRST = 0x3fe1, /* Objective-C's properties, and whether an enum is closed */
	AT_APPLE_LAST = 0x3fff,
};

static bool is_understood_tag(int tag)
{
	switch (tag) {
	case DW_TAG_array_type:
	case DW_TAG_atomic_type:
	case DW_TAG_base_type:
	case DW_TAG_class_type:
	case DW_TAG_const_type:
	case DW_TAG_enumeration_type:
	case DW_TAG_immutable_type:
	case DW_TAG_inheritance:
	case DW_TAG_member:
	case DW_TAG_pointer_type:
	case DW_TAG_ptr_to_member_type:
	case DW_TAG_reference_type:
	case DW_TAG_restrict_type:
	case DW_TAG_rvalue_reference_type:
	case DW_TAG_set_type:
	case DW_TAG_string_type:
	case DW_TAG_structure_type:
	case DW_TAG_subrange_type:
	case DW_TAG_subroutine_type:
	case DW_TAG_typedef:
	case DW_TAG_union_type:
	case DW_TAG_unspecified_type:
	case DW_TAG_volatile_type:
		return true;
	default:
		return false;
	}
}

/* These name a type, place it in the source, or tell how the language uses it. */
static bool is_harmless(unsigned name)
{
	switch (name) {
	case DW_AT_abstract_origin:
	case DW_AT_accessibility:
	case DW_AT_address_class:
	case DW_AT_alignment:
	case DW_AT_artificial:
	case DW_AT_calling_convention:
	case DW_AT_containing_type:
	case DW_AT_decl_column:
	case DW_AT_decl_file:
	case DW_AT_decl_line:
	case DW_AT_declaration:
	case DW_AT_description:
	case DW_AT_enum_class:
	case DW_AT_export_symbols:
	case DW_AT_external:
	case DW_AT_linkage_name:
	case DW_AT_mutable:
	case DW_AT_name:
	case DW_AT_object_pointer:
	case DW_AT_prototyped:
	case DW_AT_reference:
	case DW_AT_rvalue_reference:
	case DW_AT_sibling:
	case DW_AT_signature:
	case DW_AT_specification:
	case DW_AT_start_scope:
	case DW_AT_type:
	case DW_AT_use_location:
	case DW_AT_virtuality:
	case DW_AT_visibility:
	case DW_AT_MIPS_linkage_name:
	case DW_AT_GNU_odr_signature:
	case DW_AT_GNU_template_name:
	case DW_AT_GNU_vector:
	case PP_AT_GNU_ANNOTATION:
	case AT_GO_FIRST ... AT_GO_LAST:
	case AT_LLVM_NUM_EXTRA_INHABITANTS:
	case AT_APPLE_FIRST ... AT_APPLE_LAST:
		return true;
	default:
		return false;
	}
}

static bool is_followed(int tag, Dwarf_Attribute *attr)
{
	bool is_number = tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type;
	bool is_record = tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
			 tag == DW_TAG_union_type;
	bool is_range = tag == DW_TAG_subrange_type, is_array = tag == DW_TAG_array_type;
	Dwarf_Word constant;

	switch (dwarf_whatattr(attr)) {
	/* A size that only the program knows is taken for unknown. */
	case DW_AT_byte_size:
		return is_record || is_array || tag == DW_TAG_string_type ||
		       !dwarf_formudata(attr, &constant);
	case DW_AT_bit_size:
		return is_record || is_array ||
		       ((is_number || is_range || tag == DW_TAG_member) &&
			!dwarf_formudata(attr, &constant));
	case DW_AT_bit_offset:
	case DW_AT_data_bit_offset:
		return (tag == DW_TAG_base_type || tag == DW_TAG_member) &&
		       !dwarf_formudata(attr, &constant);
	case DW_AT_data_member_location:
		return tag == DW_TAG_member || tag == DW_TAG_inheritance;
	case DW_AT_encoding:
	case DW_AT_endianity:
		return is_number;
	case DW_AT_lower_bound:
	case DW_AT_upper_bound:
	case DW_AT_count:
		return is_range;
	case DW_AT_byte_stride:
	case DW_AT_bit_stride:
		return is_range || is_array;
	/* The elements of an array that is not allocated are behind a null pointer. */
	case DW_AT_allocated:
	case DW_AT_associated:
	case DW_AT_data_location:
	case DW_AT_ordering:
		return is_array;
	/* No string is read by its length. */
	case DW_AT_string_length:
	case DW_AT_string_length_bit_size:
	case DW_AT_string_length_byte_size:
		return tag == DW_TAG_string_type;
	default:
		return false;
	}
}

static const char *obstacle_of(unsigned name)
{
	switch (name) {
	case DW_AT_binary_scale:
	case DW_AT_decimal_scale:
	case DW_AT_small:
		return "is stored scaled";
	case DW_AT_GNU_bias:
		return "is stored with a bias";
	case DW_AT_endianity:
		return "has a byte order of its own";
	case DW_AT_data_location:
		return "is reached through a descriptor";
	case DW_AT_rank:
		return "has a rank that only the running program knows";
	case DW_AT_byte_size:
	case DW_AT_bit_size:
	case DW_AT_bit_offset:
	case DW_AT_data_bit_offset:
		return "has a size or offset in a form that is not supported";
	default:
		return "has a DWARF attribute that is not supported, and that may change its value";
	}
}

struct check {
	int tag;
	struct pp_type_view *type;
};

static int check_attribute(Dwarf_Attribute *attr, void *context)
{
	const struct check *check = context;

	if (is_harmless(dwarf_whatattr(attr)) || is_followed(check->tag, attr))
		return DWARF_CB_OK;
	check->type->obstacle = obstacle_of(dwarf_whatattr(attr));
	return DWARF_CB_ABORT;
}

void pp_check_understood(Dwarf_Die *die, struct pp_type_view *type)
{
	struct check check = { dwarf_tag(die), type };

	if (!is_understood_tag(check.tag))
		type->obstacle = "is a kind of type that is not supported";
	else if (dwarf_getattrs(die, check_attribute, &check, 0) < 0)
		type->obstacle = "has DWARF attributes that cannot be read";
}
