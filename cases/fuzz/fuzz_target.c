/* A file as a target's README, kallsyms, blacklist and BTF, and as a kernel known by kallsyms. */
#include "fuzz.h"

static void resolve_all(struct pp_image *image, const struct pp_target *target)
{
	resolve(image, target, "typed $params", PP_FOR_BPF);
	resolve(image, target, "typed box->hidden box->sizes[2] box->old.narrow", PP_FOR_TRACEFS);
	resolve(image, target, "l* n=\\5 @_text+8", PP_FOR_TRACEFS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct pp_image *kernel;
	const char *path = file_of(data, size);
	struct pp_image *symbols;
	struct pp_target *target;
	struct pp_error err;
	bool loaded = false;

	if (!kernel)
		kernel = open_sound("vmlinux", PP_IMAGE_KERNEL);
	target = new_target(pp_image_arch(kernel));
	for (enum pp_target_file what = PP_TARGET_README; what <= PP_TARGET_BTF; what++)
		loaded |= !pp_target_load(target, what, path, &err);
	if (loaded)
		resolve_all(kernel, target);
	if (!pp_image_open_kallsyms(path, pp_image_arch(kernel), &symbols, &err)) {
		resolve_all(symbols, target);
		pp_image_close(symbols);
	}
	pp_target_free(target);
	return 0;
}
