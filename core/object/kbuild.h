/* A kernel's headers, as /lib/modules/RELEASE/build holds them. */
#ifndef PP_OBJECT_KBUILD_H
#define PP_OBJECT_KBUILD_H

#include "arch/arch.h"
#include "base/arena.h"

struct pp_kbuild {
	const char *generated; /* the directory that was named */
	const char *source;    /* another, for a distribution's packages and builds with O= */
	const struct pp_arch *arch;
	uint32_t version_code;
	const char *options; /* clang's for the kernel's dialect of C, separated by spaces */
	bool is_randomized;  /* its build shuffled the members of some structs */
};

/* The strings live in `arena`. */
int pp_kbuild_open(const char *directory, struct pp_arena *arena, struct pp_kbuild *out,
		   struct pp_error *err);

#endif
