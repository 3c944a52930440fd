#include "live/stack/spaces.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

enum {
	SPACES_BEFORE_SWEEP = 2048,
	MAPPINGS_BEFORE_PRUNING = 256,
	MOST_MAPPINGS = 8192,
};

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* One process. */

static bool covers(const struct pp_mapping *outer, const struct pp_mapping *inner)
{
	return outer->start <= inner->start && outer->end >= inner->end;
}

/* Drops what later mappings hide, and with it the past. */
static void prune(struct pp_space *space)
{
	struct pp_mappings *history = &space->history;
	const struct pp_mapping *end = history->items + history->count;
	size_t kept = 0;

	PP_EACH(mapping, history) {
		const struct pp_mapping *later = mapping + 1;

		while (later < end && !covers(later, mapping))
			later++;
		if (later < end)
			space->known_since = MAX(space->known_since, later->since);
		if (later < end || end - mapping > MOST_MAPPINGS)
			free(mapping->path);
		else
			history->items[kept++] = *mapping;
	}
	space->pruned_count = history->count = kept;
}

static bool hides_a_name(const struct pp_space *space, const struct pp_mapping *added)
{
	PP_EACH(mapping, &space->history)
		if (mapping->path && mapping->start < added->end && added->start < mapping->end)
			return true;
	return false;
}

/* Copies the path. */
static int add_mapping(struct pp_space *space, struct pp_mapping mapping, struct pp_error *err)
{
	if (!mapping.inode && mapping.path && *mapping.path != '[')
		mapping.path = NULL;
	/* A compiler at run time makes many of those. */
	if (!mapping.path && !hides_a_name(space, &mapping))
		return 0;
	if (space->history.count >= 2 * space->pruned_count + MAPPINGS_BEFORE_PRUNING)
		prune(space);
	if (mapping.path && !(mapping.path = strdup(mapping.path)))
		return pp_fail_no_memory(err);
	mapping.parent = space->parent;
	if (!pp_vec_push(&space->history, mapping, err))
		return 0;
	free(mapping.path);
	return -1;
}

static int clear(struct pp_space *space, uint64_t time, struct pp_error *err)
{
	space->has_ended = false;
	return add_mapping(space, (struct pp_mapping){ time, .end = UINT64_MAX }, err);
}

static void space_fini(struct pp_space *space)
{
	PP_EACH(mapping, &space->history)
		free(mapping->path);
	pp_vec_fini(&space->history);
}

/* Gives how many it has read, or -1. */
static int read_maps_file(struct pp_space *space, const char *path, struct pp_error *err)
{
	FILE *file = fopen(path, "re");
	PP_AUTO_FREE char *line = NULL;
	uint64_t time = now();
	size_t room = 0;
	int count = 0;

	while (file && count >= 0 && getline(&line, &room, file) > 0) {
		struct pp_mapping mapping = { .since = time, .seen = time };
		unsigned major, minor;
		char access[5];
		int name = 0;

		line[strcspn(line, "\n")] = '\0';
		// NOLINTNEXTLINE(cert-err34-c): the kernel has written these numbers
		sscanf(line, "%" SCNx64 "-%" SCNx64 " %4c %" SCNx64 " %x:%x %" SCNu64 " %n",
		       &mapping.start, &mapping.end, access, &mapping.offset, &major, &minor,
		       &mapping.inode, &name);
		if (!name || access[2] != 'x')
			continue;
		mapping.device = makedev(major, minor);
		mapping.path = line + name;
		count = add_mapping(space, mapping, err) ?: count + 1;
	}
	if (file)
		fclose(file);
	return count;
}

static uint32_t next_id(DIR *folder)
{
	for (struct dirent *entry; folder && (entry = readdir(folder));)
		if (*entry->d_name >= '1' && *entry->d_name <= '9')
			return (uint32_t)strtoul(entry->d_name, NULL, 10);
	return 0;
}

/* Any thread will do, but the first may have ended. */
static int read_maps(struct pp_space *space, struct pp_error *err)
{
	char path[sizeof("/proc/4294967295/task/4294967295/maps")];
	int count = 0;

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task", space->pid);

	DIR *threads = opendir(path);

	for (uint32_t tid; !count && (tid = next_id(threads));) {
		snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task/%" PRIu32 "/maps", space->pid,
			 tid);
		count = read_maps_file(space, path, err);
	}
	if (threads)
		closedir(threads);
	return count < 0 ? -1 : 0;
}

/* All of them. */

static size_t position_of(const struct pp_spaces *spaces, uint32_t pid)
{
	return PP_COUNT_LEADING(i, spaces->by_pid.count, spaces->by_pid.items[i].pid < pid);
}

static struct pp_space *space_of(const struct pp_spaces *spaces, uint32_t pid)
{
	size_t at = position_of(spaces, pid);

	return at < spaces->by_pid.count && spaces->by_pid.items[at].pid == pid
		       ? &spaces->by_pid.items[at]
		       : NULL;
}

/* Unless it is there. The others may move. */
static int add_space(struct pp_spaces *spaces, uint32_t pid, struct pp_error *err)
{
	struct pp_space_list *list = &spaces->by_pid;
	const struct pp_space added = { .pid = pid };
	size_t at = position_of(spaces, pid);

	if (space_of(spaces, pid))
		return 0;
	if (pp_vec_push(list, added, err))
		return -1;
	memmove(list->items + at + 1, list->items + at, (list->count - at - 1) * sizeof(added));
	list->items[at] = added;
	return 0;
}

