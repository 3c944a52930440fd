/* -V: the variables at each site of a point. */
#include "cli/json.h"
#include "cli/print.h"
#include "cli/probe/probe.h"
#include "resolve/inspect.h"

struct listed_site {
	const struct pp_resolution *resolution;
	const struct pp_site *site;
	struct pp_inspection variables;
};

PP_VEC(listed_sites, struct listed_site);

struct listing {
	const struct pp_probe_options *options;
	struct pp_probe_jobs jobs;
	struct pp_resolutions resolutions;
	struct listed_sites sites;
	struct pp_arena arena;
};

static void listing_fini(struct listing *listing)
{
	PP_EACH(listed, &listing->sites)
		pp_vec_fini(&listed->variables);
	pp_vec_fini(&listing->sites);
	pp_resolutions_fini(&listing->resolutions);
	pp_probe_jobs_fini(&listing->jobs);
	pp_arena_fini(&listing->arena);
}

/* perf's order: that of the lines' text. */
static int compare_variables(const void *left, const void *right)
{
	const struct pp_inspected *a = left, *b = right;
	int order = strcmp(a->type, b->type);

	return order ? order : strcmp(a->name, b->name);
}

static int add_site(struct listing *listing, const struct pp_inspect_query *query,
		    struct pp_error *err)
{
	struct listed_site blank = { .resolution = query->resolution, .site = &query->probe->site };

	if (pp_vec_push(&listing->sites, blank, err))
		return -1;

	struct pp_inspection *variables = &listing->sites.items[listing->sites.count - 1].variables;

	if (pp_inspect_variables(query, &listing->arena, variables, err))
		return -1;
	pp_vec_sort(variables, compare_variables);
	return 0;
}

static int inspect_job(struct listing *listing, struct pp_probe_job *job,
		       const struct pp_filter *filter, struct pp_error *err)
{
	struct pp_inspect_query query = {
		.output = job->request.output,
		.widest = listing->options->externs ? PP_VARIABLE_GLOBAL : PP_VARIABLE_LOCAL,
		.filter = filter,
	};

	job->request.wants_variables = true;
	if (pp_probe_job_resolve(job, &listing->resolutions, err))
		return -1;
	query.resolution = listing->resolutions.items[listing->resolutions.count - 1];
	PP_EACH(event, &query.resolution->events) {
		PP_EACH(probe, &event->probes) {
			query.probe = probe;
			if (add_site(listing, &query, err))
				return -1;
		}
	}
	return 0;
}

static const char *mark_of(const struct pp_inspected *entry)
{
	if (entry->reason != PP_OK)
		return "INV";
	return entry->variable.class == PP_VARIABLE_GLOBAL ? "EXT" : "VAL";
}

static int print_with_ranges(const struct pp_site *site, const char *symbol,
			     const struct pp_inspected *entry, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_spans spans = { 0 };
	PP_AUTO_TEXT struct pp_text text = { 0 };

	if (pp_inspect_spans(site, &entry->variable, &spans, err))
		return -1;
	if (spans.count)
		pp_text_add(&text, "\t@<%s+[", symbol);
	PP_EACH(span, &spans)
		pp_text_add(&text, "%" PRIu64 "-%" PRIu64 "%s", span->start, span->end,
			    span + 1 < spans.items + spans.count ? "," : "]>");
	pp_cli_line(stdout, "\t\t[%s]\t%s\t%s%s", mark_of(entry), entry->type, entry->name,
		    pp_text_chars(&text));
	return pp_text_check(&text, err);
}

static int print_site(const struct listing *listing, const struct listed_site *listed,
		      struct pp_error *err)
{
	const struct pp_site *site = listed->site;
	PP_AUTO_TEXT struct pp_text symbol = { 0 };
	size_t shown = 0;

	if (site->symbol.name) {
		pp_probe_name_symbol(listing->options, listed->resolution->image, &site->symbol,
				     &symbol);
		pp_cli_line(stdout, "\t@<%s+%" PRIu64 ">", pp_text_chars(&symbol),
			    site->address - site->symbol.address);
	} else {
		pp_cli_line(stdout, "\t@<0x%" PRIx64 ">", site->address);
	}
	PP_EACH(entry, &listed->variables) {
		if (!listing->options->ranges && entry->reason != PP_OK)
			continue;
		shown++;
		if (!listing->options->ranges)
			pp_cli_line(stdout, "\t\t%s\t%s", entry->type, entry->name);
		else if (print_with_ranges(site, pp_text_chars(&symbol), entry, err))
			return -1;
	}
	if (!shown)
		puts("\t\t(No matched variables)");
	return pp_text_check(&symbol, err);
}

