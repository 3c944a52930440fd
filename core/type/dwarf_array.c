/* DWARF's arrays: their bounds, order and strides (DWARF 5, sections 5.5 and 5.13). */
#include "dwarf/language.h"
#include "type/dwarf_type.h"

/* From dwarfstd.org's registry. Older libdw does not know them. */
enum {
	LANG_FORTRAN18 = 0x2d,
	LANG_ADA2005 = 0x2e,
	LANG_ADA2012 = 0x2f,
	LANG_FORTRAN23 = 0x3f,
};

bool pp_default_lower_bound(Dwarf_Die *die, int64_t *out)
{
	uint64_t code = 0;
	Dwarf_Sword bound;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return false;
	pp_die_number(&unit, DW_AT_language, &code);
	if (code == LANG_FORTRAN18 || code == LANG_FORTRAN23 || code == LANG_ADA2005 ||
	    code == LANG_ADA2012) {
		*out = 1;
	} else if (code <= DW_LANG_hi_user && !dwarf_default_lower_bound((int)code, &bound)) {
		*out = bound;
	} else if (pp_unit_is_c_family(&unit) || pp_unit_language(&unit) != PP_LANGUAGE_OTHER) {
		*out = 0;
	} else {
		return false;
	}
	return true;
}

/* Compilers write a negative bound as sdata, so the forms of a fixed size have no sign. */
struct pp_property pp_read_property(Dwarf_Die *die, unsigned attribute)
{
	struct pp_property property = { .owner = *die, .attribute = attribute };
	Dwarf_Attribute attr;
	Dwarf_Word value;

	if (!dwarf_attr_integrate(die, attribute, &attr))
		return property;
	property.kind = PP_PROPERTY_COMPUTED;
	if (dwarf_whatform(&attr) != DW_FORM_sec_offset && !dwarf_formudata(&attr, &value)) {
		property.kind = PP_PROPERTY_CONSTANT;
		property.value = (int64_t)value;
	}
	return property;
}

/* In bytes. A DW_AT_bit_stride that is not a constant number of bytes gives the constant 0. */
static struct pp_property read_stride(Dwarf_Die *die)
{
	struct pp_property bits = pp_read_property(die, DW_AT_bit_stride);

	if (!bits.kind)
		return pp_read_property(die, DW_AT_byte_stride);
	bits.kind = PP_PROPERTY_CONSTANT;
	bits.value = bits.value % 8 ? 0 : bits.value / 8;
	return bits;
}

static struct pp_dimension read_dimension(Dwarf_Die *subrange)
{
	struct pp_dimension dimension = { pp_read_property(subrange, DW_AT_lower_bound),
					  pp_read_property(subrange, DW_AT_upper_bound),
					  pp_read_property(subrange, DW_AT_count),
					  read_stride(subrange) };

	if (!dimension.lower.kind && pp_default_lower_bound(subrange, &dimension.lower.value))
		dimension.lower.kind = PP_PROPERTY_CONSTANT;
	return dimension;
}

/* 0 if only the running program knows it. A unit that names no language is most likely C's. */
static uint64_t constant_count(const struct pp_dimension *dimension)
{
	if (dimension->count.kind)
		return dimension->count.value;
	if (dimension->upper.kind != PP_PROPERTY_CONSTANT ||
	    dimension->lower.kind == PP_PROPERTY_COMPUTED ||
	    dimension->upper.value < dimension->lower.value)
		return 0;
	return (uint64_t)dimension->upper.value - (uint64_t)dimension->lower.value + 1;
}

/* Ada indexes by an enumerator's position, but gives the bounds as values. */
static bool is_indexed_by_sparse_enum(Dwarf_Die *subrange)
{
	Dwarf_Die index, child;
	uint64_t value = 0, next = 0;
	bool is_first = true;

	if (!pp_die_reference(subrange, DW_AT_type, &index) ||
	    dwarf_tag(&index) != DW_TAG_enumeration_type)
		return false;
	pp_for_each_child(child, &index) {
		if (!pp_die_number(&child, DW_AT_const_value, &value) ||
		    (!is_first && value != next))
			return true;
		next = value + 1;
		is_first = false;
	}
	return false;
}

static void check_stride(struct pp_type_view *type, const struct pp_property *stride,
			 const struct pp_type_view *element)
{
	if (stride->kind == PP_PROPERTY_CONSTANT && stride->value >= 0 &&
	    (!stride->value || (uint64_t)stride->value < element->size))
		type->obstacle = "has packed elements";
}

static bool is_dimension(Dwarf_Die *child)
{
	return dwarf_tag(child) == DW_TAG_subrange_type ||
	       dwarf_tag(child) == DW_TAG_enumeration_type ||
	       dwarf_tag(child) == DW_TAG_generic_subrange;
}

