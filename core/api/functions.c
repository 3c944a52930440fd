/* An image's functions, each spelt so that a spec takes it. */
#include "api/session.h"
#include "base/sized.h"
#include "spec/filter.h"
#include "spec/spec.h"

struct function {
	const char *name; /* as shown */
	const char *version;
	bool default_version;
	bool is_spelt; /* a spec is known to take it as it is */
};

PP_VEC(functions, struct function);

struct pp_function_list {
	struct pp_function_options options;
	const struct pp_filter *filter;
	struct functions functions;
	struct pp_strings lines;
	struct pp_arena arena;
};

void pp_function_list_free(struct pp_function_list *list)
{
	if (!list)
		return;
	pp_vec_fini(&list->functions);
	pp_vec_fini(&list->lines);
	pp_arena_fini(&list->arena);
	free(list);
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : strcmp(a->version, b->version);
}

static int add_function(struct pp_function_list *list, const struct pp_symbol *symbol,
			struct pp_error *err)
{
	PP_AUTO_FREE char *demangled =
		list->options.demangle ? pp_demangle(symbol->name, list->options.signatures) : NULL;
	struct function function = { symbol->name, symbol->version ? symbol->version : "",
				     symbol->default_version, false };

	if (!pp_filter_matches(list->filter, demangled ? demangled : symbol->name))
		return 0;
	/* The mangled name is easier to type than one full of backslashes. */
	function.is_spelt = demangled && pp_spec_takes_function(demangled);
	if (function.is_spelt &&
	    !(function.name = pp_arena_strndup(&list->arena, demangled, SIZE_MAX)))
		return pp_fail_no_memory(err);
	return pp_vec_push(&list->functions, function, err);
}

static int collect(struct pp_function_list *list, struct pp_image *image, struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(image);
	const char *module = pp_module_name(list->options.module ?: "", &list->arena);
	const struct pp_symbols *symbols;

	if (!module)
		return pp_fail_no_memory(err);
	if (pp_image_symbols(image, &symbols, err))
		return -1;
	PP_EACH(symbol, symbols) {
		if (!pp_symbol_is_code(symbol))
			continue;
		/* kallsyms holds the kernel and all its modules. */
		if (info->symbols_only && strcmp(symbol->module ? symbol->module : "", module))
			continue;
		if (add_function(list, symbol, err))
			return -1;
	}
	pp_vec_sort(&list->functions, compare_functions);
	return 0;
}

static int add_line(struct pp_function_list *list, const struct function *function,
		    bool with_version, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	PP_AUTO_TEXT struct pp_text spelt = { 0 };
	const char *line;

	if (!with_version && (function->is_spelt || pp_spec_takes_function(function->name)))
		return pp_vec_push(&list->lines, function->name, err);
	pp_text_add(&name, "%s", function->name);
	if (with_version)
		pp_text_add(&name, "%s%s", function->default_version ? "@@" : "@",
			    function->version);
	pp_spec_print_function(pp_text_chars(&name), &spelt);
	line = pp_arena_printf(&list->arena, "%s", pp_text_chars(&spelt));
	if (!line || name.failed || spelt.failed)
		return pp_fail_no_memory(err);
	return pp_vec_push(&list->lines, line, err);
}

/* The name once, and its versions if there is a choice. */
static int add_lines(struct pp_function_list *list, const struct function *first,
		     const struct function *end, struct pp_error *err)
{
	if (add_line(list, first, false, err))
		return -1;
	while (first < end && !*first->version)
		first++;
	if (first == end || !strcmp(first->version, end[-1].version))
		return 0;
	for (const struct function *at = first; at < end; at++)
		if ((at == first || compare_functions(at - 1, at)) && add_line(list, at, true, err))
			return -1;
	return 0;
}

static int spell_all(struct pp_function_list *list, struct pp_error *err)
{
	const struct function *items = list->functions.items;

	for (size_t first = 0, end = 0; first < list->functions.count; first = end) {
		while (end < list->functions.count && !strcmp(items[end].name, items[first].name))
			end++;
		if (add_lines(list, items + first, items + end, err))
			return -1;
	}
	return 0;
}

int pp_list_functions(struct pp_image *image, const struct pp_function_options *options,
		      struct pp_function_list **out, struct pp_error *err)
{
	struct pp_function_list *list = calloc(1, sizeof(*list));

	if (!list)
		return pp_fail_no_memory(err);
	if (pp_take_sized(&list->options, options, err) ||
	    pp_filter_parse(list->options.filter ?: "*", &list->arena, &list->filter, err) ||
	    collect(list, image, err) || spell_all(list, err)) {
		pp_function_list_free(list);
		return -1;
	}
	*out = list;
	return 0;
}

const char *pp_function_list_at(const struct pp_function_list *list, size_t index)
{
	return index < list->lines.count ? list->lines.items[index] : NULL;
}
