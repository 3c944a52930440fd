/* -F: the functions. */
#include "cli/print.h"
#include "cli/probe/probe.h"

static int print_json(const struct pp_function_list *list, struct pp_error *err)
{
	json_t *names = json_array();
	const char *name;

	for (size_t i = 0; (name = pp_function_list_at(list, i)); i++)
		pp_json_append(&names, pp_json_text(name));
	return pp_cli_json(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "functions", names), err);
}

static void print_text(const struct pp_function_list *list, const struct pp_image *image,
		       bool quiet)
{
	PP_SIZED(pp_image_summary, summary);
	const char *name;

	pp_image_describe(image, &summary);
	if (!pp_function_list_at(list, 0) && !quiet)
		pp_cli_warn(PP_OK, "no function in the symbol tables of %s matches", summary.path);
	for (size_t i = 0; (name = pp_function_list_at(list, i)); i++) {
		pp_cli_write(stdout, name);
		putchar('\n');
	}
}

int pp_probe_show_functions(const struct pp_probe_options *options,
			    const struct pp_probe_work *work, struct pp_error *err)
{
	PP_SIZED(pp_function_options, wanted, .filter = options->filter ?: "!_*",
		 .module = options->inputs.module, .signatures = options->verbose);
	struct pp_function_list *list;
	struct pp_image *image;
	int status = 0;

	if (pp_session_image(work->session, options->inputs.exec, options->inputs.module, &image,
			     err))
		return -1;
	wanted.demangle = pp_probe_demangles(options, image);
	if (pp_list_functions(image, &wanted, &list, err))
		return -1;
	if (options->json)
		status = print_json(list, err);
	else
		print_text(list, image, options->quiet);
	pp_function_list_free(list);
	return status;
}
