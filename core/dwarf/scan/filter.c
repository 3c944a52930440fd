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

/* A match in the middle of a string counts too, since linkers merge the tails of strings. */
static bool add_offsets(struct pp_needles *filter, struct pp_bytes section, bool big_endian,
			const struct word *word)
{
	const char *strings = (const char *)section.data;

	for (size_t found = 0;
	     (found = pp_find_text(section, found, word->text, word->length)) < section.size;
	     found++) {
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

bool pp_filter_add_queries(struct pp_needles *filter, const struct pp_scan_file *file,
			   const struct pp_matcher *matcher)
{
	/* Each word takes a needle for itself and most take one for its offset. */
	if (matcher->globs.count || matcher->words.count > PP_MAX_NEEDLES / 2)
		return false;
	PP_EACH(word, &matcher->words)
		if (!pp_filter_add_word(filter, file, word->text, word->length,
					matcher->queries->items[word->query].keyword))
			return false;
	return true;
}
