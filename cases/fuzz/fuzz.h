/* What the libFuzzer targets share. */
#ifndef PP_FUZZ_H
#define PP_FUZZ_H

#include <assert.h>
#include <stdio.h>
#include <unistd.h>

#include "probeproof.h"
#include "render/tracefs/definition.h"
#include "resolve/resolve.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy that ends in a NUL, to be freed. */
static inline char *text_of(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);

	assert(text);
	return text;
}

/* The path of a file that holds the bytes until the next call. */
static inline const char *file_of(const uint8_t *data, size_t size)
{
	static char name[] = "input.XXXXXX";
	static int fd = -1;

	if (fd < 0)
		fd = mkstemp(name);
	if (pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size))
		abort();
	return name;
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

/* Takes a spec through the resolver to one output. */
static inline void resolve(struct pp_image *image, const struct pp_target *target, const char *text,
			   enum pp_purpose purpose)
{
	struct pp_resolve_options options = { .purpose = purpose, .target_path = "/subject" };
	struct pp_resolution *resolution;
	struct pp_error err = { 0 };
	struct pp_spec *spec = NULL;

	if (pp_spec_parse(text, &spec, &err) ||
	    pp_resolve(image, target, spec, &options, &resolution, &err)) {
		assert(err.reason != PP_OK && err.reason != PP_NO_MEMORY && *err.message);
		pp_spec_free(spec);
		return;
	}
	pp_spec_free(spec);
	if (purpose == PP_FOR_BPF) {
		render_for_bpf(resolution);
	} else {
		render_for_tracefs(resolution);
		list_variables(resolution);
	}
	pp_resolution_free(resolution);
}

#endif
