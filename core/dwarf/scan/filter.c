#include "dwarf/scan/filter.h"

#include <sys/param.h>

#include "dwarf/query.h"

/* Beyond PP_MAX_NEEDLES, searching is no faster than parsing the units. */
static bool add_needle(struct pp_needles *filter, const void *bytes, size_t size)
{
	if (filter->count == PP_MAX_NEEDLES)
		return false;

	struct pp_needle *needle = &filter->items[filter->count++];

	needle->size = MIN(size, sizeof(needle->bytes));
	memcpy(needle->bytes, bytes, needle->size);
	return true;
}

/* These four bytes also match the low half of a 64-bit offset. */
static bool add_offset(struct pp_needles *filter, size_t offset, bool big_endian)
{
	uint32_t stored = big_endian ? htobe32(offset) : htole32(offset);

	return add_needle(filter, &stored, sizeof(stored));
}

/* A match in the middle of a string counts too, since linkers merge the tails of strings. */
static bool add_offsets(struct pp_needles *filter, struct pp_bytes section, bool big_endian,
			const char *word, size_t length)
{
	const char *strings = (const char *)section.data, *found;

	for (size_t from = 0;
	     from < section.size &&
	     (found = memmem(strings + from, section.size - from, word, length));) {
		size_t offset = (size_t)(found - strings);

		from = offset + 1;
		if (pp_is_word_char(found[length]))
			continue;
		do {
			if (!add_offset(filter, offset, big_endian))
				return false;
		} while (offset-- && strings[offset] && !pp_is_word_char(strings[offset]));
	}
	return true;
}

bool pp_filter_add_word(struct pp_needles *filter, const struct pp_scan_file *file,
			const char *word, size_t length)
{
	return length >= 3 && add_needle(filter, word, length) &&
	       add_offsets(filter, file->str, file->big_endian, word, length) &&
	       add_offsets(filter, file->line_str, file->big_endian, word, length) &&
	       (!file->alt || add_offsets(filter, file->alt->str, file->big_endian, word, length));
}
