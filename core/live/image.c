#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/sized.h"
#include "base/text.h"
#include "base/text_file.h"
#include "elf/notes.h"
#include "image/debug/sources.h"
#include "image/debug/symfs.h"
#include "live/live.h"

#define KALLSYMS "/proc/kallsyms"
#define KERNEL_NOTES "/sys/kernel/notes"

/* Where distributions and `make install` put a kernel: its release goes between the two parts. */
static const struct {
	const char *before, *after;
} kernel_places[] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/boot/vmlinux-", ".debug" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/lib/modules/", "/vmlinux" },
	{ "/boot/vmlinux-", "" },
	{ "/boot/vmlinux", NULL },
	{ "vmlinux", NULL },
};

static struct utsname system_names(void)
{
	struct utsname names = { 0 };

	uname(&names);
	return names;
}

const struct pp_arch *pp_live_arch(void)
{
	struct utsname names = system_names();

	return pp_arch_for_uname(names.machine);
}

int pp_live_require_arch(const struct pp_arch **out, struct pp_error *err)
{
	struct utsname names = system_names();

	*out = pp_arch_for_uname(names.machine);
	return *out ? 0
		    : pp_fail(err, PP_UNSUPPORTED,
			      "this machine's architecture, %s, is not supported", names.machine);
}

/* It points into `notes`, and is empty if the file cannot be read or has no such note. */
static struct pp_bytes read_build_id(const char *path, const struct pp_arch *arch,
				     struct pp_live_notes *notes)
{
	FILE *file = fopen(path, "re");
	struct pp_bytes bytes = { notes->bytes, 0 };

	if (file) {
		bytes.size = fread(notes->bytes, 1, sizeof(notes->bytes), file);
		fclose(file);
	}
	return pp_build_id_note(bytes, arch->big_endian);
}

struct pp_bytes pp_live_build_id(const char *module, struct pp_live_notes *notes)
{
	const struct pp_arch *arch = pp_live_arch();
	char path[PATH_MAX] = KERNEL_NOTES;

	if (module)
		snprintf(path, sizeof(path), "/sys/module/%s/notes/.note.gnu.build-id", module);
	return arch ? read_build_id(path, arch, notes) : (struct pp_bytes){ 0 };
}

static int check_build_id(const struct pp_image_info *info, struct pp_bytes running,
			  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text hex = { 0 };

	if (running.size == info->build_id.size &&
	    !memcmp(running.data, info->build_id.data, running.size))
		return 0;
	for (size_t i = 0; i < running.size; i++)
		pp_text_add(&hex, "%02x", running.data[i]);
	return pp_fail(err, PP_NO_DEBUG_INFO, "'%s' is not the %s, whose build ID is %s",
		       info->path, info->module ? "module that is loaded" : "running kernel",
		       pp_text_chars(&hex));
}

/* A module that is not loaded can be checked only by its vermagic. */
static int check_module_release(struct pp_image *image, struct pp_error *err)
{
	struct utsname names = system_names();
	struct pp_section modinfo = { 0 };

	pp_image_section_named(image, ".modinfo", &modinfo);
	for (struct pp_reader reader = pp_reader_of(modinfo.bytes, false); !reader.overrun;) {
		const char *field = pp_read_string(&reader);

		if (!pp_starts_with(field, "vermagic="))
			continue;

		const char *release = strchr(field, '=') + 1;
		size_t length = strcspn(release, " ");

		if (length != strlen(names.release) || !pp_starts_with(release, names.release))
			return pp_fail(err, PP_NO_DEBUG_INFO,
				       "'%s' was built for Linux %.*s, but %s is running",
				       pp_image_info(image)->path, (int)length, release,
				       names.release);
	}
	return 0;
}

/* A 64-bit kernel can probe the 32-bit programs whose registers it calls by the same names. */
static bool runs_programs_of(const struct pp_arch *kernel, const struct pp_arch *program)
{
	return program->word_size < kernel->word_size &&
	       program->big_endian == kernel->big_endian && pp_reg_by_name(kernel, program->pc) &&
	       pp_reg_by_name(kernel, program->result);
}

