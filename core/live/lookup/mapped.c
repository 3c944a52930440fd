#include "live/lookup/mapped.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "base/rooted_path.h"
#include "base/text_file.h"

#define DELETED " (deleted)"

/* A line of /proc/PID/maps. */
struct mapping {
	uint64_t start, end, inode;
	char *name;
	bool is_deleted;
};

/* The first thread may have ended, and then tells nothing. */
static int find_living_thread(uint32_t pid, uint32_t *out, struct pp_error *err)
{
	char path[sizeof("/proc/4294967295/task")], link;
	DIR *threads;

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task", pid);
	if (!(threads = opendir(path)))
		return pp_fail(err, PP_NOT_FOUND, "there is no process %" PRIu32, pid);
	*out = pid;
	for (struct dirent *entry; (entry = readdir(threads));) {
		uint32_t thread = (uint32_t)strtoul(entry->d_name, NULL, 10);

		snprintf(path, sizeof(path), "/proc/%" PRIu32 "/root", thread);
		if (readlink(path, &link, sizeof(link)) > 0) {
			*out = thread;
			break;
		}
	}
	closedir(threads);
	return 0;
}

/* False unless it maps a file's code. */
static bool parse_mapping(char *line, struct mapping *out)
{
	char *rest;

	out->start = strtoull(line, &rest, 16);
	out->end = strtoull(rest + (*rest == '-'), &rest, 16);
	if (strlen(rest) < strlen(" r-x") || rest[3] != 'x' || !(out->name = strchr(rest, '/')))
		return false;
	/* The permissions, the offset and the device. */
	for (int field = 0; field < 3 && *rest; field++)
		rest = strchrnul(rest + 1, ' ');
	out->inode = strtoull(rest, NULL, 10);

	size_t length = strlen(out->name);

	out->is_deleted =
		length > strlen(DELETED) && !strcmp(out->name + length - strlen(DELETED), DELETED);
	if (out->is_deleted)
		out->name[length - strlen(DELETED)] = '\0';
	return true;
}

/* The kernel spells a chrooted process's files with its root's own path before them. */
static const char *within_root(const char *root, const char *name)
{
	char prefix[PATH_MAX];
	ssize_t length = readlink(root, prefix, sizeof(prefix));

	return length > 1 && !strncmp(name, prefix, (size_t)length) && name[length] == '/'
		       ? name + length
		       : name;
}

/*
 * Only root may follow a link in map_files. Others go by the inode alone, since the device of a
 * mapping is not its file's on overlayfs and btrfs.
 */
static bool leads_to(const char *path, const char *link, const struct mapping *mapping)
{
	struct stat file;

	if (!stat(link, &file))
		return pp_is_same_file(path, link);
	return !stat(path, &file) && file.st_ino == mapping->inode;
}

/* The file's own name is preferred, since its debug file may lie beside it. */
static int add_file(struct pp_running_process *process, uint32_t thread,
		    const struct mapping *mapping, struct pp_arena *arena, struct pp_error *err)
{
	struct pp_running_file file = { .name = within_root(process->root, mapping->name) };
	char named[PATH_MAX], link[PATH_MAX];

	snprintf(link, sizeof(link), "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, thread,
		 mapping->start, mapping->end);
	if (!mapping->is_deleted && pp_rooted_path(process->root, file.name, named) &&
	    leads_to(named, link, mapping))
		file.path = named;
	else
		file.path = leads_to(process->program, link, mapping) ? process->program : link;
	if (pp_arena_keep(arena, &file.name, err) || pp_arena_keep(arena, &file.path, err))
		return -1;
	return pp_vec_push(&process->files, file, err);
}

int pp_read_running_process(uint32_t pid, struct pp_arena *arena, struct pp_running_process *out,
			    struct pp_error *err)
{
	char path[sizeof("/proc/4294967295/maps")];
	PP_AUTO_FREE char *text = NULL;
	struct mapping mapping;
	uint32_t thread;

	if (find_living_thread(pid, &thread, err))
		return -1;
	out->root = pp_arena_printf(arena, "/proc/%" PRIu32 "/root", thread);
	out->program = pp_arena_printf(arena, "/proc/%" PRIu32 "/exe", thread);
	if (!out->root || !out->program)
		return pp_fail_no_memory(err);
	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/maps", thread);
	if (pp_read_text_file(path, "a list of mappings", &text, err))
		return -1;
	for (char *rest = text; rest;)
		if (parse_mapping(strsep(&rest, "\n"), &mapping) &&
		    add_file(out, thread, &mapping, arena, err))
			return -1;
	return 0;
}
