/* `probeproof trace`: from specs to a plan, which is then shown, saved or run. */
#include "cli/trace/trace.h"

#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/print.h"

static void free_plan(struct pp_trace_plan **plan)
{
	pp_trace_plan_free(*plan);
}

static json_t *values_json(const struct pp_resolution *resolution, size_t site)
{
	PP_SIZED(pp_traced_value, value);
	json_t *values = json_array();

	for (size_t i = 0; pp_resolution_traced(resolution, site, i, &value); i++)
		pp_json_append(&values,
			       json_pack("{s:o, s:o, s:s?}", "name", pp_json_text(value.name),
					 "type", pp_json_text(value.type), "missing",
					 value.missing ? pp_reason_name(value.missing) : NULL));
	return values;
}

static json_t *spec_json(const struct pp_resolution *resolution)
{
	struct pp_resolution_info info = pp_probe_describe(resolution);
	json_t *sites = json_array();
	struct pp_site_info site;

	for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++) {
		json_t *object =
			pp_probe_site_json(resolution, i, "values", values_json(resolution, i));

		if (json_object_set_new(object, "place", pp_probe_place_json(info.path, &site)))
			json_decref(PP_TAKE(object));
		pp_json_append(&sites, object);
	}
	return pp_probe_add_report(json_pack("{s:o, s:b, s:o}", "spec", pp_json_text(info.spec),
					     "return", info.is_return, "sites", sites),
				   resolution);
}

static int print_json(const struct pp_probe_work *work, struct pp_error *err)
{
	const struct pp_arch *kernel =
		pp_probe_describe(pp_batch_resolution(work->batch, 0)).kernel;
	json_t *specs = json_array();

	PP_EACH_RESOLUTION(resolution, work)
		pp_json_append(&specs, spec_json(resolution));
	return pp_cli_json(stdout,
			   json_pack("{s:i, s:s, s:o}", "schema", PP_JSON_SCHEMA, "arch",
				     pp_arch_name(kernel), "specs", specs),
			   err);
}

static void print_site(const struct pp_resolution *resolution, size_t index, uint64_t address)
{
	PP_AUTO_TEXT struct pp_text place = { 0 };
	PP_SIZED(pp_site_source, source);
	PP_SIZED(pp_traced_value, value);

	pp_resolution_source(resolution, index, &source);
	if (source.symbol) {
		PP_AUTO_FREE char *demangled = pp_demangle(source.symbol, false);

		pp_text_add(&place, "%s+%" PRIu64, demangled ?: source.symbol,
			    source.symbol_offset);
	} else {
		pp_text_add(&place, "0x%" PRIx64, address);
	}
	if (source.file)
		pp_text_add(&place, "  %s:%d", source.file, source.line);
	pp_cli_line(stdout, "  %s", pp_text_chars(&place));
	for (size_t i = 0; pp_resolution_traced(resolution, index, i, &value); i++)
		pp_cli_line(stdout, value.missing ? "    %s: <%s>" : "    %s: %s", value.name,
			    value.missing ? pp_reason_name(value.missing) : value.type);
}

static void print_text(const struct pp_probe_work *work)
{
	struct pp_site_info site;

	PP_EACH_RESOLUTION(resolution, work) {
		pp_cli_line(stdout, "%s", pp_probe_describe(resolution).spec);
		for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++)
			print_site(resolution, i, site.address);
	}
}

static int add_specs(const struct pp_trace_command *command, struct pp_batch *batch,
		     struct pp_error *err)
{
	struct pp_batch_options each = pp_probe_batch_options(&command->probe);

	each.purpose = PP_FOR_TRACE;
	each.depth = (unsigned)command->depth;
	each.no_earlier = command->no_earlier;
	each.max_bytes = (unsigned)command->max_bytes;
	PP_EACH(operand, &command->probe.operands) {
		each.program = operand->exec;
		each.module = operand->module;
		if (pp_batch_add(batch, operand->text, &each, err))
			return -1;
	}
	return 0;
}

/* The debug information is released before the trace starts. */
static int resolve(const struct pp_trace_command *command, struct pp_trace_plan **out,
		   struct pp_error *err)
{
	const struct pp_probe_options *options = &command->probe;
	bool runs = !options->dry_run && !command->saved_plan_path;
	PP_AUTO_WORK struct pp_probe_work work = { 0 };
	struct pp_cli_inputs inputs = options->inputs;

	inputs.session.pids = command->pids.items;
	inputs.session.pid_count = command->pids.count;
	if (pp_cli_open_session(&inputs,
				runs		       ? PP_KERNEL_TRACED
				: options->target_path ? PP_KERNEL_OTHER
						       : PP_KERNEL_AUTO,
				options->quiet, &work.session, err) ||
	    pp_batch_new(work.session, &work.batch, err) || add_specs(command, work.batch, err) ||
	    pp_trace_plan_new(work.batch, out, err))
		return -1;
	if (options->dry_run && options->json)
		return print_json(&work, err);
	PP_EACH_RESOLUTION(resolution, &work)
		pp_probe_explain(options, resolution);
	if (options->dry_run)
		print_text(&work);
	return 0;
}

static int save(const struct pp_trace_plan *plan, const char *path, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;
	size_t length;

	if (pp_trace_plan_json(plan, &text, err))
		return -1;
	length = strlen(text);
	text[length] = '\n';
	return pp_cli_save(path, text, length + 1, err);
}

static int run(const struct pp_trace_command *command, struct pp_error *err)
{
	PP_CLEANUP(free_plan) struct pp_trace_plan *plan = NULL;

	if (command->wants_help) {
		pp_trace_print_help();
		return 0;
	}
	if (command->plan_path ? pp_trace_plan_open(command->plan_path, &plan, err)
			       : resolve(command, &plan, err))
		return -1;
	if (command->saved_plan_path)
		return save(plan, command->saved_plan_path, err);
	return command->probe.dry_run ? 0 : pp_cli_run_trace(command, plan, err);
}

int pp_cli_trace(int argc, char **argv)
{
	PP_CLEANUP(pp_trace_command_fini) struct pp_trace_command command = { 0 };
	struct pp_error err;

	if (pp_trace_command_parse(argc, argv, &command, &err) || run(&command, &err))
		return pp_cli_fail(&err, pp_cli_wants_json(argc, argv));
	return 0;
}
