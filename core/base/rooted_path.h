/* Paths in a sysroot or a container. */
#ifndef PP_BASE_ROOTED_PATH_H
#define PP_BASE_ROOTED_PATH_H

#include <limits.h>

#include "base/base.h"

/*
 * Writes `root` and then `path` with its symbolic links followed as if `root` were "/": an absolute
 * link would otherwise lead to this machine's file. False, with errno set, if there is no such
 * file.
 */
bool pp_rooted_path(const char *root, const char *path, char out[PATH_MAX]);

#endif
