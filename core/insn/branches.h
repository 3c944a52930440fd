/* Finding the calls among a listing's branches, and what they call. */
#ifndef PP_BRANCHES_H
#define PP_BRANCHES_H

#include "insn/listing.h"

int pp_resolve_branches(struct pp_destinations *destinations, struct pp_listing *listing,
			struct pp_error *err);

#endif
