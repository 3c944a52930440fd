#include "type/btf.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/btf.h>

/* libbpf before 1.3 does not check that type references exist, and none checks for cycles. */
enum {
	MAX_DEPTH = 32
};

const char *pp_btf_name(const struct btf *btf, uint32_t offset)
{
	const char *name = btf__name_by_offset(btf, offset);

	return name && *name ? name : NULL;
}

/*
 * Moves *id past typedefs, qualifiers and tags. What is passed is noted in `passed`, unless
 * that is NULL. NULL if the chain is broken.
 */
static const struct btf_type *peel(const struct btf *btf, uint32_t *id, struct pp_type_view *passed)
{
	for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
		const struct btf_type *type = btf__type_by_id(btf, *id);

		if (!type || !(btf_is_mod(type) || btf_is_typedef(type)))
			return type;
		if (passed && btf_is_type_tag(type))
			pp_note_type_tag(passed, pp_btf_name(btf, type->name_off));
		if (passed)
			passed->has_alias |= btf_is_typedef(type);
		*id = type->type;
	}
	return NULL;
}

/* 0 if unknown. btf__resolve_size would follow a broken reference. */
static uint64_t array_size(const struct btf *btf, const struct btf_type *type)
{
	uint64_t count = 1;

	for (unsigned depth = 0; type && btf_is_array(type) && depth < MAX_DEPTH; depth++) {
		uint32_t element = btf_array(type)->type;

		count *= btf_array(type)->nelems;
		type = peel(btf, &element, NULL);
	}
	if (!type)
		return 0;
	if (btf_is_ptr(type))
		return count * btf__pointer_size(btf);
	if (btf_is_int(type) || btf_is_any_enum(type) || btf_is_float(type) ||
	    btf_is_composite(type))
		return count * type->size;
	return 0;
}

/* Gives 0 if there is none. */
static int find_record(const struct btf *btf, unsigned kind, const char *name, uint32_t *out,
		       struct pp_error *err)
{
	*out = 0;
	for (uint32_t id = 1; name && id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *other =
			btf_kind(type) == kind ? pp_btf_name(btf, type->name_off) : NULL;

		if (!other || strcmp(name, other) != 0)
			continue;
		if (*out)
			return pp_fail(err, PP_AMBIGUOUS, "the BTF has several types called '%s'",
				       name);
		*out = id;
	}
	return 0;
}

static int find_definition(const struct pp_type_view *declaration, const struct btf_type **out,
			   struct pp_error *err)
{
	const struct btf *btf = declaration->btf;
	const struct btf_type *forward = btf__type_by_id(btf, declaration->id);
	const char *name = pp_btf_name(btf, forward->name_off);
	uint32_t id;

	if (find_record(btf, btf_kflag(forward) ? BTF_KIND_UNION : BTF_KIND_STRUCT, name, &id, err))
		return -1;
	if (!id)
		return pp_fail(err, PP_NO_DEBUG_INFO, "the BTF does not define the type '%s'",
			       name ? name : "");
	*out = btf__type_by_id(btf, id);
	return 0;
}

static int target_of(const struct pp_type_view *type, struct pp_type_view *out,
		     struct pp_error *err)
{
	const struct btf_type *raw = btf__type_by_id(type->btf, type->id);

	if (!btf_is_array(raw) && !btf_is_ptr(raw))
		return pp_fail(err, PP_BAD_TYPE, "the type is neither a pointer nor an array");
	return pp_type_of_btf(type->btf, btf_is_array(raw) ? btf_array(raw)->type : raw->type, out,
			      err);
}

static int read_member(const struct btf *btf, const struct btf_type *record, unsigned index,
		       struct pp_member *out, struct pp_error *err)
{
	const struct btf_member *raw = &btf_members(record)[index];

	*out = (struct pp_member){
		.name = pp_btf_name(btf, raw->name_off),
		.bit_offset = btf_member_bit_offset(record, index),
		.bit_count = btf_member_bitfield_size(record, index),
	};
	if (pp_type_of_btf(btf, raw->type, &out->type, err))
		return -1;

	/* Without the record's flag, a bitfield is a narrowed integer type. */
	const struct btf_type *base = btf__type_by_id(btf, out->type.id);

	if (!btf_kflag(record) && btf_is_int(base) && btf_int_bits(base) != base->size * 8) {
		out->bit_offset += btf_int_offset(base);
		out->bit_count = btf_int_bits(base);
	}
	return 0;
}

