#include "live/lookup/lookup.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "base/rooted_path.h"
#include "base/text.h"
#include "live/lookup/installed.h"
#include "live/lookup/mapped.h"

PP_VEC(found_programs, struct pp_found_program);
PP_VEC(running_processes, struct pp_running_process);

struct search {
	const char *name;
	const struct pp_arch *arch;
	struct pp_arena *arena;
	struct running_processes processes;
	struct found_programs found;
	struct pp_error *err;
};

static void search_fini(struct search *s)
{
	PP_EACH(process, &s->processes)
		pp_vec_fini(&process->files);
	pp_vec_fini(&s->processes);
	pp_vec_fini(&s->found);
}

bool pp_is_program_name(const char *text, const char *path)
{
	struct stat file;

	if (!*text || strchr(text, '/'))
		return false;
	return !path || (stat(path, &file) ? errno == ENOENT : S_ISDIR(file.st_mode));
}

static int add(struct search *s, struct pp_found_program found)
{
	PP_EACH(known, &s->found)
		if (pp_is_same_file(known->path, found.path))
			return 0;
	if (pp_arena_keep(s->arena, &found.path, s->err) ||
	    pp_arena_keep(s->arena, &found.name, s->err))
		return -1;
	return pp_vec_push(&s->found, found, s->err);
}

/* Adds the file at `name` under the root, if there is one. */
static int add_rooted(struct search *s, const char *root, const char *name)
{
	char path[PATH_MAX];

	if (!pp_rooted_path(root ?: "", name, path))
		return 0;
	return add(s, (struct pp_found_program){ path, path + strlen(root ?: ""), root, false });
}

static int add_running(struct search *s, const struct pp_running_process *process,
		       const struct pp_running_file *file)
{
	if (access(file->path, F_OK))
		return pp_fail_errno(s->err, "cannot reach %s, the %s that the process has loaded",
				     file->path, file->name);
	return add(s, (struct pp_found_program){ file->path, file->name, process->root, true });
}

/* Follows the links, also where the last name is gone. */
static bool follow(const char *root, const char *name, char out[PATH_MAX])
{
	const char *last = strrchr(name, '/');
	char folder[PATH_MAX];

	if (pp_rooted_path(root, name, out))
		return true;
	snprintf(folder, sizeof(folder), "%.*s", (int)(last - name), name);
	if (!pp_rooted_path(root, folder, out))
		return false;

	size_t length = strlen(out);

	return (size_t)snprintf(out + length, PATH_MAX - length, "%s", last) < PATH_MAX - length;
}

/* What the process has loaded from an absolute path in its root, whatever lies there now. */
static int add_loaded_from(struct search *s, const struct pp_running_process *process,
			   const char *name)
{
	char path[PATH_MAX];

	if (!follow(process->root, name, path))
		return 0;
	PP_EACH(file, &process->files)
		if ((!strcmp(file->name, path + strlen(process->root)) ||
		     pp_is_same_file(file->path, path)) &&
		    add_running(s, process, file))
			return -1;
	return 0;
}

static int seek_path(struct search *s)
{
	PP_AUTO_FREE char *folder = *s->name == '/' ? NULL : get_current_dir_name();
	const char *absolute = *s->name == '/'
				       ? s->name
				       : pp_arena_printf(s->arena, "%s/%s", folder ?: "", s->name);

	if (!absolute)
		return pp_fail_no_memory(s->err);
	PP_EACH(process, &s->processes) {
		PP_EACH(file, &process->files)
			if (pp_is_same_file(file->path, s->name) && add_running(s, process, file))
				return -1;
		if (add_loaded_from(s, process, absolute))
			return -1;
	}
	if (s->found.count)
		return 0;
	PP_EACH(process, &s->processes)
		if (*s->name == '/' && add_rooted(s, process->root, s->name))
			return -1;
	return s->found.count ? 0 : add(s, (struct pp_found_program){ s->name, .name = s->name });
}

static bool is_same_name(const char *name, const char *file)
{
	return !strcmp(name, file);
}

static int seek_running(struct search *s, bool (*matches)(const char *name, const char *file))
{
	PP_EACH(process, &s->processes)
		PP_EACH(file, &process->files)
			if (matches(s->name, basename(file->name)) && add_running(s, process, file))
				return -1;
	return 0;
}

/* The name may be that of a link to what the process runs, as python3 and sh are. */
static int seek_installed(struct search *s, bool must_run)
{
	PP_EACH(process, &s->processes) {
		PP_AUTO_VEC struct pp_strings names = { 0 };

		if (pp_find_installed(s->name, process->root,
				      s->arch ?: pp_arch_of_file(process->program), s->arena,
				      &names, s->err))
			return -1;
		PP_EACH(name, &names)
			if (must_run ? add_loaded_from(s, process, *name)
				     : add_rooted(s, process->root, *name))
				return -1;
	}
	return 0;
}

static int seek_name(struct search *s)
{
	if (seek_running(s, is_same_name) ||
	    (!s->found.count && seek_running(s, pp_names_library)) ||
	    (!s->found.count && seek_installed(s, true)))
		return -1;
	return s->found.count ? 0 : seek_installed(s, false);
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct pp_found_program *)a)->path,
		      ((const struct pp_found_program *)b)->path);
}

static int choose(struct search *s, const char *root, struct pp_found_program *out)
{
	PP_AUTO_TEXT struct pp_text paths = { 0 };

	if (!s->found.count)
		return pp_fail(s->err, PP_IO,
			       "there is no file '%s', and no such program or "
			       "library is %sinstalled%s%s",
			       s->name, s->processes.count ? "loaded by the process, or " : "",
			       root ? " under " : "", root ?: "");
	*out = s->found.items[0];
	if (s->found.count == 1)
		return 0;
	pp_vec_sort(&s->found, compare_paths);
	PP_EACH(found, &s->found)
		pp_text_add(&paths, "%s%s", paths.length ? ", " : "", found->path);
	return pp_fail(s->err, PP_AMBIGUOUS, "'%s' stands for %zu files; give one of them: %s",
		       s->name, s->found.count, pp_text_chars(&paths));
}

int pp_look_up_installed(const struct pp_program_lookup *lookup, const char *root,
			 struct pp_found_program *out, struct pp_error *err)
{
	PP_CLEANUP(search_fini)
	struct search s = { lookup->name, lookup->arch, lookup->arena, .err = err };
	PP_AUTO_VEC struct pp_strings names = { 0 };

	if (pp_find_installed(s.name, root ?: "", s.arch, s.arena, &names, err))
		return -1;
	PP_EACH(name, &names)
		if (add_rooted(&s, root, *name))
			return -1;
	return choose(&s, root, out);
}

int pp_look_up_in_processes(const struct pp_program_lookup *lookup, bool is_name,
			    const uint32_t *pids, size_t pid_count, struct pp_found_program *out,
			    struct pp_error *err)
{
	PP_CLEANUP(search_fini)
	struct search s = { lookup->name, lookup->arch, lookup->arena, .err = err };

	for (size_t i = 0; i < pid_count; i++)
		if (pp_vec_push(&s.processes, (struct pp_running_process){ 0 }, err) ||
		    pp_read_running_process(pids[i], s.arena, &s.processes.items[i], err))
			return -1;
	if (is_name ? seek_name(&s) : seek_path(&s))
		return -1;
	return choose(&s, s.processes.count == 1 ? s.processes.items->root : NULL, out);
}
