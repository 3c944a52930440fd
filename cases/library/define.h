/* One whole use of the public interface. */
#ifndef PP_TEST_DEFINE_H
#define PP_TEST_DEFINE_H

#include <stdlib.h>

#include "probeproof.h"

static inline int define_first_site(const char *path, const char *text, char **out,
				    struct pp_error *err)
{
	struct pp_resolution *resolution = NULL;
	struct pp_target *target = NULL;
	struct pp_image *image = NULL;
	struct pp_spec *spec = NULL;
	void *prologue = NULL;
	size_t count;
	bool failed = pp_spec_parse(text, &spec, err) ||
		      pp_image_open(path, PP_IMAGE_USER, NULL, &image, err) ||
		      pp_target_new(pp_image_arch(image), &target, err) ||
		      pp_resolve(image, target, spec, NULL, &resolution, err) ||
		      pp_resolution_prologue(resolution, 0, &prologue, &count, err) ||
		      pp_resolution_definition(resolution, 0, out, err);

	free(prologue);
	pp_resolution_free(resolution);
	pp_target_free(target);
	pp_image_close(image);
	pp_spec_free(spec);
	return failed ? -1 : 0;
}

#endif
