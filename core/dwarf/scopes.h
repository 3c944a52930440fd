/*
 * A DIE does not know its parent, so pp_die_path and pp_die_qualified_name walk down to it past all
 * that comes before. These are the same, for callers that ask about many DIEs.
 */
#ifndef PP_DWARF_SCOPES_H
#define PP_DWARF_SCOPES_H

#include "dwarf/die.h"

/* A zeroed one is empty. */
struct pp_scope_cache {
	void *children; /* a tsearch tree of each visited scope's */
};

void pp_scope_cache_fini(struct pp_scope_cache *cache);
/* The one that lives as long as the image. */
struct pp_scope_cache *pp_dwarf_scope_cache(struct pp_dwarf *dwarf);

/* `cache` may be NULL. */
int pp_cached_qualified_name(struct pp_scope_cache *cache, Dwarf_Die *die, struct pp_text *out,
			     struct pp_error *err);

#endif
