#include "type/graph.h"

#include "base/sized.h"

const char *pp_type_kind_name(enum pp_type_kind kind)
{
	static const char *const names[] = {
		[PP_TYPE_UNKNOWN] = "unknown",	 [PP_TYPE_VOID] = "void",
		[PP_TYPE_INTEGER] = "integer",	 [PP_TYPE_BOOL] = "bool",
		[PP_TYPE_ENUM] = "enum",	 [PP_TYPE_FLOAT] = "float",
		[PP_TYPE_POINTER] = "pointer",	 [PP_TYPE_REFERENCE] = "reference",
		[PP_TYPE_ARRAY] = "array",	 [PP_TYPE_STRUCT] = "struct",
		[PP_TYPE_UNION] = "union",	 [PP_TYPE_VARIANT] = "variant",
		[PP_TYPE_FUNCTION] = "function",
	};

	return (size_t)kind < PP_COUNT(names) ? names[kind] : NULL;
}

const char *pp_member_role_name(enum pp_member_role role)
{
	static const char *const names[] = {
		[PP_MEMBER_FIELD] = "field",
		[PP_MEMBER_BASE] = "base",
		[PP_MEMBER_VIRTUAL_BASE] = "virtual-base",
		[PP_MEMBER_ENUMERATOR] = "enumerator",
		[PP_MEMBER_DISCRIMINANT] = "discriminant",
		[PP_MEMBER_VARIANT] = "variant",
		[PP_MEMBER_DEFAULT_VARIANT] = "default-variant",
	};

	return (size_t)role < PP_COUNT(names) ? names[role] : NULL;
}

int pp_type_graph_add(struct pp_type_graph *graph, struct pp_type_info info, size_t member_count,
		      struct pp_type **out, struct pp_error *err)
{
	struct pp_type *type = pp_arena_alloc(graph->arena, sizeof(*type));
	struct pp_member_info *members =
		pp_arena_alloc(graph->arena, (member_count + 1) * sizeof(*members));

	info.name = pp_arena_printf(graph->arena, "%s", info.name);
	if (!type || !members || !info.name)
		return pp_fail_no_memory(err);
	*type = (struct pp_type){ .info = info,
				  .id = graph->count++,
				  .members = members,
				  .member_count = member_count,
				  .has_members = true,
				  .graph = graph };
	*out = type;
	return 0;
}

/* Each bit of the hash picks a branch, so the tree needs no balancing. */
static struct pp_type **find_slot(struct pp_type_graph *graph, const struct pp_type_view *view,
				  const char *name)
{
	const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t identity = view->ops->identity(view), hash = identity * golden_ratio;
	struct pp_type **slot = &graph->root;

	for (; *slot; slot = &(*slot)->branches[hash >> 63], hash <<= 1)
		if ((*slot)->view.ops == view->ops &&
		    view->ops->identity(&(*slot)->view) == identity &&
		    !strcmp((*slot)->info.name, name))
			break;
	return slot;
}

int pp_type_graph_intern(struct pp_type_graph *graph, const struct pp_type_view *view,
			 const struct pp_type **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };

	view->ops->spell(view, &name);
	if (pp_text_check(&name, err))
		return -1;

	struct pp_type **slot = find_slot(graph, view, pp_text_chars(&name));

	if (!*slot) {
		struct pp_type_info info = { .kind = view->ops->kind(view),
					     .name = pp_text_chars(&name),
					     .size = view->size,
					     .count = view->count,
					     .is_signed = view->is_signed };

		if (pp_type_graph_add(graph, info, 0, slot, err))
			return -1;
		(*slot)->view = *view;
		(*slot)->has_members = false;
	}
	*out = *slot;
	return 0;
}

void pp_type_describe(const struct pp_type *type, struct pp_type_info *out)
{
	pp_give_sized_bytes(out, &type->info, sizeof(type->info));
}

/* Callers see nodes as constant, since reading more of one changes nothing that they have seen. */
static struct pp_type *to_fill(const struct pp_type *type)
{
	return (struct pp_type *)type;
}

int pp_type_target(const struct pp_type *type, const struct pp_type **out, struct pp_error *err)
{
	enum pp_type_kind kind = type->info.kind;
	struct pp_type_view view;

	if (kind != PP_TYPE_POINTER && kind != PP_TYPE_REFERENCE && kind != PP_TYPE_ARRAY)
		return pp_fail(err, PP_BAD_TYPE, "'%s' is no pointer, reference or array",
			       type->info.name);
	if (!type->target && !type->view.ops)
		return pp_fail(err, PP_NO_DEBUG_INFO, "what '%s' leads to was not saved",
			       type->info.name);
	if (!type->target &&
	    (type->view.ops->target(&type->view, &view, err) ||
	     pp_type_graph_intern(type->graph, &view, &to_fill(type)->target, err)))
		return -1;
	*out = type->target;
	return 0;
}

static int read_members(struct pp_type *type, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members found = { 0 };
	const struct pp_type_view *view = &type->view;
	enum pp_type_kind kind = type->info.kind;

	if ((view->kind == PP_SHAPE_RECORD && view->ops->members(view, &found, err)) ||
	    ((kind == PP_TYPE_ENUM || kind == PP_TYPE_VARIANT) &&
	     view->ops->cases(view, &found, err)))
		return -1;
	type->members =
		pp_arena_alloc(type->graph->arena, (found.count + 1) * sizeof(*type->members));
	if (!type->members)
		return pp_fail_no_memory(err);
	PP_EACH(member, &found) {
		struct pp_member_info *kept = &type->members[member - found.items];

		*kept = (struct pp_member_info){
			.role = member->has_computed_offset ? PP_MEMBER_VIRTUAL_BASE : member->role,
			.name = member->name,
			.bit_offset = member->bit_offset,
			.bit_count = member->bit_count,
			.value = member->value,
		};
		if (member->type.ops &&
		    pp_type_graph_intern(type->graph, &member->type, &kept->type, err))
			return -1;
	}
	type->member_count = found.count;
	type->has_members = true;
	return 0;
}

int pp_type_count_members(const struct pp_type *type, size_t *out, struct pp_error *err)
{
	if (!type->has_members && read_members(to_fill(type), err))
		return -1;
	*out = type->member_count;
	return 0;
}

bool pp_type_member(const struct pp_type *type, size_t index, struct pp_member_info *out)
{
	return index < type->member_count &&
	       pp_give_sized_bytes(out, &type->members[index], sizeof(*type->members));
}
