/* From a batch to a trace's plan. */
#include "api/batch.h"
#include "api/resolution.h"
#include "base/sized.h"
#include "render/trace/plan.h"

bool pp_resolution_traced(const struct pp_resolution *resolution, size_t site, size_t value,
			  struct pp_traced_value *out)
{
	const struct pp_probe *probe;
	struct pp_error ignored;

	if (pp_probe_at(resolution, site, &probe, &ignored) || !probe->traced ||
	    value >= probe->traced->capture.values.count)
		return false;

	const struct pp_shown *shown = &probe->traced->capture.values.items[value];

	return pp_give_sized(out, .name = shown->name, .type = shown->type_name,
			     .missing = shown->reason);
}

int pp_trace_plan_new(struct pp_batch *batch, struct pp_trace_plan **out, struct pp_error *err)
{
	PP_CLEANUP(pp_trace_plan_cleanup) struct pp_trace_plan *plan = NULL;

	if (!batch->jobs.count)
		return pp_fail(err, PP_USAGE, "a trace needs at least one spec");
	PP_EACH(job, &batch->jobs)
		if (job->options.purpose != PP_FOR_TRACE)
			return pp_fail(err, PP_USAGE, "'%s' is not in the batch for a trace",
				       job->spec->text);
	if (pp_batch_resolve(batch, err) || pp_trace_plan_create(&plan, err))
		return -1;
	PP_EACH(job, &batch->jobs)
		if (pp_trace_plan_add(plan, job->spec, job->resolution, err))
			return -1;
	*out = PP_TAKE(plan);
	return 0;
}
