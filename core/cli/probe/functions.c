/* -F: the functions, each spelt so that a spec takes it. */
#include "base/names.h"
#include "cli/json.h"
#include "cli/print.h"
#include "cli/probe/probe.h"

struct function {
	const char *name; /* as shown */
	const char *version;
	bool default_version;
	bool is_spelt; /* a spec is known to take it as it is */
};

PP_VEC(functions, struct function);

struct listing {
	const struct pp_probe_options *options;
	const struct pp_filter *filter;
	struct functions functions;
	struct pp_strings lines;
	struct pp_arena arena;
};

static void listing_fini(struct listing *listing)
{
	pp_vec_fini(&listing->functions);
	pp_vec_fini(&listing->lines);
	pp_arena_fini(&listing->arena);
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = strcmp(a->name, b->name);

	return order ? order : strcmp(a->version, b->version);
}

static int add_function(struct listing *listing, const struct pp_symbol *symbol, bool demangle,
			struct pp_error *err)
{
	PP_AUTO_FREE char *demangled =
		demangle ? pp_demangle(symbol->name, listing->options->verbose) : NULL;
	struct function function = { symbol->name, symbol->version ? symbol->version : "",
				     symbol->default_version, false };

	if (!pp_filter_matches(listing->filter, demangled ? demangled : symbol->name))
		return 0;
	/* The mangled name is easier to type than one full of backslashes. */
	function.is_spelt = demangled && pp_spec_takes_function(demangled);
	if (function.is_spelt &&
	    !(function.name = pp_arena_printf(&listing->arena, "%s", demangled)))
		return pp_fail_no_memory(err);
	return pp_vec_push(&listing->functions, function, err);
}

static int collect(struct listing *listing, struct pp_image *image, struct pp_error *err)
{

	const struct pp_image_info *info = pp_image_info(image);
	bool demangle = pp_probe_demangles(listing->options, image);
	const char *typed = listing->options->inputs.module;
	const char *module = pp_cli_module_name(typed ? typed : "", &listing->arena);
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
		if (add_function(listing, symbol, demangle, err))
			return -1;
	}
	pp_vec_sort(&listing->functions, compare_functions);
	return 0;
}

static int add_line(struct listing *listing, const struct function *function, bool with_version,
		    struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	PP_AUTO_TEXT struct pp_text spelt = { 0 };
	const char *line;

	if (!with_version && (function->is_spelt || pp_spec_takes_function(function->name)))
		return pp_vec_push(&listing->lines, function->name, err);
	pp_text_add(&name, "%s", function->name);
	if (with_version)
		pp_text_add(&name, "%s%s", function->default_version ? "@@" : "@",
			    function->version);
	pp_spec_print_function(pp_text_chars(&name), &spelt);
	line = pp_arena_printf(&listing->arena, "%s", pp_text_chars(&spelt));
	if (!line || name.failed || spelt.failed)
		return pp_fail_no_memory(err);
	return pp_vec_push(&listing->lines, line, err);
}

/* The name once, and its versions if there is a choice. */
static int add_lines(struct listing *listing, const struct function *first,
		     const struct function *end, struct pp_error *err)
{
	if (add_line(listing, first, false, err))
		return -1;
	while (first < end && !*first->version)
		first++;
	if (first == end || !strcmp(first->version, end[-1].version))
		return 0;
	for (const struct function *at = first; at < end; at++)
		if ((at == first || compare_functions(at - 1, at)) &&
		    add_line(listing, at, true, err))
			return -1;
	return 0;
}

static int spell_all(struct listing *listing, struct pp_error *err)
{
	const struct function *items = listing->functions.items;

	for (size_t first = 0, end = 0; first < listing->functions.count; first = end) {
		while (end < listing->functions.count &&
		       !strcmp(items[end].name, items[first].name))
			end++;
		if (add_lines(listing, items + first, items + end, err))
			return -1;
	}
	return 0;
}

int pp_probe_show_functions(const struct pp_probe_options *options, const struct pp_filter *filter,
			    struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };
	PP_CLEANUP(listing_fini) struct listing listing = { .options = options, .filter = filter };

	if (pp_cli_open_image(&options->inputs, &opened.image, err) ||
	    collect(&listing, opened.image, err) || spell_all(&listing, err))
		return -1;
	if (!options->json) {
		if (!listing.lines.count && !options->quiet)
			pp_cli_warn(PP_OK, "no function in the symbol tables of %s matches",
				    pp_image_info(opened.image)->path);
		PP_EACH(line, &listing.lines)
			pp_cli_line(stdout, "%s", *line);
		return 0;
	}

	json_t *names = json_array();

	PP_EACH(line, &listing.lines)
		pp_cli_json_append(&names, pp_cli_json_text(*line));
	return pp_cli_json_write(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "functions", names), err);
}
