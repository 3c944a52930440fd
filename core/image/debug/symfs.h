/* The directory under which a target's files lie, and how they are laid out there. */
#ifndef PP_IMAGE_DEBUG_SYMFS_H
#define PP_IMAGE_DEBUG_SYMFS_H

#include <limits.h>

#include "base/base.h"

struct pp_symfs {
	char root[PATH_MAX]; /* "" for this machine's own */
	bool is_flat;	     /* each file lies right in the root, under its base name */
};

/* "DIR", "DIR,hierarchy", "DIR,flat" or NULL. A directory that exists is taken as it is spelt. */
int pp_symfs_parse(const char *text, struct pp_symfs *out, struct pp_error *err);

#endif
