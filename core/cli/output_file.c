#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

/* Closes `file`, which may be NULL. On failure, errno says why. */
static bool write_and_close(FILE *file, const void *bytes, size_t size)
{
	bool written = file && fwrite(bytes, 1, size, file) == size;

	return file && !fclose(file) && written;
}

static mode_t mode_of_new_file(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return DEFFILEMODE & ~mask;
}

/* On failure, errno says why. */
static bool replace(const char *path, mode_t mode, const void *bytes, size_t size)
{
	PP_AUTO_TEXT struct pp_text draft = { 0 };

	pp_text_add(&draft, "%.*s.probeproof-XXXXXX", (int)(basename(path) - path), path);

	int fd = draft.failed ? -1 : mkostemp(draft.chars, O_CLOEXEC);

	if (fd < 0)
		return false;
	/* Some file systems have no modes. */
	fchmod(fd, mode);
	if (write_and_close(fdopen(fd, "w"), bytes, size) && !rename(draft.chars, path))
		return true;

	int cause = errno;

	unlink(draft.chars);
	errno = cause;
	return false;
}

int pp_cli_save(const char *path, const void *bytes, size_t size, struct pp_error *err)
{
	struct stat old;
	bool saved;

	/* A link is written through, since it may be /dev/stdout. */
	if (lstat(path, &old))
		saved = replace(path, mode_of_new_file(), bytes, size);
	else if (S_ISREG(old.st_mode))
		saved = !access(path, W_OK) &&
			replace(path, old.st_mode & ACCESSPERMS, bytes, size);
	else
		saved = write_and_close(fopen(path, "we"), bytes, size);
	return saved ? 0 : pp_fail_errno(err, "cannot write '%s'", path);
}