static void explain_missing(const struct listing *listing)
{
	bool any = false;

	PP_EACH(listed, &listing->sites) {
		PP_EACH(entry, &listed->variables) {
			any = any || entry->reason != PP_OK;
			if (entry->reason != PP_OK && listing->options->verbose)
				pp_cli_warn(entry->reason, "at 0x%" PRIx64 ": %s",
					    listed->site->address,
					    pp_cli_advise(entry->message, entry->hint).text);
		}
	}
	if (any && !listing->options->verbose && !listing->options->ranges)
		pp_cli_warn(PP_OK, "variables that cannot be fetched are left out; --range marks "
				   "them, and -v says why");
}

static int print_text(const struct listing *listing, struct pp_error *err)
{
	PP_EACH(resolution, &listing->resolutions) {
		pp_cli_line(stdout, "Available variables at %s", (*resolution)->spec);
		PP_EACH(listed, &listing->sites)
			if (listed->resolution == *resolution && print_site(listing, listed, err))
				return -1;
	}
	if (pp_cli_flush(err))
		return -1;
	PP_EACH(resolution, &listing->resolutions)
		pp_probe_explain(listing->options, *resolution);
	if (!listing->options->quiet)
		explain_missing(listing);
	return 0;
}

static json_t *variable_json(const struct pp_site *site, const struct pp_inspected *entry)
{
	static const char *const classes[] = {
		[PP_VARIABLE_PARAMETER] = "parameter",
		[PP_VARIABLE_LOCAL] = "local",
		[PP_VARIABLE_GLOBAL] = "global",
	};
	PP_AUTO_VEC struct pp_spans spans = { 0 };
	struct pp_error no_memory;

	if (pp_inspect_spans(site, &entry->variable, &spans, &no_memory))
		return NULL;

	json_t *ranges = json_array();

	PP_EACH(span, &spans)
		pp_cli_json_append(&ranges, json_pack("[o, o]", pp_cli_json_hex(span->start),
						      pp_cli_json_hex(span->end)));
	return json_pack(
		"{s:o, s:o, s:s, s:b, s:s?, s:o, s:o}", "name", pp_cli_json_text(entry->name),
		"type", pp_cli_json_text(entry->type), "class", classes[entry->variable.class],
		"fetchable", entry->reason == PP_OK, "reason",
		entry->reason == PP_OK ? NULL : pp_reason_name(entry->reason), "message",
		pp_cli_json_text(entry->message ? pp_cli_advise(entry->message, entry->hint).text
						: NULL),
		"ranges", ranges);
}

static json_t *site_json(const struct listed_site *listed)
{
	json_t *variables = json_array();

	PP_EACH(entry, &listed->variables)
		pp_cli_json_append(&variables, variable_json(listed->site, entry));
	return pp_probe_site_json(listed->site, "variables", variables);
}

static int print_json(const struct listing *listing, struct pp_error *err)
{
	json_t *points = json_array();

	PP_EACH(resolution, &listing->resolutions) {
		json_t *sites = json_array();

		PP_EACH(listed, &listing->sites)
			if (listed->resolution == *resolution)
				pp_cli_json_append(&sites, site_json(listed));
		pp_cli_json_append(&points, json_pack("{s:o, s:o}", "point",
						      pp_cli_json_text((*resolution)->spec),
						      "sites", sites));
	}
	return pp_cli_json_write(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "points", points), err);
}

int pp_probe_show_variables(const struct pp_probe_options *options, const struct pp_filter *filter,
			    struct pp_error *err)
{
	PP_CLEANUP(listing_fini) struct listing listing = { .options = options };

	if (pp_probe_jobs_open(options, &listing.jobs, err))
		return -1;
	PP_EACH(job, &listing.jobs)
		if (inspect_job(&listing, job, filter, err))
			return -1;
	return options->json ? print_json(&listing, err) : print_text(&listing, err);
}
