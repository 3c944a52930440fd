/* -a and -d: changing the running kernel's events. */
#include "cli/print.h"
#include "cli/probe/probe.h"

/* perf repeats the request, not what became of it. */
static int describe_request(const struct pp_resolution *resolution, struct pp_text *out,
			    struct pp_error *err)
{
	struct pp_resolution_info info = pp_probe_describe(resolution);
	PP_SIZED(pp_argument_info, argument);
	PP_SIZED(pp_image_summary, image);
	PP_SIZED(pp_spec_info, parts);
	struct pp_spec *spec;

	if (pp_spec_parse(info.spec, &spec, err))
		return -1;
	pp_spec_describe(spec, &parts);
	pp_image_describe(info.image, &image);
	pp_text_add(out, "%s", parts.point);
	if (info.path || image.module)
		pp_text_add(out, " in %s", info.path ?: image.module);
	for (size_t i = 0; pp_spec_argument(spec, i, &argument); i++)
		pp_text_add(out, "%s %s%s%s%s%s", i ? "" : " with", argument.name ?: "",
			    argument.name ? "=" : "", argument.value, argument.cast ? ":" : "",
			    argument.cast ?: "");
	pp_spec_free(spec);
	return pp_text_check(out, err);
}

static int announce(const struct pp_probe_work *work, bool dry_run, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text events = { 0 };
	struct pp_site_info site;
	size_t sites = 0;

	PP_EACH_RESOLUTION(resolution, work)
		sites += pp_probe_describe(resolution).site_count;
	pp_cli_line(stderr, "%s new event%s:", dry_run ? "Would add" : "Added",
		    sites > 1 ? "s" : "");
	PP_EACH_RESOLUTION(resolution, work) {
		PP_AUTO_TEXT struct pp_text request = { 0 };

		if (describe_request(resolution, &request, err))
			return -1;
		for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++) {
			pp_probe_print_event(stderr, site.group, site.event, request.chars);
			if (pp_probe_starts_event(resolution, i))
				pp_text_add(&events, " -e %s:%s", site.group, site.event);
		}
	}
	if (!dry_run) {
		fputs("\nYou can now use it in all perf tools, such as:\n\n", stderr);
		pp_cli_line(stderr, "\tperf record%s -aR sleep 1", pp_text_chars(&events));
		fputc('\n', stderr);
	}
	return 0;
}

int pp_probe_add(const struct pp_probe_options *options, const struct pp_probe_work *work,
		 struct pp_error *err)
{
	if (pp_batch_install(work->batch, options->dry_run, err))
		return -1;
	if (options->json)
		return pp_probe_print_definitions(options, work, err);
	if (!options->quiet && announce(work, options->dry_run, err))
		return -1;
	PP_EACH_RESOLUTION(resolution, work)
		pp_probe_explain(options, resolution);
	return 0;
}

int pp_probe_delete(const struct pp_probe_options *options, struct pp_error *err)
{
	PP_SIZED(pp_listed_probe, probe);
	struct pp_event_list *list;
	size_t removed = 0;

	if (pp_list_events(options->filter, &list, err))
		return -1;

	int status = pp_event_list_at(list, 0, &probe)
			     ? pp_event_list_delete(list, options->dry_run, &removed, err)
			     : pp_fail(err, PP_NOT_FOUND,
				       "no probe event matches; -l lists those that exist");

	for (size_t i = 0; !options->quiet && i < removed; i++)
		if (pp_event_list_at(list, i, &probe) && probe.starts_event)
			pp_cli_line(stderr, "%s event: %s:%s",
				    options->dry_run ? "Would remove" : "Removed", probe.group,
				    probe.event);
	pp_event_list_free(list);
	return status;
}
