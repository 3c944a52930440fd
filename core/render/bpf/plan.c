#include "render/bpf/plan.h"

int pp_bpf_plan_new(const char *name, struct pp_bpf_plan **out, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_bpf_plan *plan = calloc(1, sizeof(*plan));

	if (!plan)
		return pp_fail_no_memory(err);
	*plan = (struct pp_bpf_plan){ .name = name, .types.graph.arena = &plan->arena };
	if (pp_arena_keep(&plan->arena, &plan->name, err))
		return -1;
	*out = PP_TAKE(plan);
	return 0;
}

static int keep_anchor(struct pp_bpf_plan *plan, struct pp_anchor *anchor, struct pp_error *err)
{
	if (pp_arena_keep(&plan->arena, &anchor->module, err))
		return -1;
	return pp_arena_keep(&plan->arena, &anchor->symbol, err);
}

int pp_bpf_argument_model(const struct pp_resolution *resolution, const struct pp_probe **out,
			  struct pp_error *err)
{
	const struct pp_probe *model;

	if (pp_bpf_model_probe(resolution, true, &model, err))
		return -1;
	if (model->values.count > PP_BPF_MAX_VALUES)
		return pp_fail_hint(err, PP_LIMIT, PP_HINT_USE_BPF_HEADER,
				    "'%s' has %zu values, but a program has arguments for %d",
				    resolution->spec, model->values.count, PP_BPF_MAX_VALUES);
	*out = model;
	return 0;
}

int pp_bpf_site_prologue(const struct pp_resolution *resolution, const struct pp_probe *probe,
			 const struct pp_probe *model, struct pp_bpf_code_block *out,
			 struct pp_error *err)
{
	struct pp_bpf_place place = pp_bpf_place_of(resolution, probe);
	bool complete = pp_bpf_has_values_of(probe, model);
	const struct pp_expr *values[PP_BPF_MAX_VALUES];

	/* The resolution may have been made for tracefs. */
	if (resolution->hook != PP_HOOK_TRAP)
		return pp_fail(err, PP_UNSUPPORTED, "'%s' is no kprobe, which a prologue needs",
			       resolution->spec);
	for (size_t i = 0; complete && i < model->values.count; i++) {
		const struct pp_value *value =
			pp_bpf_value_named(probe, model->values.items[i].name);

		if (pp_bpf_output.check_value(resolution, probe, value, err))
			return -1;
		values[i] = value->expr;
	}
	return pp_bpf_render_prologue(&place, complete ? values : NULL, model->values.count, out,
				      err);
}

static int place_site(struct pp_bpf_plan *plan, const struct pp_resolution *resolution,
		      const struct pp_probe *probe, struct pp_bpf_site *out, struct pp_error *err)
{
	*out = (struct pp_bpf_site){ .address = probe->site.address,
				     .anchor = probe->anchor,
				     .file_offset = probe->file_offset,
				     .semaphore_offset = probe->semaphore_offset,
				     .is_return = pp_is_kernel_return(resolution, probe) };
	return keep_anchor(plan, &out->anchor, err);
}

static int add_entry(struct pp_bpf_plan *plan, struct pp_bpf_site *site,
		     const struct pp_resolution *resolution, const struct pp_probe *probe,
		     struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_bpf_place place = pp_bpf_place_of(resolution, probe);
	struct pp_bpf_saved saved;

	if (pp_bpf_find_saved(&place, &arena, &saved, err))
		return -1;
	if (!saved.count)
		return 0;
	site->saved_registers = (uint32_t)saved.count;
	site->entry = pp_arena_alloc(&plan->arena, sizeof(*site->entry));
	if (!site->entry)
		return pp_fail_no_memory(err);
	return place_site(plan, resolution, probe->call->entry, site->entry, err)
		       ?: pp_bpf_render_saver(&saved, &site->entry->prologue, err);
}

static int add_site(struct pp_bpf_plan *plan, struct pp_bpf_sites *sites,
		    const struct pp_resolution *resolution, const struct pp_probe *probe,
		    const struct pp_probe *model, struct pp_error *err)
{
	struct pp_bpf_site added, *site;

	if (place_site(plan, resolution, probe, &added, err) || pp_vec_push(sites, added, err))
		return -1;
	site = &sites->items[sites->count - 1];
	if (pp_bpf_site_prologue(resolution, probe, model, &site->prologue, err))
		return -1;
	PP_EACH(relocation, &site->prologue.relocations)
		if (keep_anchor(plan, &relocation->anchor, err))
			return -1;
	return pp_bpf_has_values_of(probe, model) ? add_entry(plan, site, resolution, probe, err)
						  : 0;
}

int pp_bpf_plan_add(struct pp_bpf_plan *plan, const char *section,
		    const struct pp_resolution *resolution, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text build_id = { 0 };
	struct pp_bpf_probe added = { .section = section,
				      .kernel = resolution->target->arch,
				      .path = resolution->kind == PP_UPROBE ? resolution->path
									    : NULL };
	const struct pp_probe *model;
	struct pp_bpf_sites *sites;

	if (pp_bpf_argument_model(resolution, &model, err))
		return -1;
	pp_spell_identity(resolution->image, &build_id);
	added.build_id = pp_text_chars(&build_id);
	if (pp_text_check(&build_id, err) || pp_arena_keep(&plan->arena, &added.section, err) ||
	    pp_arena_keep(&plan->arena, &added.path, err) ||
	    pp_arena_keep(&plan->arena, &added.build_id, err) ||
	    pp_vec_push(&plan->probes, added, err))
		return -1;
	sites = &plan->probes.items[plan->probes.count - 1].sites;
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			if (add_site(plan, sites, resolution, probe, model, err))
				return -1;
	return 0;
}

const struct pp_bpf_probe *pp_bpf_plan_find(const struct pp_bpf_plan *plan, const char *section)
{
	PP_EACH(probe, &plan->probes)
		if (!strcmp(probe->section, section))
			return probe;
	return NULL;
}

void pp_bpf_plan_free(struct pp_bpf_plan *plan)
{
	if (!plan)
		return;
	PP_EACH(probe, &plan->probes) {
		PP_EACH(site, &probe->sites) {
			pp_bpf_code_block_fini(&site->prologue);
			if (site->entry)
				pp_bpf_code_block_fini(&site->entry->prologue);
		}
		pp_vec_fini(&probe->sites);
		pp_vec_fini(&probe->values);
	}
	pp_vec_fini(&plan->probes);
	pp_vec_fini(&plan->types.all);
	pp_arena_fini(&plan->arena);
	free(plan);
}
