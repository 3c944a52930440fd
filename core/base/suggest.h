/* Near matches for a misspelt name. */
#ifndef PP_SUGGEST_H
#define PP_SUGGEST_H

#include "base/base.h"

enum {
	PP_MAX_SUGGESTIONS = 4
};

/* Start with `wanted` set and the rest zero. Offered names are borrowed. */
struct pp_suggestions {
	const char *wanted;
	size_t count;
	struct {
		const char *name;
		unsigned distance;
	} best[PP_MAX_SUGGESTIONS];
};

/* A set of the letters in `name`, for pp_lacks_letters. */
uint32_t pp_letters_of(const char *name);
/* Whether `name` lacks too many of `letters` to be a near match. A cheap first filter. */
bool pp_lacks_letters(const char *name, uint32_t letters);

void pp_suggestions_offer(struct pp_suggestions *suggestions, const char *name);
/* Appends "; did you mean ...?" to the error's message, if any name was near. */
void pp_suggestions_append(const struct pp_suggestions *suggestions, struct pp_error *err);

#endif
