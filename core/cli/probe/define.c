/* -D: definitions as tracefs lines, as bootconfig or as JSON. */
#include "cli/print.h"
#include "cli/probe/probe.h"

/* An escape would change the definition's meaning, and the raw character could drive a terminal. */
static int check_printable(const char *line, struct pp_error *err)
{
	if (pp_cli_is_printable(line))
		return 0;
	return pp_fail(err, PP_BAD_PATH,
		       "the definition '%s' holds a control character; name the file otherwise "
		       "with --target-path",
		       line);
}

static int define(const struct pp_resolution *resolution, size_t site, char **out,
		  struct pp_error *err)
{
	PP_AUTO_FREE char *line = NULL;

	if (pp_resolution_definition(resolution, site, &line, err) || check_printable(line, err))
		return -1;
	*out = PP_TAKE(line);
	return 0;
}

static int add_definitions(const struct pp_resolution *resolution, struct pp_text *out,
			   struct pp_error *err)
{
	size_t count = pp_probe_describe(resolution).site_count;

	for (size_t site = 0; site < count; site++) {
		PP_AUTO_FREE char *line = NULL;

		if (define(resolution, site, &line, err))
			return -1;
		pp_text_add(out, "%s\n", line);
	}
	return 0;
}

static int add_bootconfig(const struct pp_resolution *resolution, struct pp_text *out,
			  struct pp_error *err)
{
	PP_AUTO_FREE char *lines = NULL;

	if (pp_resolution_bootconfig(resolution, &lines, err))
		return -1;
	for (char *rest = lines, *line; (line = strtok_r(rest, "\n", &rest));) {
		if (check_printable(line, err))
			return -1;
		pp_text_add(out, "%s\n", line);
	}
	return 0;
}

static int print_text(const struct pp_probe_options *options, const struct pp_probe_work *work,
		      struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };

	PP_EACH_RESOLUTION(resolution, work)
		if (options->bootconfig ? add_bootconfig(resolution, &text, err)
					: add_definitions(resolution, &text, err))
			return -1;
	if (pp_text_check(&text, err))
		return -1;
	PP_EACH_RESOLUTION(resolution, work) {
		struct pp_resolution_info info = pp_probe_describe(resolution);

		pp_probe_explain(options, resolution);
		if (options->bootconfig && info.is_return && !options->quiet)
			pp_cli_warn_with(pp_caution_name(PP_CAUTION_MAY_LOSE_HITS),
					 "boot-time tracing cannot ask for more instances, so '%s' "
					 "misses calls when many are in progress",
					 info.spec);
	}
	fputs(pp_text_chars(&text), stdout);
	return 0;
}

static int add_site(const struct pp_resolution *resolution, size_t site, bool added, json_t **sites,
		    struct pp_error *err)
{
	json_auto_t *values = json_array();
	PP_AUTO_FREE char *line = NULL;
	struct pp_value_info value;

	/* Adding takes paths that no definition can spell; that one is then null. */
	if (define(resolution, site, &line, err) && !(added && err->reason == PP_BAD_PATH))
		return -1;
	for (size_t i = 0; pp_resolution_value(resolution, site, i, &value); i++) {
		PP_SIZED(pp_value_type, typed);
		json_t *type;

		if (pp_resolution_type(resolution, site, i, &typed, err) ||
		    pp_probe_type_json(typed.type, &type, err))
			return -1;
		pp_json_append(&values,
			       json_pack("{s:o, s:o, s:o}", "name", pp_json_text(value.name),
					 "text", pp_json_text(value.text), "type", type));
	}

	json_t *object = pp_probe_site_json(resolution, site, "definition", pp_json_text(line));

	if (json_object_set(object, "values", values))
		json_decref(PP_TAKE(object));
	pp_json_append(sites, object);
	return 0;
}

/* Moves *site past the event that starts there. */
static int add_event(const struct pp_resolution *resolution, size_t *site, bool added,
		     json_t **events, struct pp_error *err)
{
	json_auto_t *names = json_array();
	json_auto_t *sites = json_array();
	struct pp_site_info first = { 0 };
	struct pp_value_info value;

	pp_resolution_site(resolution, *site, &first);
	for (size_t i = 0; pp_resolution_value(resolution, *site, i, &value); i++)
		pp_json_append(&names, pp_json_text(value.name));
	do {
		if (add_site(resolution, *site, added, &sites, err))
			return -1;
	} while (!pp_probe_starts_event(resolution, ++*site));
	pp_json_append(events, json_pack("{s:s, s:s, s:s, s:b, s:O, s:O}", "group", first.group,
					 "name", first.event, "kind",
					 pp_event_type_name(pp_probe_describe(resolution).type),
					 "return", pp_probe_describe(resolution).is_return, "args",
					 names, "sites", sites));
	return 0;
}

static int print_json(const struct pp_probe_work *work, bool added, struct pp_error *err)
{
	const struct pp_image *first = pp_probe_describe(pp_batch_resolution(work->batch, 0)).image;
	json_auto_t *specs = json_array();

	PP_EACH_RESOLUTION(resolution, work) {
		struct pp_resolution_info info = pp_probe_describe(resolution);
		json_auto_t *events = json_array();

		for (size_t site = 0; site < info.site_count;)
			if (add_event(resolution, &site, added, &events, err))
				return -1;
		pp_json_append(&specs, pp_probe_add_report(json_pack("{s:o, s:O}", "spec",
								     pp_json_text(info.spec),
								     "events", events),
							   resolution));
	}
	return pp_cli_json(stdout,
			   json_pack("{s:i, s:s, s:O}", "schema", PP_JSON_SCHEMA, "arch",
				     pp_arch_name(pp_image_arch(first)), "specs", specs),
			   err);
}

int pp_probe_print_definitions(const struct pp_probe_options *options,
			       const struct pp_probe_work *work, struct pp_error *err)
{
	return options->json ? print_json(work, options->action == PP_ACTION_ADD, err)
			     : print_text(options, work, err);
}
