/* Checks the sites of one line against the C source, where that is at hand. */
#ifndef PP_SITE_AUDIT_H
#define PP_SITE_AUDIT_H

#include "site/locator.h"

/*
 * The locator has what the line table gave for its point. This drops the cautions that the source
 * disproves, adds those that it shows, and may give a line that has no code the sites of other
 * code.
 */
int pp_audit_line(struct pp_locator *locator);

#endif