int pp_live_check_image(struct pp_image *image, struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(image);
	const struct pp_arch *arch;
	struct pp_live_notes notes;

	if (pp_live_require_arch(&arch, err))
		return -1;
	if (info->arch != arch &&
	    !(info->kind == PP_IMAGE_USER && runs_programs_of(arch, info->arch)))
		return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_DEFINE_ONLY,
				    "'%s' is for %s, but this machine is %s", info->path,
				    info->arch->name, arch->name);
	if (info->kind == PP_IMAGE_USER || info->symbols_only)
		return 0;

	struct pp_bytes running = pp_live_build_id(info->module, &notes);

	if (running.size)
		return check_build_id(info, running, err);
	return info->module ? check_module_release(image, err) : 0;
}

struct kernel_search {
	struct pp_image_options options;
	struct pp_bytes build_id;
	struct pp_image *best;
	bool has_dwarf;
	struct pp_error *passed_over;
	struct pp_error cancellation;
};

static void note_cancellation(struct kernel_search *search, const struct pp_error *why)
{
	if (why->reason == PP_CANCELLED)
		search->cancellation = *why;
}

static bool is_over(const struct kernel_search *search)
{
	return search->has_dwarf || search->cancellation.reason;
}

static void try_kernel(struct kernel_search *search, const char *path)
{
	struct pp_image *image;
	struct pp_dwarf *dwarf;
	struct pp_error why;

	if (is_over(search))
		return;
	/* A boot image may go by the same name, so a file that does not open is not reported. */
	if (pp_image_open_with(path, PP_IMAGE_KERNEL, &search->options, &image, &why)) {
		note_cancellation(search, &why);
		return;
	}
	if (check_build_id(pp_image_info(image), search->build_id, &why)) {
		if (!search->passed_over->reason)
			*search->passed_over = why;
		pp_image_close(image);
		return;
	}
	search->has_dwarf = !pp_image_dwarf(image, &dwarf, &why);
	if (!search->has_dwarf)
		note_cancellation(search, &why);

	/* Without DWARF or symbols, an image knows less than kallsyms. */
	struct pp_section symbols;

	if (!search->has_dwarf &&
	    (search->best || !pp_image_section_named(image, ".symtab", &symbols))) {
		pp_image_close(image);
		return;
	}
	pp_image_close(search->best);
	search->best = image;
}

/* `path` is as the target sees it, without the symfs. */
static void try_installed_kernel(struct kernel_search *search, const struct pp_symfs *symfs,
				 const char *path)
{
	PP_AUTO_TEXT struct pp_text rooted = { 0 };

	if (*path != '/')
		pp_text_add(&rooted, "%s", path);
	else
		pp_text_add(&rooted, "%s%s", symfs->root,
			    symfs->is_flat ? strrchr(path, '/') : path);
	try_kernel(search, pp_text_chars(&rooted));
}

static void search_kernel(struct kernel_search *search, const struct pp_symfs *symfs)
{
	PP_AUTO_TEXT struct pp_text by_id = { 0 };
	struct utsname names = system_names();

	for (size_t i = 0; i < PP_COUNT(kernel_places); i++) {
		const char *before = kernel_places[i].before, *after = kernel_places[i].after;
		PP_AUTO_TEXT struct pp_text path = { 0 };

		pp_text_add(&path, "%s%s%s", before, after ? names.release : "",
			    after ? after : "");
		try_installed_kernel(search, symfs, pp_text_chars(&path));
	}
	pp_text_add(&by_id, "/usr/lib/debug/.build-id/");
	for (size_t i = 0; i < search->build_id.size; i++)
		pp_text_add(&by_id, i ? "%02x" : "%02x/", search->build_id.data[i]);
	pp_text_add(&by_id, ".debug");
	try_installed_kernel(search, symfs, pp_text_chars(&by_id));
	if (is_over(search) || search->options.no_debuginfod)
		return;

	struct pp_work work = pp_work_of(&search->options);
	struct pp_error why = { 0 };
	PP_AUTO_FREE char *fetched = pp_debuginfod_fetch(search->build_id, &work, &why);

	if (fetched)
		try_kernel(search, fetched);
	else
		note_cancellation(search, &why);
}

int pp_live_open_vmlinux(const struct pp_image_options *options, struct pp_image **out,
			 struct pp_error *passed_over, struct pp_error *err)
{
	struct kernel_search search = { .passed_over = passed_over };
	struct pp_live_notes notes;
	struct pp_symfs parsed;

