/* Decides whether an instruction can be probed, and where a function's entry probe goes. */
#ifndef PP_SITE_CHECK_H
#define PP_SITE_CHECK_H

#include "kernel/target.h"

/* It borrows the image and the target, and reads their tables on first use. */
struct pp_checker;

int pp_checker_new(struct pp_image *image, const struct pp_target *target, struct pp_checker **out,
		   struct pp_error *err);
void pp_checker_free(struct pp_checker *checker);

/* 0 if a spec that names this address would get its probe; else the refusal, or a failure. */
int pp_checker_check(struct pp_checker *checker, const struct pp_symbol *function, uint64_t address,
		     struct pp_error *err);
/* Where a probe sees every call. PP_NOT_ENTRY for a cold part, which is jumped to. */
int pp_checker_entry(struct pp_checker *checker, const struct pp_symbol *function,
		     uint64_t *address, struct pp_error *err);

#endif
