/*
 * Identical functions that the compiler (-fipa-icf) or the linker (--icf) folded into one. Unlike
 * aliases, each has a definition in DWARF, but only one of them, the survivor, has addresses.
 */
#ifndef PP_SITE_FOLDED_H
#define PP_SITE_FOLDED_H

#include "site/locator.h"

/*
 * Gives each folded function among the matches its own definition as a prototype, in place of the
 * survivor's DIE. `discarded` holds the definitions whose code the linker dropped; it is reordered.
 */
int pp_restore_folded(struct pp_locator *locator, struct pp_dies *discarded,
		      struct pp_matches *matches);

/* Cautions each site whose function shares its calls with another. */
int pp_caution_folded(struct pp_locator *locator, struct pp_sites *sites);

#endif