	passed_over->reason = PP_OK;
	if (pp_take_sized(&search.options, options, err) ||
	    pp_symfs_parse(search.options.symfs, &parsed, err))
		return -1;
	search.build_id = pp_live_build_id(NULL, &notes);
	if (search.build_id.size)
		search_kernel(&search, &parsed);
	if (search.cancellation.reason) {
		pp_image_close(search.best);
		*err = search.cancellation;
		return -1;
	}
	if (search.best)
		passed_over->reason = PP_OK;
	*out = search.best;
	return 0;
}

int pp_live_open_kernel(const struct pp_image_options *options, struct pp_image **out,
			struct pp_error *passed_over, struct pp_error *err)
{
	const struct pp_arch *arch;

	if (pp_live_open_vmlinux(options, out, passed_over, err) ||
	    pp_live_require_arch(&arch, err))
		return -1;
	return *out ? 0 : pp_image_open_kallsyms_with(KALLSYMS, arch, options, out, err);
}

/* In a module's name, '-' and '_' are the same. */
static bool is_file_of_module(const char *path, const char *name)
{
	const char *file = basename(path);

	for (; *name; name++, file++)
		if (*file != *name && !(*file && strchr("-_", *file) && strchr("-_", *name)))
			return false;
	return pp_starts_with(file, ".ko");
}

static int find_flat_module(const char *name, const char *root, struct pp_text *path,
			    struct pp_error *err)
{
	DIR *directory = opendir(root);

	if (!directory)
		return pp_fail_errno(err, "cannot read %s", root);
	for (struct dirent *entry; !path->length && (entry = readdir(directory));)
		if (is_file_of_module(entry->d_name, name) && !strstr(entry->d_name, ".debug"))
			pp_text_add(path, "%s/%s", root, entry->d_name);
	closedir(directory);
	if (!path->length && !path->failed)
		return pp_fail(err, PP_NOT_FOUND, "%s holds no module '%s'", root, name);
	return pp_text_check(path, err);
}

static int find_installed_module(const char *name, const char *root, struct pp_text *path,
				 struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text index = { 0 };
	PP_AUTO_FREE char *text = NULL;
	struct utsname names = system_names();

	pp_text_add(&index, "%s/lib/modules/%s/modules.dep", root, names.release);
	if (pp_text_check(&index, err))
		return -1;
	if (access(index.chars, F_OK))
		return pp_fail_hint(err, PP_NOT_FOUND, PP_HINT_GIVE_MODULE,
				    "cannot find module '%s': there is no %s", name, index.chars);
	if (pp_read_text_file(index.chars, "a list of modules", &text, err))
		return -1;

	struct pp_line_reader lines = { .rest = text };

	for (char *line; (line = pp_next_line(&lines));) {
		line[strcspn(line, ":")] = '\0';
		if (!is_file_of_module(line, name))
			continue;
		if (*line == '/')
			pp_text_add(path, "%s%s", root, line);
		else
			pp_text_add(path, "%s/lib/modules/%s/%s", root, names.release, line);
		return pp_text_check(path, err);
	}
	return pp_fail_hint(err, PP_NOT_FOUND, PP_HINT_GIVE_MODULE,
			    "%s lists no module '%s' (a built-in one is part of the kernel)",
			    index.chars, name);
}

int pp_live_open_module_file(const char *name, const struct pp_image_options *given,
			     struct pp_image **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };
	struct pp_image_options options;
	struct pp_symfs parsed;

	if (pp_take_sized(&options, given, err) || pp_symfs_parse(options.symfs, &parsed, err) ||
	    (parsed.is_flat ? find_flat_module : find_installed_module)(name, parsed.root, &path,
									err))
		return -1;
	return pp_image_open_with(path.chars, PP_IMAGE_MODULE, &options, out, err);
}

static bool is_loaded(const char *module)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "/sys/module/");
	for (; *module; module++)
		pp_text_add(&path, "%c", *module == '-' ? '_' : *module);
	/* Code that is built in has a directory too, but no initstate. */
	pp_text_add(&path, "/initstate");
	return !path.failed && !access(path.chars, F_OK);
}

int pp_live_open_module(const char *name, const struct pp_image_options *options,
			struct pp_image **out, struct pp_error *err)
{
	const struct pp_arch *arch;

	if (!pp_live_open_module_file(name, options, out, err))
		return 0;
	if (err->reason != PP_NOT_FOUND || !is_loaded(name) || pp_live_require_arch(&arch, err))
		return -1;
	return pp_image_open_kallsyms_with(KALLSYMS, arch, options, out, err);
}
