#include "render/trace/plan.h"

int pp_trace_plan_create(struct pp_trace_plan **out, struct pp_error *err)
{
	struct pp_trace_plan *plan = calloc(1, sizeof(*plan));

	if (!plan)
		return pp_fail_no_memory(err);
	plan->types.graph.arena = &plan->arena;
	*out = plan;
	return 0;
}

void pp_trace_plan_free(struct pp_trace_plan *plan)
{
	if (!plan)
		return;
	pp_vec_fini(&plan->files);
	pp_vec_fini(&plan->sites);
	pp_vec_fini(&plan->types.all);
	pp_arena_fini(&plan->arena);
	free(plan);
}

bool pp_plan_probes_kernel(const struct pp_trace_plan *plan)
{
	PP_EACH(file, &plan->files)
		if (!file->path)
			return true;
	return false;
}
