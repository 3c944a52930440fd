/*
 * Rules out units without parsing them. A DIE can only have a name whose unit holds the name itself
 * or its offset in a string section, so those bytes are searched for at the speed of memory.
 */
#ifndef PP_SCAN_FILTER_H
#define PP_SCAN_FILTER_H

#include "image/scan_file.h"

/* With more than this, parsing is as quick. */
enum {
	PP_MAX_NEEDLES = 16
};

/* A zeroed one finds nothing. */
struct pp_filter {
	size_t count;
	struct pp_needle {
		uint8_t bytes[4];
		uint8_t size; /* 3 or 4 */
	} needles[PP_MAX_NEEDLES];
};

/* Adds the names whose first word (pp_first_word) this is. False if the filter is then useless. */
bool pp_filter_add_word(struct pp_filter *filter, const struct pp_scan_file *file, const char *word,
			size_t length);
bool pp_filter_finds(const struct pp_filter *filter, struct pp_bytes bytes);

#endif
