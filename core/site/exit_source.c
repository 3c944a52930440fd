#include "site/exit_source.h"

#include "dwarf/query.h"

enum {
	MAX_TEST_LINES = 16
};

static const char *text_of(const struct pp_source *source, int line)
{
	const char *text = line > 0 && (size_t)line <= source->lines.count
				   ? source->lines.items[line - 1]
				   : "";

	return text + strspn(text, " \t");
}

static bool opens_with(const char *text, const char *word)
{
	return pp_starts_with(text, word) && !pp_is_word_char(text[strlen(word)]);
}

static bool is_comment(const char *text)
{
	return pp_starts_with(text, "/*") || pp_starts_with(text, "//");
}

static bool is_filler(const char *text)
{
	return !*text || is_comment(text) || (*text == '*' && strchr(" \t/", text[1]));
}

/* The nearest line in that direction that has code, besides a closing brace; or 0. */
static int code_beside(const struct pp_source *source, int line, int step)
{
	for (line += step; line > 0 && (size_t)line <= source->lines.count; line += step)
		if (!is_filler(text_of(source, line)) && strcmp(text_of(source, line), "}") != 0)
			return line;
	return 0;
}

/* Where its condition starts, or NULL. */
static const char *after_if(const char *text)
{
	text += strspn(text, "} \t");
	if (opens_with(text, "else"))
		text += strlen("else") + strspn(text + strlen("else"), " \t");
	return opens_with(text, "if") ? text + strlen("if") : NULL;
}

/* Whether the `if` at `first` closes its condition at the end of `last`, and not before. */
static bool ends_at(const struct pp_source *source, int first, int last)
{
	int depth = 0;

	for (int line = first; line <= last; line++) {
		const char *at =
			line == first ? after_if(text_of(source, line)) : text_of(source, line);

		if (*at == '#')
			return false;
		for (; *at; at++) {
			depth += (*at == '(') - (*at == ')');
			if (*at != ')' || depth)
				continue;
			at += 1 + strspn(at + 1, " \t{");
			return line == last && (!*at || is_comment(at));
		}
	}
	return false;
}

/* The `if` whose body starts at that line, or 0. */
static int test_above(const struct pp_source *source, int line)
{
	int last = line - 1;

	while (last > 0 && is_filler(text_of(source, last)))
		last--;
	for (int first = last; first > 0 && first > last - MAX_TEST_LINES; first--)
		if (after_if(text_of(source, first)))
			return ends_at(source, first, last) ? first : 0;
	return 0;
}

/* After a closing brace, an `else` may be that of an outer `if`, and then does not run next. */
static bool is_other_else(const struct pp_source *source, int line, int next)
{
	const char *text = text_of(source, next);
	bool has_brace = *text == '}';

	while (++line < next)
		has_brace |= *text_of(source, line) == '}';
	return has_brace && opens_with(text + strspn(text, "} \t"), "else");
}

bool pp_exit_in_source(const struct pp_source *source, int line, struct pp_exit_line *out)
{
	if (!opens_with(text_of(source, line), "return"))
		return false;
	out->guard = test_above(source, line);

	int before = code_beside(source, out->guard, -1), after = code_beside(source, line, 1);

	out->rivals[0] = after_if(text_of(source, before)) ? before : test_above(source, before);
	out->rivals[1] = after_if(text_of(source, after)) ? after : 0;
	out->next = after;
	return out->guard && after && !is_other_else(source, line, after);
}