/* Sizes the array from its dimension `type->dimension` inwards. */
int pp_describe_array(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	struct pp_property stride = read_stride(&type->die);
	struct pp_type_view element;
	unsigned rank = 0;
	Dwarf_Die child;

	if (pp_describe_type(type->dwarf, &type->die, depth + 1, &element, err))
		return -1;
	type->kind = PP_SHAPE_ARRAY;
	type->is_special = pp_die_flag(&type->die, DW_AT_GNU_vector);
	type->is_reversed |= element.is_reversed;
	type->size = stride.kind ? (uint64_t)stride.value : element.size;
	check_stride(type, &stride, &element);
	pp_for_each_child(child, &type->die) {
		if (!is_dimension(&child) || rank++ < type->dimension)
			continue;

		struct pp_dimension dimension = read_dimension(&child);
		uint64_t count = constant_count(&dimension);

		pp_check_understood(&child, type);
		check_stride(type, &dimension.stride, &element);
		if (dwarf_tag(&child) != DW_TAG_subrange_type || is_indexed_by_sparse_enum(&child))
			type->obstacle = type->obstacle ?: "is not indexed by a plain range";
		if (rank == type->dimension + 1)
			type->count = count;
		if ((dimension.stride.kind && (uint64_t)dimension.stride.value != element.size) ||
		    __builtin_mul_overflow(type->size, count, &type->size))
			type->size = 0;
	}
	/* DWARF does not give the size of a descriptor. */
	if (dwarf_hasattr(&type->die, DW_AT_data_location))
		type->size = 0;
	return 0;
}

static int describe_element(const struct pp_type_view *array, struct pp_type_view *out,
			    struct pp_error *err)
{
	Dwarf_Die die = array->die;
	bool is_reversed = array->is_reversed;

	if (pp_describe_type(array->dwarf, &die, 0, out, err))
		return -1;
	out->is_reversed = is_reversed;
	return 0;
}

int pp_array_element(const struct pp_type_view *type, struct pp_type_view *out,
		     struct pp_error *err)
{
	struct pp_type_view inner = *type;

	if (++inner.dimension >= pp_die_count_children(&inner.die, DW_TAG_subrange_type))
		return describe_element(type, out, err);
	inner.alias = NULL;
	if (pp_describe_array(&inner, 0, err))
		return -1;
	*out = inner;
	return 0;
}

static bool is_column_major(Dwarf_Die *array)
{
	uint64_t order;
	Dwarf_Die unit;

	if (pp_die_number(array, DW_AT_ordering, &order))
		return order == DW_ORD_col_major;
	if (!dwarf_diecu(array, &unit, NULL, NULL))
		return false;
	switch (dwarf_srclang(&unit)) {
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
	case LANG_FORTRAN23:
		return true;
	default:
		return false;
	}
}

int pp_array_layout(const struct pp_type_view *type, struct pp_array_layout *out,
		    struct pp_error *err)
{
	Dwarf_Die die = type->die, child;

	out->rank = 0;
	out->next = type->dimension;
	out->stride = read_stride(&die);
	out->data = pp_read_property(&die, DW_AT_data_location);
	pp_for_each_child(child, &die) {
		if (dwarf_tag(&child) != DW_TAG_subrange_type)
			continue;
		if (out->rank == PP_MAX_DIMENSIONS)
			return pp_fail(err, PP_LIMIT, "has more than %d dimensions",
				       PP_MAX_DIMENSIONS);
		out->dimensions[out->rank++] = read_dimension(&child);
	}
	if (!out->rank)
		out->dimensions[out->rank++] = (struct pp_dimension){ .lower.value = 0 };
	out->is_column_major = out->rank > 1 && is_column_major(&die);
	return describe_element(type, &out->element, err);
}

int64_t pp_first_index(const struct pp_type_view *array)
{
	struct pp_array_layout layout;
	struct pp_error ignored;

	if (!array->ops->layout || array->ops->layout(array, &layout, &ignored))
		return 0;
	return layout.dimensions[layout.next].lower.value;
}

bool pp_array_is_plain(const struct pp_type_view *type)
{
	struct pp_array_layout layout;
	struct pp_error ignored;

	if (pp_array_layout(type, &layout, &ignored) || layout.is_column_major ||
	    layout.data.kind || layout.stride.kind)
		return false;
	for (unsigned i = 0; i < layout.rank; i++)
		if (layout.dimensions[i].stride.kind)
			return false;
	return true;
}

bool pp_holds_numbers(const struct pp_type_view *type)
{
	struct pp_type_view inner = *type;
	struct pp_error ignored;

	/* Describing the array has shown that its chain of element types ends. */
	while (inner.kind == PP_SHAPE_ARRAY && !inner.is_special)
		if (describe_element(&inner, &inner, &ignored))
			return false;
	return inner.kind == PP_SHAPE_INTEGER || inner.kind == PP_SHAPE_FLOAT;
}
