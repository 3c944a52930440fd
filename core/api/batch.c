#include "api/batch.h"

#include "base/sized.h"
#include "base/suggest.h"
#include "image/steps.h"
#include "live/tracefs/tracefs.h"
#include "probeproof/quirks.h"
#include "render/bpf/lower.h"
#include "render/trace/plan.h"
#include "render/tracefs/definition.h"

/* Each retry means that another program has added an event meanwhile. */
enum {
	MAX_NAMINGS = 64
};

enum {
	DEFAULT_DEPTH = 4,
	DEFAULT_MAX_BYTES = 256,
};

int pp_batch_new(struct pp_session *session, struct pp_batch **out, struct pp_error *err)
{
	struct pp_batch *batch = calloc(1, sizeof(*batch));

	if (!batch)
		return pp_fail_no_memory(err);
	batch->session = session;
	*out = batch;
	return 0;
}

static void forget_resolutions(struct pp_batch *batch)
{
	PP_EACH(job, &batch->jobs)
		pp_resolution_free(PP_TAKE(job->resolution));
	pp_string_set_fini(&batch->taken);
	batch->resolved = 0;
}

void pp_batch_free(struct pp_batch *batch)
{
	if (!batch)
		return;
	forget_resolutions(batch);
	PP_EACH(job, &batch->jobs)
		pp_spec_free(job->spec);
	pp_vec_fini(&batch->jobs);
	pp_arena_fini(&batch->arena);
	free(batch);
}

static int turn_off_quirk(struct pp_job *job, const char *name, struct pp_error *err)
{
	struct pp_suggestions near = { .wanted = name };

	for (size_t i = 0; pp_quirk_name(i); i++) {
		if (!strcmp(pp_quirk_name(i), name)) {
			job->no_quirks |= UINT64_C(1) << i;
			return 0;
		}
		pp_suggestions_offer(&near, pp_quirk_name(i));
	}
	pp_error_set(err, PP_USAGE, "there is no quirk called '%s'", name);
	pp_suggestions_append(&near, err);
	return -1;
}

static int copy_options(struct pp_job *job, const struct pp_batch_options *options,
			struct pp_error *err)
{
	struct pp_batch_options *own = &job->options;
	const char **texts[] = { &own->program, &own->module, &own->target_path, &own->source_dir };

	if (pp_take_sized(own, options, err))
		return -1;
	if ((unsigned)own->returns > PP_RETURNS_INSTRUCTIONS)
		return pp_fail(err, PP_USAGE, "%d is no value of enum pp_returns", own->returns);
	if (own->depth > PP_TRACE_MAX_DEPTH || own->max_bytes > PP_TRACE_MAX_BYTES)
		return pp_fail(err, PP_LIMIT,
			       "a trace shows at most %d levels, and %d bytes of each string",
			       PP_TRACE_MAX_DEPTH, PP_TRACE_MAX_BYTES);
	for (size_t i = 0; i < PP_COUNT(texts); i++)
		if (pp_arena_keep(&job->spec->arena, texts[i], err))
			return -1;
	for (const char *const *name = PP_TAKE(own->no_quirks); name && *name; name++)
		if (turn_off_quirk(job, *name, err))
			return -1;
	return 0;
}

/* To perf, NAME:* is every function of a module. A trace takes it for every line of a function. */
static void take_every_line(struct pp_point *point)
{
	if (!point->module || point->kind != PP_POINT_ENTRY || point->is_return ||
	    strcmp(point->function, "*") != 0)
		return;
	point->function = PP_TAKE(point->module);
	point->kind = PP_POINT_LINE;
	point->every_line = true;
}

/* A spec can name its own file: MODULE:FUNC, or a marker's @FILE. */
static int choose_file(struct pp_job *job, struct pp_error *err)
{
	struct pp_batch_options *options = &job->options;
	struct pp_point *point = &job->spec->point;

	if (options->purpose == PP_FOR_TRACE)
		take_every_line(point);
	if (point->module && options->program)
		return pp_fail(err, PP_BAD_SPEC,
			       "'%s' names the kernel module '%s', but %s is a program; a line is "
			       "FUNC:NUMBER, and a marker %%PROVIDER:NAME",
			       job->spec->point_text, point->module, options->program);
	if (point->kind == PP_POINT_USDT && point->file && !options->program)
		options->program = PP_TAKE(point->file);
	if (!options->module)
		options->module = point->module;
	else if (!point->module && !pp_is_module_file(options->module))
		point->module = options->module;
	if (point->module && !(point->module = pp_module_name(point->module, &job->spec->arena)))
		return pp_fail_no_memory(err);
	return 0;
}

int pp_batch_add(struct pp_batch *batch, const char *spec, const struct pp_batch_options *options,
		 struct pp_error *err)
{
	struct pp_job job = { 0 };

	if (pp_spec_parse(spec, &job.spec, err))
		return -1;
	if (copy_options(&job, options, err) || choose_file(&job, err) ||
	    pp_vec_push(&batch->jobs, job, err)) {
		pp_spec_free(job.spec);
		return -1;
	}
	return 0;
}

