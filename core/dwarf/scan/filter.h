/*
 * Rules out units without parsing them. A unit with a DIE of a given name must contain the name
 * itself or its offset in a string section, so those bytes are the needles to search for.
 */
#ifndef PP_DWARF_SCAN_FILTER_H
#define PP_DWARF_SCAN_FILTER_H

#include "dwarf/scan/host_search.h"
#include "dwarf/scan/match.h"

/*
 * Adds needles for names that start with a word (pp_first_word) and hold `keyword`. False if it
 * cannot filter them.
 */
bool pp_filter_add_word(struct pp_needles *filter, const struct pp_scan_file *file,
			const char *text, size_t length, const char *keyword);
/* The same for all of the matcher's words. */
bool pp_filter_add_queries(struct pp_needles *filter, const struct pp_scan_file *file,
			   const struct pp_matcher *matcher);

/* Its four bytes also match the low half of a 64-bit offset. False if the filter is full. */
bool pp_filter_add_offset(struct pp_needles *filter, size_t offset, bool big_endian);

static inline bool pp_filter_finds(const struct pp_needles *filter, struct pp_bytes bytes)
{
	return pp_find_needle(filter, bytes) < bytes.size;
}

#endif
