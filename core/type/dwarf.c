/* Source types from DWARF. */
#include "dwarf/die.h"
#include "dwarf/find.h"
#include "dwarf/producer.h"
#include "dwarf/walk.h"
#include "type/dwarf_type.h"

/* Far above any real chain of typedefs or pointers; it ends reference cycles. */
enum {
	MAX_TYPE_DEPTH = 64
};

/* Older dwarf.h lacks it. */
enum {
	TAG_LLVM_ANNOTATION = 0x6000
};

static const struct pp_type_ops dwarf_type_ops;

static bool is_transparent(int tag)
{
	return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
	       tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type ||
	       tag == DW_TAG_immutable_type;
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
	uint64_t convention;

	type->kind = PP_SHAPE_RECORD;
	if (dwarf_hasattr(&type->die, DW_AT_declaration)) {
		Dwarf_Die definition;

		type->is_only_declared =
			pp_dwarf_complete_type(type->dwarf, &type->die, &definition, err);
		if (type->is_only_declared)
			return pp_is_refusal(err) ? 0 : -1;
		type->die = definition;
		pp_check_understood(&type->die, type);
		pp_die_number(&type->die, DW_AT_byte_size, &type->size);
	}
	type->is_special = may_need_constructor(&type->die);
	type->is_passed_by_address =
		pp_die_number(&type->die, DW_AT_calling_convention, &convention) &&
		convention == DW_CC_pass_by_reference;
	return 0;
}

static void note_annotation(struct pp_type_view *pointer, Dwarf_Die *annotation)
{
	Dwarf_Attribute attr;

	pp_note_type_tag(pointer,
			 dwarf_formstring(dwarf_attr(annotation, DW_AT_const_value, &attr)));
}

static void describe_pointer(struct pp_type_view *type, enum pp_type_shape kind)
{
	uint64_t address_class = 0;
	uint8_t address_size;
	Dwarf_Die unit, child;

	type->kind = kind;
	/* GCC gives a class to __seg_fs and __seg_gs. */
	pp_die_number(&type->die, DW_AT_address_class, &address_class);
	type->points_to_own_copy = address_class != 0;
	pp_for_each_child(child, &type->die)
		if (dwarf_tag(&child) == TAG_LLVM_ANNOTATION)
			note_annotation(type, &child);
	/* GCC chains its annotations. */
	child = type->die;
	for (int i = 0; i < PP_MAX_DIE_LINKS && pp_die_follow(&child, PP_AT_GNU_ANNOTATION); i++)
		note_annotation(type, &child);
	if (!type->size && dwarf_diecu(&type->die, &unit, &address_size, NULL))
		type->size = address_size;
}

/*
 * Follows `owner`'s DW_AT_type past typedefs and qualifiers: 1 if found, 0 for void. What is not
 * understood on the way is noted in `checked`, unless that is NULL.
 */
static int find_type(Dwarf_Die *owner, unsigned *depth, Dwarf_Die *out,
		     struct pp_type_view *checked, struct pp_error *err)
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
		if (checked)
			pp_check_understood(out, checked);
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

/* Finishes a view whose DIE is no typedef or qualifier. */
static int describe_die(struct pp_type_view *type, unsigned depth, struct pp_error *err)
{
	type->kind = PP_SHAPE_OTHER;
	pp_die_number(&type->die, DW_AT_byte_size, &type->size);
	switch (dwarf_tag(&type->die)) {
	case DW_TAG_base_type:
		pp_describe_base(type);
		return 0;
	case DW_TAG_enumeration_type:
		return pp_describe_enumeration(type, depth, err);
	case DW_TAG_subrange_type:
		return pp_describe_subrange(type, depth, err);
	case DW_TAG_pointer_type:
		describe_pointer(type, PP_SHAPE_POINTER);
		return 0;
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		describe_pointer(type, PP_SHAPE_REFERENCE);
		return 0;
	case DW_TAG_array_type:
		return pp_describe_array(type, depth, err);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return describe_record(type, err);
	default:
		return 0;
	}
}

int pp_describe_type(struct pp_dwarf *dwarf, Dwarf_Die *owner, unsigned depth,
		     struct pp_type_view *out, struct pp_error *err)
{
	struct pp_type_view type = { .ops = &dwarf_type_ops,
				     .kind = PP_SHAPE_VOID,
				     .dwarf = dwarf,
				     .alias = typedef_name(owner) };
	int found = find_type(owner, &depth, &type.die, &type, err);

