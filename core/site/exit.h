/*
 * Lines such as the second of "if (bad)" and "return -EINVAL;". GCC gives them no statement marker,
 * and lifts their one instruction above the test or shares it with others. They run just when the
 * test before them, their *guard*, leads out of the function with no further statement.
 */
#ifndef PP_SITE_EXIT_H
#define PP_SITE_EXIT_H

#include "site/locator.h"

struct pp_exit_line {
	struct pp_row row;	  /* only its position is set */
	int guard, declared_line; /* the second is 0 if only the source tells of the line */
	bool is_shown; /* some instance shows that it is such a line, and no part of its guard */
	int next;      /* from the source: the line that runs if it does not; or 0 */
	int rivals[2]; /* tests before and after, which GCC may have folded into the guard; or 0 */
};

PP_VEC(pp_exit_lines, struct pp_exit_line);

/* For a row whose line has no marker in the body. Adds to what is known of that line. */
int pp_survey_exit(const struct pp_searched *searched, const struct pp_body *body,
		   const struct pp_row *row, struct pp_exit_lines *lines, struct pp_error *err);
/* Adds a site for each way out of each of the guard's copies in the body, or reports why not. */
int pp_add_exit_sites(struct pp_locator *locator, const struct pp_searched *searched,
		      const struct pp_body *body, const struct pp_exit_line *line);

/* False unless the back end knows the conditional branch at that address. */
bool pp_read_branch_test(struct pp_image *image, uint64_t address, struct pp_branch_test *out);

#endif
