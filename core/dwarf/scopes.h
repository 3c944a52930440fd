/*
 * A DIE does not know its parent, so pp_die_path and pp_die_qualified_name walk down to it past all
 * that comes before. These are the same, for callers that ask about many DIEs.
 */
#ifndef PP_DWARF_SCOPES_H
#define PP_DWARF_SCOPES_H

#include "dwarf/die.h"

/* A zeroed one is empty. */
struct pp_scope_cache {
	/* tsearch trees, with a node for each visited scope. */
	void *children, *declarations;
	struct {
		const void *unit;
		bool (*wanted)(Dwarf_Die *);
		struct pp_dies dies;
	} collected; /* the last answer of pp_cached_collect */
};

void pp_scope_cache_fini(struct pp_scope_cache *cache);
/* The one that lives as long as the image. */
struct pp_scope_cache *pp_dwarf_scope_cache(struct pp_dwarf *dwarf);

/* Appends the wanted DIEs of a unit and its namespaces. Neighbouring specs ask for the same. */
int pp_cached_collect(struct pp_scope_cache *cache, Dwarf_Die *unit, bool (*wanted)(Dwarf_Die *),
		      struct pp_dies *out, struct pp_error *err);

/* `cache` may be NULL. */
int pp_cached_die_path(struct pp_scope_cache *cache, Dwarf_Die *ancestor, Dwarf_Die *die,
		       struct pp_dies *out, struct pp_error *err);
int pp_cached_qualified_name(struct pp_scope_cache *cache, Dwarf_Die *die, struct pp_text *out,
			     struct pp_error *err);
/*
 * Appends the namespaces, types, functions and blocks in which the source declares the DIE, from
 * the inside out and without the unit.
 */
int pp_enclosing_scopes(struct pp_scope_cache *cache, Dwarf_Die *die, struct pp_dies *out,
			struct pp_error *err);
/* The DIE that is nested in the source's scopes: `die` itself, or its declaration. */
Dwarf_Die pp_die_declaration(Dwarf_Die *die);

#endif
