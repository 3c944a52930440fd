/* A target's BTF, raw or in an ELF file. Without libbpf, loading gives PP_MISSING_TOOL. */
#ifndef PP_KERNEL_BTF_H
#define PP_KERNEL_BTF_H

#include "kernel/target.h"

/* Replaces the kernel's BTF, and drops that of its modules. */
int pp_target_load_btf(struct pp_target *target, const char *path, struct pp_error *err);
/* PP_NO_DEBUG_INFO unless the kernel's BTF, which it extends, is loaded. */
int pp_target_load_module_btf(struct pp_target *target, const char *module, const char *path,
			      struct pp_error *err);
/* The kernel's for a NULL module; NULL if none is loaded. */
const struct btf *pp_target_btf(const struct pp_target *target, const char *module);
void pp_target_drop_btf(struct pp_target *target);

#endif
