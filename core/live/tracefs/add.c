#include <errno.h>
#include <signal.h>

#include "live/tracefs/alias.h"
#include "live/tracefs/files.h"
#include "live/tracefs/locate.h"
#include "render/tracefs/definition.h"

PP_VEC(event_list, const struct pp_event *);

/* What goes into one events file. */
struct batch {
	int fd;
	struct pp_text lines;
	struct event_list events;
	bool sent;
};

struct addition {
	const struct pp_tracefs *tracefs;
	struct pp_resolution *const *resolutions;
	size_t count;
	struct batch batches[PP_EVENTS_FILE_COUNT];
	struct pp_aliases aliases;
	struct pp_arena arena;
};

static void addition_fini(struct addition *addition)
{
	for (enum pp_events_file file = 0; file < PP_EVENTS_FILE_COUNT; file++) {
		pp_close_descriptor(&addition->batches[file].fd);
		pp_text_fini(&addition->batches[file].lines);
		pp_vec_fini(&addition->batches[file].events);
	}
	pp_aliases_fini(&addition->aliases);
	pp_arena_fini(&addition->arena);
}

static enum pp_events_file file_of(const struct pp_resolution *resolution)
{
	return pp_events_file_of(pp_event_type_of(resolution));
}

static int add_line(struct addition *addition, const struct pp_resolution *resolution,
		    const struct pp_event *event, const struct pp_probe *probe, const char **path,
		    struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text line = { 0 };
	struct pp_text *lines = &addition->batches[file_of(resolution)].lines;

	if (pp_render_definition(resolution, event, probe, *path, &line, err)) {
		pp_text_fini(&line);
		if (err->reason != PP_BAD_PATH ||
		    pp_alias_make(&addition->aliases, *path, path, err) ||
		    pp_render_definition(resolution, event, probe, *path, &line, err))
			return -1;
	}
	pp_text_add(lines, "%s\n", pp_text_chars(&line));
	return pp_text_check(&line, err) || pp_text_check(lines, err) ? -1 : 0;
}

static int add_resolution(struct addition *addition, const struct pp_resolution *resolution,
			  struct pp_error *err)
{
	const char *path = resolution->path;

	PP_EACH(event, &resolution->events) {
		if (pp_vec_push(&addition->batches[file_of(resolution)].events, event, err))
			return -1;
		PP_EACH(probe, &event->probes)
			if (add_line(addition, resolution, event, probe, &path, err))
				return -1;
	}
	return 0;
}

static int compare_events(const void *a, const void *b)
{
	const struct pp_event *left = *(const struct pp_event *const *)a;
	const struct pp_event *right = *(const struct pp_event *const *)b;
	int order = strcmp(left->name, right->name);

	return order ? order : strcmp(left->group, right->group);
}

static bool has_event(const struct batch *batch, const struct pp_defined_probe *probe)
{
	const struct pp_event event = { .group = probe->group, .name = probe->event },
			      *key = &event;

	return batch->events.count && bsearch(&key, batch->events.items, batch->events.count,
					      sizeof(const struct pp_event *), compare_events);
}

/* The kernel would merge an event into another of the same name, and undoing that removes both. */
static int check_names(struct addition *addition, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_defined_probes defined = { 0 };

	if (pp_tracefs_list(addition->tracefs, &addition->arena, &defined, err))
		return -1;
	for (enum pp_events_file file = 0; file < PP_EVENTS_FILE_COUNT; file++) {
		struct batch *batch = &addition->batches[file];

		pp_vec_sort(&batch->events, compare_events);
		PP_EACH(event, &batch->events)
			if (event > batch->events.items && !compare_events(event - 1, event))
				return pp_fail(err, PP_EXISTS,
					       "two specs both define the event %s:%s",
					       (*event)->group, (*event)->name);
		PP_EACH(probe, &defined)
			if (has_event(batch, probe))
				return pp_fail_hint(err, PP_EXISTS, PP_HINT_RENAME_EVENT,
						    "the event %s:%s exists already", probe->group,
						    probe->event);
	}
	return 0;
}

/* The kernel applies a uprobe's offset, unchecked, to whatever file is at the path now. */
static int check_files(const struct addition *addition, struct pp_error *err)
{
	const struct pp_resolution *checked = NULL;

	for (size_t i = 0; i < addition->count; i++) {
		const struct pp_resolution *resolution = addition->resolutions[i];

		if (resolution->kind != PP_UPROBE ||
		    (checked && checked->image == resolution->image &&
		     !strcmp(checked->path, resolution->path)))
			continue;
		/* The kernel itself refuses a path that leads nowhere. */
		if (!access(resolution->path, F_OK) &&
		    pp_image_check_same_file(resolution->image, resolution->path, err))
			return -1;
		checked = resolution;
	}
	return 0;
}

/* The first line that the kernel has not taken. */
static const char *rejected_line(struct addition *addition, enum pp_events_file file)
{
	PP_AUTO_VEC struct pp_defined_probes defined = { 0 };
	const struct batch *batch = &addition->batches[file];
	const char *line = batch->lines.chars;
	struct pp_error ignored;

	if (pp_tracefs_list(addition->tracefs, &addition->arena, &defined, &ignored))
		return "";
	PP_EACH(probe, &defined)
		if (*line && pp_events_file_of(probe->type) == file && has_event(batch, probe))
			line += strcspn(line, "\n") + 1;
	return line;
}

static char *read_error_log(const struct pp_tracefs *tracefs)
{
	struct pp_error ignored;
	char *log;

	return pp_tracefs_read(tracefs, "error_log", &log, &ignored) ? NULL : log;
}

