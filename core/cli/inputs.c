#include "cli/inputs.h"

#include <stdio.h>

#include "cli/live.h"
#include "cli/rooted_path.h"
#include "image/debug/symfs.h"
#include "live/live.h"

bool pp_cli_inputs_take(struct pp_cli_inputs *inputs, int option, const char *value)
{
	const struct {
		int option;
		const char **field;
	} fields[] = {
		{ 'x', &inputs->exec },
		{ 'm', &inputs->module },
		{ 'k', &inputs->vmlinux },
		{ PP_OPTION_KALLSYMS, &inputs->kallsyms },
		{ PP_OPTION_ARCH, &inputs->arch },
		{ PP_OPTION_SYMFS, &inputs->symfs },
		{ PP_OPTION_README, &inputs->readme },
		{ PP_OPTION_BTF, &inputs->btf },
		{ PP_OPTION_BLACKLIST, &inputs->blacklist },
	};

	if (option == 'x' || option == 'm')
		inputs->exec = inputs->module = NULL;
	for (size_t i = 0; i < PP_COUNT(fields); i++) {
		if (fields[i].option == option) {
			*fields[i].field = value;
			return true;
		}
	}
	return false;
}

bool pp_cli_is_module_file(const char *module)
{
	return strpbrk(module, "/.");
}

