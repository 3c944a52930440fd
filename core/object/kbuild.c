#include "object/kbuild.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

/* The file's first line that matches `text`; NULL if there is none. */
static const char *find_line_if(struct pp_arena *arena, const char *directory, const char *name,
				bool (*matches)(const char *line, const char *text),
				const char *text)
{
	const char *path = pp_arena_printf(arena, "%s/%s", directory, name);
	FILE *file = path ? fopen(path, "re") : NULL;
	PP_AUTO_FREE char *line = NULL;
	size_t capacity = 0;
	bool found = false;

	if (!file)
		return NULL;
	while (!found && getline(&line, &capacity, file) >= 0)
		found = matches(line, text);
	fclose(file);
	return found ? pp_arena_strndup(arena, line, strcspn(line, "\r\n")) : NULL;
}

/* What follows `prefix` on the first line that starts with it; NULL if there is none. */
static const char *find_line(struct pp_arena *arena, const char *directory, const char *name,
			     const char *prefix)
{
	const char *line = find_line_if(arena, directory, name, pp_starts_with, prefix);

	return line ? line + strlen(prefix) : NULL;
}

static bool holds_source(struct pp_arena *arena, const char *directory)
{
	const char *path =
		directory ? pp_arena_printf(arena, "%s/include/linux/kconfig.h", directory) : NULL;

	return path && !access(path, R_OK);
}

/* A build directory's Makefile only includes the source directory's. */
static const char *find_source(struct pp_arena *arena, const char *directory)
{
	const char *included = find_line(arena, directory, "Makefile", "include ");
	const char *end = included ? strrchr(included, '/') : NULL;
	const char *named = end ? pp_arena_strndup(arena, included, end - included) : "";
	const char *candidates[] = {
		directory,
		pp_arena_printf(arena, "%s/source", directory),
		/* Packages that were unpacked elsewhere than at the root. */
		named ? pp_arena_printf(arena, "%s/../%s", directory, basename(named)) : NULL,
		end ? named : NULL,
	};

	for (size_t i = 0; i < PP_COUNT(candidates); i++)
		if (holds_source(arena, candidates[i]))
			return candidates[i];
	return NULL;
}

static bool is_configured(struct pp_arena *arena, const char *directory, const char *option)
{
	const char *prefix = pp_arena_printf(arena, "#define CONFIG_%s ", option);

	return prefix && find_line(arena, directory, "include/generated/autoconf.h", prefix);
}

static const struct pp_arch *find_arch(struct pp_arena *arena, const char *directory)
{
	unsigned word_size = is_configured(arena, directory, "64BIT") ? 8 : 4;
	bool big_endian = is_configured(arena, directory, "CPU_BIG_ENDIAN");
	const struct pp_arch *arch;

	for (size_t i = 0; (arch = pp_arch_at(i)); i++) {
		const char *path = pp_arena_printf(arena, "%s/arch/%s/include/generated", directory,
						   arch->c.kernel_name);

		if (arch->word_size == word_size && arch->big_endian == big_endian && path &&
		    !access(path, F_OK))
			return arch;
	}
	return NULL;
}

static bool has_outside_comment(const char *line, const char *option)
{
	const char *found = strstr(line, option);

	return found && found < strchrnul(line, '#');
}

static bool is_built_with(struct pp_arena *arena, const char *source, const char *option)
{
	return find_line_if(arena, source, "Makefile", has_outside_comment, option);
}

/* Only the kernel's options that change the meaning of its headers are copied. */
static const char *find_options(struct pp_arena *arena, const struct pp_kbuild *kbuild)
{
	static const char *const copied[] = { "-funsigned-char", "-fshort-wchar",
					      "-fno-strict-aliasing" };
	PP_AUTO_TEXT struct pp_text options = { 0 };

	for (size_t i = 0; i < PP_COUNT(copied); i++)
		if (is_built_with(arena, kbuild->source, copied[i]))
			pp_text_add(&options, "%s ", copied[i]);
	/* The kernel may use a narrower flag than this, which our clang may not know. */
	if (is_built_with(arena, kbuild->source, "-fms-extensions") ||
	    is_configured(arena, kbuild->generated, "CC_MS_EXTENSIONS"))
		pp_text_add(&options, "-fms-extensions -Wno-microsoft-anon-tag ");
	if (is_configured(arena, kbuild->generated, "HAVE_FENTRY"))
		pp_text_add(&options, "-DCC_USING_FENTRY ");
	return options.failed ? NULL : pp_arena_printf(arena, "%s", pp_text_chars(&options));
}

int pp_kbuild_open(const char *directory, struct pp_arena *arena, struct pp_kbuild *out,
		   struct pp_error *err)
{
	static const char version_file[] = "include/generated/uapi/linux/version.h";
	const char *version =
		find_line(arena, directory, version_file, "#define LINUX_VERSION_CODE ");
	struct pp_kbuild kbuild = { .generated = directory };

	if (!version)
		return pp_fail(err, PP_IO,
			       "%s has no kernel headers (no %s); they are in a directory "
			       "such as /lib/modules/RELEASE/build",
			       directory, version_file);
	kbuild.version_code = (uint32_t)strtoul(version, NULL, 10);
	kbuild.source = find_source(arena, directory);
	if (!kbuild.source)
		return pp_fail(err, PP_IO,
			       "%s has only generated headers; the source directory "
			       "that its Makefile names is missing",
			       directory);
	kbuild.arch = find_arch(arena, directory);
	if (!kbuild.arch)
		return pp_fail(err, PP_UNSUPPORTED,
			       "the kernel headers in %s are not for a supported architecture",
			       directory);
	kbuild.options = find_options(arena, &kbuild);
	if (!kbuild.options)
		return pp_fail_no_memory(err);
	kbuild.is_randomized = is_configured(arena, directory, "RANDSTRUCT") ||
			       is_configured(arena, directory, "GCC_PLUGIN_RANDSTRUCT");
	*out = kbuild;
	return 0;
}
