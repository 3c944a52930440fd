/* Paths in a sysroot or a container. */
#ifndef PP_BASE_ROOTED_PATH_H
#define PP_BASE_ROOTED_PATH_H

#include <limits.h>

#include "base/base.h"

/*
 * Resolves `path` under `root` as if `root` were "/", so that an absolute symbolic link does not
 * lead to the host's file. False, with errno set, if there is no such file.
 */
bool pp_rooted_path(const char *root, const char *path, char out[PATH_MAX]);

#endif