static int members_of(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err)
{
	const struct btf_type *record = btf__type_by_id(type->btf, type->id);

	if (btf_is_fwd(record) && find_definition(type, &record, err))
		return -1;
	for (unsigned i = 0; btf_is_composite(record) && i < btf_vlen(record); i++) {
		struct pp_member member;

		if (read_member(type->btf, record, i, &member, err) ||
		    pp_vec_push(out, member, err))
			return -1;
	}
	return 0;
}

static int enumerators_of(const struct pp_type_view *type, struct pp_members *out,
			  struct pp_error *err)
{
	const struct btf_type *raw = btf__type_by_id(type->btf, type->id);

	for (unsigned i = 0; i < btf_vlen(raw); i++) {
		struct pp_member member = { .role = PP_MEMBER_ENUMERATOR };

		if (btf_is_enum64(raw)) {
			member.name = pp_btf_name(type->btf, btf_enum64(raw)[i].name_off);
			member.value = btf_enum64_value(&btf_enum64(raw)[i]);
		} else {
			int32_t value = btf_enum(raw)[i].val;

			member.name = pp_btf_name(type->btf, btf_enum(raw)[i].name_off);
			member.value = type->is_signed ? (uint64_t)value : (uint32_t)value;
		}
		if (pp_vec_push(out, member, err))
			return -1;
	}
	return 0;
}

static enum pp_type_kind kind_of(const struct pp_type_view *type)
{
	const struct btf_type *raw = btf__type_by_id(type->btf, type->id);

	switch (btf_kind(raw)) {
	case BTF_KIND_UNKN:
		return PP_TYPE_VOID;
	case BTF_KIND_INT:
		return btf_int_encoding(raw) & BTF_INT_BOOL ? PP_TYPE_BOOL : PP_TYPE_INTEGER;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		return PP_TYPE_ENUM;
	case BTF_KIND_FLOAT:
		return PP_TYPE_FLOAT;
	case BTF_KIND_PTR:
		return PP_TYPE_POINTER;
	case BTF_KIND_ARRAY:
		return PP_TYPE_ARRAY;
	case BTF_KIND_STRUCT:
		return PP_TYPE_STRUCT;
	case BTF_KIND_UNION:
		return PP_TYPE_UNION;
	case BTF_KIND_FWD:
		return btf_kflag(raw) ? PP_TYPE_UNION : PP_TYPE_STRUCT;
	case BTF_KIND_FUNC_PROTO:
		return PP_TYPE_FUNCTION;
	default:
		return PP_TYPE_UNKNOWN;
	}
}

/* Type ids overlap between modules, so the address identifies a type. */
static uint64_t identity_of(const struct pp_type_view *type)
{
	return (uintptr_t)btf__type_by_id(type->btf, type->id);
}

static bool is_called(const struct pp_type_view *type, const char *name)
{
	const char *own = pp_btf_name(type->btf, btf__type_by_id(type->btf, type->id)->name_off);

	return own && strcmp(own, name) == 0;
}

static const char *keyword_of(const struct btf_type *type)
{
	if (btf_is_union(type) || (btf_is_fwd(type) && btf_kflag(type)))
		return "union ";
	if (btf_is_struct(type) || btf_is_fwd(type))
		return "struct ";
	return btf_is_any_enum(type) ? "enum " : "";
}

static void spell_id(const struct btf *btf, uint32_t id, unsigned depth, struct pp_text *out)
{
	const struct btf_type *type = depth < MAX_DEPTH ? peel(btf, &id, NULL) : NULL;

	if (!type) {
		pp_text_add(out, "(unknown_type)");
	} else if (btf_is_ptr(type)) {
		spell_id(btf, type->type, depth + 1, out);
		pp_text_add(out, "*");
	} else if (btf_is_array(type)) {
		spell_id(btf, btf_array(type)->type, depth + 1, out);
		pp_text_add(out, "[]");
	} else if (btf_is_func_proto(type)) {
		pp_text_add(out, "(function_type)");
	} else {
		const char *name = id ? pp_btf_name(btf, type->name_off) : "void";

		pp_text_add(out, "%s%s", keyword_of(type), name ? name : "");
	}
}

static void spell(const struct pp_type_view *type, struct pp_text *out)
{
	spell_id(type->btf, type->id, 0, out);
}

static const struct pp_type_ops btf_ops = {
	.target = target_of,
	.members = members_of,
	.cases = enumerators_of,
	.kind = kind_of,
	.identity = identity_of,
	.is_called = is_called,
	.spell = spell,
};

int pp_type_of_btf(const struct btf *btf, uint32_t id, struct pp_type_view *out,
		   struct pp_error *err)
{
	struct pp_type_view type = { .ops = &btf_ops, .btf = btf };
	const struct btf_type *raw = peel(btf, &id, &type);

