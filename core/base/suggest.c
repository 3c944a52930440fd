#include "base/suggest.h"

#include <ctype.h>
#include <sys/param.h>

enum {
	LONGEST_NAME = 128,
	MAX_EDITS = 2,
};

/* Edit distance, ignoring case; a transposition counts as 1. May stop early above `limit`. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
			      unsigned limit)
{
	unsigned rows[3][LONGEST_NAME + 1];

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		unsigned *row = rows[i % 3], least = row[0] = i;
		const unsigned *above = rows[(i - 1) % 3];

		for (size_t j = 1; j <= b_length; j++) {
			bool differ = tolower((uint8_t)a[i - 1]) != tolower((uint8_t)b[j - 1]);

			row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + differ);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least > limit)
			return least;
	}
	return rows[a_length % 3][b_length];
}

uint32_t pp_letters_of(const char *name)
{
	uint32_t letters = 0;

	/* The two cases of a letter share a bit. */
	for (; *name; name++)
		letters |= UINT32_C(1) << ((uint8_t)*name % 32);
	return letters;
}

bool pp_lacks_letters(const char *name, uint32_t letters)
{
	return __builtin_popcount(letters & ~pp_letters_of(name)) > MAX_EDITS;
}

void pp_suggestions_offer(struct pp_suggestions *suggestions, const char *name)
{
	size_t wanted_length = strlen(suggestions->wanted), length = strlen(name);
	unsigned limit = wanted_length < 5 ? 1 : MAX_EDITS;

	if (length > LONGEST_NAME || length > wanted_length + limit ||
	    wanted_length > length + limit)
		return;

	unsigned distance = edit_distance(suggestions->wanted, wanted_length, name, length, limit);
	size_t at = 0;

	if (distance > limit || strcmp(name, suggestions->wanted) == 0)
		return;
	for (; at < suggestions->count && suggestions->best[at].distance <= distance; at++)
		if (strcmp(suggestions->best[at].name, name) == 0)
			return;
	if (at == PP_MAX_SUGGESTIONS)
		return;
	if (suggestions->count < PP_MAX_SUGGESTIONS)
		suggestions->count++;
	for (size_t i = suggestions->count - 1; i > at; i--)
		suggestions->best[i] = suggestions->best[i - 1];
	suggestions->best[at].name = name;
	suggestions->best[at].distance = distance;
}

void pp_suggestions_append(const struct pp_suggestions *suggestions, struct pp_error *err)
{
	for (size_t i = 0; i < suggestions->count; i++)
		pp_error_set_from(err, err, "%s%s'%s'%s", err->message,
				  i ? ", " : "; did you mean ", suggestions->best[i].name,
				  i + 1 == suggestions->count ? "?" : "");
}
