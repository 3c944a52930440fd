/* -D: definitions as tracefs lines, as bootconfig or as JSON. */
#include "cli/json.h"
#include "cli/print.h"
#include "cli/probe/probe.h"
#include "render/tracefs/definition.h"
#include "render/tracefs/event_type.h"

enum {
	BOOT_COMMAND_SIZE = 256 /* MAX_BUF_LEN in the kernel's trace_boot.c */
};

/* An escape would change the definition's meaning, and the raw character could drive a terminal. */
static int check_printable(const struct pp_text *line, struct pp_error *err)
{
	if (pp_text_check(line, err))
		return -1;
	if (!pp_cli_is_printable(pp_text_chars(line)))
		return pp_fail(
			err, PP_BAD_PATH,
			"the definition '%s' holds a control character; name the file otherwise "
			"with --target-path",
			line->chars);
	return 0;
}

static int add_definition(const struct pp_resolution *resolution, const struct pp_event *event,
			  const struct pp_probe *probe, struct pp_text *out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text line = { 0 };

	if (pp_render_definition(resolution, event, probe, resolution->path, &line, err) ||
	    check_printable(&line, err))
		return -1;
	pp_text_add(out, "%s", line.chars);
	return 0;
}

static int add_tracefs_event(const struct pp_resolution *resolution, const struct pp_event *event,
			     struct pp_text *out, struct pp_error *err)
{
	PP_EACH(probe, &event->probes) {
		if (add_definition(resolution, event, probe, out, err))
			return -1;
		pp_text_add(out, "\n");
	}
	return 0;
}

static int add_bootconfig_event(const struct pp_resolution *resolution,
				const struct pp_event *event, struct pp_text *out,
				struct pp_error *err)
{
	if (pp_event_type_of(resolution) != PP_EVENT_KPROBE)
		return pp_fail(err, PP_UNSUPPORTED, "bootconfig cannot define %ss",
			       pp_event_type_name(pp_event_type_of(resolution)));
	/* perf writes the key "probe", which the kernel does not read. */
	pp_text_add(out, "ftrace.event.kprobes.%s.probes = ", event->name);
	PP_EACH(probe, &event->probes) {
		PP_AUTO_TEXT struct pp_text line = { 0 };

		if (pp_render_probe(resolution, probe, NULL, &line, err) ||
		    check_printable(&line, err))
			return -1;
		if (strchr(line.chars, '\''))
			return pp_fail(err, PP_UNSUPPORTED, "bootconfig cannot quote the ' in %s",
				       line.chars);
		if (strlen("p:kprobes/ %return") + strlen(event->name) + line.length >=
		    BOOT_COMMAND_SIZE)
			return pp_fail(err, PP_LIMIT,
				       "'%s' needs more than the %d characters that boot-time "
				       "tracing takes",
				       resolution->spec, BOOT_COMMAND_SIZE - 1);

		int place = (int)strcspn(line.chars, " ");

		pp_text_add(out, "%s'%.*s%s%s'", probe == event->probes.items ? "" : ", ", place,
			    line.chars, resolution->is_return ? "%return" : "", line.chars + place);
	}
	pp_text_add(out, "\n");
	return 0;
}

static int print_text(const struct pp_probe_options *options,
		      const struct pp_resolutions *resolutions, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };

	PP_EACH(resolution, resolutions)
		PP_EACH(event, &(*resolution)->events)
			if (options->bootconfig
				    ? add_bootconfig_event(*resolution, event, &text, err)
				    : add_tracefs_event(*resolution, event, &text, err))
				return -1;
	if (pp_text_check(&text, err))
		return -1;
	PP_EACH(resolution, resolutions)
		pp_probe_explain(options, *resolution);
	fputs(pp_text_chars(&text), stdout);
	return 0;
}

json_t *pp_probe_site_json(const struct pp_site *site, const char *key, json_t *value)
{
	struct pp_site copy = *site;
	const char *file = NULL;
	int line = 0;
	bool has_line = pp_site_line(&copy, &file, &line);

	return json_pack("{s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "address",
			 pp_cli_json_hex(site->address), "symbol",
			 pp_cli_json_text(site->symbol.name), "offset",
			 site->symbol.name ? pp_cli_json_hex(site->address - site->symbol.address)
					   : json_null(),
			 "function", pp_cli_json_text(site->function), "inlined", site->inlined,
			 "file", pp_cli_json_text(has_line ? file : NULL), "line",
			 has_line ? json_integer(line) : json_null(), key, value);
}