const char *pp_cli_module_name(const char *typed, struct pp_arena *arena)
{
	char *name = pp_arena_printf(arena, "%s", typed);

	for (char *dash = name; dash && (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

/* Whether the -x file is the target's own path, and so lies under --symfs. */
static bool find_in_symfs(const struct pp_cli_inputs *inputs, char path[PATH_MAX])
{
	struct pp_symfs symfs;
	struct pp_error ignored;

	return inputs->symfs && !inputs->namespace_pid && inputs->exec[0] == '/' &&
	       !pp_symfs_parse(inputs->symfs, &symfs, &ignored) &&
	       pp_cli_rooted_path(symfs.root, symfs.is_flat ? basename(inputs->exec) : inputs->exec,
				  path);
}

static int open_program(const struct pp_cli_inputs *inputs, struct pp_image **out,
			struct pp_error *err)
{
	char root[sizeof("/proc/18446744073709551615/root")], path[PATH_MAX];

	if (!inputs->namespace_pid)
		return pp_image_open(find_in_symfs(inputs, path) ? path : inputs->exec,
				     PP_IMAGE_USER, inputs->symfs, out, err);
	snprintf(root, sizeof(root), "/proc/%" PRIu64 "/root", inputs->namespace_pid);
	if (!pp_cli_rooted_path(root, inputs->exec, path))
		return pp_fail_errno(err, "cannot find %s under %s", inputs->exec, root);
	return pp_image_open(path, PP_IMAGE_USER, inputs->symfs ? inputs->symfs : root, out, err);
}

static int open_kallsyms(const struct pp_cli_inputs *inputs, struct pp_image **out,
			 struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened kernel = { 0 };
	const struct pp_arch *arch;

	if (inputs->vmlinux) {
		if (pp_image_open(inputs->vmlinux, PP_IMAGE_KERNEL, inputs->symfs, &kernel.image,
				  err))
			return -1;
		arch = pp_image_arch(kernel.image);
	} else if (!inputs->arch) {
		return pp_fail(err, PP_USAGE, "--kallsyms needs --arch, or an image with -k");
	} else if (pp_arch_find(inputs->arch, &arch, err)) {
		return -1;
	}
	return pp_image_open_kallsyms(inputs->kallsyms, arch, out, err);
}

static int open_module(const struct pp_cli_inputs *inputs, struct pp_image **out,
		       struct pp_error *err)
{
	if (pp_cli_is_module_file(inputs->module))
		return pp_image_open(inputs->module, PP_IMAGE_MODULE, inputs->symfs, out, err);
	if (inputs->kallsyms)
		return open_kallsyms(inputs, out, err);
	/* The running kernel's module of that name could be another build. */
	if (inputs->vmlinux && !inputs->for_adding)
		return pp_fail(err, PP_USAGE,
			       "%s does not hold the module '%s'; give its file with -m PATH, or "
			       "its symbols with --kallsyms",
			       inputs->vmlinux, inputs->module);
	return pp_cli_live_module(inputs->module, inputs->symfs, out, err);
}

static int open_any(const struct pp_cli_inputs *inputs, struct pp_image **out, struct pp_error *err)
{
	if (inputs->exec)
		return open_program(inputs, out, err);
	if (inputs->module)
		return open_module(inputs, out, err);
	if (inputs->vmlinux)
		return pp_image_open(inputs->vmlinux, PP_IMAGE_KERNEL, inputs->symfs, out, err);
	if (inputs->kallsyms)
		return open_kallsyms(inputs, out, err);
	return pp_cli_live_kernel(inputs->symfs, out, err);
}

static int check_arch(const struct pp_image *image, const struct pp_arch *arch,
		      struct pp_error *err)
{
	if (!arch || pp_image_arch(image) == arch)
		return 0;
	return pp_fail(err, PP_USAGE, "%s is for %s, not %s", pp_image_info(image)->path,
		       pp_arch_name(pp_image_arch(image)), pp_arch_name(arch));
}

int pp_cli_open_image(const struct pp_cli_inputs *inputs, struct pp_image **out,
		      struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };
	const struct pp_arch *arch = NULL;
	struct pp_symfs symfs;

	if (pp_symfs_parse(inputs->symfs, &symfs, err) ||
	    (inputs->arch && pp_arch_find(inputs->arch, &arch, err)) ||
	    open_any(inputs, &opened.image, err) || check_arch(opened.image, arch, err))
		return -1;
	*out = PP_TAKE(opened.image);
	return 0;
}

static bool is_offline(const struct pp_cli_inputs *inputs, const struct pp_image *image)
{
	return !inputs->for_adding &&
	       (pp_image_arch(image) != pp_live_arch() || inputs->for_elsewhere ||
		inputs->vmlinux || inputs->kallsyms || inputs->arch || inputs->readme ||
		inputs->btf || inputs->blacklist);
}

/* Beside a program or a module, -k only describes the kernel. */
static int open_described_kernel(const struct pp_cli_inputs *inputs, struct pp_image *image,
				 struct pp_image **out, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);

	if (!inputs->vmlinux || (!inputs->exec && !inputs->module))
		return 0;
	if (pp_image_open(inputs->vmlinux, PP_IMAGE_KERNEL, inputs->symfs, out, err))
		return -1;
	/* A 64-bit kernel may run a 32-bit program. */
	if (inputs->exec && !inputs->arch && arch->word_size < pp_image_arch(*out)->word_size)
		return 0;
	return check_arch(*out, arch, err);
}

static int load_files(const struct pp_cli_inputs *inputs, const struct pp_cli_opened *opened,
		      struct pp_error *err)
{
	bool is_kallsyms = pp_image_info(opened->image)->symbols_only;
	const char *const paths[] = {
		[PP_TARGET_README] = inputs->readme,
		[PP_TARGET_KALLSYMS] = inputs->exec || is_kallsyms ? NULL : inputs->kallsyms,
		[PP_TARGET_BLACKLIST] = inputs->blacklist,
		[PP_TARGET_BTF] = inputs->btf,
	};

	/* Few requests about a program depend on its kernel's symbols. */
	if (inputs->exec && inputs->kallsyms)
		pp_target_defer_kallsyms(opened->target, inputs->kallsyms);
	for (size_t what = 0; what < PP_COUNT(paths); what++)
		if (paths[what] && pp_target_load(opened->target, what, paths[what], err))
			return -1;
	return 0;
}

static int open_target(const struct pp_cli_inputs *inputs, struct pp_cli_opened *opened,
		       struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened kernel = { 0 };

	if (open_described_kernel(inputs, opened->image, &kernel.image, err))
		return -1;
	if (is_offline(inputs, opened->image)
		    ? pp_target_new(pp_image_arch(kernel.image ? kernel.image : opened->image),
				    &opened->target, err)
		    : pp_cli_live_target(opened->image, inputs->for_adding, &opened->target, err))
		return -1;
	if (load_files(inputs, opened, err))
		return -1;
	if (kernel.image)
		pp_target_read_image(opened->target, kernel.image);
	pp_target_read_image(opened->target, opened->image);
	return 0;
}

int pp_cli_open(const struct pp_cli_inputs *inputs, struct pp_cli_opened *out, struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };
	char path[PATH_MAX];

	if (pp_cli_open_image(inputs, &opened.image, err) || open_target(inputs, &opened, err))
		return -1;
	if (inputs->exec && find_in_symfs(inputs, path))
		opened.target_path = inputs->exec;
	*out = opened;
	opened = (struct pp_cli_opened){ 0 };
	return 0;
}

void pp_cli_close(struct pp_cli_opened *opened)
{
	pp_target_free(opened->target);
	pp_image_close(opened->image);
	*opened = (struct pp_cli_opened){ 0 };
}