/* An entry is "[TIME] WHO: error: TEXT", the command, and a caret under the fault. */
static void add_last_entry(const char *log, struct pp_text *out)
{
	static const char marker[] = ": error: ";
	const char *entry = NULL;

	for (const char *at = log; at; at = strchr(at + 1, '\n'))
		if (at[at != log] == '[')
			entry = at + (at != log);
	entry = entry ? strstr(entry, marker) : NULL;
	if (!entry)
		return;
	entry += strlen(marker);
	pp_text_add(out, "%.*s", (int)strcspn(entry, "\n"), entry);

	const char *command = strchr(entry, '\n');
	const char *carets = command ? strchr(command + 1, '\n') : NULL;

	if (!carets)
		return;

	const char *fault = command + 1 + strspn(carets + 1, " ");

	if (fault < carets && *fault != ' ')
		pp_text_add(out, ", at '%.*s'", (int)strcspn(fault, " \n"), fault);
}

static int send_batch(struct addition *addition, enum pp_events_file file, struct pp_error *err)
{
	struct batch *batch = &addition->batches[file];
	PP_AUTO_FREE char *log_before = read_error_log(addition->tracefs);
	int number = pp_tracefs_send(batch->fd, batch->lines.chars);

	batch->sent = true;
	if (!number)
		return 0;

	PP_AUTO_FREE char *log = read_error_log(addition->tracefs);
	PP_AUTO_TEXT struct pp_text why = { 0 };
	const char *line = rejected_line(addition, file);
	char buffer[128];

	/* Some failures leave no entry, and then the last one is somebody else's. */
	if (log && log_before && strcmp(log, log_before) != 0)
		add_last_entry(log, &why);
	if (!why.length && number == EEXIST && *line == 't')
		pp_text_add(&why, "it takes only one event for each tracepoint");
	if (!why.length)
		pp_text_add(&why, "%s", strerror_r(number, buffer, sizeof(buffer)));
	return pp_fail(err, number == EEXIST ? PP_EXISTS : PP_KERNEL_REJECTED,
		       "the kernel rejected a definition: %s\n%.*s", pp_text_chars(&why),
		       (int)strcspn(line, "\n"), line);
}

/* Removes the batch's events, and names in the error any that cannot be removed. */
static void take_back(const struct batch *batch, struct pp_error *err)
{
	PP_EACH(event, &batch->events) {
		int number = pp_tracefs_remove(batch->fd, (*event)->group, (*event)->name);

		if (number && number != ENOENT)
			pp_error_set_from(err, err, "%s\n%s:%s was added, and cannot be removed",
					  err->message, (*event)->group, (*event)->name);
	}
}

/* Whether a terminating signal is pending that was not blocked in `before`, nor is ignored. */
static bool is_interrupted(const sigset_t *before)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	struct sigaction action;
	sigset_t pending;

	sigpending(&pending);
	for (size_t i = 0; i < PP_COUNT(signals); i++)
		if (sigismember(&pending, signals[i]) && !sigismember(before, signals[i]) &&
		    !sigaction(signals[i], NULL, &action) && action.sa_handler != SIG_IGN)
			return true;
	return false;
}

static int send_all(struct addition *addition, const sigset_t *before, struct pp_error *err)
{
	int status = 0;

	for (enum pp_events_file file = 0; !status && file < PP_EVENTS_FILE_COUNT; file++) {
		if (addition->batches[file].events.count)
			status = send_batch(addition, file, err);
		if (!status && is_interrupted(before))
			status = pp_fail(err, PP_IO, "interrupted; no event was added");
	}
	/* A file may have been replaced meanwhile. No event is enabled yet, so it is unharmed. */
	if (!status)
		status = check_files(addition, err);
	for (enum pp_events_file file = 0; status && file < PP_EVENTS_FILE_COUNT; file++)
		if (addition->batches[file].sent)
			take_back(&addition->batches[file], err);
	return status;
}

static void date_events(const struct addition *addition)
{
	struct timespec ignored;

	PP_EACH(event, &addition->batches[PP_UPROBE_EVENTS].events)
		pp_event_time(addition->tracefs, (*event)->group, (*event)->name, &ignored);
}

/* Opening an events file locks it, so a fixed order avoids deadlock. */
static int open_files(struct addition *addition, struct pp_resolution *const *resolutions,
		      size_t count, struct pp_error *err)
{
	for (enum pp_events_file file = 0; file < PP_EVENTS_FILE_COUNT; file++) {
		int *fd = &addition->batches[file].fd;

		for (size_t i = 0; *fd < 0 && i < count; i++)
			if (file_of(resolutions[i]) == file &&
			    pp_tracefs_open_events(addition->tracefs, file, fd, err))
				return -1;
	}
	return 0;
}

int pp_tracefs_add(const struct pp_tracefs *tracefs, struct pp_resolution *const *resolutions,
		   size_t count, bool dry_run, struct pp_error *err)
{
	struct addition addition = { .tracefs = tracefs,
				     .resolutions = resolutions,
				     .count = count,
				     .batches = { { .fd = -1 }, { .fd = -1 }, { .fd = -1 } } };
	int status = open_files(&addition, resolutions, count, err);
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	for (size_t i = 0; !status && i < count; i++)
		status = add_resolution(&addition, resolutions[i], err);
	if (!status)
		status = check_files(&addition, err) ?: check_names(&addition, err);
	if (!status && !dry_run)
		status = send_all(&addition, &before, err);
	if (!status && !dry_run)
		date_events(&addition);
	addition_fini(&addition);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return status;
}
