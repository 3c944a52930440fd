/* -V: the variables at each site of a point. */
#include "cli/print.h"
#include "cli/probe/probe.h"

struct listed_site {
	const struct pp_resolution *resolution;
	size_t index;
	uint64_t address;
	struct pp_variable_list *variables;
};

PP_VEC(listed_sites, struct listed_site);

static void sites_fini(struct listed_sites *sites)
{
	PP_EACH(site, sites)
		pp_variable_list_free(site->variables);
	pp_vec_fini(sites);
}

static int add_sites(const struct pp_probe_options *options, const struct pp_resolution *resolution,
		     struct listed_sites *sites, struct pp_error *err)
{
	PP_SIZED(pp_variable_options, wanted,
		 .filter = options->filter ?: "!__k???tab_* & !__crc_*",
		 .globals = options->externs, .ranges = options->ranges || options->json);
	struct pp_site_info site;

	for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++)
		if (pp_vec_push(sites, ((struct listed_site){ resolution, i, site.address, NULL }),
				err) ||
		    pp_list_variables(resolution, i, &wanted,
				      &sites->items[sites->count - 1].variables, err))
			return -1;
	return 0;
}

static const char *mark_of(const struct pp_variable_info *variable)
{
	if (variable->reason != PP_OK)
		return "INV";
	return variable->scope == PP_VARIABLE_GLOBAL ? "EXT" : "VAL";
}

static int print_with_ranges(const char *symbol, const struct pp_variable_info *variable,
			     struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };

	if (variable->range_count)
		pp_text_add(&text, "\t@<%s+[", symbol);
	for (size_t i = 0; i < variable->range_count; i++)
		pp_text_add(&text, "%" PRIu64 "-%" PRIu64 "%s", variable->ranges[i].start,
			    variable->ranges[i].end, i + 1 < variable->range_count ? "," : "]>");
	pp_cli_line(stdout, "\t\t[%s]\t%s\t%s%s", mark_of(variable), variable->type_name,
		    variable->name, pp_text_chars(&text));
	return pp_text_check(&text, err);
}

static int print_site(const struct pp_probe_options *options, const struct listed_site *site,
		      struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text symbol = { 0 };
	PP_SIZED(pp_variable_info, variable);
	PP_SIZED(pp_site_source, source);
	size_t shown = 0;

	pp_resolution_source(site->resolution, site->index, &source);
	if (source.symbol) {
		pp_probe_name_symbol(options, pp_probe_describe(site->resolution).image,
				     source.symbol, &symbol);
		pp_cli_line(stdout, "\t@<%s+%" PRIu64 ">", pp_text_chars(&symbol),
			    source.symbol_offset);
	} else {
		pp_cli_line(stdout, "\t@<0x%" PRIx64 ">", site->address);
	}
	for (size_t i = 0; pp_variable_list_at(site->variables, i, &variable); i++) {
		if (!options->ranges && variable.reason != PP_OK)
			continue;
		shown++;
		if (!options->ranges)
			pp_cli_line(stdout, "\t\t%s\t%s", variable.type_name, variable.name);
		else if (print_with_ranges(pp_text_chars(&symbol), &variable, err))
			return -1;
	}
	if (!shown)
		puts("\t\t(No matched variables)");
	return pp_text_check(&symbol, err);
}

static void explain_missing(const struct pp_probe_options *options,
			    const struct listed_sites *sites)
{
	PP_SIZED(pp_variable_info, variable);
	bool any = false;

	PP_EACH(site, sites) {
		for (size_t i = 0; pp_variable_list_at(site->variables, i, &variable); i++) {
			any = any || variable.reason != PP_OK;
			if (variable.reason != PP_OK && options->verbose)
				pp_cli_warn(variable.reason, "at 0x%" PRIx64 ": %s", site->address,
					    pp_cli_advise(variable.message, variable.hint).text);
		}
	}
	if (any && !options->verbose && !options->ranges)
		pp_cli_warn(PP_OK, "variables that cannot be fetched are left out; --range marks "
				   "them, and -v says why");
}

static int print_text(const struct pp_probe_options *options, const struct pp_probe_work *work,
		      const struct listed_sites *sites, struct pp_error *err)
{
	PP_EACH(site, sites) {
		if (!site->index)
			pp_cli_line(stdout, "Available variables at %s",
				    pp_probe_describe(site->resolution).spec);
		if (print_site(options, site, err))
			return -1;
	}
	if (pp_cli_flush(err))
		return -1;
	PP_EACH_RESOLUTION(resolution, work)
		pp_probe_explain(options, resolution);
	if (!options->quiet)
		explain_missing(options, sites);
	return 0;
}

static json_t *variable_json(const struct pp_variable_info *variable)
{
	static const char *const classes[] = {
		[PP_VARIABLE_PARAMETER] = "parameter",
		[PP_VARIABLE_LOCAL] = "local",
		[PP_VARIABLE_GLOBAL] = "global",
	};
	bool fetchable = variable->reason == PP_OK;
	json_t *ranges = json_array();

	for (size_t i = 0; i < variable->range_count; i++)
		pp_json_append(&ranges, json_pack("[o, o]", pp_json_hex(variable->ranges[i].start),
						  pp_json_hex(variable->ranges[i].end)));
	return json_pack(
		"{s:o, s:o, s:s, s:b, s:s?, s:o, s:o}", "name", pp_json_text(variable->name),
		"type", pp_json_text(variable->type_name), "class", classes[variable->scope],
		"fetchable", fetchable, "reason",
		fetchable ? NULL : pp_reason_name(variable->reason), "message",
		pp_json_text(fetchable ? NULL
				       : pp_cli_advise(variable->message, variable->hint).text),
		"ranges", ranges);
}

static json_t *site_json(const struct listed_site *site)
{
	PP_SIZED(pp_variable_info, variable);
	json_t *variables = json_array();

	for (size_t i = 0; pp_variable_list_at(site->variables, i, &variable); i++)
		pp_json_append(&variables, variable_json(&variable));
	return pp_probe_site_json(site->resolution, site->index, "variables", variables);
}

static int print_json(const struct listed_sites *all, struct pp_error *err)
{
	json_t *points = json_array();

	for (size_t at = 0; at < all->count;) {
		struct pp_resolution_info info = pp_probe_describe(all->items[at].resolution);
		json_t *sites = json_array();

		for (size_t i = 0; i < info.site_count; i++)
			pp_json_append(&sites, site_json(&all->items[at++]));
		pp_json_append(&points, json_pack("{s:o, s:o}", "point", pp_json_text(info.spec),
						  "sites", sites));
	}
	return pp_cli_json(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "points", points), err);
}

int pp_probe_show_variables(const struct pp_probe_options *options,
			    const struct pp_probe_work *work, struct pp_error *err)
{
	PP_CLEANUP(sites_fini) struct listed_sites sites = { 0 };

	if (pp_batch_resolve(work->batch, err))
		return -1;
	PP_EACH_RESOLUTION(resolution, work)
		if (add_sites(options, resolution, &sites, err))
			return -1;
	return options->json ? print_json(&sites, err) : print_text(options, work, &sites, err);
}
