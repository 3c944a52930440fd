/*
 * Finds the DIEs of a unit that bear a wanted name, without parsing the rest. Such a DIE holds one
 * of the filter's needles, or else the offset of another bearer that it takes the name from. So the
 * unit's bytes are searched for the first, then for the offsets of those found, and so on; and only
 * the DIEs around each place found are opened.
 */
#ifndef PP_DWARF_SCAN_BEARERS_H
#define PP_DWARF_SCAN_BEARERS_H

#include "dwarf/scan/host_search.h"
#include "dwarf/scan/match.h"

struct pp_bearer {
	const uint8_t *die;
	const uint8_t *outer_function; /* the nearest subprogram around it, or NULL */
	unsigned depth;
	unsigned flags;	  /* its abbreviation's */
	bool is_searched; /* every scope around it is of a kind that is entered */
};

/* One thread's, and reused for each unit. A zeroed one is empty. */
struct pp_bearers {
	PP_VEC(pp_bearer_list, struct pp_bearer) found;
	struct pp_indexes outline; /* the offsets in the unit of its root's children */
	struct pp_indexes matched;
};

/*
 * `entered` has the abbreviation flags of the scopes to search. False if the unit must be parsed
 * whole: it is not laid out for this, it has too many bearers, or it is damaged.
 */
bool pp_find_bearers(const struct pp_open_unit *open, const struct pp_needles *filter,
		     const struct pp_matcher *matcher, unsigned entered, struct pp_bearers *out);
void pp_bearers_fini(struct pp_bearers *bearers);

#endif
