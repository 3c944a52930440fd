/* Progress through the many cheap steps of resolving, of which few are reported. */
#ifndef PP_IMAGE_STEPS_H
#define PP_IMAGE_STEPS_H

#include "image/image.h"

enum {
	PP_STEPS_PER_REPORT = 64,
	/* A glob would else end with all of a kernel's DWARF mapped. */
	PP_STEPS_PER_UNMAPPING = 1024,
};

/* It stays readable; see pp_unmap_pages. */
void pp_image_unmap_dwarf(struct pp_image *image);

/* Call it before each step. Fails with PP_CANCELLED. */
static inline int pp_image_step(struct pp_image *image, size_t index, size_t count,
				struct pp_error *err)
{
	size_t begun = index + 1;

	if (begun % PP_STEPS_PER_UNMAPPING == 0)
		pp_image_unmap_dwarf(image);
	if (count < PP_STEPS_PER_REPORT || (begun % PP_STEPS_PER_REPORT && begun < count))
		return 0;
	return pp_image_progress(image, "resolving", begun, count, err);
}

#endif
