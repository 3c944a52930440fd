/* What the libFuzzer targets share. */
#ifndef PP_FUZZ_H
#define PP_FUZZ_H

#include <assert.h>
#include <stdio.h>
#include <unistd.h>

#include "probeproof.h"
#include "render/tracefs/definition.h"
#include "resolve/resolve.h"
#include "trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy that ends in a NUL, to be freed. */
static inline char *text_of(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	assert(text);
	return text;
}

struct scratch_file {
	char name[sizeof("input.XXXXXX")];
	int fd;
};

static inline const char *refill(struct scratch_file *file, const void *data, size_t size)
{
	if (!*file->name)
		file->fd = mkstemp(strcpy(file->name, "input.XXXXXX"));
	if (pwrite(file->fd, data, size, 0) != (ssize_t)size || ftruncate(file->fd, (off_t)size))
		abort();
	return file->name;
}

/* The path of a file that holds the bytes until the next call. */
static inline const char *file_of(const uint8_t *data, size_t size)
{
	static struct scratch_file file;

	return refill(&file, data, size);
}

/* One of the sound files that run.py puts in the working directory. */
static inline struct pp_image *open_sound(const char *path, enum pp_image_kind kind)
{
	struct pp_image *image;
	struct pp_error err;

	if (pp_image_open(path, kind, NULL, &image, &err)) {
		fprintf(stderr, "%s\n", err.message);
		abort();
	}
	return image;
}

static inline struct pp_target *new_target(const struct pp_arch *arch)
{
	struct pp_target *target;
	struct pp_error err;

	if (pp_target_new(arch, &target, &err))
		abort();
	return target;
}

static inline void render_for_tracefs(const struct pp_resolution *resolution)
{
	struct pp_error err;
	char *line;

	for (size_t i = 0; !pp_resolution_definition(resolution, i, &line, &err); i++) {
		assert(!strpbrk(line, "\n\r#\033"));
		free(line);
	}
}

static inline void render_for_bpf(const struct pp_resolution *resolution)
{
	PP_AUTO_FREE char *header = NULL;
	struct pp_error err;

	for (enum pp_bpf_form form = PP_BPF_ARGUMENTS; form <= PP_BPF_RECORD; form++) {
		struct pp_bpf_code *code;

		for (size_t site = 0; !pp_resolution_code(resolution, site, form, &code, &err);
		     site++)
			pp_bpf_code_free(code);
	}
	pp_resolution_header(resolution, &header, &err);
}

static inline void list_variables(const struct pp_resolution *resolution)
{
	struct pp_variable_options all = { .struct_size = sizeof(all),
					   .globals = true,
					   .ranges = true };
	struct pp_value_type typed = { .struct_size = sizeof(typed) };
	struct pp_variable_list *list;
	struct pp_error err;
	size_t count;

	if (!pp_list_variables(resolution, 0, &all, &list, &err))
		pp_variable_list_free(list);
	for (size_t i = 0; !pp_resolution_type(resolution, 0, i, &typed, &err); i++) {
		pp_type_target(typed.type, &typed.type, &err);
		pp_type_count_members(typed.type, &count, &err);
	}
}

/* What is saved must be read again as the same plan. */
static inline void check_saving(const struct pp_trace_plan *plan)
{
	static struct scratch_file file;
	PP_CLEANUP(pp_trace_plan_cleanup) struct pp_trace_plan *again = NULL;
	PP_AUTO_FREE char *first = NULL, *second = NULL;
	struct pp_error err;

	if (pp_trace_plan_json(plan, &first, &err) ||
	    pp_trace_plan_open(refill(&file, first, strlen(first)), &again, &err) ||
	    pp_trace_plan_json(again, &second, &err)) {
		fprintf(stderr, "%s\n", err.message);
		abort();
	}
	assert(!strcmp(first, second));
}

static inline int resolve_for_trace(struct pp_image *image, const struct pp_target *target,
				    const struct pp_spec *spec, struct pp_resolution **out,
				    struct pp_error *err)
{
	const struct pp_request request = {
		.output = &pp_trace_output, .target_path = "/subject", .depth = 4, .max_bytes = 256
	};
	PP_CLEANUP(pp_trace_plan_cleanup) struct pp_trace_plan *plan = NULL;

	if (pp_resolve_request(image, target, spec, &request, out, err))
		return -1;
	if (!pp_trace_plan_create(&plan, err) && !pp_trace_plan_add(plan, spec, *out, err)) {
		check_saving(plan);
		exercise_plan(plan, NULL, (unsigned)strlen(spec->text));
	}
	return 0;
}

static inline enum pp_purpose any_purpose(size_t choice)
{
	return (enum pp_purpose)(choice % (PP_FOR_TRACE + 1));
}

/* Takes a spec through the resolver to one output. */
static inline void resolve(struct pp_image *image, const struct pp_target *target, const char *text,
			   enum pp_purpose purpose)
{
	struct pp_resolve_options options = { .purpose = purpose, .target_path = "/subject" };
	struct pp_resolution *resolution;
	struct pp_error err = { 0 };
	struct pp_spec *spec = NULL;

	if (pp_spec_parse(text, &spec, &err) ||
	    (purpose == PP_FOR_TRACE
		     ? resolve_for_trace(image, target, spec, &resolution, &err)
		     : pp_resolve(image, target, spec, &options, &resolution, &err))) {
		assert(err.reason != PP_OK && err.reason != PP_NO_MEMORY && *err.message);
		pp_spec_free(spec);
		return;
	}
	pp_spec_free(spec);
	if (purpose == PP_FOR_BPF) {
		render_for_bpf(resolution);
	} else if (purpose == PP_FOR_TRACEFS) {
		render_for_tracefs(resolution);
		list_variables(resolution);
	}
	pp_resolution_free(resolution);
}

#endif
