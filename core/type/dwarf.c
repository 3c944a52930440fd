/* Source types from DWARF. */
#include "dwarf/die.h"
#include "dwarf/find.h"
#include "dwarf/walk.h"
#include "type/type.h"

/* Far above any real chain of typedefs or pointers; it ends reference cycles. */
enum {
	MAX_TYPE_DEPTH = 64
};

/* DW_TAG_LLVM_annotation, which older dwarf.h lacks. */
enum {
	TAG_ANNOTATION = 0x6000
};

static const struct pp_type_ops dwarf_type_ops;

static int describe(struct pp_dwarf *dwarf, Dwarf_Die *owner, unsigned depth,
		    struct pp_type_view *out, struct pp_error *err);

static bool is_transparent(int tag)
{
	return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
	       tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

static void describe_base(struct pp_type_view *type)
{
	uint64_t encoding = 0;

	pp_die_number(&type->die, DW_AT_encoding, &encoding);
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	if (type->is_signed || encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char ||
	    encoding == DW_ATE_boolean || encoding == DW_ATE_UTF || encoding == DW_ATE_address)
		type->kind = PP_SHAPE_INTEGER;
	else if (encoding == DW_ATE_float)
		type->kind = PP_SHAPE_FLOAT;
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

static int describe_enumeration(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	struct pp_type_view underlying;

	type->kind = PP_SHAPE_INTEGER;
	if (!dwarf_hasattr(&type->die, DW_AT_type)) {
		type->is_signed = has_negative_enumerator(&type->die);
		return 0;
	}
	if (describe(type->dwarf, &type->die, depth + 1, &underlying, err))
		return -1;
	type->is_signed = underlying.is_signed;
	type->size = type->size ? type->size : underlying.size;
	return 0;
}

/* False if the bound is absent or computed at run time. */
static bool subrange_count(Dwarf_Die *subrange, uint64_t *out)
{
	static const unsigned names[] = { DW_AT_count, DW_AT_upper_bound };
	Dwarf_Attribute attr;
	Dwarf_Word bound;

	for (size_t i = 0; i < PP_COUNT(names); i++) {
		if (dwarf_attr(subrange, names[i], &attr) && !dwarf_formudata(&attr, &bound)) {
			*out = bound + (names[i] == DW_AT_upper_bound);
			return true;
		}
	}
	return false;
}

/* Sizes the array from its dimension `type->dimension` inwards. */
static int describe_array(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	struct pp_type_view element;
	unsigned dimension = 0;
	Dwarf_Die child;

	if (describe(type->dwarf, &type->die, depth + 1, &element, err))
		return -1;
	type->kind = PP_SHAPE_ARRAY;
	type->is_special = pp_die_flag(&type->die, DW_AT_GNU_vector);
	type->size = element.size;
	pp_for_each_child(child, &type->die) {
		uint64_t count = 0;

		if (dwarf_tag(&child) != DW_TAG_subrange_type || dimension++ < type->dimension)
			continue;
		subrange_count(&child, &count);
		if (dimension == type->dimension + 1)
			type->count = count;
		if (__builtin_mul_overflow(type->size, count, &type->size))
			type->size = 0;
	}
	return 0;
}

/* A class with functions or bases may be passed by a hidden reference. */
static bool may_need_constructor(Dwarf_Die *record)
{
	uint64_t convention;
	Dwarf_Die child;

	if (pp_die_number(record, DW_AT_calling_convention, &convention))
		return convention != DW_CC_pass_by_value;
	pp_for_each_child(child, record)
		if (dwarf_tag(&child) == DW_TAG_subprogram ||
		    dwarf_tag(&child) == DW_TAG_inheritance)
			return true;
	return false;
}

static int describe_record(struct pp_type_view *type, struct pp_error *err)
{
	type->kind = PP_SHAPE_RECORD;
	if (dwarf_hasattr(&type->die, DW_AT_declaration)) {
		Dwarf_Die definition;

		if (pp_dwarf_complete_type(type->dwarf, &type->die, &definition, err))
			return pp_is_refusal(err) ? 0 : -1;
		type->die = definition;
		pp_die_number(&type->die, DW_AT_byte_size, &type->size);
	}
	type->is_special = may_need_constructor(&type->die);
	return 0;
}

static void describe_pointer(struct pp_type_view *type, enum pp_type_shape kind)
{
	uint64_t address_class = 0;
	uint8_t address_size;
	Dwarf_Attribute attr;
	Dwarf_Die unit, child;

	type->kind = kind;
	/* GCC gives a class to __seg_fs and __seg_gs. */
	pp_die_number(&type->die, DW_AT_address_class, &address_class);
	type->points_to_own_copy = address_class != 0;
	pp_for_each_child(child, &type->die)
		if (dwarf_tag(&child) == TAG_ANNOTATION)
			pp_note_type_tag(type, dwarf_formstring(dwarf_attr(
						       &child, DW_AT_const_value, &attr)));
	if (!type->size && dwarf_diecu(&type->die, &unit, &address_size, NULL))
		type->size = address_size;
}

/* Follows `owner`'s DW_AT_type past typedefs and qualifiers: 1 if found, 0 for void. */
static int find_type(Dwarf_Die *owner, unsigned *depth, Dwarf_Die *out, struct pp_error *err)
{
	*out = *owner;
	do {
		Dwarf_Die next;

		if (++*depth > MAX_TYPE_DEPTH)
			return pp_fail(err, PP_CORRUPT, "a DWARF type is nested more than %d deep",
				       MAX_TYPE_DEPTH);
		if (!pp_die_reference(out, DW_AT_type, &next))
			return 0;
		/* With type units, a stub stands for the type. */
		if (!pp_die_reference(&next, DW_AT_signature, out))
			*out = next;
	} while (is_transparent(dwarf_tag(out)));
	return 1;
}

/* The typedef by which `owner` names its type, or NULL. */
static const char *typedef_name(Dwarf_Die *owner)
{
	Dwarf_Die die = *owner, next;

	for (unsigned i = 0; i < MAX_TYPE_DEPTH && pp_die_reference(&die, DW_AT_type, &next) &&
			     is_transparent(dwarf_tag(&next));
	     i++) {
		die = next;
		if (dwarf_tag(&die) == DW_TAG_typedef)
			return dwarf_diename(&die);
	}
	return NULL;
}

static int describe(struct pp_dwarf *dwarf, Dwarf_Die *owner, unsigned depth,
		    struct pp_type_view *out, struct pp_error *err)
{
	struct pp_type_view type = { .ops = &dwarf_type_ops,
				     .kind = PP_SHAPE_VOID,
				     .dwarf = dwarf,
				     .alias = typedef_name(owner) };
	int status = find_type(owner, &depth, &type.die, err);

	if (status > 0) {
		status = 0;
		type.kind = PP_SHAPE_OTHER;
		pp_die_number(&type.die, DW_AT_byte_size, &type.size);
		switch (dwarf_tag(&type.die)) {
		case DW_TAG_base_type:
			describe_base(&type);
			break;
		case DW_TAG_enumeration_type:
			status = describe_enumeration(&type, depth, err);
			break;
		case DW_TAG_pointer_type:
			describe_pointer(&type, PP_SHAPE_POINTER);
			break;
		case DW_TAG_reference_type:
		case DW_TAG_rvalue_reference_type:
			describe_pointer(&type, PP_SHAPE_REFERENCE);
			break;
		case DW_TAG_array_type:
			status = describe_array(&type, depth, err);
			break;
		case DW_TAG_structure_type:
		case DW_TAG_class_type:
		case DW_TAG_union_type:
			status = describe_record(&type, err);
			break;
		default:
			break;
		}
	}
	if (!status)
		*out = type;
	return status;
}

int pp_type_of_die(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_type_view *out,
		   struct pp_error *err)
{
	return describe(dwarf, die, 0, out, err);
}

int pp_dwarf_struct_named(struct pp_dwarf *dwarf, const char *name, Dwarf_Die *near,
			  struct pp_type_view *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_instances found = { 0 };
	struct pp_query query = pp_query_of(PP_QUERY_TYPE, name);
	Dwarf_Die unit;

	if (near && dwarf_diecu(near, &unit, NULL, NULL) &&
	    pp_walk_find(&unit, &query, &found, err))
		return -1;
	if (!found.count && pp_finder_find(pp_dwarf_finder(dwarf), query.kind, name, &found, err))
		return -1;
	if (!found.count)
		return 0;
	*out = (struct pp_type_view){ .ops = &dwarf_type_ops,
				      .dwarf = dwarf,
				      .die = found.items->die };
	pp_die_number(&out->die, DW_AT_byte_size, &out->size);
	PP_EACH(other, &found) {
		uint64_t size = 0;

		pp_die_number(&other->die, DW_AT_byte_size, &size);
		if (size != out->size)
			return pp_fail(err, PP_AMBIGUOUS,
				       "needs 'struct %s', which files define in different ways",
				       name);
	}
	return describe_record(out, err) ? -1 : 1;
}

static int dwarf_type_target(const struct pp_type_view *type, struct pp_type_view *out,
			     struct pp_error *err)
{
	struct pp_type_view inner = *type;

	if (type->kind != PP_SHAPE_ARRAY ||
	    ++inner.dimension >= pp_die_count_children(&inner.die, DW_TAG_subrange_type))
		return describe(type->dwarf, &inner.die, 0, out, err);
	inner.alias = NULL;
	if (describe_array(&inner, 0, err))
		return -1;
	*out = inner;
	return 0;
}

/* False if only the running program knows it. */
static bool member_byte_offset(Dwarf_Die *member, uint64_t *out)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	*out = 0;
	if (!dwarf_attr(member, DW_AT_data_member_location, &attr) || !dwarf_formudata(&attr, out))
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
	uint64_t bytes, bits = 0;

	member->name = dwarf_diename(die);
	if (describe(dwarf, die, 0, &member->type, err))
		return -1;
	member->is_virtual_base = !member_byte_offset(die, &bytes);
	pp_die_number(die, DW_AT_bit_size, &bits);
	member->bit_count = bits;
	if (!pp_die_number(die, DW_AT_data_bit_offset, &member->bit_offset))
		member->bit_offset = 8 * bytes + old_style_bit_offset(die, member);
	return 0;
}

/* Each starts as a copy of `model`. */
static int add_members(struct pp_dwarf *dwarf, Dwarf_Die parent, const struct pp_member *model,
		       struct pp_members *out, struct pp_error *err)
{
	Dwarf_Die child;

	pp_for_each_child(child, &parent) {
		int tag = dwarf_tag(&child);
		struct pp_member member = *model;

		if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
		    dwarf_hasattr(&child, DW_AT_declaration))
			continue;
		if (tag == DW_TAG_inheritance)
			member.role = PP_MEMBER_BASE;
		if (read_member(dwarf, &child, &member, err) || pp_vec_push(out, member, err))
			return -1;
	}
	return 0;
}

