/* The places in a kernel or module that kprobes refuse, as far as the image and the target tell. */
#ifndef PP_KERNEL_TEXT_H
#define PP_KERNEL_TEXT_H

#include "kernel/target.h"

/* The image's tables, each read on first use. It borrows both arguments. */
struct pp_kernel_text;

int pp_kernel_text_new(struct pp_image *image, const struct pp_target *target,
		       struct pp_kernel_text **out, struct pp_error *err);
void pp_kernel_text_free(struct pp_kernel_text *text);

/* Refuses init and exit code, blacklisted and notrace functions, and patched or reserved sites. */
int pp_kernel_text_check(struct pp_kernel_text *text, const struct pp_symbol *function,
			 uint64_t address, struct pp_error *err);
/* Why the check is incomplete (hidden addresses, an empty blacklist), or NULL. */
const char *pp_kernel_text_unchecked(const struct pp_kernel_text *text);
/*
 * Refuses a function that ftrace cannot hook. kallsyms alone does not tell, which gives
 * PP_NO_DEBUG_INFO unless `trust_unknown`.
 */
int pp_kernel_text_check_ftrace(struct pp_kernel_text *text, const struct pp_symbol *function,
				bool trust_unknown, struct pp_error *err);

#endif
