#include "live/live.h"

int pp_live_check_identity(const char *path, const char *module, const char *identity,
			   struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text found = { 0 };
	struct pp_live_notes notes;
	struct pp_image *image;

	if (!*identity)
		return 0;
	if (path) {
		if (pp_image_open(path, PP_IMAGE_USER, NULL, &image, err))
			return -1;
		pp_spell_identity(image, &found);
		pp_image_close(image);
	} else {
		struct pp_bytes build_id = pp_live_build_id(module, &notes);

		if (!build_id.size)
			return 0;
		pp_text_add_hex(&found, build_id.data, build_id.size);
	}
	if (!strcmp(identity, pp_text_chars(&found)))
		return 0;
	return pp_fail(err, PP_USAGE, "the plan is for another build of %s", path ?: module ?: "the kernel");
}
