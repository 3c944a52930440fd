/* The running kernel, as /proc, /sys and its installed files describe it. */
#ifndef PP_LIVE_H
#define PP_LIVE_H

#include "kernel/target.h"

/* NULL if no back end knows this machine. */
const struct pp_arch *pp_live_arch(void);
int pp_live_require_arch(const struct pp_arch **out, struct pp_error *err);

/* The build ID of a loaded module, or else the kernel. It is kept in `notes`, and may be empty. */
struct pp_live_notes {
	uint8_t bytes[4096];
};

struct pp_bytes pp_live_build_id(const char *module, struct pp_live_notes *notes);

/*
 * Refuses a program at `path`, or else a loaded module or the kernel, of another build than a plan
 * was made for. `identity` is from pp_spell_identity.
 */
int pp_live_check_identity(const char *path, const char *module, const char *identity,
			   struct pp_error *err);

/*
 * The installed image with the running kernel's build ID, preferably one with DWARF; else the
 * kernel's kallsyms. An image of another build that was passed over is told in *passed_over.
 */
int pp_live_open_kernel(const struct pp_image_options *options, struct pp_image **out,
			struct pp_error *passed_over, struct pp_error *err);
/* The file that modprobe would load; else the kernel's kallsyms, if the module is loaded. */
int pp_live_open_module(const char *name, const struct pp_image_options *options,
			struct pp_image **out, struct pp_error *err);
/* The same two without kallsyms. The first then gives NULL, and the second fails. */
int pp_live_open_vmlinux(const struct pp_image_options *options, struct pp_image **out,
			 struct pp_error *passed_over, struct pp_error *err);
int pp_live_open_module_file(const char *name, const struct pp_image_options *options,
			     struct pp_image **out, struct pp_error *err);

/* Refuses an image that is not what this kernel runs, or could run. */
int pp_live_check_image(struct pp_image *image, struct pp_error *err);

/*
 * A target for probes in `image`. `tracefs` is its directory, or NULL. What the kernel does not
 * offer, or does not let us read, stays unknown.
 */
int pp_live_target(struct pp_image *image, const char *tracefs, struct pp_target **out,
		   struct pp_error *err);

#endif
