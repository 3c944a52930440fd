#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>

#include "live/tracefs/files.h"

/* `instance` is "" or "instances/NAME/". */
static int check_disabled_in(const struct pp_tracefs *tracefs, const char *instance,
			     const struct pp_defined_probe *probe, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	PP_AUTO_FREE char *state = NULL;

	pp_text_add(&name, "%sevents/%s/%s/enable", instance, probe->group, probe->event);
	if (pp_text_check(&name, err) || pp_tracefs_read(tracefs, name.chars, &state, err))
		return -1;
	if (state && strchr(state, '*'))
		return pp_fail(err, PP_KERNEL_REJECTED,
			       "the event %s:%s is busy: a trigger uses it; nothing was removed",
			       probe->group, probe->event);
	if (state && *state == '1')
		return pp_fail(err, PP_KERNEL_REJECTED,
			       "the event %s:%s is busy; nothing was removed\n"
			       "disable it first: echo 0 > %s/%s",
			       probe->group, probe->event, tracefs->path, name.chars);
	return 0;
}

static int check_disabled(const struct pp_tracefs *tracefs, const struct pp_defined_probe *probe,
			  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s/instances", tracefs->path);
	if (pp_text_check(&path, err) || check_disabled_in(tracefs, "", probe, err))
		return -1;

	DIR *instances = opendir(path.chars);
	int status = 0;

	if (!instances)
		return 0;
	for (struct dirent *entry; !status && (entry = readdir(instances));) {
		char instance[sizeof("instances//") + NAME_MAX];

		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;
		snprintf(instance, sizeof(instance), "instances/%s/", entry->d_name);
		status = check_disabled_in(tracefs, instance, probe, err);
	}
	closedir(instances);
	return status;
}

/*
 * Told to remove a uprobe event that perf or BPF holds, many kernels free all its probes but the
 * last while they are armed, and later crash. No file shows such a holder, but the event then
 * cannot be enabled, which the kernel reports as EINTR.
 */
static int check_not_held(const struct pp_tracefs *tracefs, const struct pp_defined_probe *probe,
			  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };
	sigset_t all, before;

	pp_text_add(&path, "%s/events/%s/%s/enable", tracefs->path, probe->group, probe->event);
	if (pp_text_check(&path, err))
		return -1;

	PP_AUTO_CLOSE int fd = open(path.chars, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return errno == ENOENT ? 0 : pp_fail_errno(err, "cannot open %s", path.chars);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);

	int number = pp_tracefs_send(fd, "1");

	if (!number)
		pp_tracefs_send(fd, "0");
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (number == EINTR)
		return pp_fail(
			err, PP_KERNEL_REJECTED,
			"the event %s:%s is busy: perf or a BPF program uses it; stop that first",
			probe->group, probe->event);
	return 0;
}

/*
 * Many kernels drop every probe of an event but the last before they notice that it is busy. Those
 * that are still there are refused as duplicates.
 */
static bool put_back(int fd, const struct pp_defined_probe *probes, size_t count)
{
	bool whole = true;

	for (size_t i = 0; count > 1 && i < count; i++) {
		int number = pp_tracefs_send(fd, probes[i].definition);

		whole = whole && (!number || number == EEXIST);
	}
	return whole;
}

static const char *possible_users(enum pp_event_type type)
{
	if (type == PP_EVENT_SYNTHETIC)
		return "a histogram trigger, perf or another event";
	return type == PP_EVENT_USER ? "the program that registered it, perf or another event"
				     : "perf, a BPF program or another event";
}

static int delete_event(const struct pp_tracefs *tracefs, const struct pp_defined_probe *probes,
			size_t count, bool dry_run, struct pp_error *err)
{
	PP_AUTO_CLOSE int fd = -1;
	char buffer[128];

	if (pp_tracefs_open_events(tracefs, pp_events_file_of(probes->type), &fd, err))
		return -1;
	if (!dry_run && probes->type == PP_EVENT_UPROBE && count > 1 &&
	    check_not_held(tracefs, probes, err))
		return -1;

	int number = dry_run ? 0 : pp_tracefs_remove(fd, probes->group, probes->event);

	if (number == EBUSY)
		return pp_fail(err, PP_KERNEL_REJECTED,
			       "the event %s:%s is busy: %s uses it; "
			       "stop that first%s",
			       probes->group, probes->event, possible_users(probes->type),
			       put_back(fd, probes, count)
				       ? ""
				       : "\nthe kernel dropped some of its probes");
	if (number && number != ENOENT)
		return pp_fail(err, PP_KERNEL_REJECTED, "the kernel would not remove %s:%s: %s",
			       probes->group, probes->event,
			       strerror_r(number, buffer, sizeof(buffer)));
	return 0;
}

static size_t event_length(const struct pp_defined_probes *probes, size_t first)
{
	size_t end = first + 1;

	while (end < probes->count && pp_same_event(&probes->items[first], &probes->items[end]))
		end++;
	return end - first;
}

/* An eprobe holds the event that it is attached to, such as a synthetic one. */
static int put_eprobes_first(struct pp_defined_probes *probes, struct pp_error *err)
{
	struct pp_defined_probes sorted = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		PP_EACH(probe, probes) {
			if ((probe->type == PP_EVENT_EPROBE) == !pass &&
			    pp_vec_push(&sorted, *probe, err)) {
				pp_vec_fini(&sorted);
				return -1;
			}
		}
	}
	pp_vec_fini(probes);
	*probes = sorted;
	return 0;
}

int pp_tracefs_delete(const struct pp_tracefs *tracefs, struct pp_defined_probes *probes,
		      bool dry_run, size_t *removed, struct pp_error *err)
{
	*removed = 0;
	if (put_eprobes_first(probes, err))
		return -1;
	for (size_t at = 0; at < probes->count; at += event_length(probes, at))
		if (check_disabled(tracefs, &probes->items[at], err))
			return -1;
	while (*removed < probes->count) {
		size_t count = event_length(probes, *removed);

		if (delete_event(tracefs, &probes->items[*removed], count, dry_run, err))
			return -1;
		*removed += count;
	}
	return 0;
}
