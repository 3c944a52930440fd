/*
 * Searching for a few short byte strings at the speed of memory. This is the only code that depends
 * on the host's processor, and every way of searching gives the same result.
 */
#ifndef PP_DWARF_SCAN_HOST_SEARCH_H
#define PP_DWARF_SCAN_HOST_SEARCH_H

#include "base/reader.h"

enum {
	PP_MAX_NEEDLES = 16,
	PP_NEEDLE_SIZE = 4,
};

/* A zeroed set is empty. */
struct pp_needles {
	size_t count;
	struct pp_needle {
		uint8_t bytes[PP_NEEDLE_SIZE];
		uint8_t size; /* 3 or 4 */
	} items[PP_MAX_NEEDLES];
};

/* Gives the offset at which the first needle in `bytes` starts, or else their size. */
typedef size_t pp_search_fn(const struct pp_needles *needles, struct pp_bytes bytes);

/* The implementations that this CPU supports, fastest at rank 0; NULL after the last. */
pp_search_fn *pp_host_search(unsigned rank);

static inline size_t pp_find_needle(const struct pp_needles *needles, struct pp_bytes bytes)
{
	return pp_host_search(0)(needles, bytes);
}

/* The first place of the text from `from` on, or else the size. Several times as fast as memmem. */
size_t pp_find_text(struct pp_bytes bytes, size_t from, const char *text, size_t length);

#endif
