/* Sites in programs that have lost their symbols or their DWARF. */
#ifndef PP_SITE_STRIPPED_H
#define PP_SITE_STRIPPED_H

#include "site/locator.h"

/*
 * Adds a site that was given by an address which no symbol holds. Where the call frame information
 * or DWARF has its function, the site's nameless symbol gets that function's address and size.
 */
int pp_add_unnamed_site(struct pp_locator *locator, struct pp_site *site);

/* Moves an entry without DWARF past Go's stack check, which runs again after the stack grows. */
int pp_pass_go_stack_check(struct pp_locator *locator, struct pp_site *site);
/* Gives a site without DWARF its line from Go's tables, and a caution if they show it inlined. */
int pp_describe_from_go_tables(struct pp_locator *locator, struct pp_site *site);

#endif
