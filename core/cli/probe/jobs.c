/* From the command line's specs to the images and targets that they are resolved in. */
#include "cli/probe/probe.h"
#include "render/tracefs/definition.h"

static bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static bool same_target(const struct pp_probe_job *a, const struct pp_probe_job *b)
{
	return same_text(a->inputs.exec, b->inputs.exec) &&
	       same_text(a->inputs.module, b->inputs.module);
}

/* A spec can name its own target: MODULE:FUNC, or a marker's @FILE. */
static int choose_target(const struct pp_probe_operand *operand, struct pp_probe_job *job,
			 struct pp_error *err)
{
	struct pp_point *point = &job->spec->point;

	job->inputs.exec = operand->exec;
	job->inputs.module = operand->module;
	if (point->kind == PP_POINT_MARKER && point->file && !operand->exec)
		job->inputs.exec = PP_TAKE(point->file);
	if (point->module && operand->exec)
		return pp_fail(err, PP_BAD_SPEC,
			       "'%s' names the kernel module '%s', but %s is a program; a line is "
			       "FUNC:NUMBER, and a marker %%PROVIDER:NAME",
			       job->spec->point_text, point->module, operand->exec);
	if (!operand->module)
		job->inputs.module = point->module;
	else if (!point->module && !pp_cli_is_module_file(operand->module))
		point->module = operand->module;
	if (point->module &&
	    !(point->module = pp_cli_module_name(point->module, &job->spec->arena)))
		return pp_fail_no_memory(err);
	return 0;
}

static int add_job(const struct pp_probe_options *options, const struct pp_probe_operand *operand,
		   struct pp_probe_jobs *jobs, struct pp_error *err)
{
	struct pp_probe_job blank = { .inputs = options->inputs };

	blank.inputs.for_adding = options->action == PP_ACTION_ADD;
	blank.inputs.for_elsewhere = options->target_path && !blank.inputs.for_adding;
	if (pp_vec_push(jobs, blank, err))
		return -1;

	struct pp_probe_job *job = &jobs->items[jobs->count - 1];

	if (pp_spec_parse(operand->text, &job->spec, err))
		return -1;
	if (options->action == PP_ACTION_VARIABLES && job->spec->arguments.count)
		return pp_fail(err, PP_BAD_SPEC, "-V takes a point with no arguments: -V '%s'",
			       job->spec->point_text);
	return choose_target(operand, job, err);
}

/* Lets one pass over the DWARF answer all the specs of `first`'s target. */
static int prefetch(const struct pp_probe_jobs *jobs, const struct pp_probe_job *first,
		    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_strings patterns = { 0 };
	struct pp_dwarf *dwarf;
	struct pp_error why;

	PP_EACH(job, jobs)
		if (same_target(job, first) && job->spec->point.function &&
		    pp_vec_push(&patterns, job->spec->point.function, err))
			return -1;
	/* The specs that need DWARF will say why there is none. */
	if (patterns.count < 2 || pp_image_dwarf(first->opened.image, &dwarf, &why))
		return 0;
	return pp_dwarf_prefetch(dwarf, &patterns, err);
}

static int open_target(const struct pp_probe_jobs *jobs, struct pp_probe_job *job,
		       struct pp_error *err)
{
	for (const struct pp_probe_job *earlier = jobs->items; earlier < job; earlier++) {
		if (same_target(earlier, job)) {
			job->opened = earlier->opened;
			return 0;
		}
	}
	if (pp_cli_open(&job->inputs, &job->opened, err))
		return -1;
	job->owns_opened = true;
	return prefetch(jobs, job, err);
}

int pp_probe_jobs_open(const struct pp_probe_options *options, struct pp_probe_jobs *out,
		       struct pp_error *err)
{
	PP_EACH(operand, &options->operands)
		if (add_job(options, operand, out, err))
			return -1;
	PP_EACH(job, out) {
		if (open_target(out, job, err))
			return -1;
		job->request = (struct pp_request){
			.output = &pp_tracefs_output,
			.target_path = options->target_path && job->inputs.exec
					       ? options->target_path
					       : job->opened.target_path,
			.source_dir = options->source_dir,
			.max_probes = options->max_probes,
			.no_inlines = options->no_inlines,
			.strict = options->strict,
			.force = options->force,
		};
	}
	return 0;
}

void pp_probe_jobs_fini(struct pp_probe_jobs *jobs)
{
	PP_EACH(job, jobs) {
		if (job->owns_opened)
			pp_cli_close(&job->opened);
		pp_spec_free(job->spec);
	}
	pp_vec_fini(jobs);
}

int pp_probe_job_resolve(const struct pp_probe_job *job, struct pp_resolutions *out,
			 struct pp_error *err)
{
	struct pp_resolution *resolution;

	if (pp_resolve_request(job->opened.image, job->opened.target, job->spec, &job->request,
			       &resolution, err))
		return -1;
	if (pp_vec_push(out, resolution, err)) {
		pp_resolution_free(resolution);
		return -1;
	}
	return 0;
}

void pp_resolutions_fini(struct pp_resolutions *resolutions)
{
	PP_EACH(resolution, resolutions)
		pp_resolution_free(*resolution);
	pp_vec_fini(resolutions);
}