/* Lets one pass over an image's DWARF answer all of its pending specs. */
static int prefetch(const struct pp_batch *batch, const struct pp_opened *opened,
		    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_strings patterns = { 0 };
	struct pp_dwarf *dwarf;

	PP_EACH(job, &batch->jobs)
		if (job->opened == opened && !job->resolution && job->spec->point.function &&
		    pp_vec_push(&patterns, job->spec->point.function, err))
			return -1;
	if (patterns.count < 2)
		return 0;
	/* The specs that need DWARF will say why there is none. */
	if (pp_image_dwarf(opened->image, &dwarf, err))
		return err->reason == PP_CANCELLED ? -1 : 0;
	return pp_dwarf_prefetch(dwarf, &patterns, err);
}

int pp_batch_open(struct pp_batch *batch, struct pp_error *err)
{
	PP_EACH(job, &batch->jobs)
		if (!job->opened && pp_session_open(batch->session, job->options.program,
						    job->options.module, &job->opened, err))
			return -1;
	PP_EACH(opened, &batch->session->opened)
		if (prefetch(batch, *opened, err))
			return -1;
	return 0;
}

static const char *path_on_target(const struct pp_job *job)
{
	if (job->options.program && job->options.target_path)
		return job->options.target_path;
	return job->opened->path_on_target;
}

int pp_batch_resolve_next(struct pp_batch *batch, struct pp_error *err)
{
	struct pp_job *job = &batch->jobs.items[batch->resolved];
	const struct pp_batch_options *options = &job->options;
	bool names_events = options->purpose == PP_FOR_TRACEFS && !options->for_listing;
	struct pp_request request = {
		.output = options->purpose == PP_FOR_TRACE ? &pp_trace_output
			  : options->purpose == PP_FOR_BPF ? &pp_bpf_output
							   : &pp_tracefs_output,
		.depth = options->depth ?: DEFAULT_DEPTH,
		.max_bytes = options->max_bytes ?: DEFAULT_MAX_BYTES,
		.target_path = path_on_target(job),
		.source_dir = options->source_dir,
		.max_probes = options->max_probes,
		.no_inlines = options->no_inlines,
		.no_earlier = options->no_earlier,
		.saves_entry = options->saves_entry && options->purpose == PP_FOR_BPF,
		.strict = options->strict,
		.returns = options->returns,
		.no_quirks = job->no_quirks,
		.wants_variables = options->for_listing,
		.taken = names_events ? &batch->taken : NULL,
		.force = options->force,
	};

	if (pp_image_step(job->opened->image, batch->resolved, batch->jobs.count, err) ||
	    pp_resolve_request(job->opened->image, job->opened->target, job->spec, &request,
			       &job->resolution, err))
		return -1;
	batch->resolved++;
	PP_EACH(event, &job->resolution->events)
		if (names_events && pp_string_set_add(&batch->taken, event->name, err))
			return -1;
	return 0;
}

int pp_batch_resolve(struct pp_batch *batch, struct pp_error *err)
{
	if (pp_batch_open(batch, err))
		return -1;
	while (batch->resolved < batch->jobs.count)
		if (pp_batch_resolve_next(batch, err))
			return -1;
	return 0;
}

const struct pp_resolution *pp_batch_resolution(const struct pp_batch *batch, size_t index)
{
	return index < batch->resolved ? batch->jobs.items[index].resolution : NULL;
}

static int resolve_beside_existing(struct pp_batch *batch, const struct pp_tracefs *tracefs,
				   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_defined_probes existing = { 0 };

	forget_resolutions(batch);
	if (pp_tracefs_list(tracefs, &batch->arena, &existing, err))
		return -1;
	PP_EACH(probe, &existing)
		if (pp_string_set_add(&batch->taken, probe->event, err))
			return -1;
	while (batch->resolved < batch->jobs.count)
		if (pp_batch_resolve_next(batch, err))
			return -1;
	return 0;
}

int pp_batch_install(struct pp_batch *batch, bool dry_run, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_resolution **all =
		calloc(batch->jobs.count + 1, sizeof(struct pp_resolution *));
	struct pp_tracefs tracefs;

	if (!all)
		return pp_fail_no_memory(err);
	if (batch->session->options.kernel != PP_KERNEL_RUNNING)
		return pp_fail(err, PP_USAGE,
			       "only a session for the running kernel can add events");
	PP_EACH(job, &batch->jobs)
		if (job->options.purpose != PP_FOR_TRACEFS || job->options.for_listing)
			return pp_fail(err, PP_USAGE, "'%s' is not in the batch for tracefs",
				       job->spec->text);
	if (pp_batch_open(batch, err) || pp_tracefs_find(&tracefs, err))
		return -1;
	for (unsigned naming = 0; naming < MAX_NAMINGS; naming++) {
		if (resolve_beside_existing(batch, &tracefs, err))
			return -1;
		for (size_t i = 0; i < batch->jobs.count; i++)
			all[i] = batch->jobs.items[i].resolution;
		if (!pp_tracefs_add(&tracefs, all, batch->jobs.count, dry_run, err))
			return 0;
		if (err->reason != PP_EXISTS)
			break;
	}
	return -1;
}
