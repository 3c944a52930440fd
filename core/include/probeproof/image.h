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
 * `symfs` is the root under which separate debug files are sought; NULL means "/". With ",flat"
 * after it, they may also lie right in that directory.
 */
int pp_image_open(const char *path, enum pp_image_kind kind, const char *symfs,
		  struct pp_image **out, struct pp_error *err);
/* A kernel known only by a saved /proc/kallsyms. */
int pp_image_open_kallsyms(const char *path, const struct pp_arch *arch, struct pp_image **out,
			   struct pp_error *err);
const struct pp_arch *pp_image_arch(const struct pp_image *image);
void pp_image_close(struct pp_image *image);

PP_END_DECLS

#endif
