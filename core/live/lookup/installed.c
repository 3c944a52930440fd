#include "live/lookup/installed.h"

#include <ctype.h>
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stddef.h>

#include "arch/arch.h"
#include "base/descriptor.h"
#include "base/path.h"
#include "base/reader.h"
#include "base/rooted_path.h"
#include "base/text_file.h"

#define USUAL_PROGRAMS "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define USUAL_LIBRARIES "/lib:/usr/lib:/lib64:/usr/lib64:/usr/local/lib"

enum {
	MAX_INCLUDE_DEPTH = 4
};

struct search {
	const char *root;
	struct pp_arena *arena;
	struct pp_error *err;
};

static bool is_regular_file(const char *path)
{
	struct stat file;

	return !stat(path, &file) && S_ISREG(file.st_mode);
}

bool pp_names_library(const char *name, const char *file)
{
	if (!pp_starts_with(file, name))
		return false;

	const char *rest = file + strlen(name);

	if (!strstr(name, ".so")) {
		/* libc-2.31.so */
		if (*rest == '-' && isdigit((unsigned char)rest[1]))
			rest = strstr(rest, ".so") ?: rest;
		if (!pp_starts_with(rest, ".so"))
			return false;
		rest += strlen(".so");
	}
	return !*rest ||
	       (*rest == '.' && isdigit((unsigned char)rest[1]) && !strstr(rest, ".debug"));
}

const struct pp_arch *pp_arch_of_file(const char *path)
{
	PP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	uint8_t head[sizeof(Elf32_Ehdr)];

	if (fd < 0 || read(fd, head, sizeof(head)) != sizeof(head) ||
	    memcmp(head, ELFMAG, SELFMAG) != 0)
		return NULL;

	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ head, sizeof(head) }, head[EI_DATA] == ELFDATA2MSB);

	pp_read_bytes(&reader, offsetof(Elf32_Ehdr, e_machine));
	return pp_arch_for_elf((uint16_t)pp_read_uint(&reader, sizeof(Elf32_Half)),
			       head[EI_CLASS] == ELFCLASS64 ? 8 : 4, reader.big_endian);
}

/* Our environment says nothing about another root. */
static const char *own_variable(const struct search *s, const char *name)
{
	return !*s->root || pp_is_same_file(s->root, "/") ? getenv(name) : NULL;
}

static int add_path(const struct search *s, struct pp_strings *out, const char *folder,
		    const char *name)
{
	const char *path = pp_arena_printf(s->arena, "%s/%s", folder, name);

	return path ? pp_vec_push(out, path, s->err) : pp_fail_no_memory(s->err);
}

/* `list` has colons between them. */
static int add_folders(const struct search *s, const char *list, struct pp_strings *out)
{
	PP_AUTO_FREE char *copy = strdup(list ?: "");

	if (!copy)
		return pp_fail_no_memory(s->err);
	for (char *rest = copy, *folder; (folder = strsep(&rest, ":"));) {
		PP_AUTO_FREE char *real = *folder == '/' ? NULL : realpath(folder, NULL);
		const char *kept = *folder == '/' ? folder : real;

		if (kept &&
		    (pp_arena_keep(s->arena, &kept, s->err) || pp_vec_push(out, kept, s->err)))
			return -1;
	}
	return 0;
}

static bool matches_glob(const char *glob, const char *file)
{
	return !fnmatch(glob, file, FNM_PERIOD);
}

/* A folder that cannot be read has none, as for the loader. */
static int add_entries(const struct search *s, const char *folder, const char *wanted,
		       bool (*matches)(const char *wanted, const char *file),
		       struct pp_strings *out)
{
	char path[PATH_MAX];
	DIR *entries = pp_rooted_path(s->root, folder, path) ? opendir(path) : NULL;
	int status = 0;

	if (!entries)
		return 0;
	for (struct dirent *entry; !status && (entry = readdir(entries));)
		if (matches(wanted, entry->d_name))
			status = add_path(s, out, folder, entry->d_name);
	closedir(entries);
	return status;
}

static int add_configured(const struct search *s, const char *file, int depth,
			  struct pp_strings *out);

