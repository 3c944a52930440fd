#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/lookalike.h"
#include "spec/parser.h"

enum {
	/* How much text a message shows on each side of the caret. */
	CONTEXT = 60
};

static bool is_control(char c)
{
	return (unsigned char)c < ' ' || c == 0x7f;
}

static bool continues_character(char c)
{
	return (c & 0xc0) == 0x80;
}

/* A name may hold a dash or an apostrophe, and quotes, a backslash or a pattern allow anything. */
static int check_not_pasted(const struct pp_parser *p)
{
	for (const char *at = p->text; *at && !strchr("\"';", *at);
	     at += 1 + (at[0] == '\\' && at[1])) {
		const struct pp_lookalike *odd = pp_lookalike_at(at);

		if (!odd)
			continue;

		char next = at[strlen(odd->text)];

		if (odd->plain == ' ' || at == p->text || pp_is_space(at[-1]) ||
		    pp_is_space(next) || !next || next == '>')
			return pp_parser_fail(p, at, "this is %s, not a plain '%c'", odd->name,
					      odd->plain);
	}
	return 0;
}

int pp_parser_init(struct pp_parser *p, const char *text, struct pp_arena *arena,
		   struct pp_error *err)
{
	bool is_ascii = true;

	*p = (struct pp_parser){ .text = text, .at = text, .arena = arena, .err = err };
	if (strlen(text) > PP_MAX_SPEC_LENGTH)
		return pp_fail(err, PP_BAD_SPEC, "the text is longer than %d bytes",
			       PP_MAX_SPEC_LENGTH);
	for (const char *at = text; *at; at++) {
		if (is_control(*at) && !pp_is_space(*at))
			return pp_parser_fail(p, at, "unexpected control character 0x%02x", *at);
		is_ascii &= !(*at & 0x80);
	}
	pp_parser_skip_space(p);
	return is_ascii ? 0 : check_not_pasted(p);
}

void pp_parser_error(const struct pp_parser *p, const char *where, const char *format, ...)
{
	const char *start = where - p->text > CONTEXT ? where - CONTEXT : p->text;
	const char *end = where + strnlen(where, CONTEXT);
	char problem[256], shown[2 * CONTEXT + 1];
	size_t length = 0;
	int column = 0;
	va_list args;

	va_start(args, format);
	vsnprintf(problem, sizeof(problem), format, args);
	va_end(args);
	while (start < where && continues_character(*start))
		start++;
	while (end > where && continues_character(*end))
		end--;
	for (const char *at = start; at < end; at++) {
		shown[length++] = pp_is_space(*at) ? ' ' : is_control(*at) ? '?' : *at;
		column += at < where && !continues_character(*at);
	}
	shown[length] = '\0';

	const char *cut = start > p->text ? "..." : "";

	pp_error_set(p->err, PP_BAD_SPEC, "%s\n%s%s%s\n%*s^", problem, cut, shown,
		     *end ? "..." : "", column + (int)strlen(cut), "");
}

int pp_parser_expect(struct pp_parser *p, const char *token)
{
	return pp_parser_take(p, token) ? 0 : pp_parser_fail(p, p->at, "expected '%s'", token);
}

int pp_parser_number(struct pp_parser *p, const char *what, uint64_t most, uint64_t *out)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(p->at, &end, 0);
	if (!pp_is_digit(*p->at) || pp_is_word(*end))
		return pp_parser_fail(p, p->at, "expected %s", what);
	if (errno || value > most)
		return pp_parser_fail(p, p->at, "%s cannot be above %" PRIu64, what, most);
	p->at = end;
	*out = value;
	return 0;
}

int pp_parser_copy(struct pp_parser *p, const char *start, const char *end, const char **out)
{
	*out = pp_arena_strndup(p->arena, start, (size_t)(end - start));
	return *out ? 0 : pp_fail_no_memory(p->err);
}

/* Between quotes, a backslash is special only before the quote itself. */
static bool is_escaped_quote(const char *at, char quote)
{
	return at[0] == '\\' && at[1] == quote;
}

int pp_parser_skip_quoted(struct pp_parser *p)
{
	const char *opened = p->at;

	if (!pp_is_quote(*opened))
		return 0;
	for (p->at++; *p->at != *opened; p->at += 1 + is_escaped_quote(p->at, *opened))
		if (!*p->at)
			return pp_parser_fail(p, opened, "this quote is never closed");
	if (p->at++ == opened + 1)
		return pp_parser_fail(p, opened, "there is no name between these quotes");
	return 0;
}

int pp_parser_unescape(struct pp_parser *p, const char *start, const char *end, const char **out)
{
	char *to = pp_arena_alloc(p->arena, (size_t)(end - start) + 1);

	if (!to)
		return pp_fail_no_memory(p->err);
	*out = to;

	const char *at = start;

	if (pp_is_quote(*start)) {
		for (at++; *at != *start; *to++ = *at++)
			at += is_escaped_quote(at, *start);
		at++;
	}
	for (; at < end; at++) {
		if (*at == '\\' && ++at == end)
			return pp_parser_fail(p, at - 1, "a backslash needs a character to escape");
		*to++ = *at;
	}
	return 0;
}

/* The first character that is neither of a C identifier nor among `others`; else `end`. */
static const char *skip_identifier(const char *start, const char *end, const char *others)
{
	const char *at = start;

	while (at < end && !pp_is_digit(*start) &&
	       ((pp_is_word(*at) && !(*at & 0x80)) || strchr(others, *at)))
		at++;
	return at;
}

int pp_parser_identifier(struct pp_parser *p, const char *what, const char *start, const char *end,
			 const char **out)
{
	const char *at = skip_identifier(start, end, "");

	if (at < end || start == end)
		return pp_parser_fail(p, at, "the name of %s must be a C identifier", what);
	return pp_parser_copy(p, start, end, out);
}

int pp_parser_group(struct pp_parser *p, const char *start, const char *end, const char **out)
{
	const char *at = skip_identifier(start, end, "-");

	if (at < end || start == end)
		return pp_parser_fail(
			p, at, "the name of a group must be a C identifier, but for any '-'");
	return pp_parser_copy(p, start, end, out);
}