static void release_json(json_t **value)
{
	json_decref(*value);
}

/* Every probe of an event has the same. */
static json_t *names_json(const struct pp_event *event)
{
	json_t *names = json_array();

	PP_EACH(value, &event->probes.items[0].values)
		pp_cli_json_append(&names, pp_cli_json_text(value->name));
	return names;
}

static int add_event_json(const struct pp_resolution *resolution, const struct pp_event *event,
			  bool added, json_t **events, struct pp_error *err)
{
	PP_CLEANUP(release_json) json_t *sites = json_array();

	for (size_t i = 0; i < event->probes.count; i++) {
		const struct pp_probe *probe = &event->probes.items[i];
		PP_AUTO_TEXT struct pp_text line = { 0 };

		/* Adding takes paths that no definition can spell; that one is then null. */
		if ((add_definition(resolution, event, probe, &line, err) &&
		     !(added && err->reason == PP_BAD_PATH)) ||
		    pp_text_check(&line, err))
			return -1;
		pp_cli_json_append(&sites, pp_probe_site_json(&probe->site, "definition",
							      pp_cli_json_text(line.chars)));
	}

	pp_cli_json_append(events, json_pack("{s:s, s:s, s:s, s:b, s:o, s:O}", "group",
					     event->group, "name", event->name, "kind",
					     pp_event_type_name(pp_event_type_of(resolution)),
					     "return", resolution->is_return, "args",
					     names_json(event), "sites", sites));
	return 0;
}

json_t *pp_probe_omissions_json(const struct pp_resolution *resolution)
{
	json_t *array = json_array();

	PP_EACH(omission, &resolution->report.omissions)
		pp_cli_json_append(
			&array,
			json_pack("{s:s, s:o, s:o, s:s, s:o}", "what",
				  omission->value ? "value" : "site", "name",
				  pp_cli_json_text(omission->value), "address",
				  pp_cli_json_hex(omission->address), "reason",
				  pp_reason_name(omission->reason), "message",
				  pp_cli_json_text(
					  pp_cli_advise(omission->message, omission->hint).text)));
	return array;
}

json_t *pp_probe_cautions_json(const struct pp_resolution *resolution)
{
	json_t *array = json_array();

	PP_EACH(caution, &resolution->report.cautions)
		pp_cli_json_append(&array, json_pack("{s:s, s:o, s:o}", "code",
						     pp_caution_name(caution->code), "address",
						     pp_cli_json_hex(caution->address), "message",
						     pp_cli_json_text(caution->message)));
	return array;
}

json_t *pp_probe_notes_json(const struct pp_resolution *resolution)
{
	json_t *notes = json_array();

	PP_EACH(note, &resolution->report.notes)
		pp_cli_json_append(&notes, pp_cli_json_text(*note));
	return notes;
}

static int add_spec_json(const struct pp_resolution *resolution, bool added, json_t **specs,
			 struct pp_error *err)
{
	PP_CLEANUP(release_json) json_t *events = json_array();

	PP_EACH(event, &resolution->events)
		if (add_event_json(resolution, event, added, &events, err))
			return -1;
	pp_cli_json_append(specs, json_pack("{s:o, s:O, s:o, s:o, s:o}", "spec",
					    pp_cli_json_text(resolution->spec), "events", events,
					    "omitted", pp_probe_omissions_json(resolution),
					    "cautions", pp_probe_cautions_json(resolution), "notes",
					    pp_probe_notes_json(resolution)));
	return 0;
}

static int print_json(const struct pp_resolutions *resolutions, bool added, struct pp_error *err)
{
	PP_CLEANUP(release_json) json_t *specs = json_array();

	PP_EACH(resolution, resolutions)
		if (add_spec_json(*resolution, added, &specs, err))
			return -1;
	return pp_cli_json_write(
		stdout,
		json_pack("{s:i, s:s, s:O}", "schema", PP_JSON_SCHEMA, "arch",
			  pp_arch_name(pp_image_arch(resolutions->items[0]->image)), "specs",
			  specs),
		err);
}

int pp_probe_print_definitions(const struct pp_probe_options *options,
			       const struct pp_resolutions *resolutions, struct pp_error *err)
{
	return options->json ? print_json(resolutions, options->action == PP_ACTION_ADD, err)
			     : print_text(options, resolutions, err);
}
