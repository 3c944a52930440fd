/* Where a debug file that is not installed can be had. */
#ifndef PP_IMAGE_DEBUG_SOURCES_H
#define PP_IMAGE_DEBUG_SOURCES_H

#include "base/reader.h"
#include "base/work.h"

/*
 * The path, to be freed, of the file in debuginfod's cache; or NULL. Unless DEBUGINFOD_URLS is set,
 * it asks nobody and leaves `err` alone.
 */
char *pp_debuginfod_fetch(struct pp_bytes build_id, const struct pp_work *work,
			  struct pp_error *err);

/* The Debian package, to be freed, with the debug file of `path` under `root`; or NULL. */
char *pp_debug_package(const char *root, const char *path);

#endif
