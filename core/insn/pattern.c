#include "insn/pattern.h"

static bool match(const char *pattern, const char *text, const char *const *conditions,
		  struct pp_match *out);

static bool match_star(const char *rest, const char *text, const char *const *conditions,
		       struct pp_match *out)
{
	for (const char *end = text;; end++) {
		if (match(rest, end, conditions, out)) {
			if (!out->star) {
				out->star = text;
				out->star_length = (size_t)(end - text);
			}
			return true;
		}
		if (!*end)
			return false;
	}
}

static bool match_condition(const char *rest, const char *text, const char *const *conditions,
			    struct pp_match *out)
{
	for (const char *const *condition = conditions; *condition; condition++)
		if (**condition == *text && pp_starts_with(text, *condition) &&
		    match(rest, text + strlen(*condition), conditions, out))
			return out->has_condition = true;
	return match(rest, text, conditions, out);
}

static bool match(const char *pattern, const char *text, const char *const *conditions,
		  struct pp_match *out)
{
	for (; *pattern; pattern++, text++) {
		if (*pattern == '*')
			return match_star(pattern + 1, text, conditions, out);
		if (*pattern == '%' && conditions)
			return match_condition(pattern + 1, text, conditions, out);
		if (*pattern != *text)
			return false;
	}
	return !*text;
}

bool pp_pattern_match(const char *pattern, const char *text, const char *const *conditions,
		      struct pp_match *out)
{
	struct pp_match found = { 0 };

	if (!match(pattern, text, conditions, &found))
		return false;
	if (out)
		*out = found;
	return true;
}

bool pp_patterns_match(const char *const *patterns, const char *text, struct pp_match *out)
{
	for (; patterns && *patterns; patterns++)
		if (pp_pattern_match(*patterns, text, NULL, out))
			return true;
	return false;
}
