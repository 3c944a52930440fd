#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/rooted_path.h"

enum {
	MAX_LINKS = 40 /* as in Linux */
};

static bool fail_with(int number)
{
	errno = number;
	return false;
}

/* openat2 can do this too, but gives a descriptor, and a uprobe needs a path. */
bool pp_rooted_path(const char *root, const char *path, char out[PATH_MAX])
{
	char pending[PATH_MAX], link[PATH_MAX];
	const size_t root_length = strlen(root);
	size_t length = root_length;
	unsigned links = 0;

	if (snprintf(out, PATH_MAX, "%s", root) >= PATH_MAX ||
	    snprintf(pending, PATH_MAX, "%s", path) >= PATH_MAX)
		return fail_with(ENAMETOOLONG);
	for (const char *name = pending; *(name += strspn(name, "/"));) {
		size_t name_length = strcspn(name, "/");
		const char *rest = name + name_length;

		if (name_length <= 2 && strspn(name, ".") == name_length) {
			if (name_length == 2 && length > root_length)
				length = (size_t)(strrchr(out, '/') - out);
			out[length] = '\0';
			name = rest;
			continue;
		}
		if (length + name_length + 1 >= PATH_MAX)
			return fail_with(ENAMETOOLONG);
		sprintf(out + length, "/%.*s", (int)name_length, name);

		ssize_t link_length = readlink(out, link, PATH_MAX);

		if (link_length < 0 && errno != EINVAL)
			return false;
		if (link_length < 0) {
			length += name_length + 1;
			name = rest;
			continue;
		}
		if (++links > MAX_LINKS)
			return fail_with(ELOOP);
		if ((size_t)link_length + strlen(rest) >= PATH_MAX)
			return fail_with(ENAMETOOLONG);
		memmove(pending + link_length, rest, strlen(rest) + 1);
		name = memcpy(pending, link, (size_t)link_length);
		if (*name == '/')
			length = root_length;
		out[length] = '\0';
	}
	return true;
}
