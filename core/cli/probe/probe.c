/* `probeproof probe`: perf probe's commands. */
#include "cli/probe/probe.h"
#include "cli/commands.h"
#include "cli/live.h"
#include "cli/print.h"

/* What -a and -D work with. Resolutions borrow from the jobs. */
struct batch {
	struct pp_probe_jobs jobs;
	struct pp_resolutions resolutions;
	struct pp_strings taken;
	struct pp_arena arena;
};

static void batch_fini(struct batch *batch)
{
	pp_resolutions_fini(&batch->resolutions);
	pp_probe_jobs_fini(&batch->jobs);
	pp_vec_fini(&batch->taken);
	pp_arena_fini(&batch->arena);
}

static int resolve_job(struct batch *batch, struct pp_probe_job *job, struct pp_error *err)
{
	job->request.taken = &batch->taken;
	if (pp_probe_job_resolve(job, &batch->resolutions, err))
		return -1;
	PP_EACH(event, &batch->resolutions.items[batch->resolutions.count - 1]->events)
		if (pp_vec_push(&batch->taken, event->name, err))
			return -1;
	return 0;
}

static int define(const struct pp_probe_options *options, struct pp_error *err)
{
	PP_CLEANUP(batch_fini) struct batch batch = { 0 };

	if (pp_probe_jobs_open(options, &batch.jobs, err))
		return -1;
	PP_EACH(job, &batch.jobs) {
		/* Two events of one name would merge, or be rejected, once they are written. */
		job->request.force = true;
		if (resolve_job(&batch, job, err))
			return -1;
	}
	return pp_probe_print_definitions(options, &batch.resolutions, err);
}

static int add(const struct pp_probe_options *options, struct pp_error *err)
{
	PP_CLEANUP(batch_fini) struct batch batch = { 0 };

	if (pp_probe_jobs_open(options, &batch.jobs, err) ||
	    pp_cli_live_names(&batch.arena, &batch.taken, err))
		return -1;
	PP_EACH(job, &batch.jobs)
		if (resolve_job(&batch, job, err))
			return -1;
	if (pp_cli_live_add(batch.resolutions.items, batch.resolutions.count, options->dry_run,
			    options->quiet || options->json, err))
		return -1;
	if (options->json)
		return pp_probe_print_definitions(options, &batch.resolutions, err);
	PP_EACH(resolution, &batch.resolutions)
		pp_probe_explain(options, *resolution);
	return 0;
}

static const char *filter_text(const struct pp_probe_options *options)
{
	if (options->filter)
		return options->filter;
	if (options->action == PP_ACTION_FUNCTIONS)
		return "!_*";
	return options->action == PP_ACTION_VARIABLES ? "!__k???tab_* & !__crc_*" : "*";
}

static int run(struct pp_probe_options *options, struct pp_error *err)
{
	const struct pp_filter *filter;

	if (options->action == PP_ACTION_HELP) {
		pp_probe_print_help();
		return 0;
	}
	if (pp_filter_parse(filter_text(options), &options->arena, &filter, err))
		return -1;
	switch (options->action) {
	case PP_ACTION_ADD:
		return add(options, err);
	case PP_ACTION_DELETE:
		return pp_cli_live_delete(filter, options->dry_run, options->quiet, err);
	case PP_ACTION_LIST:
		return pp_cli_live_list(filter, &options->inputs, options->json, err);
	case PP_ACTION_LINES:
		return pp_probe_show_lines(options, err);
	case PP_ACTION_VARIABLES:
		return pp_probe_show_variables(options, filter, err);
	case PP_ACTION_FUNCTIONS:
		return pp_probe_show_functions(options, filter, err);
	default:
		return define(options, err);
	}
}

int pp_cli_probe(int argc, char **argv)
{
	PP_CLEANUP(pp_probe_options_fini) struct pp_probe_options options = { 0 };
	struct pp_error err;

	if (pp_probe_options_parse(argc, argv, &options, &err) || run(&options, &err) ||
	    pp_cli_flush(&err))
		return pp_cli_fail(&err, pp_cli_wants_json(argc, argv));
	return 0;
}
