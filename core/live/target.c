#include <dirent.h>
#include <unistd.h>

#include "base/text.h"
#include "kernel/btf.h"
#include "live/live.h"

#define BTF_DIRECTORY "/sys/kernel/btf"

/* A file may be absent or for root only. Only running out of memory is worth an error. */
static int optional(int status, const struct pp_error *err)
{
	return status && err->reason == PP_NO_MEMORY ? -1 : 0;
}

static int load_module_btf(struct pp_target *target, const char *module, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, BTF_DIRECTORY "/%s", module);
	if (pp_text_check(&path, err))
		return -1;
	return optional(pp_target_load_module_btf(target, module, path.chars, err), err);
}

/* No module has a dot in its name. Merely opening "NAME.inline" can make the kernel load code. */
static bool is_module_btf(const char *file)
{
	return !strchr(file, '.') && strcmp(file, "vmlinux") != 0;
}

static int load_btf(struct pp_target *target, const struct pp_image_info *info,
		    struct pp_error *err)
{
	if (pp_target_load_btf(target, BTF_DIRECTORY "/vmlinux", err))
		return optional(-1, err);
	if (info->module)
		return load_module_btf(target, info->module, err);

	/* kallsyms has the functions of every loaded module. */
	DIR *directory = info->symbols_only ? opendir(BTF_DIRECTORY) : NULL;
	int status = 0;

	if (!directory)
		return 0;
	for (struct dirent *entry; !status && (entry = readdir(directory));)
		if (is_module_btf(entry->d_name))
			status = load_module_btf(target, entry->d_name, err);
	closedir(directory);
	return status;
}

static int load_readme(struct pp_target *target, const char *tracefs, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s/README", tracefs);
	if (pp_text_check(&path, err))
		return -1;
	return optional(pp_target_load(target, PP_TARGET_README, path.chars, err), err);
}

/* Stands in for the table of ftrace sites that an image would have. */
static int load_traceable(struct pp_target *target, const char *tracefs, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s/available_filter_functions_addrs", tracefs);
	if (pp_text_check(&path, err))
		return -1;
	/* Older kernels list only the names. */
	if (access(path.chars, R_OK))
		*strrchr(path.chars, '_') = '\0';
	return optional(pp_target_load_traceable(target, path.chars, err), err);
}

static int fill(struct pp_target *target, struct pp_image *image, const char *tracefs,
		struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(image);
	struct pp_dwarf *dwarf;

	if (tracefs && load_readme(target, tracefs, err))
		return -1;
	if (!info->symbols_only) {
		pp_target_defer_kallsyms(target, "/proc/kallsyms");
		pp_target_defer_modules(target, "/proc/modules");
	}
	if (info->kind == PP_IMAGE_USER)
		return 0;
	if (optional(pp_target_load(target, PP_TARGET_BLACKLIST,
				    "/sys/kernel/debug/kprobes/blacklist", err),
		     err))
		return -1;
	if (info->symbols_only && tracefs && load_traceable(target, tracefs, err))
		return -1;
	if (pp_image_dwarf(image, &dwarf, err) &&
	    (err->reason == PP_CANCELLED || load_btf(target, info, err)))
		return -1;
	pp_target_read_image(target, image);
	return 0;
}

int pp_live_target(struct pp_image *image, const char *tracefs, struct pp_target **out,
		   struct pp_error *err)
{
	const struct pp_arch *arch = pp_live_arch();
	struct pp_target *target;

	if (pp_target_new(arch ? arch : pp_image_arch(image), &target, err))
		return -1;
	if (fill(target, image, tracefs, err)) {
		pp_target_free(target);
		return -1;
	}
	*out = target;
	return 0;
}
