/* The kernel that probes are for. */
#ifndef PROBEPROOF_TARGET_H
#define PROBEPROOF_TARGET_H

#include "image.h"

PP_BEGIN_DECLS

/* The kernel that will take the definitions. A new one has the features of Linux 5.10. */
struct pp_target;

enum pp_target_file {
	PP_TARGET_README, /* tracefs README */
	PP_TARGET_KALLSYMS,
	PP_TARGET_BLACKLIST, /* debugfs kprobes/blacklist */
	PP_TARGET_BTF,
};

int pp_target_new(const struct pp_arch *arch, struct pp_target **out, struct pp_error *err);
int pp_target_load(struct pp_target *target, enum pp_target_file what, const char *path,
		   struct pp_error *err);
/*
 * Takes what a kernel or module image knows and no file has told yet: the features, from the README
 * text inside it, and its BTF if it holds no DWARF.
 */
void pp_target_read_image(struct pp_target *target, struct pp_image *kernel);
void pp_target_free(struct pp_target *target);

PP_END_DECLS

#endif
