#include "image/debug/sources.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/text.h"
#include "base/threads.h"

/* The functions of elfutils/debuginfod.h that we call. */
struct debuginfod {
	void *(*begin)(void);
	void (*set_progressfn)(void *client, int (*progress)(void *client, long done, long total));
	void (*set_user_data)(void *client, void *data);
	void *(*get_user_data)(void *client);
	int (*find_debuginfo)(void *client, const unsigned char *build_id, int size, char **path);
	void (*end)(void *client);
};

/* Loaded on demand, since it brings in libcurl, whose start-up outlasts most requests. */
static bool load_debuginfod(struct debuginfod *out)
{
	void *library = dlopen("libdebuginfod.so.1", RTLD_NOW);

	return library && (out->begin = dlsym(library, "debuginfod_begin")) &&
	       (out->set_progressfn = dlsym(library, "debuginfod_set_progressfn")) &&
	       (out->set_user_data = dlsym(library, "debuginfod_set_user_data")) &&
	       (out->get_user_data = dlsym(library, "debuginfod_get_user_data")) &&
	       (out->find_debuginfo = dlsym(library, "debuginfod_find_debuginfo")) &&
	       (out->end = dlsym(library, "debuginfod_end"));
}

static int report_download(void *client, long done, long total)
{
	struct debuginfod debuginfod;
	struct pp_task *task =
		load_debuginfod(&debuginfod) ? debuginfod.get_user_data(client) : NULL;

	/* Until libdebuginfod knows the size, `done` only counts its polling rounds. */
	if (total <= 0)
		done = total = 0;
	return task && (task->cancellation.reason || !pp_task_report(task, done, total));
}

/* As debuginfod_find_debuginfo(3) chooses it. */
static void add_cache_path(struct pp_text *out)
{
	const char *chosen = getenv("DEBUGINFOD_CACHE_PATH"), *home = getenv("HOME") ?: "";
	const char *caches = getenv("XDG_CACHE_HOME");

	pp_text_add(out, "%s%s", chosen ?: home, chosen ? "" : "/.debuginfod_client_cache");
	if (chosen || !access(pp_text_chars(out), F_OK))
		return;
	out->length = 0;
	pp_text_add(out, "%s%s/debuginfod_client", caches ?: home, caches ? "" : "/.cache");
}

/* libdebuginfod 0.188 marks a cancelled download as one that no server has, with an empty file. */
static void forget_miss(struct pp_bytes build_id)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };
	struct stat status;

	add_cache_path(&path);
	for (size_t i = 0; i < build_id.size; i++)
		pp_text_add(&path, i ? "%02x" : "/%02x", build_id.data[i]);
	pp_text_add(&path, "/debuginfo");
	if (!path.failed && !lstat(path.chars, &status) && !status.st_size)
		unlink(path.chars);
}

char *pp_debuginfod_fetch(struct pp_bytes build_id, const struct pp_work *work,
			  struct pp_error *err)
{
	struct pp_task task = pp_task_of(work, "downloading", 0);
	const char *urls = getenv("DEBUGINFOD_URLS");
	struct debuginfod debuginfod;
	PP_AUTO_FREE char *path = NULL;
	PP_AUTO_CLOSE int fd = -ENOMEM;

	if (!urls || !urls[strspn(urls, " ")] || pp_work_report(work, task.name, 0, 0, err))
		return NULL;
	if (!load_debuginfod(&debuginfod)) {
		pp_error_set(err, PP_MISSING_TOOL,
			     "DEBUGINFOD_URLS is set, but libdebuginfod.so.1 is not installed");
		return NULL;
	}

	void *client = debuginfod.begin();

	if (client) {
		/* Otherwise keep libdebuginfod's callback, which obeys DEBUGINFOD_PROGRESS. */
		if (work->progress)
			debuginfod.set_progressfn(client, report_download);
		debuginfod.set_user_data(client, &task);
		fd = debuginfod.find_debuginfo(client, build_id.data, (int)build_id.size, &path);
		debuginfod.end(client);
	}
	if (pp_task_check(&task, err)) {
		forget_miss(build_id);
		return NULL;
	}
	if (fd >= 0)
		return PP_TAKE(path);
	if (fd == -EROFS || fd == -EACCES || fd == -ENOSPC || fd == -ENOTDIR) {
		PP_AUTO_TEXT struct pp_text cache = { 0 };

		add_cache_path(&cache);
		errno = -fd;
		pp_error_set_errno(err,
				   "debuginfod cannot write to its cache '%s' (set "
				   "DEBUGINFOD_CACHE_PATH to another folder)",
				   pp_text_chars(&cache));
		return NULL;
	}
	errno = -fd;
	pp_error_set_errno(err, "the servers in DEBUGINFOD_URLS did not supply its debug file");
	return NULL;
}

/* `line` is a path between newlines. It is never the first line of a dpkg list, which is "/.". */
static bool list_holds(DIR *directory, const char *list, const char *line)
{
	int fd = openat(dirfd(directory), list, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	void *text = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return false;
	if (fstat(fd, &status) == 0)
		text = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (text == MAP_FAILED)
		return false;

	size_t size = (size_t)status.st_size;
	bool holds = memmem(text, size, line, strlen(line));

	/* dpkg may know /usr/lib/F as /lib/F. */
	if (!holds && pp_starts_with(line, "\n/usr/")) {
		PP_AUTO_TEXT struct pp_text unmerged = { 0 };

		pp_text_add(&unmerged, "\n%s", line + strlen("\n/usr"));
		holds = !unmerged.failed && memmem(text, size, unmerged.chars, unmerged.length);
	}
	munmap(text, size);
	return holds;
}

/* From dpkg's "NAME[:ARCH].list". */
static char *debug_package_of(const char *list)
{
	const char *end = strchr(list, ':') ?: strrchr(list, '.');
	/* These two predate the automatic -dbgsym packages. */
	bool is_manual = pp_starts_with(list, "linux-image-") || pp_starts_with(list, "libc6:");
	char *name;

	if (asprintf(&name, "%.*s-%s", (int)(end - list), list, is_manual ? "dbg" : "dbgsym") < 0)
		return NULL;
	return name;
}

static bool may_be_packaged(const char *path)
{
	static const char *const trees[] = {
		"/usr/", "/lib", "/bin/", "/sbin/", "/boot/", "/opt/"
	};

	for (size_t i = 0; i < PP_COUNT(trees); i++)
		if (pp_starts_with(path, trees[i]))
			return !pp_starts_with(path, "/usr/local/");
	return false;
}

char *pp_debug_package(const char *root, const char *path)
{
	PP_AUTO_TEXT struct pp_text database = { 0 }, line = { 0 };
	char *package = NULL;

	pp_text_add(&database, "%s/var/lib/dpkg/info", root);
	pp_text_add(&line, "\n%s\n", path);
	if (!may_be_packaged(path) || database.failed || line.failed)
		return NULL;

	DIR *directory = opendir(database.chars);

	if (!directory)
		return NULL;
	for (const struct dirent *entry; !package && (entry = readdir(directory));) {
		const char *extension = strrchr(entry->d_name, '.');

		if (extension && strcmp(extension, ".list") == 0 &&
		    list_holds(directory, entry->d_name, line.chars))
			package = debug_package_of(entry->d_name);
	}
	closedir(directory);
	return package;
}
