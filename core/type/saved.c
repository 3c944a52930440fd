#include "type/saved.h"

#include "base/json.h"

/* Far above any real nesting by value; it ends the cycles of damaged DWARF. */
enum {
	MAX_NESTING = 256
};

struct copier {
	struct pp_saved_types *saved;
	struct pp_type_list *copies; /* by the original's id */
	struct pp_error *err;
};

/* The types of its members and elements have been copied already. */
static int add_copy(struct copier *c, const struct pp_type *type)
{
	const struct pp_type **copies = c->copies->items;
	struct pp_type *copy;

	if (pp_type_graph_add(&c->saved->graph, type->info, type->member_count, &copy, c->err) ||
	    pp_vec_push(&c->saved->all, copy, c->err))
		return -1;
	if (type->info.kind == PP_TYPE_ARRAY)
		copy->target = copies[type->target->id];
	for (size_t i = 0; i < type->member_count; i++) {
		struct pp_member_info *member = &copy->members[i];

		*member = type->members[i];
		if (member->type)
			member->type = copies[member->type->id];
		if (pp_arena_keep(c->saved->graph.arena, &member->name, c->err))
			return -1;
	}
	copies[type->id] = copy;
	return 0;
}

static int copy_type(struct copier *c, const struct pp_type *type, unsigned depth)
{
	const struct pp_type *element;
	size_t count;

	while (c->copies->count <= type->id)
		if (pp_vec_push(c->copies, NULL, c->err))
			return -1;
	if (c->copies->items[type->id])
		return 0;
	if (depth > MAX_NESTING)
		return pp_fail(c->err, PP_CORRUPT, "the type '%s' holds itself", type->info.name);
	if (type->info.kind == PP_TYPE_ARRAY &&
	    (pp_type_target(type, &element, c->err) || copy_type(c, element, depth + 1)))
		return -1;
	if (pp_type_count_members(type, &count, c->err))
		return -1;
	for (size_t i = 0; i < count; i++)
		if (type->members[i].type && copy_type(c, type->members[i].type, depth + 1))
			return -1;
	return add_copy(c, type);
}

int pp_save_type(struct pp_saved_types *saved, struct pp_type_list *copies,
		 const struct pp_type *type, const struct pp_type **out, struct pp_error *err)
{
	if (copy_type(&(struct copier){ saved, copies, err }, type, 0))
		return -1;
	*out = copies->items[type->id];
	return 0;
}

static json_t *id_json(const struct pp_type *type)
{
	return type ? json_integer(type->id) : json_null();
}

static json_t *type_json(const struct pp_type *type)
{
	const struct pp_type_info *info = &type->info;
	json_t *members = json_array();

	for (size_t i = 0; i < type->member_count; i++) {
		const struct pp_member_info *member = &type->members[i];

		pp_json_append(&members,
			       json_pack("{s:s, s:o, s:o, s:I, s:i, s:o}", "role",
					 pp_member_role_name(member->role), "name",
					 pp_json_text(member->name), "type", id_json(member->type),
					 "bit_offset", (json_int_t)member->bit_offset, "bit_count",
					 (int)member->bit_count, "value",
					 pp_json_hex(member->value)));
	}
	return json_pack("{s:s, s:o, s:I, s:I, s:b, s:o, s:o}", "kind",
			 pp_type_kind_name(info->kind), "name", pp_json_text(info->name), "size",
			 (json_int_t)info->size, "count", (json_int_t)info->count, "signed",
			 info->is_signed, "target", id_json(type->target), "members", members);
}

json_t *pp_saved_types_json(const struct pp_saved_types *saved)
{
	json_t *types = json_array();

	PP_EACH(type, &saved->all)
		pp_json_append(&types, type_json(*type));
	return types;
}

int pp_saved_type_at(const struct pp_saved_types *saved, json_t *id, const struct pp_type **out,
		     struct pp_error *err)
{
	if (!json_is_integer(id) || (uint64_t)json_integer_value(id) >= saved->all.count)
		return pp_fail(err, PP_CORRUPT, "a type's number is not that of an earlier one");
	*out = saved->all.items[json_integer_value(id)];
	return 0;
}

static int read_member(struct pp_saved_types *saved, json_t *object, struct pp_member_info *out,
		       struct pp_error *err)
{
	json_int_t bit_offset;
	json_t *name, *type;
	const char *role;
	int bit_count;

	if (pp_json_unpack(err, object, "{s:s, s:o, s:o, s:I, s:i}", "role", &role, "name", &name,
			   "type", &type, "bit_offset", &bit_offset, "bit_count", &bit_count) ||
	    pp_json_read_hex(object, "value", &out->value, err))
		return -1;
	while (pp_member_role_name(out->role) && strcmp(pp_member_role_name(out->role), role))
		out->role++;
	if (!pp_member_role_name(out->role))
		return pp_fail(err, PP_CORRUPT, "a member has the unknown role '%s'", role);
	out->name = json_string_value(name);
	out->bit_offset = (uint64_t)bit_offset;
	out->bit_count = (unsigned)bit_count;
	if (out->role != PP_MEMBER_ENUMERATOR && pp_saved_type_at(saved, type, &out->type, err))
		return -1;
	return pp_arena_keep(saved->graph.arena, &out->name, err);
}

static int read_type(struct pp_saved_types *saved, json_t *object, struct pp_error *err)
{
	struct pp_type_info info = { 0 };
	json_t *target, *members, *member;
	json_int_t size, count;
	struct pp_type *type;
	const char *kind;
	int is_signed;
	size_t i;

	if (pp_json_unpack(err, object, "{s:s, s:s, s:I, s:I, s:b, s:o}", "kind", &kind, "name",
			   &info.name, "size", &size, "count", &count, "signed", &is_signed,
			   "target", &target) ||
	    pp_json_read_array(object, "members", &members, err))
		return -1;
	for (enum pp_type_kind known = 0; pp_type_kind_name(known); known++)
		if (!strcmp(pp_type_kind_name(known), kind))
			info.kind = known;
	info.size = (uint64_t)size;
	info.count = (uint64_t)count;
	info.is_signed = is_signed;
	if (pp_type_graph_add(&saved->graph, info, json_array_size(members), &type, err) ||
	    (!json_is_null(target) && pp_saved_type_at(saved, target, &type->target, err)))
		return -1;
	json_array_foreach(members, i, member)
		if (read_member(saved, member, &type->members[i], err))
			return -1;
	return pp_vec_push(&saved->all, type, err);
}

int pp_saved_types_read(struct pp_saved_types *saved, json_t *array, struct pp_error *err)
{
	json_t *type;
	size_t i;

	json_array_foreach(array, i, type)
		if (read_type(saved, type, err))
			return -1;
	return 0;
}
