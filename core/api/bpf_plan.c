/* From the specs in an object's section names to a plan. */
#include "api/batch.h"
#include "base/sized.h"
#include "object/object.h"
#include "render/bpf/plan.h"
#include "render/bpf/section.h"

static const char *chosen_program(const char *named, const char *given)
{
	return named && given && !strcmp(basename(named), basename(given)) ? given : named;
}

static const char *chosen_module(struct pp_arena *arena, const char *named, const char *given)
{
	if (!named || !given)
		return named;

	const char *wanted = pp_module_name(named, arena);
	const char *file = pp_module_name(basename(given), arena);

	if (wanted && file && strlen(wanted) == strcspn(file, ".") && pp_starts_with(file, wanted))
		return given;
	return chosen_program(named, given);
}

static int add_section(struct pp_batch *batch, const char *name,
		       const struct pp_batch_options *given, struct pp_error *err)
{
	struct pp_batch_options options = *given;
	struct pp_bpf_section section;

	if (pp_bpf_section_parse(name, &batch->arena, &section, err))
		return -1;
	options.purpose = PP_FOR_BPF;
	options.saves_entry = true;
	options.no_inlines |= section.no_inlines;
	options.program = chosen_program(section.exec, given->program);
	options.module = chosen_module(&batch->arena, section.module, given->module);
	if (options.program != given->program)
		options.target_path = NULL;
	if (pp_batch_add(batch, section.spec, &options, err))
		return -1;
	if (!batch->jobs.items[batch->jobs.count - 1].spec->event)
		return pp_fail(err, PP_BAD_SPEC, "the spec must start with EVENT=");
	return 0;
}

static int save_arguments(struct pp_bpf_plan *plan, const struct pp_resolution *resolution,
			  struct pp_error *err)
{
	struct pp_bpf_probe *planned = &plan->probes.items[plan->probes.count - 1];
	PP_AUTO_VEC struct pp_type_list copies = { 0 };
	const struct pp_probe *model;
	size_t site = 0;

	if (pp_bpf_argument_model(resolution, &model, err))
		return -1;
	while (resolution->sites.items[site].probe != model)
		site++;
	for (size_t i = 0; i < model->values.count; i++) {
		struct pp_planned_value value = { .name = model->values.items[i].name };
		PP_SIZED(pp_value_type, typed);

		if (pp_resolution_type(resolution, site, i, &typed, err) ||
		    pp_save_type(&plan->types, &copies, typed.type, &value.type, err) ||
		    pp_arena_keep(&plan->arena, &value.name, err) ||
		    pp_vec_push(&planned->values, value, err))
			return -1;
	}
	return 0;
}

static int plan_next(const struct pp_bpf_object *object, struct pp_batch *batch,
		     struct pp_bpf_plan *plan, struct pp_error *err)
{
	const char *section = object->sections.items[batch->resolved];
	const struct pp_job *job = &batch->jobs.items[batch->resolved];
	const struct pp_arch *kernel = job->opened->target->arch;

	if (kernel->big_endian != object->big_endian)
		pp_error_set_hint(err, PP_USAGE, PP_HINT_COMPILE_FOR_TARGET,
				  "%s has the wrong byte order for %s", object->name, kernel->name);
	else if (!pp_batch_resolve_next(batch, err) &&
		 !pp_bpf_plan_add(plan, section, job->resolution, err) &&
		 !save_arguments(plan, job->resolution, err))
		return 0;
	return pp_bpf_fail_in(section, err);
}

int pp_bpf_plan_resolve(const struct pp_bpf_object *object, struct pp_batch *batch,
			const struct pp_batch_options *options, struct pp_bpf_plan **out,
			struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_plan_cleanup) struct pp_bpf_plan *plan = NULL;
	struct pp_batch_options given;

	if (batch->jobs.count)
		return pp_fail(err, PP_USAGE, "a plan needs an empty batch");
	if (pp_take_sized(&given, options, err) || pp_bpf_plan_new("the plan", &plan, err))
		return -1;
	PP_EACH(name, &object->sections)
		if (add_section(batch, *name, &given, err))
			return pp_bpf_fail_in(*name, err);
	if (pp_batch_open(batch, err))
		return -1;
	while (batch->resolved < batch->jobs.count)
		if (plan_next(object, batch, plan, err))
			return -1;
	*out = PP_TAKE(plan);
	return 0;
}

bool pp_bpf_plan_value(const struct pp_bpf_plan *plan, const char *section, size_t index,
		       struct pp_planned_value *out)
{
	const struct pp_bpf_probe *probe = pp_bpf_plan_find(plan, section);

	return probe && index < probe->values.count &&
	       pp_give_sized_bytes(out, &probe->values.items[index], sizeof(*out));
}
