#include "live/tracefs/files.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/text_file.h"

#define USUAL_PLACE "/sys/kernel/tracing"

static int fail_permission(const char *path, struct pp_error *err)
{
	return pp_fail_hint(
		err, PP_PERMISSION, PP_HINT_DEFINE_ONLY, "no permission to use %s; %s", path,
		geteuid() ? "run as root"
			  : "the kernel may be locked down, or this may be a container");
}

static bool take_if_tracefs(const char *path, struct pp_tracefs *out)
{
	struct statfs status;

	return !statfs(path, &status) && status.f_type == TRACEFS_MAGIC &&
	       snprintf(out->path, sizeof(out->path), "%s", path) < (int)sizeof(out->path);
}

static bool find_mount(struct pp_tracefs *out)
{
	/* The trailing slash makes debugfs mount its copy. */
	if (take_if_tracefs(USUAL_PLACE, out) || take_if_tracefs("/sys/kernel/debug/tracing/", out))
		return true;

	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char strings[2 * PATH_MAX];
	struct mntent entry;
	bool found = false;

	if (!mounts)
		return false;
	while (!found && getmntent_r(mounts, &entry, strings, sizeof(strings)))
		found = !strcmp(entry.mnt_type, "tracefs") && take_if_tracefs(entry.mnt_dir, out);
	endmntent(mounts);
	return found;
}

int pp_tracefs_find(struct pp_tracefs *out, struct pp_error *err)
{
	if (find_mount(out))
		return 0;
	if (access(USUAL_PLACE, F_OK))
		return pp_fail_hint(
			err, PP_IO, PP_HINT_DEFINE_ONLY,
			"this system has no tracefs: its kernel needs CONFIG_FTRACE, and a "
			"container needs " USUAL_PLACE);
	return pp_fail(
		err, PP_IO,
		"tracefs is not mounted; as root, run: mount -t tracefs tracefs " USUAL_PLACE);
}

int pp_tracefs_read(const struct pp_tracefs *tracefs, const char *name, char **out,
		    struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s/%s", tracefs->path, name);
	if (pp_text_check(&path, err))
		return -1;
	if (access(path.chars, F_OK) && (errno == ENOENT || errno == ENOTDIR)) {
		*out = NULL;
		return 0;
	}
	if (!pp_read_text_file(path.chars, "a tracefs file", out, err))
		return 0;
	return err->reason == PP_PERMISSION ? fail_permission(path.chars, err) : -1;
}

int pp_tracefs_open_events(const struct pp_tracefs *tracefs, enum pp_events_file file, int *out,
			   struct pp_error *err)
{
	static const char *const options[] = {
		[PP_KPROBE_EVENTS] = "CONFIG_KPROBE_EVENTS",
		[PP_UPROBE_EVENTS] = "CONFIG_UPROBE_EVENTS",
		[PP_DYNAMIC_EVENTS] = "CONFIG_DYNAMIC_EVENTS",
	};
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s/%s", tracefs->path, pp_events_file_name(file));
	if (pp_text_check(&path, err))
		return -1;

	int fd = open(path.chars, O_WRONLY | O_APPEND | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "there is no %s: this kernel was built without %s", path.chars,
			       options[file]);
	if (fd < 0 && (errno == EACCES || errno == EPERM))
		return fail_permission(path.chars, err);
	if (fd < 0 || flock(fd, LOCK_EX)) {
		pp_error_set_errno(err, "cannot open %s", path.chars);
		pp_close_descriptor(&fd);
		return -1;
	}
	*out = fd;
	return 0;
}

int pp_tracefs_send(int fd, const char *lines)
{
	size_t length = strlen(lines);
	ssize_t written = write(fd, lines, length);

	if (written < 0)
		return errno;
	return (size_t)written == length ? 0 : EIO;
}

int pp_tracefs_remove(int fd, const char *group, const char *event)
{
	PP_AUTO_TEXT struct pp_text line = { 0 };

	pp_text_add(&line, "-:%s/%s\n", group, event);
	return line.failed ? ENOMEM : pp_tracefs_send(fd, line.chars);
}
