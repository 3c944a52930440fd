/* From specs to what `bpf header` and `bpf plan` print. */
#include "cli/bpf/bpf.h"
#include "cli/print.h"
#include "render/bpf/header.h"
#include "render/bpf/section.h"

/* For the plan, in the order of the object's sections. */
PP_VEC(sections, struct pp_bpf_section);

static int resolve_job(struct pp_probe_job *job, struct pp_resolutions *out, struct pp_error *err)
{
	job->request.output = &pp_bpf_output;
	return pp_probe_job_resolve(job, out, err);
}

/* Tells what was left out, and what the program will see there. */
static void explain(const struct pp_bpf_options *options, const struct pp_resolution *resolution)
{
	const struct pp_probe *model;
	struct pp_error unused;
	size_t lacking = 0;

	pp_probe_explain(&options->probe, resolution);
	if (pp_bpf_model_probe(resolution, false, &model, &unused))
		return;
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			lacking += !pp_bpf_has_values_of(probe, model);
	if (lacking)
		pp_cli_warn(PP_OK,
			    "at %zu of the sites of '%s', err is -ENODATA and no value is set",
			    lacking, resolution->spec);
}

static json_t *value_json(const struct pp_resolution *resolution, const struct pp_probe *model,
			  const struct pp_value *value)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	const char *kind = value->format.kind == PP_CAST_SIGNED ? "signed" : "unsigned";

	return json_pack("{s:s, s:s, s:s, s:i, s:i, s:b}", "name", value->name, "member",
			 pp_bpf_member_name(model, value->name, &arena), "kind",
			 pp_bpf_is_string(value) ? "string" : kind, "size", value->format.size,
			 "elements", value->format.elements, "user",
			 pp_bpf_points_to_user(resolution->kind, value));
}

static json_t *place_json(const struct pp_resolution *resolution, const struct pp_probe *probe)
{
	PP_AUTO_TEXT struct pp_text place = { 0 };
	const struct pp_anchor *anchor = &probe->anchor;

	if (resolution->kind == PP_UPROBE)
		pp_text_add(&place, "%s:%#" PRIx64, resolution->path, probe->file_offset);
	else
		pp_text_add(&place, "%s%s%s+%" PRId64, anchor->module ? anchor->module : "",
			    anchor->module ? ":" : "", anchor->symbol, anchor->offset);
	return place.failed ? NULL : pp_cli_json_text(place.chars);
}

static json_t *header_json(const struct pp_resolution *resolution, const char *header,
			   const struct pp_probe *model)
{
	json_t *values = json_array(), *sites = json_array();

	PP_EACH(value, &model->values)
		pp_cli_json_append(&values, value_json(resolution, model, value));
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			pp_cli_json_append(&sites,
					   pp_probe_site_json(&probe->site, "place",
							      place_json(resolution, probe)));
	return json_pack("{s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "schema", PP_JSON_SCHEMA,
			 "arch", resolution->target->arch->name, "spec",
			 pp_cli_json_text(resolution->spec), "values", values, "sites", sites,
			 "omitted", pp_probe_omissions_json(resolution), "cautions",
			 pp_probe_cautions_json(resolution), "notes",
			 pp_probe_notes_json(resolution), "header", pp_cli_json_text(header));
}

static int print_header(const struct pp_bpf_options *options, const struct pp_spec *spec,
			const struct pp_resolution *resolution, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text header = { 0 };
	const struct pp_probe *model;

	if (pp_bpf_model_probe(resolution, false, &model, err))
		return -1;
	pp_text_add(&header,
		    "/* Made by 'probeproof bpf header' for one build of a file for %s. */\n",
		    resolution->target->arch->name);
	pp_bpf_render_support(&header);
	if (pp_bpf_render_header(resolution,
				 spec->event ? spec->event : resolution->events.items[0].name,
				 &header, err))
		return -1;
	if (options->probe.json)
		return pp_cli_json_write(stdout, header_json(resolution, header.chars, model), err);
	explain(options, resolution);
	fputs(header.chars, stdout);
	return 0;
}

