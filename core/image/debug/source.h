/* Source files that DWARF names. */
#ifndef PP_IMAGE_DEBUG_SOURCE_H
#define PP_IMAGE_DEBUG_SOURCE_H

#include "base/arena.h"
#include "image/image.h"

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
		   uint64_t most_lines, struct pp_source *out, struct pp_error *err);
void pp_source_fini(struct pp_source *source);

/* The same, but borrowed until the next call: the image keeps one file, since specs come in runs.
 */
int pp_image_source(struct pp_image *image, const char *path, const char *build_dir,
		    const char *source_dir, const struct pp_source **out, struct pp_error *err);
/* For a file that is only a help. If it is not at hand, it has no path and no lines. */
int pp_image_source_if_any(struct pp_image *image, const char *path, const char *build_dir,
			   const char *source_dir, const struct pp_source **out,
			   struct pp_error *err);
void pp_image_forget_source(struct pp_image *image);

#endif