static int dwarf_type_members(const struct pp_type_view *type, struct pp_members *out,
			      struct pp_error *err)
{
	return add_members(type->dwarf, type->die, &(struct pp_member){ .role = PP_MEMBER_FIELD },
			   out, err);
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

static bool find_variant_part(Dwarf_Die record, Dwarf_Die *out)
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

static int dwarf_type_cases(const struct pp_type_view *type, struct pp_members *out,
			    struct pp_error *err)
{
	Dwarf_Die part;

	return find_variant_part(type->die, &part) ? add_variants(type->dwarf, &part, out, err)
						   : add_enumerators(type, out, err);
}

static enum pp_type_kind dwarf_type_kind(const struct pp_type_view *type)
{
	Dwarf_Die die = type->die, part;
	uint64_t encoding = 0;

	switch (type->kind) {
	case PP_SHAPE_VOID:
		return PP_TYPE_VOID;
	case PP_SHAPE_INTEGER:
		if (dwarf_tag(&die) == DW_TAG_enumeration_type)
			return PP_TYPE_ENUM;
		pp_die_number(&die, DW_AT_encoding, &encoding);
		return encoding == DW_ATE_boolean ? PP_TYPE_BOOL : PP_TYPE_INTEGER;
	case PP_SHAPE_FLOAT:
		return PP_TYPE_FLOAT;
	case PP_SHAPE_POINTER:
		return PP_TYPE_POINTER;
	case PP_SHAPE_REFERENCE:
		return PP_TYPE_REFERENCE;
	case PP_SHAPE_ARRAY:
		return PP_TYPE_ARRAY;
	case PP_SHAPE_RECORD:
		if (find_variant_part(die, &part))
			return PP_TYPE_VARIANT;
		return dwarf_tag(&die) == DW_TAG_union_type ? PP_TYPE_UNION : PP_TYPE_STRUCT;
	case PP_SHAPE_OTHER:
		break;
	}
	return dwarf_tag(&die) == DW_TAG_subroutine_type ? PP_TYPE_FUNCTION : PP_TYPE_UNKNOWN;
}

/* Each dimension of an array takes a byte or more after its DIE, so no other type starts there. */
static uint64_t dwarf_type_identity(const struct pp_type_view *type)
{
	return type->kind == PP_SHAPE_VOID ? 0 : (uintptr_t)type->die.addr + type->dimension;
}

static bool dwarf_type_is_called(const struct pp_type_view *type, const char *name)
{
	Dwarf_Die die = type->die;
	const char *own = dwarf_diename(&die);

	return own && strcmp(own, name) == 0;
}

static const char *keyword_of(int tag)
{
	switch (tag) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

static void spell_die(Dwarf_Die *die, const char *alias, unsigned depth, struct pp_text *out)
{
	const char *name = dwarf_diename(die), *suffix = NULL;
	int tag = dwarf_tag(die);
	struct pp_error ignored;
	Dwarf_Die target;

	if (tag == DW_TAG_pointer_type)
		suffix = "*";
	else if (tag == DW_TAG_array_type)
		suffix = "[]";
	else if (tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type)
		suffix = "&";

	if (alias) {
		pp_text_add(out, "%s", alias);
	} else if (suffix) {
		if (find_type(die, &depth, &target, &ignored) > 0)
			spell_die(&target, typedef_name(die), depth, out);
		else
			pp_text_add(out, "void");
		pp_text_add(out, "%s", suffix);
	} else if (tag == DW_TAG_subroutine_type) {
		pp_text_add(out, "(function_type)");
	} else {
		pp_text_add(out, "%s%s", keyword_of(tag), name ? name : "{...}");
	}
}

static void dwarf_type_spell(const struct pp_type_view *type, struct pp_text *out)
{
	Dwarf_Die die = type->die;

	if (type->kind == PP_SHAPE_VOID)
		pp_text_add(out, "void");
	else
		spell_die(&die, type->alias, 0, out);
}

static const struct pp_type_ops dwarf_type_ops = {
	.target = dwarf_type_target,
	.members = dwarf_type_members,
	.cases = dwarf_type_cases,
	.kind = dwarf_type_kind,
	.identity = dwarf_type_identity,
	.is_called = dwarf_type_is_called,
	.spell = dwarf_type_spell,
};