int pp_cli_bpf_header(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(pp_probe_jobs_fini) struct pp_probe_jobs jobs = { 0 };
	PP_CLEANUP(pp_resolutions_fini) struct pp_resolutions resolutions = { 0 };
	PP_AUTO_TEXT struct pp_text spec = { 0 };
	struct pp_probe_operand operand = { .exec = options->probe.inputs.exec,
					    .module = options->probe.inputs.module };

	PP_EACH(word, &options->words)
		pp_text_add(&spec, "%s%s", spec.length ? " " : "", *word);
	operand.text = pp_text_chars(&spec);
	if (pp_text_check(&spec, err) || pp_vec_push(&options->probe.operands, operand, err) ||
	    pp_probe_jobs_open(&options->probe, &jobs, err) ||
	    resolve_job(jobs.items, &resolutions, err))
		return -1;
	return print_header(options, jobs.items[0].spec, resolutions.items[0], err);
}

static const char *chosen_program(const char *named, const char *given)
{
	return named && given && !strcmp(basename(named), basename(given)) ? given : named;
}

static const char *chosen_module(struct pp_arena *arena, const char *named, const char *given)
{
	if (!named || !given)
		return named;

	const char *wanted = pp_cli_module_name(named, arena);
	const char *file = pp_cli_module_name(basename(given), arena);

	if (wanted && file && strlen(wanted) == strcspn(file, ".") && pp_starts_with(file, wanted))
		return given;
	return chosen_program(named, given);
}

static int add_operand(struct pp_probe_options *options, const char *name,
		       struct sections *sections, struct pp_error *err)
{
	struct pp_probe_operand operand;
	struct pp_bpf_section section;
	struct pp_spec *spec;
	bool has_event;

	if (pp_bpf_section_parse(name, &options->arena, &section, err) ||
	    pp_spec_parse(section.spec, &spec, err))
		return -1;
	has_event = spec->event;
	pp_spec_free(spec);
	if (!has_event)
		return pp_fail(err, PP_BAD_SPEC, "the spec must start with EVENT=");
	operand = (struct pp_probe_operand){
		.text = section.spec,
		.exec = chosen_program(section.exec, options->inputs.exec),
		.module = chosen_module(&options->arena, section.module, options->inputs.module),
	};
	if (pp_vec_push(sections, section, err))
		return -1;
	return pp_vec_push(&options->operands, operand, err);
}

static int plan_section(const struct pp_bpf_options *options, const struct pp_bpf_object *object,
			const char *section, struct pp_probe_job *job, struct pp_bpf_plan *plan,
			struct pp_error *err)
{
	PP_CLEANUP(pp_resolutions_fini) struct pp_resolutions resolutions = { 0 };
	const struct pp_arch *kernel = job->opened.target->arch;

	if (kernel->big_endian != object->big_endian)
		return pp_fail(err, PP_USAGE,
			       "%s has the wrong byte order; compile it with --arch %s",
			       object->name, kernel->name);
	if (job->inputs.exec != options->probe.inputs.exec)
		job->request.target_path = job->opened.target_path;
	if (resolve_job(job, &resolutions, err) ||
	    pp_bpf_plan_add(plan, section, resolutions.items[0], err))
		return -1;
	explain(options, resolutions.items[0]);
	return 0;
}

int pp_cli_bpf_resolve(struct pp_bpf_options *options, const struct pp_bpf_object *object,
		       struct pp_bpf_plan *plan, struct pp_error *err)
{
	PP_CLEANUP(pp_probe_jobs_fini) struct pp_probe_jobs jobs = { 0 };
	PP_AUTO_VEC struct sections sections = { 0 };

	PP_EACH(name, &object->sections)
		if (add_operand(&options->probe, *name, &sections, err))
			return pp_bpf_fail_in(*name, err);
	if (pp_probe_jobs_open(&options->probe, &jobs, err))
		return -1;
	for (size_t i = 0; i < sections.count; i++) {
		const char *name = object->sections.items[i];

		jobs.items[i].request.no_inlines |= sections.items[i].no_inlines;
		if (plan_section(options, object, name, &jobs.items[i], plan, err))
			return pp_bpf_fail_in(name, err);
	}
	return 0;
}

int pp_cli_bpf_plan(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_object_fini) struct pp_bpf_object object = { 0 };
	PP_CLEANUP(pp_bpf_plan_fini) struct pp_bpf_plan plan = { 0 };

	if (pp_cli_bpf_object(options, false, &object, err) ||
	    pp_cli_bpf_resolve(options, &object, &plan, err))
		return -1;
	return pp_cli_bpf_write_plan(&plan, err);
}
