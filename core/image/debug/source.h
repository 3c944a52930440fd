/* Source files that DWARF names. */
#ifndef PP_IMAGE_DEBUG_SOURCE_H
#define PP_IMAGE_DEBUG_SOURCE_H

#include "base/arena.h"
#include "base/vec.h"

struct pp_source {
	const char *path;	 /* the file that was opened */
	struct pp_strings lines; /* without line ends; line N is item N - 1 */
	struct pp_arena arena;
};

/*
 * A relative `path` is taken from `build_dir`. With `source_dir`, leading components are dropped
 * until the file opens under it. Either may be NULL. PP_NOT_FOUND names the file that was looked
 * for.
 */
int pp_source_read(const char *path, const char *build_dir, const char *source_dir,
		   struct pp_source *out, struct pp_error *err);
void pp_source_fini(struct pp_source *source);

#endif
