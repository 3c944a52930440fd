/* The types of a resolution's values, and types by name. */
#include <stdio.h>

#include "api/resolution.h"
#include "base/sized.h"
#include "render/bpf/header.h"
#include "type/btf.h"
#include "type/graph.h"

/* All that is known of a register, a marker's argument or a bare symbol is how it is fetched. */
static int type_of_format(struct pp_type_graph *graph, const struct pp_value *value,
			  const struct pp_type **out, struct pp_error *err)
{
	struct pp_type_info info = { .name = pp_bpf_is_string(value) ? "string" : "array" };
	char name[sizeof("u4294967295")];
	struct pp_type *type;

	if (!pp_bpf_is_string(value) && !value->format.elements) {
		info = (struct pp_type_info){ .kind = PP_TYPE_INTEGER,
					      .name = name,
					      .size = value->format.size,
					      .is_signed = value->format.kind == PP_CAST_SIGNED };
		snprintf(name, sizeof(name), "%c%u", info.is_signed ? 's' : 'u',
			 8 * value->format.size);
	}
	if (pp_type_graph_add(graph, info, 0, &type, err))
		return -1;
	*out = type;
	return 0;
}

int pp_resolution_type(const struct pp_resolution *resolution, size_t site, size_t value,
		       struct pp_value_type *out, struct pp_error *err)
{
	struct pp_type_graph *graph;
	const struct pp_value *found;
	const struct pp_type *type;

	if (pp_value_at(resolution, site, value, &found, err) ||
	    pp_resolution_types(pp_resolution_to_fill(resolution), &graph, err) ||
	    (found->type.ops ? pp_type_graph_intern(graph, &found->type, &type, err)
			     : type_of_format(graph, found, &type, err)))
		return -1;
	pp_give_sized(out, .type = type,
		      .in_user_space = pp_bpf_points_to_user(resolution->kind, found));
	return 0;
}

struct pp_types {
	struct pp_image *image;
	const struct pp_target *target;
	struct pp_type_graph graph;
	struct pp_arena arena;
};

int pp_types_new(struct pp_image *image, const struct pp_target *target, struct pp_types **out,
		 struct pp_error *err)
{
	struct pp_types *types = calloc(1, sizeof(*types));

	if (!types)
		return pp_fail_no_memory(err);
	*types =
		(struct pp_types){ .image = image, .target = target, .graph.arena = &types->arena };
	*out = types;
	return 0;
}

void pp_types_free(struct pp_types *types)
{
	if (types)
		pp_arena_fini(&types->arena);
	free(types);
}

static const char *without_keyword(const char *name)
{
	static const char *const keywords[] = { "struct ", "class ", "union " };

	for (size_t i = 0; i < PP_COUNT(keywords); i++)
		if (pp_starts_with(name, keywords[i]))
			name += strlen(keywords[i]);
	return name + strspn(name, " ");
}

/* A module's BTF holds the kernel's types too. A program's types are not the kernel's. */
static const struct btf *btf_of(const struct pp_types *types)
{
	const char *module = pp_image_info(types->image)->module;

	if (!types->target || pp_image_probe_kind(types->image) != PP_KPROBE)
		return NULL;
	PP_EACH(each, &types->target->module_btfs)
		if (module && !strcmp(each->module, module))
			return each->btf;
	return types->target->btf;
}

int pp_types_find(struct pp_types *types, const char *name, const struct pp_type **out,
		  struct pp_error *err)
{
	const struct btf *btf = btf_of(types);
	const char *tag = without_keyword(name);
	struct pp_type_view view;
	struct pp_dwarf *dwarf;
	int found = 0;

	if (!pp_image_dwarf(types->image, &dwarf, err))
		found = pp_dwarf_struct_named(dwarf, tag, NULL, &view, err);
	else if (!btf || !pp_is_refusal(err))
		return -1;
	if (!found && btf)
		found = pp_btf_struct_named(btf, tag, &view, err);
	if (!found)
		return pp_fail(err, PP_NOT_FOUND, "%s defines no struct, class or union '%s'",
			       pp_image_info(types->image)->path, tag);
	if (found < 0)
		return pp_fail_from(err, err, "cannot look the type up: %s", err->message);
	return pp_type_graph_intern(&types->graph, &view, out, err);
}
