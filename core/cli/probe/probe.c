/* `probeproof probe`: perf probe's commands. */
#include "cli/probe/probe.h"

#include "cli/commands.h"
#include "cli/print.h"

struct pp_batch_options pp_probe_batch_options(const struct pp_probe_options *options)
{
	return (struct pp_batch_options){
		.struct_size = sizeof(struct pp_batch_options),
		.program = options->inputs.exec,
		.module = options->inputs.module,
		.target_path = options->target_path,
		.source_dir = options->source_dir,
		.no_quirks = options->no_quirks.items,
		.max_probes = options->max_probes,
		.purpose = options->purpose,
		.no_inlines = options->no_inlines,
		.strict = options->strict,
		.returns = options->returns,
		/* tracefs would merge or reject two definitions of one name. */
		.force = options->force || options->action == PP_ACTION_DEFINE,
		.for_listing = options->action == PP_ACTION_VARIABLES,
	};
}

static int check_is_point(const char *text, struct pp_error *err)
{
	PP_SIZED(pp_spec_info, info);
	struct pp_spec *spec;

	if (pp_spec_parse(text, &spec, err))
		return -1;
	pp_spec_describe(spec, &info);
	if (info.argument_count)
		pp_error_set(err, PP_BAD_SPEC, "-V takes a point with no arguments: -V '%s'",
			     info.point);
	pp_spec_free(spec);
	return info.argument_count ? -1 : 0;
}

int pp_probe_work_start(const struct pp_probe_options *options, struct pp_probe_work *work,
			struct pp_error *err)
{
	struct pp_batch_options each = pp_probe_batch_options(options);
	enum pp_kernel_choice kernel = options->target_path ? PP_KERNEL_OTHER : PP_KERNEL_AUTO;

	if (options->action == PP_ACTION_ADD)
		kernel = PP_KERNEL_RUNNING;
	if (pp_cli_open_session(&options->inputs, kernel, options->quiet, &work->session, err) ||
	    pp_batch_new(work->session, &work->batch, err))
		return -1;
	if (options->action == PP_ACTION_LINES)
		return 0;
	PP_EACH(operand, &options->operands) {
		each.program = operand->exec;
		each.module = operand->module;
		if ((each.for_listing && check_is_point(operand->text, err)) ||
		    pp_batch_add(work->batch, operand->text, &each, err))
			return -1;
	}
	return 0;
}

void pp_probe_work_fini(struct pp_probe_work *work)
{
	pp_batch_free(work->batch);
	pp_session_free(work->session);
}

bool pp_probe_starts_event(const struct pp_resolution *resolution, size_t site)
{
	struct pp_site_info this, previous;

	return !site || !pp_resolution_site(resolution, site, &this) ||
	       !pp_resolution_site(resolution, site - 1, &previous) ||
	       strcmp(this.event, previous.event);
}

size_t pp_probe_count_values(const struct pp_resolution *resolution, size_t site)
{
	struct pp_value_info value;
	size_t count = 0;

	while (pp_resolution_value(resolution, site, count, &value))
		count++;
	return count;
}

static void warn_of_idle_filter(const struct pp_probe_options *options)
{
	enum pp_probe_action action = options->action;

	if (options->filter && !options->quiet &&
	    (action == PP_ACTION_ADD || action == PP_ACTION_DEFINE || action == PP_ACTION_LINES))
		pp_cli_warn(PP_OK,
			    "--filter does nothing with -%c: it picks names for -F, -V, -l and -d",
			    action);
}

static int run(const struct pp_probe_options *options, struct pp_error *err)
{
	PP_AUTO_WORK struct pp_probe_work work = { 0 };

	if (options->action == PP_ACTION_HELP) {
		pp_probe_print_help();
		return 0;
	}
	if (pp_probe_work_start(options, &work, err))
		return -1;
	switch (options->action) {
	case PP_ACTION_ADD:
		return pp_probe_add(options, &work, err);
	case PP_ACTION_DELETE:
		return pp_probe_delete(options, err);
	case PP_ACTION_LIST:
		return pp_probe_list(options, &work, err);
	case PP_ACTION_LINES:
		return pp_probe_show_lines(options, &work, err);
	case PP_ACTION_VARIABLES:
		return pp_probe_show_variables(options, &work, err);
	case PP_ACTION_FUNCTIONS:
		return pp_probe_show_functions(options, &work, err);
	default:
		return pp_batch_resolve(work.batch, err)
			       ?: pp_probe_print_definitions(options, &work, err);
	}
}

int pp_cli_probe(int argc, char **argv)
{
	PP_CLEANUP(pp_probe_options_fini) struct pp_probe_options options = { 0 };
	struct pp_error err;

	if (pp_probe_options_parse(argc, argv, &options, &err) || run(&options, &err) ||
	    pp_cli_flush(&err))
		return pp_cli_fail(&err, pp_cli_wants_json(argc, argv));
	warn_of_idle_filter(&options);
	return 0;
}
