#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "base/descriptor.h"

/* Gives 0 or an errno. */
static int spawn(const char *const *argv, int input, int output, int errors, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	failure = input < 0 ? posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
							       O_RDONLY, 0)
			    : posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	if (!failure)
		failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	if (!failure)
		failure = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
	if (!failure)
		failure =
			posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

static int read_text(int fd, char **out, struct pp_error *err)
{
	struct stat status;
	PP_AUTO_FREE char *text = fstat(fd, &status) ? NULL : malloc((size_t)status.st_size + 1);

	if (!text || pread(fd, text, (size_t)status.st_size, 0) != status.st_size)
		return pp_fail_errno(err, "cannot read what a program printed");
	text[status.st_size] = '\0';
	*out = PP_TAKE(text);
	return 0;
}

int pp_process_run(const char *const *argv, int input, struct pp_process *process,
		   struct pp_error *err)
{
	PP_AUTO_CLOSE int errors = memfd_create("errors", MFD_CLOEXEC);
	pid_t child;

	pp_process_fini(process);
	process->output = memfd_create("output", MFD_CLOEXEC);
	if (process->output < 0 || errors < 0)
		return pp_fail_errno(err, "cannot make room for the output of '%s'", argv[0]);
	process->start_errno = spawn(argv, input, process->output, errors, &child);
	if (process->start_errno)
		return 0;
	while (waitpid(child, &process->status, 0) < 0)
		if (errno != EINTR)
			return pp_fail_errno(err, "cannot wait for '%s'", argv[0]);
	return read_text(errors, &process->errors, err);
}

int pp_process_output(const struct pp_process *process, char **out, struct pp_error *err)
{
	return read_text(process->output, out, err);
}

void pp_process_fini(struct pp_process *process)
{
	pp_close_descriptor(&process->output);
	free(process->errors);
	*process = PP_NO_PROCESS;
}
