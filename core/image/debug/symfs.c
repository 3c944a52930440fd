#include "image/debug/symfs.h"

#include <stdio.h>
#include <sys/stat.h>

static bool is_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode);
}

int pp_symfs_parse(const char *text, struct pp_symfs *out, struct pp_error *err)
{
	out->is_flat = false;
	if (snprintf(out->root, sizeof(out->root), "%s", text ?: "") >= (int)sizeof(out->root))
		return pp_fail(err, PP_USAGE, "the path of the symfs is too long");

	char *comma = strrchr(out->root, ',');

	if (!comma || strchr(comma, '/') || is_directory(out->root))
		return 0;
	out->is_flat = !strcmp(comma, ",flat");
	if (!out->is_flat && strcmp(comma, ",hierarchy") != 0)
		return pp_fail(err, PP_USAGE,
			       "the symfs '%s' is no directory, and '%s' is no layout; the layouts "
			       "are 'hierarchy' and 'flat'",
			       text, comma + 1);
	*comma = '\0';
	return 0;
}
