/* -l: the running kernel's events. */
#include "cli/print.h"
#include "cli/probe/probe.h"

enum {
	NAME_COLUMN = 20,
	LONGEST_FILE = 30
};

void pp_probe_print_event(FILE *stream, const char *group, const char *event, const char *where)
{
	int width = NAME_COLUMN - (int)strlen(group) - 1;

	pp_cli_line(stream, "  %s:%-*s (on %s)", group, width > 0 ? width : 0, event, where);
}

static const char *shorten(const char *file)
{
	size_t length = strlen(file);

	if (length <= LONGEST_FILE)
		return file;

	const char *tail = file + length - LONGEST_FILE, *slash = strchr(tail, '/');

	return slash ? slash + 1 : tail;
}

static int print_probe(const struct pp_listed_probe *probe, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text where = { 0 };

	if (probe->source)
		pp_text_add(&where, "%s%s", probe->type == PP_EVENT_TPROBE ? "%" : "event ",
			    probe->source);
	else if (probe->type >= PP_EVENT_SYNTHETIC)
		pp_text_add(&where, "%s event", pp_event_type_name(probe->type));
	else if (!probe->function)
		pp_text_add(&where, "0x%" PRIx64, probe->offset);
	else if (probe->offset)
		pp_text_add(&where, "%s+%" PRIu64, probe->function, probe->offset);
	else if (probe->relative_line)
		pp_text_add(&where, "%s:%d", probe->function, probe->relative_line);
	else
		pp_text_add(&where, "%s", probe->function);
	if (probe->is_return)
		pp_text_add(&where, "%%return");
	if (probe->file)
		pp_text_add(&where, "@%s", shorten(probe->file));
	if (probe->path || probe->module)
		pp_text_add(&where, " in %s", probe->path ? probe->path : probe->module);
	if (probe->type == PP_EVENT_FPROBE)
		pp_text_add(&where, " by fprobe");
	for (size_t i = 0; i < probe->argument_count; i++)
		pp_text_add(&where, "%s %s", i ? "" : " with", probe->arguments[i]);
	if (pp_text_check(&where, err))
		return -1;
	pp_probe_print_event(stdout, probe->group, probe->event, where.chars);
	if (probe->starts_event && probe->file_is_newer)
		pp_cli_warn(
			PP_OK,
			"%s has changed since %s:%s was added; delete the event and add it again",
			probe->path, probe->group, probe->event);
	return 0;
}

static json_t *site_json(const struct pp_listed_probe *probe)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "path", pp_json_text(probe->path),
			 "module", pp_json_text(probe->module), "function",
			 pp_json_text(probe->function), "file", pp_json_text(probe->file), "line",
			 probe->file ? json_integer(probe->line) : json_null(), "source",
			 pp_json_text(probe->source), "definition",
			 pp_json_text(probe->definition));
}

/* Moves *index past the event that `first` starts. */
static json_t *event_json(const struct pp_event_list *list, const struct pp_listed_probe *first,
			  size_t *index)
{
	json_t *arguments = json_array(), *sites = json_array();
	struct pp_listed_probe probe = *first;

	for (size_t i = 0; i < first->argument_count; i++)
		pp_json_append(&arguments, pp_json_text(first->arguments[i]));
	do
		pp_json_append(&sites, site_json(&probe));
	while (pp_event_list_at(list, ++*index, &probe) && !probe.starts_event);
	return json_pack("{s:o, s:o, s:s, s:b, s:o, s:o}", "group", pp_json_text(first->group),
			 "name", pp_json_text(first->event), "kind",
			 pp_event_type_name(first->type), "return", first->is_return, "args",
			 arguments, "sites", sites);
}

static int print(const struct pp_event_list *list, bool json, struct pp_error *err)
{
	PP_SIZED(pp_listed_probe, probe);

	if (!json) {
		for (size_t i = 0; pp_event_list_at(list, i, &probe); i++)
			if (print_probe(&probe, err))
				return -1;
		return 0;
	}

	json_t *events = json_array();

	for (size_t i = 0; pp_event_list_at(list, i, &probe);)
		pp_json_append(&events, event_json(list, &probe, &i));
	return pp_cli_json(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "events", events), err);
}

int pp_probe_list(const struct pp_probe_options *options, const struct pp_probe_work *work,
		  struct pp_error *err)
{
	struct pp_event_list *list;

	if (pp_list_events(options->filter, &list, err))
		return -1;

	int status = pp_event_list_locate(list, work->session, options->inputs.module, err)
			     ?: print(list, options->json, err);

	pp_event_list_free(list);
	return status;
}
