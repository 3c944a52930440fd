/* What the parts of the site search share. */
#ifndef PP_LOCATOR_H
#define PP_LOCATOR_H

#include "quirks/quirks.h"
#include "site/checker.h"

struct pp_locator {
	const struct pp_site_query *query;
	struct pp_image *image;
	struct pp_dwarf *dwarf;	  /* or NULL */
	struct pp_error no_dwarf; /* why not */
	struct pp_checker *checker;
	struct pp_sites sites; /* not yet checked */
	int declared_line;     /* if not 0, only functions declared there match */
	bool is_local;	       /* only the function that holds the sites is of interest */
	struct pp_report *report;
	struct pp_error *err;
};

int pp_locator_init(struct pp_locator *locator, const struct pp_site_query *query,
		    struct pp_report *report, struct pp_error *err);
void pp_locator_fini(struct pp_locator *locator);

/* Records the locator's error as a site left out, if it is a refusal; else passes it on. */
int pp_locator_leave_out(struct pp_locator *locator, uint64_t address);
/* Fails unless the image has DWARF. */
int pp_locator_need_dwarf(struct pp_locator *locator, const char *purpose);
/* Sets the site's symbol and, unless it has one, its DWARF function, where there are such. */
int pp_locator_describe(struct pp_locator *locator, struct pp_site *site);

/* One out-of-line function that is being searched, and the quirks that this has needed. */
struct pp_searched {
	struct pp_quirks quirks;
	struct pp_function *function;
};

#define PP_AUTO_SEARCHED PP_CLEANUP(pp_searched_fini)

/* `out` must be zeroed, and needs pp_searched_fini also after a failure. */
int pp_locator_search(struct pp_locator *locator, Dwarf_Die *function, struct pp_searched *out);
void pp_searched_fini(struct pp_searched *searched);

/* function.c */

/* An instance of a function that the point names. */
struct pp_match {
	uint64_t entry;
	bool has_dwarf, inlined;
	bool has_prototype, is_alias; /* as in a site */
	bool is_named_by_dwarf;
	bool is_continuation; /* it is no entry, or another match sees its calls */
	bool may_repeat;      /* another match may see its calls */
	struct pp_instance instance;
	struct pp_symbol symbol; /* unset when inlined */
};

PP_VEC(pp_matches, struct pp_match);

/* Fails if there are none. */
int pp_match_functions(struct pp_locator *locator, struct pp_matches *out);
/* Appends the function of that symbol, whatever the point names. */
int pp_match_symbol(struct pp_locator *locator, const struct pp_symbol *symbol,
		    struct pp_matches *out);

/* unmatched.c. Both always fail, and say what would work. */

int pp_fail_no_function(struct pp_locator *locator);
int pp_fail_ifunc(struct pp_locator *locator, const struct pp_symbol *ifunc);

/* entry.c */

int pp_find_entry_sites(struct pp_locator *locator);
int pp_find_offset_sites(struct pp_locator *locator);
int pp_find_address_site(struct pp_locator *locator);
/* Moves a site at the start of its function to where a probe sees each call and its values. */
int pp_settle_entry(struct pp_locator *locator, struct pp_site *site);

/* For pp_find_start_of_call, which then checks the instruction. */
int pp_start_of_call(struct pp_locator *locator, const struct pp_site *site, struct pp_site *out);

/* neighbor.c */

/* Moves a site off an instruction that won't do, to a neighbour that the same runs reach. */
int pp_move_to_probeable(struct pp_locator *locator, struct pp_site *site);
/* The same for the start of a call, which may move even where the point is a return. */
int pp_move_start_to_probeable(struct pp_locator *locator, struct pp_site *site);

/* ftrace.c */

/* Refuses a site that an fprobe cannot stand for. */
int pp_check_ftrace_hook(struct pp_locator *locator, const struct pp_site *site,
			 struct pp_error *err);
/* Adds to the locator's error, which keeps a kprobe from the site, how an fprobe could serve. */
void pp_suggest_ftrace_hook(struct pp_locator *locator, const struct pp_site *site);

/* tracepoint.c */

int pp_find_tracepoint_sites(struct pp_locator *locator);

/* inlined.c */

int pp_add_inlined_entries(struct pp_locator *locator, struct pp_matches *matches);

/* declaration.c: 1 if FILE:LINE declares functions, whose entries it adds; else 0, or -1. */

int pp_add_declared_entries(struct pp_locator *locator, struct pp_dies *units);

/* line.c and statement.c */

int pp_find_line_sites(struct pp_locator *locator);
/* Whether a probe on the marker might also fire for jumps that do not run its statement. */
bool pp_may_precede_label(const struct pp_body *body, const struct pp_row *marker);
/* The same for a label that the caller knows to be at the marker. */
bool pp_may_precede(const struct pp_body *body, const struct pp_row *marker,
		    const struct pp_flow_node *label);

#endif
