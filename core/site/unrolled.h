/* Signs that a pass of an unrolled loop has lost a statement. */
#ifndef PP_SITE_UNROLLED_H
#define PP_SITE_UNROLLED_H

#include "site/ways.h"

/* The address that shows it for the wanted statement, or 0. */
uint64_t pp_find_lost_pass(const struct pp_ways *ways);

#endif
