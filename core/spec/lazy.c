/* Lazy patterns. fnmatch cannot skip white space, and a source line may be too long to copy. */
#include "spec/parser.h"

static const char *skip_space(const char *at)
{
	while (pp_is_space(*at) || (at[0] == '\\' && pp_is_space(at[1])))
		at++;
	return at;
}

/* Whether `c` is in the set between a glob's brackets. */
static bool in_set(const char *at, const char *end, unsigned char c)
{
	bool negated = *at == '!', found = false;

	for (at += negated; at < end; at++) {
		unsigned char first = (unsigned char)*at;

		if (at + 2 < end && at[1] == '-')
			at += 2;
		found = found || (first <= c && c <= (unsigned char)*at);
	}
	return found != negated;
}

/* What follows the pattern's first item, if that matches `c`; else NULL. */
static const char *match_one(const char *pattern, char c)
{
	const char *close = *pattern == '[' && pattern[1] ? strchr(pattern + 2, ']') : NULL;

	if (close)
		return in_set(pattern + 1, close, (unsigned char)c) ? close + 1 : NULL;
	if (*pattern == '?')
		return pattern + 1;
	if (*pattern == '\\' && pattern[1])
		pattern++;
	return *pattern == c ? pattern + 1 : NULL;
}

bool pp_lazy_match(const char *pattern, const char *line)
{
	const char *after_star = NULL, *retry = NULL;

	for (;;) {
		pattern = skip_space(pattern);
		line += strspn(line, PP_SPACES);
		if (*pattern == '*') {
			after_star = ++pattern;
			retry = line;
			continue;
		}
		if (!*line)
			return !*pattern;
		pattern = match_one(pattern, *line++);
		if (!pattern && !after_star)
			return false;
		if (!pattern) {
			pattern = after_star;
			line = ++retry;
		}
	}
}