static int add_included(const struct search *s, char *glob, int depth, struct pp_strings *out)
{
	PP_AUTO_VEC struct pp_strings folder = { 0 }, files = { 0 };
	char *name = strrchr(glob, '/');

	if (name)
		*name++ = '\0';
	if (add_path(s, &folder, *glob == '/' ? "" : "/etc", name ? glob : "") ||
	    add_entries(s, folder.items[0], name ?: glob, matches_glob, &files))
		return -1;
	PP_EACH(file, &files)
		if (add_configured(s, *file, depth + 1, out))
			return -1;
	return 0;
}

/* The folders that ld.so.conf names. Its cache may be absent from a sysroot. */
static int add_configured(const struct search *s, const char *file, int depth,
			  struct pp_strings *out)
{
	PP_AUTO_FREE char *text = NULL;
	char path[PATH_MAX];

	if (depth > MAX_INCLUDE_DEPTH || !pp_rooted_path(s->root, file, path) ||
	    !is_regular_file(path))
		return 0;
	if (pp_read_text_file(path, "the loader's configuration", &text, s->err))
		return s->err->reason == PP_NO_MEMORY ? -1 : 0;

	struct pp_line_reader lines = { .rest = text };

	for (char *line, *rest; (line = pp_next_line(&lines));) {
		line[strcspn(line, "#")] = '\0';

		char *word = strtok_r(line, " \t", &rest);

		if (word && *word == '/' && add_folders(s, word, out))
			return -1;
		for (bool includes = word && !strcmp(word, "include");
		     includes && (word = strtok_r(NULL, " \t", &rest));)
			if (add_included(s, word, depth, out))
				return -1;
	}
	return 0;
}

static int list_library_folders(const struct search *s, struct pp_strings *out)
{
	PP_AUTO_VEC struct pp_strings variants = { 0 };

	if (add_folders(s, own_variable(s, "LD_LIBRARY_PATH"), out) ||
	    add_configured(s, "/etc/ld.so.conf", 0, out) || add_folders(s, USUAL_LIBRARIES, out) ||
	    add_entries(s, "/lib", "*-linux-*", matches_glob, out) ||
	    add_entries(s, "/usr/lib", "*-linux-*", matches_glob, out))
		return -1;
	/* The loader may prefer a build for this processor. */
	PP_EACH(folder, out)
		if (add_path(s, &variants, *folder, "glibc-hwcaps"))
			return -1;
	PP_EACH(folder, &variants)
		if (add_entries(s, *folder, "*", matches_glob, out))
			return -1;
	return 0;
}

static int find_libraries(const struct search *s, const char *name, const struct pp_arch *arch,
			  struct pp_strings *out)
{
	PP_AUTO_VEC struct pp_strings folders = { 0 }, files = { 0 };
	char path[PATH_MAX];

	if (list_library_folders(s, &folders))
		return -1;
	PP_EACH(folder, &folders)
		if (add_entries(s, *folder, name, pp_names_library, &files))
			return -1;
	PP_EACH(file, &files) {
		const struct pp_arch *own =
			pp_rooted_path(s->root, *file, path) && is_regular_file(path)
				? pp_arch_of_file(path)
				: NULL;

		if (own && (!arch || own == arch) && pp_vec_push(out, *file, s->err))
			return -1;
	}
	return 0;
}

int pp_find_installed(const char *name, const char *root, const struct pp_arch *arch,
		      struct pp_arena *arena, struct pp_strings *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_strings folders = { 0 }, programs = { 0 };
	const struct search s = { root, arena, err };
	char path[PATH_MAX];
	struct stat file;

	if (add_folders(&s, own_variable(&s, "PATH") ?: USUAL_PROGRAMS, &folders))
		return -1;
	PP_EACH(folder, &folders)
		if (add_path(&s, &programs, *folder, name))
			return -1;
	PP_EACH(program, &programs)
		if (pp_rooted_path(root, *program, path) && !stat(path, &file) &&
		    S_ISREG(file.st_mode) && file.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH))
			return pp_vec_push(out, *program, err);
	return find_libraries(&s, name, arch, out);
}
