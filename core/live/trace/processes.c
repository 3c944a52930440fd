#include "live/trace/processes.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/text_file.h"

enum {
	KERNEL_MINOR_BITS = 20
};

#define INITIAL_NAMESPACE UINT64_C(0xeffffffc) /* the kernel's PROC_PID_INIT_INO */

static int read_namespace(const char *path, struct pp_pid_namespace *out, struct pp_error *err)
{
	struct stat file;

	if (stat(path, &file))
		return pp_fail_errno(err, "cannot read %s", path);
	*out = (struct pp_pid_namespace){ 0 };
	if (file.st_ino != INITIAL_NAMESPACE)
		*out = (struct pp_pid_namespace){
			(uint64_t)major(file.st_dev) << KERNEL_MINOR_BITS | minor(file.st_dev),
			file.st_ino
		};
	return 0;
}

int pp_own_pid_namespace(struct pp_pid_namespace *out, struct pp_error *err)
{
	struct stat folder;

	if (stat("/proc/self/ns", &folder))
		return pp_fail(err, PP_IO,
			       "tracing needs /proc; as root, run: mount -t proc proc /proc");
	*out = (struct pp_pid_namespace){ 0 };
	/* A kernel without PID namespaces has no such file. */
	return read_namespace("/proc/self/ns/pid", out, err) && errno != ENOENT ? -1 : 0;
}

/* The last number on a line of /proc/PID/status; 0 if there is no such line. */
static uint32_t last_number(const char *status, const char *key)
{
	const char *line = strstr(status, key), *at;

	if (!line)
		return 0;
	for (at = strchrnul(line + 1, '\n'); at > line && at[-1] != '\t';)
		at--;
	return (uint32_t)strtoul(at, NULL, 10);
}

int pp_describe_process(uint32_t pid, struct pp_pid_namespace own, struct pp_traced_process *out,
			struct pp_error *err)
{
	char path[sizeof("/proc/4294967295/status")];
	PP_AUTO_FREE char *status = NULL;
	struct stat file;

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/status", pid);
	if (stat(path, &file))
		return pp_fail(err, PP_NOT_FOUND, "there is no process %" PRIu32, pid);
	if (pp_read_text_file(path, "a process's status", &status, err))
		return -1;
	if (last_number(status, "\nTgid:") != pid)
		return pp_fail(err, PP_USAGE,
			       "%" PRIu32 " is a thread; trace its process %" PRIu32
			       ", with the condition '$tid == %" PRIu32 "'",
			       pid, last_number(status, "\nTgid:"), pid);
	*out = (struct pp_traced_process){ pid, .inner_pid = last_number(status, "\nNStgid:") };
	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/ns/pid", pid);
	if (own.inode && read_namespace(path, &out->namespace, err))
		return -1;
	if (out->namespace.inode == own.inode)
		out->namespace = (struct pp_pid_namespace){ 0 };
	return 0;
}