	if (found < 0 || (found && describe_die(&type, depth, err)))
		return -1;
	type.has_alias = type.alias;
	*out = type;
	return 0;
}

int pp_type_of_definition(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_type_view *out,
			  struct pp_error *err)
{
	if (dwarf_tag(die) == DW_TAG_typedef) {
		if (pp_describe_type(dwarf, die, 0, out, err))
			return -1;
		out->alias = dwarf_diename(die);
		out->has_alias = true;
		return 0;
	}
	*out = (struct pp_type_view){ .ops = &dwarf_type_ops, .dwarf = dwarf, .die = *die };
	pp_check_understood(die, out);
	return describe_die(out, 0, err);
}

int pp_type_of_die(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_type_view *out,
		   struct pp_error *err)
{
	return pp_describe_type(dwarf, die, 0, out, err);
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
		uint64_t size = 0, line = 0, other_line = 0;

		pp_die_number(&other->die, DW_AT_byte_size, &size);
		pp_die_number(&other->die, DW_AT_decl_line, &other_line);
		pp_die_number(&out->die, DW_AT_decl_line, &line);
		if (size != out->size || line != other_line)
			return pp_fail(err, PP_AMBIGUOUS,
				       "needs 'struct %s', which files define in different ways",
				       name);
	}
	pp_check_understood(&out->die, out);
	return describe_record(out, err) ? -1 : 1;
}

static int dwarf_type_target(const struct pp_type_view *type, struct pp_type_view *out,
			     struct pp_error *err)
{
	Dwarf_Die die = type->die;

	if (type->kind == PP_SHAPE_ARRAY)
		return pp_array_element(type, out, err);
	if (pp_describe_type(type->dwarf, &die, 0, out, err))
		return -1;
	/*
	 * C forbids a pointer to a scalar of reversed storage order. But GCC puts DW_AT_endianity
	 * on the targets of the pointers in such a struct, and shares those types with the rest of
	 * the unit.
	 */
	if (out->is_reversed && out->kind != PP_SHAPE_ARRAY &&
	    pp_producer_read(&die).compiler == PP_COMPILER_GCC)
		out->is_reversed = false;
	return 0;
}

static enum pp_type_kind dwarf_type_kind(const struct pp_type_view *type)
{
	Dwarf_Die die = type->die, part;
	uint64_t encoding = 0;

	if (type->obstacle || type->is_reversed || type->bit_count)
		return PP_TYPE_UNKNOWN;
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
		return pp_array_is_plain(type) ? PP_TYPE_ARRAY : PP_TYPE_UNKNOWN;
	case PP_SHAPE_RECORD:
		if (pp_find_variant_part(die, &part))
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
	uint64_t place = (uintptr_t)type->die.addr + type->dimension;

	if (type->kind == PP_SHAPE_VOID)
		return 0;
	/* A member may add these to its type. */
	return place << 2 | type->is_reversed << 1 | (type->obstacle != NULL);
}

static void add_without_template_arguments(struct pp_text *out, const char *name)
{
	for (int depth = 0; *name; name++) {
		depth += *name == '<';
		if (!depth)
			pp_text_add(out, "%c", *name);
		depth -= depth && *name == '>';
	}
}

static bool dwarf_type_is_called(const struct pp_type_view *type, const char *name)
{
	PP_AUTO_TEXT struct pp_text qualified = { 0 }, plain = { 0 };
	Dwarf_Die die = type->die;
	const char *own = dwarf_diename(&die), *last = strrchr(name, ':');
	size_t length = strlen(name);
	struct pp_error ignored;

	last = last ? last + 1 : name;
	if (!own || strcspn(own, "<") != strlen(last) || !pp_starts_with(own, last))
		return false;
	if (last == name)
		return true;
	if (pp_die_qualified_name(&die, &qualified, &ignored))
		return false;
	add_without_template_arguments(&plain, pp_text_chars(&qualified));
	if (!plain.chars || plain.failed || plain.length < length)
		return false;

	const char *tail = plain.chars + plain.length - length;

	return strcmp(tail, name) == 0 && (tail == plain.chars || tail[-1] == ':');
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
		if (find_type(die, &depth, &target, NULL, &ignored) > 0)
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
	.members = pp_dwarf_members,
	.static_member = pp_dwarf_static_member,
	.layout = pp_array_layout,
	.cases = pp_dwarf_cases,
	.kind = dwarf_type_kind,
	.identity = dwarf_type_identity,
	.is_called = dwarf_type_is_called,
	.spell = dwarf_type_spell,
};
