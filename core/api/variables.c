/* The variables at a site. */
#include "api/resolution.h"
#include "base/sized.h"
#include "resolve/inspect.h"

struct pp_variable_list {
	struct pp_inspection entries;
	struct pp_ranges *ranges; /* one for each entry */
	struct pp_arena arena;
};

/* perf's order: that of the lines' text. */
static int compare_entries(const void *left, const void *right)
{
	const struct pp_inspected *a = left, *b = right;

	return strcmp(a->type, b->type) ?: strcmp(a->name, b->name);
}

static int fill(struct pp_variable_list *list, struct pp_inspect_query *query,
		const struct pp_variable_options *options, struct pp_error *err)
{
	query->widest = options->globals ? PP_VARIABLE_GLOBAL : PP_VARIABLE_LOCAL;
	if (pp_filter_parse(options->filter ?: "*", &list->arena, &query->filter, err) ||
	    pp_inspect_variables(query, &list->arena, &list->entries, err))
		return -1;
	pp_vec_sort(&list->entries, compare_entries);
	list->ranges =
		pp_arena_alloc(&list->arena, (list->entries.count + 1) * sizeof(*list->ranges));
	if (!list->ranges)
		return pp_fail_no_memory(err);
	for (size_t i = 0; options->ranges && i < list->entries.count; i++)
		if (pp_inspect_ranges(query, &list->entries.items[i].variable, &list->ranges[i],
				      err))
			return -1;
	return 0;
}

int pp_list_variables(const struct pp_resolution *resolution, size_t site,
		      const struct pp_variable_options *options, struct pp_variable_list **out,
		      struct pp_error *err)
{
	struct pp_inspect_query query = { .resolution = resolution, .output = resolution->output };
	struct pp_variable_list *list = calloc(1, sizeof(*list));
	struct pp_variable_options given;

	if (!list)
		return pp_fail_no_memory(err);
	if (pp_take_sized(&given, options, err) ||
	    pp_probe_at(resolution, site, &query.probe, err) || fill(list, &query, &given, err)) {
		pp_variable_list_free(list);
		return -1;
	}
	*out = list;
	return 0;
}

bool pp_variable_list_at(const struct pp_variable_list *list, size_t index,
			 struct pp_variable_info *out)
{
	if (index >= list->entries.count)
		return false;

	const struct pp_inspected *entry = &list->entries.items[index];

	return pp_give_sized(
		out, .name = entry->name, .type_name = entry->type, .scope = entry->variable.class,
		.reason = entry->reason, .hint = entry->hint, .message = entry->message,
		.ranges = list->ranges[index].items, .range_count = list->ranges[index].count);
}

void pp_variable_list_free(struct pp_variable_list *list)
{
	if (!list)
		return;
	for (size_t i = 0; list->ranges && i < list->entries.count; i++)
		pp_vec_fini(&list->ranges[i]);
	pp_vec_fini(&list->entries);
	pp_arena_fini(&list->arena);
	free(list);
}
