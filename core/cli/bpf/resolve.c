/* From specs to what `bpf header` and `bpf plan` print. */
#include "cli/bpf/bpf.h"
#include "cli/print.h"

/* Once a header or plan is made, a site with the most values has them all. */
static size_t fullest_site(const struct pp_resolution *resolution, size_t *lacking)
{
	size_t sites = pp_probe_describe(resolution).site_count, fullest = 0, most = 0;

	*lacking = 0;
	for (size_t site = 0; site < sites; site++) {
		size_t count = pp_probe_count_values(resolution, site);

		if (count > most) {
			fullest = *lacking = site;
			most = count;
		}
		*lacking += count < most;
	}
	return fullest;
}

/* Tells what was left out, and what the program will see there. */
static void explain(const struct pp_bpf_options *options, const struct pp_resolution *resolution)
{
	size_t lacking;

	pp_probe_explain(&options->probe, resolution);
	fullest_site(resolution, &lacking);
	if (lacking)
		pp_cli_warn(PP_OK,
			    "at %zu of the sites of '%s', err is -ENODATA and no value is set",
			    lacking, pp_probe_describe(resolution).spec);
}

static int add_values(const struct pp_resolution *resolution, json_t **values, struct pp_error *err)
{
	size_t lacking, site = fullest_site(resolution, &lacking);
	struct pp_value_info value;

	for (size_t i = 0; pp_resolution_value(resolution, site, i, &value); i++) {
		const char *kind = value.is_signed ? "signed" : "unsigned";
		PP_AUTO_FREE char *member = NULL;
		PP_SIZED(pp_value_type, typed);
		json_t *type;

		if (pp_resolution_header_member(resolution, site, i, &member, err) ||
		    pp_resolution_type(resolution, site, i, &typed, err) ||
		    pp_probe_type_json(typed.type, &type, err))
			return -1;
		pp_json_append(values, json_pack("{s:s, s:s, s:s, s:i, s:i, s:b, s:o}", "name",
						 value.name, "member", member, "kind",
						 value.is_string ? "string" : kind, "size",
						 value.size, "elements", value.elements, "user",
						 typed.in_user_space, "type", type));
	}
	return 0;
}

static int print_header_json(const struct pp_resolution *resolution, const char *header,
			     struct pp_error *err)
{
	struct pp_resolution_info info = pp_probe_describe(resolution);
	json_auto_t *values = json_array();
	json_auto_t *sites = json_array();
	struct pp_site_info site;

	if (add_values(resolution, &values, err))
		return -1;
	for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++)
		pp_json_append(&sites, pp_probe_site_json(resolution, i, "place",
							  pp_probe_place_json(info.path, &site)));

	json_t *answer =
		json_pack("{s:i, s:s, s:o, s:O, s:O, s:o}", "schema", PP_JSON_SCHEMA, "arch",
			  pp_arch_name(info.kernel), "spec", pp_json_text(info.spec), "values",
			  values, "sites", sites, "header", pp_json_text(header));

	return pp_cli_json(stdout, pp_probe_add_report(answer, resolution), err);
}

int pp_cli_bpf_header(struct pp_bpf_options *options, struct pp_error *err)
{
	struct pp_batch_options wanted = pp_probe_batch_options(&options->probe);
	PP_AUTO_WORK struct pp_probe_work work = { 0 };
	PP_AUTO_TEXT struct pp_text spec = { 0 };
	PP_AUTO_FREE char *header = NULL;

	wanted.saves_entry = true;
	PP_EACH(word, &options->words)
		pp_text_add(&spec, "%s%s", spec.length ? " " : "", *word);
	if (pp_text_check(&spec, err) || pp_probe_work_start(&options->probe, &work, err) ||
	    pp_batch_add(work.batch, pp_text_chars(&spec), &wanted, err) ||
	    pp_batch_resolve(work.batch, err))
		return -1;

	const struct pp_resolution *resolution = pp_batch_resolution(work.batch, 0);

	if (pp_resolution_header(resolution, &header, err))
		return -1;
	if (options->probe.json)
		return print_header_json(resolution, header, err);
	explain(options, resolution);
	fputs(header, stdout);
	return 0;
}

int pp_cli_bpf_resolve(struct pp_bpf_options *options, struct pp_error *err)
{
	struct pp_batch_options wanted = pp_probe_batch_options(&options->probe);
	PP_AUTO_WORK struct pp_probe_work work = { 0 };

	if (pp_probe_work_start(&options->probe, &work, err) ||
	    pp_bpf_plan_resolve(options->object, work.batch, &wanted, &options->plan, err))
		return -1;
	PP_EACH_RESOLUTION(resolution, &work)
		explain(options, resolution);
	return 0;
}

int pp_cli_bpf_plan(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_bpf_object_open(options->words.items[0], &options->object, err) ||
	    pp_cli_bpf_resolve(options, err) || pp_bpf_plan_json(options->plan, &text, err))
		return -1;
	puts(text);
	return 0;
}