/* A process that has ended stays for one more round, since its hits may still wait. */
static void sweep(struct pp_spaces *spaces)
{
	struct pp_space_list *list = &spaces->by_pid;
	size_t kept = 0;

	PP_EACH(space, list) {
		bool had_ended = space->has_ended;

		space->has_ended = kill((pid_t)space->pid, 0) && errno == ESRCH;
		if (had_ended && space->has_ended)
			space_fini(space);
		else
			list->items[kept++] = *space;
	}
	spaces->swept_count = list->count = kept;
}

/* Right after /proc was read, the parent's may be later than the fork. */
static int follow_fork(struct pp_spaces *spaces, const struct pp_change *change, bool is_fresh,
		       struct pp_error *err)
{
	bool is_traced =
		spaces->takes_all || (spaces->takes_children && space_of(spaces, change->parent));

	if (is_traced && add_space(spaces, change->pid, err))
		return -1;

	struct pp_space *child = space_of(spaces, change->pid);
	const struct pp_space *parent = space_of(spaces, change->parent);

	if (!child)
		return 0;
	child->parent = change->parent;
	if (clear(child, change->mapping.since, err))
		return -1;
	if (is_fresh || !parent)
		return read_maps(child, err);

	size_t first = parent->history.count;

	while (first && parent->history.items[first - 1].end != UINT64_MAX)
		first--;
	for (size_t i = first; i < parent->history.count; i++) {
		struct pp_mapping inherited = parent->history.items[i];

		inherited.since = change->mapping.since;
		if (add_mapping(child, inherited, err))
			return -1;
	}
	return 0;
}

static int apply(struct pp_spaces *spaces, const struct pp_change *change, bool is_fresh,
		 struct pp_error *err)
{
	struct pp_space *space = space_of(spaces, change->pid);

	/* That is a process of another PID namespace. */
	if (!change->pid)
		return 0;
	if (change->kind == PP_CHANGE_FORK)
		return follow_fork(spaces, change, is_fresh, err);
	if (!space)
		return 0;
	return change->kind == PP_CHANGE_EXEC ? clear(space, change->mapping.since, err)
					      : add_mapping(space, change->mapping, err);
}

static int read_processes(struct pp_spaces *spaces, bool finds_new, struct pp_error *err)
{
	DIR *processes = finds_new ? opendir("/proc") : NULL;
	int status = 0;

	for (uint32_t pid; !status && (pid = next_id(processes));)
		status = add_space(spaces, pid, err);
	if (processes)
		closedir(processes);
	PP_EACH(space, &spaces->by_pid)
		status = status ?: read_maps(space, err);
	return status;
}

/* Nothing is known from the loss until now. A fork may be among what was lost. */
static int start_again(struct pp_spaces *spaces, uint64_t loss, struct pp_error *err)
{
	pp_changes_release(&spaces->changes, spaces->changes.waiting.count);
	PP_EACH(space, &spaces->by_pid)
		if (add_mapping(space, (struct pp_mapping){ loss, .end = UINT64_MAX }, err))
			return -1;
	return read_processes(spaces, spaces->takes_all || spaces->takes_children, err);
}

int pp_spaces_update(struct pp_spaces *spaces, struct pp_error *err)
{
	bool is_fresh = spaces->is_fresh;
	size_t ready;

	if (spaces->by_pid.count >= spaces->swept_count + SPACES_BEFORE_SWEEP)
		sweep(spaces);
	if (pp_changes_collect(&spaces->changes, &ready, err))
		return -1;
	spaces->is_fresh = false;
	for (size_t i = 0; i < ready; i++) {
		const struct pp_change *change = &spaces->changes.waiting.items[i];

		if (change->kind == PP_CHANGE_LOSS) {
			spaces->is_fresh = true;
			return start_again(spaces, change->mapping.since, err);
		}
		if (apply(spaces, change, is_fresh, err))
			return -1;
	}
	pp_changes_release(&spaces->changes, ready);
	return 0;
}

int pp_spaces_open(const struct pp_trace_options *options, struct pp_spaces *out,
		   struct pp_error *err)
{
	out->takes_children = options->children;
	out->takes_all = !options->children && !options->pid_count;
	out->is_fresh = true;
	for (size_t i = 0; i < options->pid_count; i++)
		if (add_space(out, options->pids[i], err))
			return -1;
	if ((options->children && add_space(out, (uint32_t)getpid(), err)) ||
	    pp_changes_open(&out->changes, err) || read_processes(out, out->takes_all, err))
		return -1;
	return pp_spaces_update(out, err);
}

void pp_spaces_close(struct pp_spaces *spaces)
{
	pp_changes_close(&spaces->changes);
	PP_EACH(space, &spaces->by_pid)
		space_fini(space);
	pp_vec_fini(&spaces->by_pid);
}

struct pp_mapping *pp_spaces_find(struct pp_spaces *spaces, const struct pp_hit *hit,
				  uint64_t address)
{
	const struct pp_space *space = space_of(spaces, hit->pid);

	for (size_t i = space && hit->time >= space->known_since ? space->history.count : 0; i--;) {
		struct pp_mapping *mapping = &space->history.items[i];

		if (mapping->since <= hit->time && address >= mapping->start &&
		    address < mapping->end)
			return mapping->path ? mapping : NULL;
	}
	return NULL;
}
