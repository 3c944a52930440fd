/* The rest of the checker, for the site search. */
#ifndef PP_SITE_CHECKER_H
#define PP_SITE_CHECKER_H

#include "kernel/text.h"
#include "site/check.h"
#include "site/site.h"

struct pp_checker {
	struct pp_image *image;
	const struct pp_target *target;
	struct pp_kernel_text *kernel;	    /* NULL for a user program */
	const struct pp_entry_style *style; /* found on first use */
};

struct pp_entry {
	uint64_t address;     /* where a probe sees every call */
	uint64_t padding_end; /* up to here, no instruction touches the arguments or the stack */
	bool is_guess;	      /* `address` is right only for most functions */
};

/* `is_return` asks for the place of a return probe's trap. */
int pp_checker_find_entry(struct pp_checker *checker, const struct pp_symbol *function,
			  bool is_return, struct pp_entry *out, struct pp_error *err);

#define PP_PREDICATED_WORDS \
	"the instruction is conditional, and a probe fires only when its condition holds"

/* Refuses a function in an instruction set that the probe's kind cannot handle. */
int pp_check_isa(struct pp_image *image, const struct pp_symbol *function, struct pp_error *err);
/* Cautions an offset or address that cannot be checked, as with kallsyms alone. */
int pp_caution_unread(struct pp_checker *checker, const struct pp_site *site,
		      struct pp_report *report, struct pp_error *err);
bool pp_is_predicated(struct pp_image *image, const struct pp_symbol *function, uint64_t address);
/* Whether a probe there fires again for each element that the instruction works on. */
bool pp_step_repeats(struct pp_image *image, const struct pp_symbol *function, uint64_t address);
/*
 * Refuses a site whose instruction the kernel would reject, damage, or sometimes pass unseen. The
 * kernel's tables are for pp_kernel_text_check.
 */
int pp_check_instruction(struct pp_checker *checker, const struct pp_site *site,
			 struct pp_error *err);

#endif
