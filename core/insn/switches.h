/* Telling a switch's jump through its table from a tail call through a pointer. */
#ifndef PP_SWITCHES_H
#define PP_SWITCHES_H

#include "insn/listing.h"

/* Every indirect jump is first marked as a tail call; this unmarks those of switches. */
int pp_unmark_switches(const struct pp_syntax *syntax, struct pp_listing *listing,
		       struct pp_error *err);

#endif
