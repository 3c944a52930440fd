/* Running clang. */
#ifndef PP_OBJECT_COMPILE_H
#define PP_OBJECT_COMPILE_H

#include "base/text.h"
#include "object/kbuild.h"
#include "object/object.h"

struct pp_bpf_compilation {
	const char *source;
	const char *clang; /* NULL to look for it in PATH */
	const struct pp_arch *arch;
	uint32_t version_code;
	const struct pp_kbuild *kbuild; /* or NULL */
	struct pp_strings options;	/* these come last, and so win */
};

/*
 * Appends what clang said to `diagnostics`, also on failure. A header that is not found is PP_IO;
 * any other fault of the source is PP_BAD_SPEC.
 */
int pp_bpf_compile(const struct pp_bpf_compilation *compilation, struct pp_bpf_object *out,
		   struct pp_text *diagnostics, struct pp_error *err);

#endif
