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

bool pp_filter_add_offset(struct pp_needles *filter, size_t offset, bool big_endian)
{
	uint32_t stored = big_endian ? htobe32(offset) : htole32(offset);

	return add_needle(filter, &stored, sizeof(stored));
}

struct word {
	const char *text, *keyword;
	size_t length;
};

/* The next place of the word from `from` on, or else the section's size. */
static size_t find_word(struct pp_bytes section, size_t from, const struct word *word)
{
	struct pp_needles ending = { 0 };
	/* Names differ more in how they end than in how they start. */
	size_t lead = word->length - MIN(word->length, PP_NEEDLE_SIZE);

	add_needle(&ending, word->text + lead, word->length - lead);
	for (; from + lead < section.size; from++) {
		from += pp_find_needle(&ending, (struct pp_bytes){ section.data + from + lead,
								   section.size - from - lead });
		if (from + lead < section.size && !memcmp(section.data + from, word->text, lead))
			return from;
	}
	return section.size;
}

/* A match in the middle of a string counts too, since linkers merge the tails of strings. */
static bool add_offsets(struct pp_needles *filter, struct pp_bytes section, bool big_endian,
			const struct word *word)
{
	const char *strings = (const char *)section.data;

	for (size_t found = 0; (found = find_word(section, found, word)) < section.size; found++) {
		size_t offset = found;

		if (pp_is_word_char(strings[found + word->length]) ||
		    !strstr(strings + found, word->keyword))
			continue;
		do {
			if (!pp_filter_add_offset(filter, offset, big_endian))
				return false;
		} while (offset-- && strings[offset] && !pp_is_word_char(strings[offset]));
	}
	return true;
}

bool pp_filter_add_word(struct pp_needles *filter, const struct pp_scan_file *file,
			const char *text, size_t length, const char *keyword)
{
	const struct word word = { text, keyword, length };

	return length >= 3 && add_needle(filter, text, length) &&
	       add_offsets(filter, file->str, file->big_endian, &word) &&
	       add_offsets(filter, file->line_str, file->big_endian, &word) &&
	       (!file->alt || add_offsets(filter, file->alt->str, file->big_endian, &word));
}