	if (!raw)
		return pp_fail(err, PP_CORRUPT, "BTF type %" PRIu32 " is missing or circular", id);

	struct pp_type_view pointee = { .has_alias = false };
	uint32_t target = raw->type;

	/* Tags belong to the pointer that leads here. */
	type.points_to_user = type.points_to_own_copy = false;
	type.id = id;
	switch (btf_kind(raw)) {
	case BTF_KIND_UNKN:
		type.kind = PP_SHAPE_VOID;
		break;
	case BTF_KIND_INT:
		type.kind = PP_SHAPE_INTEGER;
		type.size = raw->size;
		type.is_signed = btf_int_encoding(raw) & BTF_INT_SIGNED;
		break;
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
		type.kind = PP_SHAPE_INTEGER;
		type.size = raw->size;
		type.is_signed = btf_kflag(raw);
		break;
	case BTF_KIND_FLOAT:
		type.kind = PP_SHAPE_FLOAT;
		type.size = raw->size;
		break;
	case BTF_KIND_PTR:
		type.kind = PP_SHAPE_POINTER;
		type.size = btf__pointer_size(btf);
		peel(btf, &target, &pointee);
		type.points_to_user = pointee.points_to_user;
		type.points_to_own_copy = pointee.points_to_own_copy;
		break;
	case BTF_KIND_ARRAY:
		type.kind = PP_SHAPE_ARRAY;
		type.count = btf_array(raw)->nelems;
		type.size = array_size(btf, raw);
		break;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		type.kind = PP_SHAPE_RECORD;
		type.size = raw->size;
		break;
	case BTF_KIND_FWD:
		type.kind = PP_SHAPE_RECORD;
		type.is_only_declared = true;
		break;
	default:
		type.kind = PP_SHAPE_OTHER;
		break;
	}
	*out = type;
	return 0;
}

int pp_btf_struct_named(const struct btf *btf, const char *name, struct pp_type_view *out,
			struct pp_error *err)
{
	uint32_t id;

	if (find_record(btf, BTF_KIND_STRUCT, name, &id, err) ||
	    (!id && find_record(btf, BTF_KIND_UNION, name, &id, err)) ||
	    (id && pp_type_of_btf(btf, id, out, err)))
		return -1;
	return id != 0;
}

int pp_btf_type_named(const struct btf *btf, enum pp_type_keyword keyword, const char *name,
		      struct pp_type_view *out, struct pp_error *err)
{
	static const struct {
		unsigned kind;
		enum pp_type_keyword keyword;
	} kinds[] = {
		{ BTF_KIND_TYPEDEF, PP_KEYWORD_NONE },	{ BTF_KIND_INT, PP_KEYWORD_NONE },
		{ BTF_KIND_STRUCT, PP_KEYWORD_RECORD }, { BTF_KIND_UNION, PP_KEYWORD_RECORD },
		{ BTF_KIND_ENUM, PP_KEYWORD_ENUM },	{ BTF_KIND_ENUM64, PP_KEYWORD_ENUM },
	};
	uint32_t id = 0;

	for (size_t i = 0; i < PP_COUNT(kinds) && !id; i++)
		if ((!keyword || keyword == kinds[i].keyword) &&
		    find_record(btf, kinds[i].kind, name, &id, err))
			return -1;
	return id ? pp_type_of_btf(btf, id, out, err) ?: 1 : 0;
}

int pp_btf_enums(const struct btf *btf, struct pp_type_views *out, struct pp_error *err)
{
	struct pp_type_view type;

	for (uint32_t id = 1; id < btf__type_cnt(btf); id++)
		if (btf_is_any_enum(btf__type_by_id(btf, id)) &&
		    (pp_type_of_btf(btf, id, &type, err) || pp_vec_push(out, type, err)))
			return -1;
	return 0;
}

#else

int pp_btf_type_named(const struct btf *btf, enum pp_type_keyword keyword, const char *name,
		      struct pp_type_view *out, struct pp_error *err)
{
	(void)btf, (void)keyword, (void)name, (void)out, (void)err;
	return 0;
}

int pp_btf_enums(const struct btf *btf, struct pp_type_views *out, struct pp_error *err)
{
	(void)btf, (void)out, (void)err;
	return 0;
}

int pp_btf_struct_named(const struct btf *btf, const char *name, struct pp_type_view *out,
			struct pp_error *err)
{
	(void)btf, (void)name, (void)out, (void)err;
	return 0;
}

#endif
