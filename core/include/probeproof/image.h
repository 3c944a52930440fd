/* The files that are probed. */
#ifndef PROBEPROOF_IMAGE_H
#define PROBEPROOF_IMAGE_H

#include "arch.h"

PP_BEGIN_DECLS

/* What is probed: a program, a library, a kernel or a module. */
struct pp_image;

enum pp_image_kind {
	PP_IMAGE_USER,
	PP_IMAGE_KERNEL,
	PP_IMAGE_MODULE,
};

/*
 * Told of long work, on the thread that called the library. `task` is "downloading", "inflating",
 * "indexing", "scanning", "resolving" or a word that a later release adds. `done` counts towards
 * `total`, which is 0 if unknown. It must not use the image. A result other than 0 makes the call
 * under way fail with PP_CANCELLED; the image stays usable, and a later call does that work again.
 */
typedef int pp_progress_fn(void *context, const char *task, uint64_t done, uint64_t total);

/* They hold for all that is done with the image, since it reads most of its file on first use. */
struct pp_image_options {
	size_t struct_size;
	/*
	 * The root under which separate debug files are sought; NULL means "/". With ",flat" after
	 * it, they may also lie right in that directory.
	 */
	const char *symfs;
	pp_progress_fn *progress;
	void *progress_context;
	/* What a compressed file, or all its compressed sections, may expand to; 0 means 1 GiB. */
	uint64_t max_inflated_size;
	/* Including the caller's, so 1 starts none; 0 means one for each processor, up to 8. */
	unsigned max_threads;
	/* Leaves the servers in DEBUGINFOD_URLS, and their cache, alone. */
	bool no_debuginfod;
};

/* `options` may be NULL. */
int pp_image_open_with(const char *path, enum pp_image_kind kind,
		       const struct pp_image_options *options, struct pp_image **out,
		       struct pp_error *err);
/* The same, with `symfs` as the only option. */
int pp_image_open(const char *path, enum pp_image_kind kind, const char *symfs,
		  struct pp_image **out, struct pp_error *err);
/* A kernel known only by a saved /proc/kallsyms. */
int pp_image_open_kallsyms(const char *path, const struct pp_arch *arch, struct pp_image **out,
			   struct pp_error *err);
int pp_image_open_kallsyms_with(const char *path, const struct pp_arch *arch,
				const struct pp_image_options *options, struct pp_image **out,
				struct pp_error *err);
const struct pp_arch *pp_image_arch(const struct pp_image *image);
void pp_image_close(struct pp_image *image);

PP_END_DECLS

#endif
