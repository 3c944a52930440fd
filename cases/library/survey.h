/* One whole use of the interface for sessions, types, listings and BPF. It gives the header. */
#ifndef PP_TEST_SURVEY_H
#define PP_TEST_SURVEY_H

#include <stdlib.h>

#include "probeproof.h"

static inline bool survey_site(const struct pp_resolution *resolution, struct pp_error *err)
{
	struct pp_variable_options with_ranges = { .struct_size = sizeof(with_ranges),
						   .ranges = true };
	struct pp_value_type typed = { .struct_size = sizeof(typed) };
	struct pp_variable_list *variables = NULL;
	struct pp_bpf_code *code = NULL;
	const struct pp_type *pointee;
	const struct pp_expr *expr;
	size_t count;
	bool failed = pp_resolution_type(resolution, 0, 0, &typed, err) ||
		      pp_type_target(typed.type, &pointee, err) ||
		      pp_type_count_members(pointee, &count, err) ||
		      pp_resolution_expr(resolution, 0, 0, &expr, err) ||
		      pp_resolution_code(resolution, 0, PP_BPF_RECORD, &code, err) ||
		      pp_list_variables(resolution, 0, &with_ranges, &variables, err);

	pp_variable_list_free(variables);
	pp_bpf_code_free(code);
	return failed;
}

/* The spec's first value must be a pointer. */
static inline int survey(const char *path, const char *text, char **out, struct pp_error *err)
{
	struct pp_batch_options options = { .struct_size = sizeof(options),
					    .program = path,
					    .purpose = PP_FOR_BPF };
	struct pp_function_list *functions = NULL;
	struct pp_session *session = NULL;
	struct pp_line_list *lines = NULL;
	struct pp_batch *batch = NULL;
	struct pp_image *image;
	bool failed = pp_session_new(NULL, &session, err) || pp_batch_new(session, &batch, err) ||
		      pp_batch_add(batch, text, &options, err) ||
		      pp_batch_add(batch, "main", &options, err) || pp_batch_resolve(batch, err) ||
		      survey_site(pp_batch_resolution(batch, 0), err) ||
		      pp_session_image(session, path, NULL, &image, err) ||
		      pp_list_functions(image, NULL, &functions, err) ||
		      pp_list_lines(image, "main", &lines, err) ||
		      pp_resolution_header(pp_batch_resolution(batch, 0), out, err);

	pp_line_list_free(lines);
	pp_function_list_free(functions);
	pp_batch_free(batch);
	pp_session_free(session);
	return failed ? -1 : 0;
}

#endif
