/* The programs and libraries that a system has installed. */
#ifndef PP_LIVE_LOOKUP_INSTALLED_H
#define PP_LIVE_LOOKUP_INSTALLED_H

#include "base/arena.h"
#include "base/vec.h"

/* Whether "libz" or "libz.so.1" stands for a file with a longer name, such as libz.so.1.2.13. */
bool pp_names_library(const char *name, const char *file);
/* NULL unless it is an ELF file of a known architecture. */
const struct pp_arch *pp_arch_of_file(const char *path);

/*
 * Appends the first program of that name in PATH, or else all such libraries for `arch`, which may
 * be NULL. The paths are within `root`, which is "" for this machine's.
 */
int pp_find_installed(const char *name, const char *root, const struct pp_arch *arch,
		      struct pp_arena *arena, struct pp_strings *out, struct pp_error *err);

#endif
