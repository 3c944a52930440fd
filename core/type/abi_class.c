/* What a calling convention needs to know of a type. */
#include "type/abi_class.h"

#include <sys/param.h>

#include "dwarf/die.h"

enum {
	MAX_RECORD_DEPTH = 16,
	MAX_RECORD_MEMBERS = 1024,
};

/* The integers in a type. The sizes are those of the widest of a kind. */
struct makeup {
	unsigned budget;
	uint64_t any_size, aligned_size, bitfield_size;
	uint64_t declared_alignment; /* the greatest that an attribute asks for */
	bool has_other;		     /* something that is not an integer */
	bool has_misaligned;
	/* Only a later element or a nested bitfield is misaligned, on which compilers disagree. */
	bool is_disputed;
};

static int survey(const struct pp_type_view *type, uint64_t offset, unsigned depth,
		  struct makeup *makeup, struct pp_error *err);

static int survey_array(const struct pp_type_view *type, uint64_t offset, unsigned depth,
			struct makeup *makeup, struct pp_error *err)
{
	struct pp_type_view element;
	struct makeup second = { .budget = makeup->budget };

	if (type->ops->target(type, &element, err) ||
	    (type->count > 1 && survey(&element, offset + element.size, depth, &second, err)))
		return -1;
	makeup->is_disputed |= second.has_misaligned;
	/* clang passes a record with a flexible array in memory, and GCC need not. */
	makeup->has_other |= !type->count;
	makeup->budget = second.budget;
	return survey(&element, offset, depth, makeup, err);
}

static void note_alignment(Dwarf_Die die, struct makeup *makeup)
{
	uint64_t alignment;

	if (pp_die_number(&die, DW_AT_alignment, &alignment))
		makeup->declared_alignment = MAX(makeup->declared_alignment, alignment);
}

static int survey_record(const struct pp_type_view *type, uint64_t offset, unsigned depth,
			 struct makeup *makeup, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members members = { 0 };

	if (type->ops->members(type, &members, err))
		return -1;
	makeup->has_other |= !members.count;
	/* The record is from DWARF if its members are. */
	if (members.count && members.items->die.addr)
		note_alignment(type->die, makeup);
	PP_EACH(member, &members) {
		uint64_t size = member->type.size;

		if (member->die.addr)
			note_alignment(member->die, makeup);
		if (member->bit_count && size) {
			makeup->bitfield_size = MAX(makeup->bitfield_size, size);
			makeup->is_disputed |= offset % size != 0;
		}
		if (survey(&member->type, member->bit_count ? 0 : offset + member->bit_offset / 8,
			   depth, makeup, err))
			return -1;
	}
	return 0;
}

static int survey(const struct pp_type_view *type, uint64_t offset, unsigned depth,
		  struct makeup *makeup, struct pp_error *err)
{
	makeup->has_other |=
		type->is_special || type->obstacle || depth > MAX_RECORD_DEPTH || !makeup->budget;
	if (makeup->has_other)
		return 0;
	makeup->budget--;
	if (type->kind == PP_SHAPE_ARRAY)
		return survey_array(type, offset, depth + 1, makeup, err);
	if (type->kind == PP_SHAPE_RECORD)
		return survey_record(type, offset, depth + 1, makeup, err);
	if (!type->size || (type->kind != PP_SHAPE_INTEGER && type->kind != PP_SHAPE_POINTER &&
			    type->kind != PP_SHAPE_REFERENCE))
		makeup->has_other = true;
	else if (offset % type->size)
		makeup->has_misaligned = true;
	else
		makeup->aligned_size = MAX(makeup->aligned_size, type->size);
	makeup->any_size = MAX(makeup->any_size, type->size);
	return 0;
}

int pp_abi_class_of(const struct pp_type_view *type, struct pp_abi_type *out, struct pp_error *err)
{
	struct makeup makeup = { .budget = MAX_RECORD_MEMBERS };

	*out = (struct pp_abi_type){ PP_ABI_OTHER, .size = type->size };
	if (type->kind == PP_SHAPE_VOID)
		out->class = PP_ABI_VOID;
	if (type->kind == PP_SHAPE_FLOAT)
		*out = (struct pp_abi_type){ PP_ABI_FLOAT, type->size, .alignment = type->size };
	if (out->class != PP_ABI_OTHER || type->kind == PP_SHAPE_ARRAY || !type->size)
		return 0;
	if (survey(type, 0, 0, &makeup, err))
		return -1;
	/* No ABI looks at the members of a larger record. */
	if (makeup.has_other || !makeup.any_size ||
	    (makeup.is_disputed && !makeup.has_misaligned && type->size <= 16))
		return 0;
	out->class = type->kind == PP_SHAPE_RECORD ? PP_ABI_INTEGER_RECORD : PP_ABI_INTEGER;
	out->has_misaligned_member = makeup.has_misaligned;
	out->is_packed =
		makeup.has_misaligned || makeup.is_disputed || type->size % makeup.any_size;
	/* GCC may count the declared type of a bitfield even in a packed record. */
	out->alignment =
		MAX(MIN(makeup.aligned_size, type->size & -type->size), makeup.bitfield_size);
	out->is_overaligned = makeup.declared_alignment > makeup.any_size;
	return 0;
}
