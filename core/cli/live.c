#include "cli/live.h"

#include "base/sized.h"
#include "cli/print.h"
#include "cli/probe/live_events.h"
#include "live/live.h"

int pp_cli_live_kernel(const char *symfs, struct pp_image **out, struct pp_error *err)
{
	PP_SIZED(pp_image_options, options, .symfs = symfs);
	struct pp_error passed_over;

	if (pp_live_open_kernel(&options, out, &passed_over, err))
		return -1;
	if (passed_over.reason)
		pp_cli_warn(passed_over.reason, "%s; using kallsyms", passed_over.message);
	return 0;
}

int pp_cli_live_module(const char *name, const char *symfs, struct pp_image **out,
		       struct pp_error *err)
{
	PP_SIZED(pp_image_options, options, .symfs = symfs);
	struct pp_image *image;

	if (pp_live_open_module(name, &options, &image, err))
		return -1;
	if (pp_live_check_image(image, err)) {
		pp_image_close(image);
		return -1;
	}
	*out = image;
	return 0;
}

int pp_cli_live_target(struct pp_image *image, bool for_adding, struct pp_target **out,
		       struct pp_error *err)
{
	struct pp_tracefs tracefs;

	if (for_adding && pp_live_check_image(image, err))
		return -1;
	if (!pp_tracefs_find(&tracefs, err))
		return pp_live_target(image, tracefs.path, out, err);
	return for_adding ? -1 : pp_live_target(image, NULL, out, err);
}

int pp_cli_live_names(struct pp_arena *arena, struct pp_strings *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_defined_probes probes = { 0 };
	struct pp_tracefs tracefs;

	if (pp_cli_find_events(NULL, arena, &tracefs, &probes, err))
		return -1;
	PP_EACH(probe, &probes)
		if (pp_cli_starts_event(&probes, probe) && pp_vec_push(out, probe->event, err))
			return -1;
	return 0;
}

/* perf repeats the request, not what became of it. */
static int describe_request(const struct pp_resolution *resolution, struct pp_text *out,
			    struct pp_error *err)
{
	const char *file = resolution->kind == PP_UPROBE ? resolution->path
							 : pp_image_info(resolution->image)->module;
	struct pp_spec *spec;

	if (pp_spec_parse(resolution->spec, &spec, err))
		return -1;
	pp_text_add(out, "%s", spec->point_text);
	if (file)
		pp_text_add(out, " in %s", file);
	PP_EACH(argument, &spec->arguments) {
		pp_text_add(out, "%s ", argument == spec->arguments.items ? " with" : "");
		if (argument->name)
			pp_text_add(out, "%s=", argument->name);
		pp_text_add(out, "%s", argument->text);
		if (argument->cast.kind != PP_CAST_NONE)
			pp_text_add(out, ":%s", argument->cast.text);
	}
	pp_spec_free(spec);
	return pp_text_check(out, err);
}

static int announce(struct pp_resolution *const *all, size_t count, bool dry_run,
		    struct pp_error *err)
{
	const struct pp_event *last = NULL;
	size_t probes = 0;

	for (size_t i = 0; i < count; i++)
		PP_EACH(event, &all[i]->events)
			probes += event->probes.count;
	pp_cli_line(stderr, "%s new event%s:", dry_run ? "Would add" : "Added",
		    probes > 1 ? "s" : "");
	for (size_t i = 0; i < count; i++) {
		PP_AUTO_TEXT struct pp_text request = { 0 };

		if (describe_request(all[i], &request, err))
			return -1;
		PP_EACH(event, &all[i]->events) {
			for (size_t n = 0; n < event->probes.count; n++)
				pp_cli_print_event(stderr, event->group, event->name,
						   request.chars);
			last = event;
		}
	}
	if (last && !dry_run) {
		fputs("\nYou can now use it in all perf tools, such as:\n\n", stderr);
		pp_cli_line(stderr, "\tperf record -e %s:%s -aR sleep 1", last->group, last->name);
		fputc('\n', stderr);
	}
	return 0;
}

int pp_cli_live_add(struct pp_resolution *const *all, size_t count, bool dry_run, bool quiet,
		    struct pp_error *err)
{
	struct pp_tracefs tracefs;

	if (pp_tracefs_find(&tracefs, err) || pp_tracefs_add(&tracefs, all, count, dry_run, err))
		return -1;
	return quiet ? 0 : announce(all, count, dry_run, err);
}

int pp_cli_live_delete(const struct pp_filter *filter, bool dry_run, bool quiet,
		       struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_VEC struct pp_defined_probes probes = { 0 };
	struct pp_tracefs tracefs;
	size_t removed;

	if (pp_cli_find_events(filter, &arena, &tracefs, &probes, err))
		return -1;
	if (!probes.count)
		return pp_fail(err, PP_NOT_FOUND,
			       "no probe event matches; -l lists those that exist");

	int status = pp_tracefs_delete(&tracefs, &probes, dry_run, &removed, err);

	for (size_t i = 0; !quiet && i < removed; i++)
		if (pp_cli_starts_event(&probes, &probes.items[i]))
			pp_cli_line(stderr, "%s event: %s:%s", dry_run ? "Would remove" : "Removed",
				    probes.items[i].group, probes.items[i].event);
	return status;
}
